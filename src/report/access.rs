//! Pictures of one warp's memory request: over sectors of global memory, or banks of shared memory.

use super::plot::{Area, Drawn, Heading, INK, PALETTE, figure, font};
use super::profile::{BANKS, Direction, SECTOR_BYTES, Sample};
use super::{Picture, significant};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::collections::BTreeMap;

/// The lanes that want each place.
type Users = BTreeMap<i64, Vec<usize>>;

struct Access {
    lane: usize,
    /// Bytes from the array's start.
    offset: i64,
}

fn accesses(sample: &Sample) -> impl Iterator<Item = Access> {
    sample.offsets.iter().enumerate().filter_map(|(lane, offset)| Some(Access { lane, offset: (*offset)? }))
}

fn title(sample: &Sample, line: u32) -> String {
    let verb = match sample.direction {
        Direction::Load => "reads",
        Direction::Store => "writes",
        Direction::Atomic => "atomically updates",
    };
    format!("Line {line}: warp {} of block {} {verb} `{}`", sample.warp, sample.block, sample.array)
}

/// One lane's number, or how many there are.
fn label(lanes: &[usize]) -> String {
    match lanes {
        [lane] => lane.to_string(),
        _ => format!("×{}", lanes.len()),
    }
}

#[derive(Clone, Copy)]
struct Tile {
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

impl Tile {
    fn draw(self, area: &Area, style: impl Into<ShapeStyle>) -> Drawn {
        area.draw(&Rectangle::new([(self.x, self.y), (self.x + self.width, self.y + self.height)], style))
    }

    fn write(self, area: &Area, text: &str) -> Drawn {
        area.draw_text(text, &font(13, HPos::Center), (self.x + self.width / 2, self.y + self.height / 2 + 1))
    }
}

/// Each fetched sector is a box of 32 bytes, with the lanes that use each part of it.
pub fn sectors(sample: &Sample, line: u32) -> Picture {
    let mut sectors: BTreeMap<i64, Users> = BTreeMap::new();
    for Access { lane, offset } in accesses(sample) {
        sectors.entry(offset / SECTOR_BYTES).or_default().entry(offset % SECTOR_BYTES).or_default().push(lane);
    }
    let used = sectors.values().map(Users::len).sum::<usize>() * sample.width;
    let fetched = sectors.len() * SECTOR_BYTES as usize;
    let summary = format!(
        "{} sectors of 32 bytes; {used} of the {fetched} bytes are used. Numbers are lanes. Counted by the simulator",
        sectors.len()
    );
    let mut text = String::new();
    for (sector, users) in &sectors {
        let lanes: Vec<_> = users.values().flatten().map(usize::to_string).collect();
        text += &format!("\n  byte {:>8}: lanes {}", sector * SECTOR_BYTES, lanes.join(" "));
    }
    let height = sectors.len().div_ceil(4) as u32 * 52 + 4;
    let heading = Heading { title: &title(sample, line), origin: &summary };
    Picture::of(figure(heading, height, text, |area| draw_sectors(area, &sectors, sample.width as i32)))
}

fn draw_sectors(area: &Area, sectors: &BTreeMap<i64, Users>, access_bytes: i32) -> Drawn {
    const PIXELS_A_BYTE: i32 = 5;
    for (index, (sector, users)) in (0..).zip(sectors) {
        let whole = Tile { x: 10 + index % 4 * 177, y: 18 + index / 4 * 52, width: 161, height: 26 };
        let start = format!("from byte {}", significant((sector * SECTOR_BYTES) as f64));
        area.draw_text(&start, &font(14, HPos::Left), (whole.x, whole.y - 9))?;
        whole.draw(area, INK.mix(0.08).filled())?;
        for (&offset, lanes) in users {
            let x = whole.x + 1 + offset as i32 * PIXELS_A_BYTE;
            let part = Tile { x, y: whole.y + 1, width: access_bytes * PIXELS_A_BYTE - 1, height: 24 };
            part.draw(area, PALETTE[0].mix(0.35).filled())?;
            if access_bytes >= 4 {
                part.write(area, &label(lanes))?;
            }
        }
        whole.draw(area, INK.mix(0.6))?;
    }
    Ok(())
}

/// One word that a bank hands out in one pass.
struct Served {
    bank: i32,
    pass: i32,
    lanes: Vec<usize>,
    /// Another word of the same bank went first.
    waited: bool,
}

fn passes(served: &[Served]) -> i32 {
    served.iter().map(|word| word.pass + 1).max().unwrap_or(0)
}

/// A pass moves at most 128 bytes, so wide accesses are served a part of the warp at a time.
fn serve(sample: &Sample) -> Vec<Served> {
    let lanes_a_part = (128 / sample.width).min(32);
    let mut served = Vec::new();
    for part in 0..32 / lanes_a_part {
        let mut words = Users::new();
        for access in accesses(sample).filter(|access| access.lane / lanes_a_part == part) {
            let first_word = (sample.start + access.offset) / 4;
            for word in first_word..first_word + sample.width.div_ceil(4) as i64 {
                words.entry(word).or_default().push(access.lane);
            }
        }
        let first_pass = passes(&served);
        let mut queued = [0; BANKS as usize];
        for (word, lanes) in words {
            let bank = word % BANKS;
            let ahead = queued[bank as usize];
            served.push(Served { bank: bank as i32, pass: first_pass + ahead, lanes, waited: ahead > 0 });
            queued[bank as usize] += 1;
        }
    }
    served
}

/// Each column is a bank, and each row a pass. Lanes that want different words of one bank queue up.
pub fn banks(sample: &Sample, line: u32) -> Picture {
    let served = serve(sample);
    let passes = passes(&served);
    let summary = format!(
        "{passes} {} over the banks. Numbers are lanes; orange ones wait. Counted by the simulator",
        if passes == 1 { "pass" } else { "passes" }
    );
    let mut text = String::new();
    for pass in 0..passes {
        let words = served.iter().filter(|word| word.pass == pass);
        let users: Vec<_> = words.map(|word| format!("{}:{}", word.lanes[0], word.bank)).collect();
        text += &format!("\n  pass {} (lane:bank) {}", pass + 1, users.join(" "));
    }
    let row_height = if passes > 8 { 15 } else { 24 };
    let heading = Heading { title: &title(sample, line), origin: &summary };
    Picture::of(figure(heading, (passes * row_height + 30) as u32, text, |area| draw_banks(area, &served, row_height)))
}

fn draw_banks(area: &Area, served: &[Served], row_height: i32) -> Drawn {
    let passes = passes(served);
    let tile =
        |bank: i32, pass: i32| Tile { x: 72 + bank * 20, y: 24 + pass * row_height, width: 18, height: row_height - 1 };
    area.draw_text("bank", &font(14, HPos::Right), (64, 12))?;
    for bank in 0..BANKS as i32 {
        let column = Tile { height: passes * row_height - 1, ..tile(bank, 0) };
        area.draw_text(&bank.to_string(), &font(13, HPos::Center), (column.x + column.width / 2, 12))?;
        column.draw(area, INK.mix(0.08).filled())?;
    }
    for pass in 0..passes {
        area.draw_text(&format!("pass {}", pass + 1), &font(14, HPos::Right), (64, tile(0, pass).y + row_height / 2))?;
    }
    for word in served {
        let colour = if word.waited { PALETTE[1] } else { PALETTE[0] };
        tile(word.bank, word.pass).draw(area, colour.mix(0.4).filled())?;
        tile(word.bank, word.pass).write(area, &label(&word.lanes))?;
    }
    Ok(())
}
