//! A line chart, with its legend below.

use super::{Area, Drawn, Heading, INK, PALETTE, figure, font};
use crate::report::error::{Error, Result};
use crate::report::{Picture, Rich, significant};
use plotters::coord::ranged1d::ValueFormatter;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

const LEGEND_ROW_HEIGHT: i32 = 22;

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone)]
pub struct Series {
    pub label: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axes {
    /// With a marker at each point.
    Log,
    /// With y from zero.
    Linear,
}

pub struct Lines<'a> {
    pub x: &'a str,
    pub y: &'a str,
    pub series: &'a [Series],
    pub axes: Axes,
    /// A line without markers, such as a roof.
    pub guide: Option<Series>,
}

impl Series {
    fn coordinates(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().map(|point| (point.x, point.y))
    }

    /// At most twelve of its points, as a line of text.
    fn describe(&self) -> String {
        let some = self.points.iter().step_by(self.points.len().div_ceil(12).max(1));
        let listed: Vec<_> =
            some.map(|point| format!("{} at {}", significant(point.y), significant(point.x))).collect();
        format!("\n  {}: {}", self.label, listed.join("; "))
    }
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
    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().chain(&self.guide).flat_map(|series| &series.points)
    }

    fn span(&self, pick: fn(&Point) -> f64) -> Range<f64> {
        self.points().map(pick).fold(f64::MAX, f64::min)..self.points().map(pick).fold(f64::MIN, f64::max)
    }

    pub fn draw(&self, heading: Heading) -> Result<Rich> {
        // plotters panics or loops on a range that is not finite.
        let fits = |value: f64| value.abs() < 1e100 && (self.axes == Axes::Linear || value > 1e-100);
        if self.points().next().is_none() || !self.points().all(|point| fits(point.x) && fits(point.y)) {
            return Err(Error::other(format!(
                "the plot \"{}\" needs at least one point, and values that are finite and above zero",
                heading.title
            )));
        }
        let mut text = format!("\n  {} against {}", self.y, self.x);
        text.extend(self.series.iter().map(Series::describe));
        let chart_height = if self.axes == Axes::Log { 360 } else { 190 };
        let legend_rows = (self.series.len() + usize::from(self.guide.is_some())).div_ceil(2) as u32;
        Ok(figure(heading, chart_height + legend_rows * LEGEND_ROW_HEIGHT as u32 + 6, text, |area| {
            let (chart, legend) = area.split_vertically(chart_height);
            self.draw_chart(&chart)?;
            self.draw_legend(&legend)
        }))
    }

    fn draw_chart(&self, area: &Area) -> Drawn {
        let x = self.span(|point| point.x);
        let y = self.span(|point| point.y);
        let mut builder = ChartBuilder::on(area);
        builder.margin(6).margin_right(20).x_label_area_size(46).y_label_area_size(66);
        match self.axes {
            Axes::Log => {
                let axis = |data: Range<f64>| {
                    let range = data.start / 1.5..data.end * 1.5;
                    LogCoord::from(range.clone().log_scale()).with_key_points(log_ticks(range))
                };
                self.fill(builder.build_cartesian_2d(axis(x), axis(y))?)
            }
            Axes::Linear => {
                let x = RangedCoordf64::from(x.start..x.end.max(x.start + 1e-3));
                let y = RangedCoordf64::from(0.0..y.end.max(1.0) * 1.08);
                self.fill(builder.build_cartesian_2d(x, y)?)
            }
        }
    }

    fn draw_legend(&self, area: &Area) -> Drawn {
        for (index, series) in self.series.iter().chain(&self.guide).enumerate() {
            let is_guide = index == self.series.len();
            let x = 72 + index as i32 % 2 * 320;
            let y = 12 + index as i32 / 2 * LEGEND_ROW_HEIGHT;
            let colour = if is_guide { INK } else { colour(index) };
            area.draw(&PathElement::new([(x, y), (x + 24, y)], colour.stroke_width(2)))?;
            if self.axes == Axes::Log && !is_guide {
                area.draw(&(EmptyElement::at((x + 12, y)) + marker(index)))?;
            }
            area.draw_text(&series.label, &font(17, HPos::Left), (x + 32, y))?;
        }
        Ok(())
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
        mesh.y_labels(if self.axes == Axes::Log { 10 } else { 5 })
            .axis_style(INK)
            .bold_line_style(INK.mix(0.2))
            .max_light_lines(0)
            .light_line_style(TRANSPARENT)
            .draw()?;
        if let Some(guide) = &self.guide {
            chart.draw_series(LineSeries::new(guide.coordinates(), INK.stroke_width(2)))?;
        }
        for (index, series) in self.series.iter().enumerate() {
            chart.draw_series(LineSeries::new(series.coordinates(), colour(index).stroke_width(2)))?;
            if self.axes == Axes::Log {
                chart.draw_series(series.coordinates().map(|point| EmptyElement::at(point) + marker(index)))?;
            }
        }
        Ok(())
    }
}

fn colour(index: usize) -> RGBColor {
    PALETTE[index % PALETTE.len()]
}

/// Shapes differ as well as colours, for readers who cannot tell the colours apart.
fn marker(index: usize) -> Polygon<(i32, i32)> {
    let shapes: [&[(i32, i32)]; 4] = [
        &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
        &[(0, -6), (5, 4), (-5, 4)],
        &[(0, -6), (6, 0), (0, 6), (-6, 0)],
        &[(0, 6), (5, -4), (-5, -4)],
    ];
    Polygon::new(shapes[index % 4], colour(index).filled())
}

impl Picture {
    /// One line for each label, on log-log axes.
    pub fn lines(title: &str, x: &str, y: &str, series: &[(&str, Vec<(f64, f64)>)]) -> Result<Picture> {
        let point = |&(x, y): &(f64, f64)| Point { x, y };
        let named = series
            .iter()
            .map(|(label, points)| Series { label: label.to_string(), points: points.iter().map(point).collect() });
        let lines = Lines { x, y, series: &named.collect::<Vec<_>>(), axes: Axes::Log, guide: None };
        lines.draw(Heading { title, origin: "" }).map(Picture::of)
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
