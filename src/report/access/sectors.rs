//! A global request. Each sector that it fetches is a box, with the lanes that use each part of it.

use super::{Access, Tile, accesses, subject};
use crate::report::plot::text::{SMALL, font};
use crate::report::plot::{Area, Drawing, Drawn, Heading, INK, Layout, MARGIN, PALETTE, figure};
use crate::report::profile::{SECTOR_BYTES, Sample};
use crate::report::{Picture, significant};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::collections::BTreeMap;

const ROW_HEIGHT: i32 = 52;
/// A smaller access has no room for its lane's number.
const FEWEST_BYTES_TO_LABEL: i32 = 4;

/// The lanes at each offset within a sector.
type Users = BTreeMap<i64, Vec<usize>>;

struct Sectors {
    by_number: BTreeMap<i64, Users>,
    access_bytes: i32,
}

pub fn sectors(sample: &Sample, line: u32) -> Picture {
    let mut by_number = BTreeMap::<i64, Users>::new();
    for Access { lane, offset } in accesses(sample) {
        by_number.entry(offset / SECTOR_BYTES).or_default().entry(offset % SECTOR_BYTES).or_default().push(lane);
    }
    let count = by_number.len();
    let used = by_number.values().map(Users::len).sum::<usize>() * sample.width;
    let fetched = count * SECTOR_BYTES as usize;
    let origin = format!(
        "{count} sectors of 32 bytes; {used} of the {fetched} bytes are used. Numbers are lanes. Counted by the simulator"
    );
    let sectors = Sectors { by_number, access_bytes: sample.width as i32 };
    Picture::of(figure(Heading { title: &subject(sample, line), origin: &origin }, &sectors.to_text(), &sectors))
}

fn columns(layout: Layout) -> i32 {
    layout.pick(4, 2)
}

impl Sectors {
    fn to_text(&self) -> String {
        let line = |(number, users): (&i64, &Users)| {
            let lanes: Vec<_> = users.values().flatten().map(usize::to_string).collect();
            format!("\n  byte {:>8}: lanes {}", number * SECTOR_BYTES, lanes.join(" "))
        };
        self.by_number.iter().map(line).collect()
    }
}

impl Drawing for Sectors {
    fn height(&self, layout: Layout) -> i32 {
        self.by_number.len().div_ceil(columns(layout) as usize) as i32 * ROW_HEIGHT
    }

    fn draw(&self, area: &Area, layout: Layout) -> Drawn {
        let byte_width = layout.pick(5, 4);
        let column_width = layout.width_within_margins() / columns(layout);
        for (index, (number, users)) in (0..).zip(&self.by_number) {
            let left = MARGIN + index % columns(layout) * column_width;
            let top = 18 + index / columns(layout) * ROW_HEIGHT;
            let start = format!("from byte {}", significant((number * SECTOR_BYTES) as f64));
            area.draw_text(&start, &font(SMALL, HPos::Left), (left, top - 9))?;

            let sector = Tile { left, top, width: SECTOR_BYTES as i32 * byte_width + 1, height: 26 };
            sector.paint(area, INK.mix(0.08).filled())?;
            for (&offset, lanes) in users {
                let width = self.access_bytes * byte_width - 1;
                let part = Tile { left: left + 1 + offset as i32 * byte_width, top: top + 1, width, height: 24 };
                part.paint(area, PALETTE[0].mix(0.35).filled())?;
                if self.access_bytes >= FEWEST_BYTES_TO_LABEL {
                    part.label(area, lanes)?;
                }
            }
            sector.paint(area, INK.mix(0.6).into())?;
        }
        Ok(())
    }
}
