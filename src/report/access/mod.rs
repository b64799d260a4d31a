//! Pictures of one warp's memory request: over sectors of global memory, or banks of shared memory.

mod banks;
mod sectors;

pub use banks::banks;
pub use sectors::sectors;

use super::plot::text::{SMALL, font};
use super::plot::{Area, Drawn};
use super::profile::{Direction, Sample};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

struct Access {
    lane: usize,
    /// Bytes from the array's start.
    offset: i64,
}

fn accesses(sample: &Sample) -> impl Iterator<Item = Access> {
    sample.offsets.iter().enumerate().filter_map(|(lane, offset)| Some(Access { lane, offset: (*offset)? }))
}

fn subject(sample: &Sample, line: u32) -> String {
    let verb = match sample.direction {
        Direction::Load => "reads",
        Direction::Store => "writes",
        Direction::Atomic => "atomically updates",
    };
    format!("Line {line}: warp {} of block {} {verb} `{}`", sample.warp, sample.block, sample.array)
}

#[derive(Clone, Copy)]
struct Tile {
    left: i32,
    top: i32,
    width: i32,
    height: i32,
}

impl Tile {
    fn paint(self, area: &Area, style: ShapeStyle) -> Drawn {
        area.draw(&Rectangle::new([(self.left, self.top), (self.left + self.width, self.top + self.height)], style))
    }

    /// One lane's number, or else how many share the tile.
    fn label(self, area: &Area, lanes: &[usize]) -> Drawn {
        let label = match lanes {
            [lane] => lane.to_string(),
            _ => format!("×{}", lanes.len()),
        };
        let middle = (self.left + self.width / 2, self.top + self.height / 2 + 1);
        area.draw_text(&label, &font(SMALL, HPos::Center), middle)
    }
}
