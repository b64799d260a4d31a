//! Lines on two axes, with a legend below them.

use super::text::{self, NORMAL, Paragraph};
use super::{Area, Drawing, Drawn, Heading, INK, Layout, MARGIN, PALETTE, figure};
use crate::report::error::{Error, Result};
use crate::report::{Rich, significant};
use plotters::coord::ranged1d::ValueFormatter;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::ops::Range;

/// In a legend, the piece of line before a label.
const SAMPLE_WIDTH: i32 = 24;
const LABEL_INDENT: i32 = SAMPLE_WIDTH + 8;
const MOST_TICKS: usize = 10;
const MOST_POINTS_AS_TEXT: usize = 12;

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

impl Series {
    fn coordinates(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().map(|point| (point.x, point.y))
    }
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

struct LegendEntry {
    label: Paragraph,
    left: i32,
    top: i32,
}

impl Lines<'_> {
    pub fn plot(&self, heading: Heading) -> Result<Rich> {
        let fits = |value: f64| value.abs() < 1e100 && (!self.is_log() || value > 1e-100);
        if self.points().next().is_none() || !self.points().all(|point| fits(point.x) && fits(point.y)) {
            return Err(Error::other(format!(
                "the plot \"{}\" needs at least one point, and values that are finite and above zero",
                heading.title
            )));
        }
        let described: String = self.series.iter().map(describe).collect();
        Ok(figure(heading, &format!("\n  {} against {}{described}", self.y, self.x), self))
    }

    fn is_log(&self) -> bool {
        self.axes == Axes::Log
    }

    fn series_and_guide(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().chain(&self.guide)
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        self.series_and_guide().flat_map(|series| &series.points).copied()
    }

    fn chart_height(&self, layout: Layout) -> i32 {
        if self.is_log() { layout.pick(360, 280) } else { 190 }
    }

    fn legend(&self, layout: Layout) -> Vec<LegendEntry> {
        let columns = layout.pick(2, 1);
        let indent = layout.pick(72, MARGIN);
        let column_width = (layout.width() - indent - MARGIN) / columns;
        let mut entries = Vec::new();
        let mut top = 0;
        for (index, series) in (0..).zip(self.series_and_guide()) {
            if index % columns == 0 {
                top = bottom(&entries) + 4;
            }
            let label = Paragraph::new(&series.label, NORMAL, column_width - LABEL_INDENT);
            entries.push(LegendEntry { label, left: indent + index % columns * column_width, top });
        }
        entries
    }

    fn draw_legend(&self, area: &Area, layout: Layout) -> Drawn {
        for (index, LegendEntry { label, left, top }) in self.legend(layout).into_iter().enumerate() {
            let is_guide = index == self.series.len();
            let middle = top + label.line_height() / 2;
            let stroke = if is_guide { INK } else { colour(index) }.stroke_width(2);
            area.draw(&PathElement::new([(left, middle), (left + SAMPLE_WIDTH, middle)], stroke))?;
            if self.is_log() && !is_guide {
                area.draw(&(EmptyElement::at((left + SAMPLE_WIDTH / 2, middle)) + marker(index)))?;
            }
            label.draw(area, left + LABEL_INDENT, top)?;
        }
        Ok(())
    }

    fn draw_chart(&self, area: &Area, layout: Layout) -> Drawn {
        let x = span(self.points().map(|point| point.x));
        let y = span(self.points().map(|point| point.y));
        let most_x_ticks = layout.pick(MOST_TICKS, 5);
        let mut builder = ChartBuilder::on(area);
        builder.margin(MARGIN).margin_top(8).margin_right(18).x_label_area_size(46).y_label_area_size(66);
        if self.is_log() {
            let axis = |values: Range<f64>, most_ticks| {
                let range = values.start / 1.5..values.end * 1.5;
                LogCoord::from(range.clone().log_scale()).with_key_points(log_ticks(range, most_ticks))
            };
            self.fill(builder.build_cartesian_2d(axis(x, most_x_ticks), axis(y, MOST_TICKS))?, most_x_ticks)
        } else {
            let x = RangedCoordf64::from(x.start..x.end.max(x.start + 1e-3));
            let y = RangedCoordf64::from(0.0..y.end.max(1.0) * 1.08);
            self.fill(builder.build_cartesian_2d(x, y)?, most_x_ticks)
        }
    }

    fn fill<'a, 'b: 'a, A>(
        &self,
        mut chart: ChartContext<'a, SVGBackend<'b>, Cartesian2d<A, A>>,
        x_ticks: usize,
    ) -> Drawn
    where
        A: Ranged<ValueType = f64> + ValueFormatter<f64>,
    {
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(self.x).x_labels(x_ticks).x_label_formatter(&tick);
        mesh.y_desc(self.y).y_labels(if self.is_log() { MOST_TICKS } else { 5 }).y_label_formatter(&tick);
        mesh.label_style(text::style(NORMAL)).axis_desc_style(text::style(NORMAL)).axis_style(INK);
        mesh.bold_line_style(INK.mix(0.2)).max_light_lines(0).light_line_style(TRANSPARENT).draw()?;
        if let Some(guide) = &self.guide {
            chart.draw_series(LineSeries::new(guide.coordinates(), INK.stroke_width(2)))?;
        }
        for (index, series) in self.series.iter().enumerate() {
            chart.draw_series(LineSeries::new(series.coordinates(), colour(index).stroke_width(2)))?;
            if self.is_log() {
                chart.draw_series(series.coordinates().map(|point| EmptyElement::at(point) + marker(index)))?;
            }
        }
        Ok(())
    }
}

impl Drawing for Lines<'_> {
    fn height(&self, layout: Layout) -> i32 {
        self.chart_height(layout) + bottom(&self.legend(layout)) + 6
    }

    fn draw(&self, area: &Area, layout: Layout) -> Drawn {
        let (chart, legend) = area.split_vertically(self.chart_height(layout));
        self.draw_chart(&chart, layout)?;
        self.draw_legend(&legend, layout)
    }
}

fn bottom(legend: &[LegendEntry]) -> i32 {
    legend.iter().map(|entry| entry.top + entry.label.height().max(entry.label.line_height())).max().unwrap_or(0)
}

fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    values.fold(f64::MAX..f64::MIN, |span, value| span.start.min(value)..span.end.max(value))
}

fn describe(series: &Series) -> String {
    let some = series.points.iter().step_by(series.points.len().div_ceil(MOST_POINTS_AS_TEXT).max(1));
    let listed: Vec<_> = some.map(|point| format!("{} at {}", significant(point.y), significant(point.x))).collect();
    format!("\n  {}: {}", series.label, listed.join("; "))
}

/// Such as 250k or 16M.
fn tick(value: &f64) -> String {
    let power = ((value.abs() * 1.0001).max(1.0).log10() / 3.0).min(4.0) as usize;
    let digits = significant(value / 1e3f64.powi(power as i32));
    let has_fraction = digits.contains('.') && !digits.contains('e');
    let digits = if has_fraction { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    format!("{digits}{}", ["", "k", "M", "G", "T"][power])
}

/// Powers of ten, with 2 and 5 between them if there is room. plotters leaves its first decade bare.
fn log_ticks(range: Range<f64>, most: usize) -> Vec<f64> {
    let powers = range.start.log10().floor() as i32..=range.end.log10() as i32;
    let ticks_at = |steps: &[f64]| -> Vec<f64> {
        let ticks = powers.clone().flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
        ticks.filter(|tick| range.contains(tick)).collect()
    };
    let fine = ticks_at(&[1.0, 2.0, 5.0]);
    if fine.len() <= most && range.end / range.start < 1e3 {
        return fine;
    }
    let coarse = ticks_at(&[1.0]);
    coarse.iter().copied().step_by(coarse.len().div_ceil(most).max(1)).collect()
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
    Polygon::new(shapes[index % shapes.len()], colour(index).filled())
}

#[cfg(test)]
mod tests {
    use super::{Axes, Heading, Lines, Point, Series, log_ticks};

    #[test]
    fn values_that_no_axis_can_hold_are_refused() {
        let plot = |values: &[f64]| {
            let points = values.iter().map(|&y| Point { x: 1.0, y }).collect();
            let series = [Series { label: "one".into(), points }];
            let lines = Lines { x: "size", y: "ms", series: &series, axes: Axes::Log, guide: None };
            lines.plot(Heading { title: "Times", origin: "A test" })
        };
        assert!(plot(&[1.0, 2.0]).is_ok());
        for values in [&[][..], &[1.0, 0.0], &[1.0, f64::NAN], &[f64::INFINITY]] {
            assert!(plot(values).is_err_and(|why| why.to_string().contains("Times")), "{values:?}");
        }
    }

    #[test]
    fn a_log_axis_is_labelled_from_end_to_end() {
        assert_eq!(log_ticks(170.0..6000.0, 10), [200.0, 500.0, 1000.0, 2000.0, 5000.0]);
        assert_eq!(log_ticks(60.0..2e5, 10), [1e2, 1e3, 1e4, 1e5]);
        assert_eq!(log_ticks(600.0..2e8, 5), [1e3, 1e5, 1e7]);
        assert!(log_ticks(1e-99..1e99, 10).len() <= 10);
    }
}
