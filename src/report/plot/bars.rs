//! A bar chart. Its bars lie on their sides, so that long labels can be read.

use super::{Heading, PALETTE, WIDTH, figure, font};
use crate::report::error::{Error, Result};
use crate::report::{Picture, Rich, significant};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const ROW_HEIGHT: usize = 30;
const CHARACTER_WIDTH: i32 = 7;

pub struct Bar {
    pub label: String,
    pub value: f64,
}

pub fn bars(heading: Heading, unit: &str, bars: &[Bar]) -> Result<Rich> {
    if bars.is_empty() || !bars.iter().all(|bar| bar.value.is_finite() && bar.value >= 0.0) {
        return Err(Error::other(format!(
            "the plot \"{}\" needs at least one bar, and values that are finite and not negative",
            heading.title
        )));
    }
    let longest = bars.iter().map(|bar| bar.label.chars().count()).max().unwrap_or(0).min(42);
    let top = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    let mut text = String::new();
    for Bar { label, value } in bars {
        let marks = "#".repeat((value / top * 30.0).ceil() as usize);
        text += &format!("\n  {label:longest$} {marks:30} {} {unit}", significant(*value));
    }
    let left = 20 + longest as i32 * CHARACTER_WIDTH;
    let room = f64::from(WIDTH as i32 - left - 80 - unit.len() as i32 * CHARACTER_WIDTH);
    Ok(figure(heading, (bars.len() * ROW_HEIGHT + 8) as u32, text, |area| {
        for (Bar { label, value }, y) in bars.iter().zip((16..).step_by(ROW_HEIGHT)) {
            let right = left + ((value / top * room) as i32).max(1);
            area.draw_text(label, &font(17, HPos::Right), (left - 8, y))?;
            area.draw(&Rectangle::new([(left, y - 10), (right, y + 10)], PALETTE[0].filled()))?;
            area.draw_text(&format!("{} {unit}", significant(*value)), &font(17, HPos::Left), (right + 8, y))?;
        }
        Ok(())
    }))
}

impl Picture {
    /// One bar for each label.
    pub fn bars(title: &str, unit: &str, values: &[(&str, f64)]) -> Result<Picture> {
        let values: Vec<_> = values.iter().map(|&(label, value)| Bar { label: label.into(), value }).collect();
        bars(Heading { title, origin: "" }, unit, &values).map(Picture::of)
    }
}
