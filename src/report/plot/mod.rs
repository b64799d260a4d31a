//! Plots as SVG. Text and axes use `currentColor`, so a page can match them to its theme; alone,
//! they are a grey that reads on both white and black.

mod bars;
mod lines;

pub use bars::{Bar, bars};
pub use lines::{Axes, Lines, Point, Series};

use super::{Rich, escape};
use crate::report::error::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const HEADING_HEIGHT: u32 = 56;
pub const WIDTH: u32 = 720;
/// Stands for `currentColor` until the SVG is finished.
pub const INK: RGBColor = RGBColor(1, 2, 3);
pub const PALETTE: [RGBColor; 9] = [
    RGBColor(0x3b, 0x7d, 0xe8),
    RGBColor(0xe0, 0x7b, 0x12),
    RGBColor(0x1a, 0xa0, 0x76),
    RGBColor(0xd1, 0x4f, 0xa6),
    RGBColor(0x8f, 0x6b, 0xe0),
    RGBColor(0x1f, 0xa8, 0xc4),
    RGBColor(0xdd, 0x4b, 0x45),
    RGBColor(0x8f, 0x9a, 0x1c),
    RGBColor(0xa8, 0x78, 0x58),
];

pub fn font(size: u32, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center))
}

#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub title: &'a str,
    /// Where the figures came from.
    pub origin: &'a str,
}

/// `text` is what a terminal shows instead.
pub fn figure(heading: Heading, height: u32, text: String, draw: impl FnOnce(&Area) -> Drawn) -> Rich {
    let caption = format!("{}. {}", heading.title, heading.origin);
    let mut svg = String::new();
    let drawn = draw_into(&mut svg, heading, height, draw);
    let root = format!(r##"<svg color="#7b7f86" role="img" aria-label="{}" "##, escape(&caption));
    let finish = |()| svg.replacen("<svg ", &root, 1).replace("#010203", "currentColor").replace('\n', "");
    Rich { svg: drawn.ok().map(finish), ..Rich::text(caption + &text) }
}

fn draw_into(svg: &mut String, heading: Heading, height: u32, draw: impl FnOnce(&Area) -> Drawn) -> Drawn {
    let root = SVGBackend::with_string(svg, (WIDTH, HEADING_HEIGHT + height)).into_drawing_area();
    // A long line shrinks to fit.
    let write = |text: &str, size: u32, y| {
        let size = size.min(2 * WIDTH / text.chars().count().max(1) as u32 + 1).max(9);
        root.draw_text(text, &font(size, HPos::Left), (8, y))
    };
    write(heading.title, 21, 16)?;
    write(heading.origin, 16, 38)?;
    let (_, below) = root.split_vertically(HEADING_HEIGHT);
    draw(&below)
}
