//! Text in a plot. It never shrinks to fit: it wraps. Sizes are in pixels.
//!
//! The reader's browser chooses the font, so widths are estimates that suit a wide one.

use super::{Area, Drawn, INK};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub const TITLE: i32 = 17;
pub const NARROW_TITLE: i32 = 15;
pub const NORMAL: i32 = 13;
/// For a number in a small box. Nothing is smaller.
pub const SMALL: i32 = 12;

/// plotters divides a font's size by this.
const PLOTTERS_SCALE: f64 = 1.24;
/// A character's width, as a share of the font's size.
const CHARACTER_WIDTH: f64 = 0.6;

pub fn style(size: i32) -> TextStyle<'static> {
    ("sans-serif", f64::from(size) * PLOTTERS_SCALE).into_font().color(&INK)
}

/// For text that is placed by its middle in height, and by `anchor` in width.
pub fn font(size: i32, anchor: HPos) -> TextStyle<'static> {
    style(size).pos(Pos::new(anchor, VPos::Center))
}

pub fn width(text: &str, size: i32) -> i32 {
    (text.chars().count() as f64 * f64::from(size) * CHARACTER_WIDTH).ceil() as i32
}

pub struct Paragraph {
    lines: Vec<String>,
    size: i32,
}

impl Paragraph {
    /// Breaks `text` into lines no wider than `room`, between words where it can.
    pub fn new(text: &str, size: i32, room: i32) -> Paragraph {
        let most_characters = ((f64::from(room) / f64::from(size) / CHARACTER_WIDTH) as usize).max(1);
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let characters: Vec<_> = word.chars().collect();
            for piece in characters.chunks(most_characters) {
                match lines.last_mut() {
                    Some(line) if line.chars().count() + piece.len() < most_characters => {
                        line.push(' ');
                        line.extend(piece);
                    }
                    _ => lines.push(piece.iter().collect()),
                }
            }
        }
        Paragraph { lines, size }
    }

    pub fn line_height(&self) -> i32 {
        self.size + 5
    }

    pub fn height(&self) -> i32 {
        self.lines.len() as i32 * self.line_height()
    }

    pub fn draw(&self, area: &Area, left: i32, top: i32) -> Drawn {
        for (index, line) in (0..).zip(&self.lines) {
            let middle = top + index * self.line_height() + self.line_height() / 2;
            area.draw_text(line, &font(self.size, HPos::Left), (left, middle))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_between_words_and_within_a_long_one() {
        let room = width("0123456789", NORMAL) + 1;
        assert_eq!(Paragraph::new("a bb cccccccccccc d", NORMAL, room).lines, ["a bb", "cccccccccc", "cc d"]);
        assert_eq!(Paragraph::new("", NORMAL, room).height(), 0);
    }
}
