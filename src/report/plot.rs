//! Plots as SVG. Text and axes use `currentColor`, so a page can match them to its theme; alone,
//! they are a grey that reads on both white and black.

use super::{Picture, Rich, escape, significant};
use crate::report::error::{Error, Result};
use plotters::coord::Shift;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::ops::Range;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
pub type Series = (String, Vec<(f64, f64)>);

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

/// The title, and under it where the figures came from.
#[derive(Clone, Copy)]
pub struct Heading<'a>(pub &'a str, pub &'a str);

/// `text` is what a terminal shows instead.
pub fn figure(Heading(title, origin): Heading, height: u32, text: String, draw: impl FnOnce(&Area) -> Drawn) -> Rich {
    let (mut svg, height) = (String::new(), height + 56);
    let drawn = {
        let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        // A long line shrinks to fit.
        let line = |text: &str, size: u32, y| {
            let size = size.min(2 * WIDTH / text.chars().count().max(1) as u32 + 1).max(9);
            root.draw_text(text, &font(size, HPos::Left), (8, y))
        };
        let heading = line(title, 21, 16).and(line(origin, 16, 38));
        heading.and(draw(&root.split_vertically(56).1))
    };
    let root = format!("<svg color=\"#7b7f86\" role=\"img\" aria-label=\"{}\" ", escape(&format!("{title}. {origin}")));
    let svg =
        drawn.is_ok().then(|| svg.replacen("<svg ", &root, 1).replace("#010203", "currentColor").replace('\n', ""));
    Rich { svg, ..Rich::text(format!("{title}. {origin}{text}")) }
}

pub fn bars(heading: Heading, unit: &str, bars: &[(String, f64)]) -> Result<Rich> {
    if bars.is_empty() || !bars.iter().all(|(_, value)| value.is_finite() && *value >= 0.0) {
        return Err(Error::other(format!(
            "the plot \"{}\" needs at least one bar, and values that are finite and not negative",
            heading.0
        )));
    }
    let longest = bars.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0).min(42);
    let top = bars.iter().map(|bar| bar.1).fold(f64::MIN_POSITIVE, f64::max);
    let line = |(label, value): &(String, f64)| {
        format!(
            "\n  {label:longest$} {:30} {} {unit}",
            "#".repeat((value / top * 30.0).ceil() as usize),
            significant(*value)
        )
    };
    let left = 20 + longest as i32 * 7;
    let room = f64::from(WIDTH as i32 - left - 80 - unit.len() as i32 * 7);
    Ok(figure(heading, bars.len() as u32 * 30 + 8, bars.iter().map(line).collect(), |area| {
        for ((label, value), y) in bars.iter().zip((16..).step_by(30)) {
            let right = left + ((value / top * room) as i32).max(1);
            area.draw_text(label, &font(17, HPos::Right), (left - 8, y))?;
            area.draw(&Rectangle::new([(left, y - 10), (right, y + 10)], PALETTE[0].filled()))?;
            area.draw_text(&format!("{} {unit}", significant(*value)), &font(17, HPos::Left), (right + 8, y))?;
        }
        Ok(())
    }))
}

pub struct Lines<'a> {
    pub x: &'a str,
    pub y: &'a str,
    pub series: &'a [Series],
    /// Otherwise the axes are linear, and y starts at zero.
    pub log: bool,
    /// A line without markers, such as a roof.
    pub guide: Option<Series>,
}

/// Such as 250k or 16M.
fn tick(value: &f64) -> String {
    let power = ((value.abs() * 1.0001).max(1.0).log10() / 3.0).min(4.0) as usize;
    let digits = significant(value / 1e3f64.powi(power as i32));
    let digits = if digits.contains('.') && !digits.contains('e') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        &digits
    };
    format!("{digits}{}", ["", "k", "M", "G", "T"][power])
}

/// Powers of ten, with 2 and 5 between them on a short axis. plotters leaves its first decade bare.
fn log_ticks(range: Range<f64>) -> Vec<f64> {
    let powers = range.start.log10().floor() as i32..=range.end.log10() as i32;
    let steps: &[f64] = if range.end / range.start < 1e3 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let every = powers.clone().count().div_ceil(10);
    let ticks = powers.step_by(every).flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
    ticks.filter(|tick| range.contains(tick)).collect()
}

impl Lines<'_> {
    pub fn draw(&self, heading: Heading) -> Result<Rich> {
        let points = || self.series.iter().chain(&self.guide).flat_map(|(_, points)| points);
        let fits = |value: f64| value.abs() < 1e100 && (!self.log || value > 1e-100);
        if points().next().is_none() || !points().all(|&(x, y)| fits(x) && fits(y)) {
            return Err(Error::other(format!(
                "the plot \"{}\" needs at least one point, and values that are finite and above zero",
                heading.0
            )));
        }
        let span = |pick: fn(&(f64, f64)) -> f64| {
            points().map(pick).fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let ((x0, x1), (y0, y1)) = (span(|point| point.0), span(|point| point.1));
        let describe = |(label, points): &Series| {
            let listed = points
                .iter()
                .step_by(points.len().div_ceil(12).max(1))
                .map(|(x, y)| format!("{} at {}", significant(*y), significant(*x)));
            format!("\n  {label}: {}", listed.collect::<Vec<_>>().join("; "))
        };
        let text = format!("\n  {} against {}{}", self.y, self.x, self.series.iter().map(describe).collect::<String>());
        let plot_height = if self.log { 360 } else { 190 };
        let legend_rows = (self.series.len() + usize::from(self.guide.is_some())).div_ceil(2) as u32;
        Ok(figure(heading, plot_height + legend_rows * 22 + 6, text, |area| {
            let (plot, legend) = area.split_vertically(plot_height);
            let mut builder = ChartBuilder::on(&plot);
            builder.margin(6).margin_right(20).x_label_area_size(46).y_label_area_size(66);
            if self.log {
                let [x, y] = [x0 / 1.5..x1 * 1.5, y0 / 1.5..y1 * 1.5]
                    .map(|range| LogCoord::from(range.clone().log_scale()).with_key_points(log_ticks(range)));
                self.fill(builder.build_cartesian_2d(x, y)?)?;
            } else {
                let axes: [RangedCoordf64; 2] = [(x0..x1.max(x0 + 1e-3)).into(), (0.0..y1.max(1.0) * 1.08).into()];
                let [x, y] = axes;
                self.fill(builder.build_cartesian_2d(x, y)?)?;
            }
            for (index, (label, _)) in self.series.iter().chain(&self.guide).enumerate() {
                let (x, y) = (72 + index as i32 % 2 * 320, 12 + index as i32 / 2 * 22);
                let colour = if index < self.series.len() { PALETTE[index % PALETTE.len()] } else { INK };
                legend.draw(&PathElement::new([(x, y), (x + 24, y)], colour.stroke_width(2)))?;
                if self.log && index < self.series.len() {
                    legend.draw(&(EmptyElement::at((x + 12, y)) + marker(index)))?;
                }
                legend.draw_text(label, &font(17, HPos::Left), (x + 32, y))?;
            }
            Ok(())
        }))
    }

    fn fill<'a, 'b: 'a, A>(&self, mut chart: ChartContext<'a, SVGBackend<'b>, Cartesian2d<A, A>>) -> Drawn
    where
        A: Ranged<ValueType = f64> + ValueFormatter<f64>,
    {
        let text = ("sans-serif", 16).into_font().color(&INK);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(self.x)
            .y_desc(self.y)
            .label_style(text.clone())
            .axis_desc_style(text)
            .x_label_formatter(&tick)
            .y_label_formatter(&tick);
        mesh.y_labels(if self.log { 10 } else { 5 })
            .axis_style(INK)
            .bold_line_style(INK.mix(0.2))
            .max_light_lines(0)
            .light_line_style(TRANSPARENT)
            .draw()?;
        if let Some((_, points)) = &self.guide {
            chart.draw_series(LineSeries::new(points.iter().copied(), INK.stroke_width(2)))?;
        }
        for (index, (_, points)) in self.series.iter().enumerate() {
            chart
                .draw_series(LineSeries::new(points.iter().copied(), PALETTE[index % PALETTE.len()].stroke_width(2)))?;
            chart.draw_series(
                points.iter().filter(|_| self.log).map(|&point| EmptyElement::at(point) + marker(index)),
            )?;
        }
        Ok(())
    }
}

/// Shapes differ as well as colours, for readers who cannot tell the colours apart.
fn marker(index: usize) -> Polygon<(i32, i32)> {
    let shapes: [&[(i32, i32)]; 4] = [
        &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
        &[(0, -6), (5, 4), (-5, 4)],
        &[(0, -6), (6, 0), (0, 6), (-6, 0)],
        &[(0, 6), (5, -4), (-5, -4)],
    ];
    Polygon::new(shapes[index % 4], PALETTE[index % PALETTE.len()].filled())
}

impl Picture {
    /// One bar for each label.
    pub fn bars(title: &str, unit: &str, values: &[(&str, f64)]) -> Result<Picture> {
        let values: Vec<_> = values.iter().map(|&(label, value)| (label.into(), value)).collect();
        Ok(Picture(vec![bars(Heading(title, ""), unit, &values)?]))
    }

    /// One line for each label, on log-log axes.
    pub fn lines(title: &str, x: &str, y: &str, series: &[(&str, Vec<(f64, f64)>)]) -> Result<Picture> {
        let series: Vec<_> = series.iter().map(|(label, points)| (label.to_string(), points.clone())).collect();
        Ok(Picture(vec![Lines { x, y, series: &series, log: true, guide: None }.draw(Heading(title, ""))?]))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_log_axis_is_labelled_from_end_to_end() {
        assert_eq!(super::log_ticks(170.0..6000.0), [200.0, 500.0, 1000.0, 2000.0, 5000.0]);
        assert_eq!(super::log_ticks(60.0..2e5), [1e2, 1e3, 1e4, 1e5]);
        assert!(super::log_ticks(1e-99..1e99).len() <= 10);
    }
}
