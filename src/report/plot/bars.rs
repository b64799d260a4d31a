//! Bars that lie on their side. A label stands to the left of its bar if there is room, or else above it.

use super::text::{self, NORMAL, Paragraph, font};
use super::{Area, Drawing, Drawn, Heading, Layout, MARGIN, PALETTE, figure};
use crate::report::error::{Error, Result};
use crate::report::{Rich, significant};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const ROW_HEIGHT: i32 = 28;
const THICKNESS: i32 = 20;
/// Between a bar and the text at either end.
const GAP: i32 = 8;
/// In a terminal, in characters.
const LONGEST_BAR: usize = 30;
const LONGEST_PADDING: usize = 42;

pub struct Bar {
    pub label: String,
    pub value: f64,
}

struct Bars<'a> {
    bars: &'a [Bar],
    unit: &'a str,
}

pub fn bars(heading: Heading, unit: &str, bars: &[Bar]) -> Result<Rich> {
    if bars.is_empty() || !bars.iter().all(|bar| bar.value.is_finite() && bar.value >= 0.0) {
        return Err(Error::other(format!(
            "the plot \"{}\" needs at least one bar, and values that are finite and not negative",
            heading.title
        )));
    }
    let bars = Bars { bars, unit };
    Ok(figure(heading, &bars.to_text(), &bars))
}

impl Bars<'_> {
    /// From 0 to 1.
    fn share(&self, bar: &Bar) -> f64 {
        bar.value / self.bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max)
    }

    fn amount(&self, bar: &Bar) -> String {
        format!("{} {}", significant(bar.value), self.unit)
    }

    fn to_text(&self) -> String {
        let padding = self.bars.iter().map(|bar| bar.label.chars().count()).max().unwrap_or(0).min(LONGEST_PADDING);
        let line = |bar: &Bar| {
            let marks = "#".repeat((self.share(bar) * LONGEST_BAR as f64).ceil() as usize);
            format!("\n  {:padding$} {marks:LONGEST_BAR$} {}", bar.label, self.amount(bar))
        };
        self.bars.iter().map(line).collect()
    }

    /// The width that labels take at the left. `None` if they stand above.
    fn label_column(&self, layout: Layout) -> Option<i32> {
        let widest = self.bars.iter().map(|bar| text::width(&bar.label, NORMAL)).max()?;
        (widest <= layout.pick(320, 64)).then_some(widest + GAP)
    }

    fn label_above(&self, bar: &Bar, layout: Layout) -> Paragraph {
        let label = if self.label_column(layout).is_none() { &bar.label } else { "" };
        Paragraph::new(label, NORMAL, layout.width_within_margins())
    }
}

impl Drawing for Bars<'_> {
    fn height(&self, layout: Layout) -> i32 {
        self.bars.iter().map(|bar| self.label_above(bar, layout).height() + ROW_HEIGHT).sum()
    }

    fn draw(&self, area: &Area, layout: Layout) -> Drawn {
        let label_column = self.label_column(layout);
        let left = MARGIN + label_column.unwrap_or(0);
        let widest_amount = self.bars.iter().map(|bar| text::width(&self.amount(bar), NORMAL)).max().unwrap_or(0);
        let room = f64::from(layout.width() - left - 2 * GAP - widest_amount);
        let mut top = 0;
        for bar in self.bars {
            let above = self.label_above(bar, layout);
            above.draw(area, MARGIN, top)?;
            top += above.height();
            let middle = top + THICKNESS / 2;
            let right = left + ((self.share(bar) * room) as i32).max(1);
            if label_column.is_some() {
                area.draw_text(&bar.label, &font(NORMAL, HPos::Right), (left - GAP, middle))?;
            }
            area.draw(&Rectangle::new([(left, top), (right, top + THICKNESS)], PALETTE[0].filled()))?;
            area.draw_text(&self.amount(bar), &font(NORMAL, HPos::Left), (right + GAP, middle))?;
            top += ROW_HEIGHT;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::{Bar, Heading, bars};

    #[test]
    fn values_that_no_bar_can_show_are_refused() {
        let plot = |values: &[f64]| {
            let all: Vec<Bar> = values.iter().map(|&value| Bar { label: "one".into(), value }).collect();
            bars(Heading { title: "Times", origin: "A test" }, "ms", &all)
        };
        assert!(plot(&[0.0, 2.0]).is_ok());
        for values in [&[][..], &[1.0, -1.0], &[1.0, f64::NAN], &[f64::INFINITY]] {
            assert!(plot(values).is_err_and(|why| why.to_string().contains("Times")), "{values:?}");
        }
    }
}
