//! A shared request. Each column is a bank, and each row a pass. Lanes that want different words of one bank queue up.

use super::{Access, Tile, accesses, subject};
use crate::report::Picture;
use crate::report::plot::text::{SMALL, font};
use crate::report::plot::{Area, Drawing, Drawn, Heading, INK, Layout, PALETTE, figure};
use crate::report::profile::{BANKS, Sample};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::collections::BTreeMap;
use std::ops::Range;

const LANES: usize = 32;
const WORD_BYTES: usize = 4;
/// The room for "pass 32", and for the banks' numbers.
const LEFT: i32 = 62;
const HEADER_HEIGHT: i32 = 22;

/// One word that the request asks for.
struct Word {
    bank: i32,
    pass: i32,
    lanes: Vec<usize>,
    /// It is behind another word of its bank.
    waits: bool,
}

#[derive(Default)]
struct Passes {
    words: Vec<Word>,
    count: i32,
}

pub fn banks(sample: &Sample, line: u32) -> Picture {
    let passes = Passes::of(sample);
    let origin = format!(
        "{} {} over the banks. Numbers are lanes; orange ones wait. Counted by the simulator",
        passes.count,
        if passes.count == 1 { "pass" } else { "passes" }
    );
    Picture::of(figure(Heading { title: &subject(sample, line), origin: &origin }, &passes.to_text(), &passes))
}

/// The banks that are drawn side by side. A narrow figure has several such bands, one above another.
fn bands(layout: Layout) -> impl Iterator<Item = Range<i32>> {
    let size = layout.pick(BANKS as i32, 8);
    (0..BANKS as i32).step_by(size as usize).map(move |first| first..first + size)
}

impl Passes {
    fn of(sample: &Sample) -> Passes {
        // Wide accesses are served half a warp, or a quarter, at a time.
        let lanes_together = (BANKS as usize * WORD_BYTES / sample.width).min(LANES);
        let mut passes = Passes::default();
        for group in 0..LANES / lanes_together {
            let mut lanes_by_word = BTreeMap::<i64, Vec<usize>>::new();
            for Access { lane, offset } in accesses(sample).filter(|access| access.lane / lanes_together == group) {
                let first = (sample.start + offset) / WORD_BYTES as i64;
                for word in first..first + sample.width.div_ceil(WORD_BYTES) as i64 {
                    lanes_by_word.entry(word).or_default().push(lane);
                }
            }
            passes.serve(lanes_by_word);
        }
        passes
    }

    fn serve(&mut self, lanes_by_word: BTreeMap<i64, Vec<usize>>) {
        let mut queued = [0; BANKS as usize];
        for (word, lanes) in lanes_by_word {
            let bank = (word % BANKS) as usize;
            self.words.push(Word {
                bank: bank as i32,
                pass: self.count + queued[bank],
                lanes,
                waits: queued[bank] > 0,
            });
            queued[bank] += 1;
        }
        self.count += queued.into_iter().max().unwrap_or(0);
    }

    fn to_text(&self) -> String {
        let line = |pass| {
            let served = self.words.iter().filter(|word| word.pass == pass);
            let users: Vec<_> = served.map(|word| format!("{}:{}", word.lanes[0], word.bank)).collect();
            format!("\n  pass {} (lane:bank) {}", pass + 1, users.join(" "))
        };
        (0..self.count).map(line).collect()
    }

    fn row_height(&self) -> i32 {
        if self.count > 8 { 16 } else { 24 }
    }

    fn words_in(&self, band: &Range<i32>) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| band.contains(&word.bank))
    }

    /// The passes after a band's last word are left out.
    fn rows_in(&self, band: &Range<i32>) -> i32 {
        self.words_in(band).map(|word| word.pass + 1).max().unwrap_or(1)
    }

    fn band_height(&self, band: &Range<i32>) -> i32 {
        HEADER_HEIGHT + self.rows_in(band) * self.row_height() + 8
    }

    fn draw_band(&self, area: &Area, band: &Range<i32>, top: i32, column_width: i32) -> Drawn {
        let tile = |bank: i32, pass: i32| Tile {
            left: LEFT + (bank - band.start) * column_width,
            top: top + HEADER_HEIGHT + pass * self.row_height(),
            width: column_width - 2,
            height: self.row_height() - 1,
        };
        let header_middle = top + HEADER_HEIGHT / 2;
        area.draw_text("bank", &font(SMALL, HPos::Right), (LEFT - 8, header_middle))?;
        for bank in band.clone() {
            let column = Tile { height: self.rows_in(band) * self.row_height() - 1, ..tile(bank, 0) };
            column.paint(area, INK.mix(0.08).filled())?;
            let middle = (column.left + column.width / 2, header_middle);
            area.draw_text(&bank.to_string(), &font(SMALL, HPos::Center), middle)?;
        }
        for pass in 0..self.rows_in(band) {
            let middle = tile(band.start, pass).top + self.row_height() / 2;
            area.draw_text(&format!("pass {}", pass + 1), &font(SMALL, HPos::Right), (LEFT - 8, middle))?;
        }
        for word in self.words_in(band) {
            let place = tile(word.bank, word.pass);
            place.paint(area, PALETTE[usize::from(word.waits)].mix(0.4).filled())?;
            place.label(area, &word.lanes)?;
        }
        Ok(())
    }
}

impl Drawing for Passes {
    fn height(&self, layout: Layout) -> i32 {
        bands(layout).map(|band| self.band_height(&band)).sum()
    }

    fn draw(&self, area: &Area, layout: Layout) -> Drawn {
        let mut top = 0;
        for band in bands(layout) {
            self.draw_band(area, &band, top, (layout.width() - LEFT) / band.len() as i32)?;
            top += self.band_height(&band);
        }
        Ok(())
    }
}
