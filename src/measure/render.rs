//! Timings as tables and plots. Every figure says whether it was measured, recorded or counted.

use super::Timings;
use crate::report::error::{Error, Result};
use crate::report::plot::{self, Heading, Lines, Series};
use crate::report::timings::{Clock, Results, Row};
use crate::report::{Picture, Table};
use crate::report::{Rich, Show, significant};

/// What a plot shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Metric {
    Time,
    /// Needs [`Work::bytes`](super::Work::bytes).
    Bandwidth,
    /// Needs [`Work::flops`](super::Work::flops).
    Flops,
}

impl Row {
    fn value(&self, metric: Metric) -> Option<f64> {
        let ms = self.time?.median_ms;
        let value = match metric {
            Metric::Time => ms,
            Metric::Bandwidth => self.work.bytes as f64 / ms / 1e6,
            Metric::Flops => self.work.flops as f64 / ms / 1e6,
        };
        Some(value).filter(|value| value.is_finite() && *value > 0.0)
    }

    fn traffic_kib(&self) -> Option<f64> {
        self.counters
            .map(|counters| (counters.global_load_sectors + counters.global_store_sectors) as f64 / 32.0)
            .filter(|&kib| kib > 0.0)
    }

    fn name(&self) -> String {
        if self.recorded.is_some() { format!("{} (recorded)", self.label) } else { self.label.clone() }
    }
}

/// One set of figures from one origin.
struct View<'a> {
    results: &'a Results,
    title: &'a str,
    origin: String,
    unit: &'static str,
    values: Vec<(&'a Row, f64)>,
}

impl Results {
    fn origin(&self) -> String {
        let mut devices: Vec<&str> = Vec::new();
        for row in self.rows.iter().filter(|row| row.time.is_some() && row.recorded.is_none()) {
            if !devices.iter().any(|known| known.split(" (").next() == row.device.split(" (").next()) {
                devices.push(&row.device);
            }
        }
        format!(
            "{} on {}",
            self.recorded.as_ref().map_or("Measured".into(), |date| format!("Recorded {date}")),
            devices.join(" and ")
        )
    }

    fn tables(&self) -> Vec<Rich> {
        let number = |value: Option<f64>| value.map(significant).unwrap_or_default();
        let mut header = vec!["", "size", "timed", "median ms", "spread"];
        let rates = [(Metric::Bandwidth, "GB/s"), (Metric::Flops, "GFLOP/s")];
        let rates: Vec<_> =
            rates.into_iter().filter(|&(metric, _)| self.rows.iter().any(|row| row.value(metric).is_some())).collect();
        header.extend(rates.iter().map(|rate| rate.1));
        let mut timed = Table::new(&format!("{}. {}", self.title, self.origin()), &header);
        timed.shows_recording = self.recorded.is_some();
        let header = ["", "size", "global loads", "sectors moved", "bank conflicts", "atomics", "FLOPs"];
        let mut counted =
            Table::new(&format!("{}. Counted by the simulator, which gives no times", self.title), &header);
        for row in &self.rows {
            let start = [row.name(), significant(row.work.size as f64)];
            if let Some(time) = row.time {
                let clock = match row.clock {
                    Clock::Kernel if time.cold_l2 => "kernel, cold L2",
                    Clock::Kernel => "kernel",
                    Clock::Wall => "with transfers",
                    Clock::Cpu => "CPU",
                    Clock::Peer => "Python",
                };
                let spread = format!(
                    "{:.0}%",
                    100.0 * (time.upper_quartile_ms - time.lower_quartile_ms) / time.median_ms.max(1e-9)
                );
                timed.row(
                    start
                        .into_iter()
                        .chain([clock.into(), significant(time.median_ms), spread])
                        .chain(rates.iter().map(|rate| number(row.value(rate.0)))),
                );
            } else if let Some(c) = row.counters {
                let (sectors, conflicts) = (
                    c.global_load_sectors + c.global_store_sectors,
                    c.shared_load_bank_conflicts + c.shared_store_bank_conflicts,
                );
                let counts = [c.global_load_requests, sectors, conflicts, c.global_atomics + c.shared_atomics, c.flops];
                counted.row(start.into_iter().chain(counts.map(|count| significant(count as f64))));
            }
        }
        let has = |timed: bool| self.rows.iter().any(|row| row.time.is_some() == timed);
        [(counted, has(false)), (timed, has(true))]
            .into_iter()
            .filter(|table| table.1)
            .flat_map(|table| table.0.outputs())
            .collect()
    }
}

impl Timings {
    /// The recording of the same title, up to the rows that exist here so far.
    fn recorded_beside(&self) -> Option<Results> {
        let mut recording = self.recording().filter(|_| self.gpu.is_simulator())?.clone();
        let mentioned = |label: &str| {
            self.results.rows.iter().any(|row| row.label == label) || self.missing.iter().any(|peer| peer.0 == label)
        };
        recording.rows.retain(|row| mentioned(&row.label));
        Some(recording).filter(|recording| !recording.rows.is_empty())
    }

    /// Adds the data for `warpbook run` to save.
    fn finish(&self, mut outputs: Vec<Rich>) -> Vec<Rich> {
        if let (Some(first), Ok(data)) = (outputs.first_mut(), serde_json::to_value(&self.results)) {
            first.other.insert(Rich::TIMINGS.into(), data);
        }
        outputs
    }

    fn plot(&self, metric: Metric, draw: impl Fn(&View) -> Result<Rich>) -> Result<Picture> {
        let recording = self.recorded_beside();
        let counted = self.results.rows.iter().filter_map(|row| Some((row, row.traffic_kib()?))).collect();
        let mut views = vec![View {
            results: &self.results,
            title: "Global memory traffic (less is better)",
            origin: format!("{}. Counted by the simulator", self.results.title),
            unit: "KiB",
            values: counted,
        }];
        for results in [&self.results].into_iter().chain(&recording) {
            let values = results.rows.iter().filter_map(|row| Some((row, row.value(metric)?))).collect();
            views.push(View {
                results,
                title: &results.title,
                origin: results.origin(),
                unit: ["ms", "GB/s", "GFLOP/s"][metric as usize],
                values,
            });
        }
        let draw = |view: &View| Ok(Rich { shows_recording: view.results.recorded.is_some(), ..draw(view)? });
        let mut plots: Vec<_> = views.iter().filter(|view| !view.values.is_empty()).map(draw).collect::<Result<_>>()?;
        if plots.is_empty() && self.results.rows.iter().all(|row| row.time.is_some()) {
            return Err(Error::other(format!(
                "\"{}\" has nothing to plot: it needs rows, with Work::bytes for bandwidth or Work::flops for FLOP/s",
                self.results.title
            )));
        } else if plots.is_empty() {
            plots.push(Rich::note("The simulator gives no times, and counted no kernel traffic here."));
        }
        if !self.missing.is_empty() {
            let labels: Vec<_> = self.missing.iter().map(|peer| peer.0.as_str()).collect();
            plots.push(Rich::note(&format!("These did not run here: {}.", labels.join("; "))));
        }
        Ok(Picture(self.finish(plots)))
    }

    /// One bar for each label, at its largest size.
    pub fn bars(&self, metric: Metric) -> Result<Picture> {
        self.plot(metric, |view| {
            let series = view.series();
            let last = |(_, points): &Series| points.last().copied().unwrap_or_default();
            let one_size = series.iter().all(|each| last(each).0 == last(&series[0]).0);
            let name = |each: &Series| {
                if one_size { each.0.clone() } else { format!("{} ({})", each.0, significant(last(each).0)) }
            };
            let title = if one_size {
                format!("{}, size {}", view.title, significant(last(&series[0]).0))
            } else {
                view.title.into()
            };
            plot::bars(
                Heading(&title, &view.origin),
                view.unit,
                &series.iter().map(|each| (name(each), last(each).1)).collect::<Vec<_>>(),
            )
        })
    }

    /// One line for each label, against size, on log-log axes.
    pub fn sweep(&self, metric: Metric) -> Result<Picture> {
        self.plot(metric, |view| {
            Lines { x: "size", y: view.unit, series: &view.series(), log: true, guide: None }
                .draw(Heading(view.title, &view.origin))
        })
    }

    /// Each label at its largest size, under the card's two limits. It needs both bytes and FLOPs.
    pub fn roofline(&self) -> Result<Picture> {
        self.plot(Metric::Flops, |view| {
            let largest = |row: &Row| {
                view.values.iter().all(|(other, _)| other.label != row.label || other.work.size <= row.work.size)
            };
            let rows = view.values.iter().filter(|(row, _)| largest(row));
            let intensity = |row: &Row| row.work.flops as f64 / row.work.bytes as f64;
            if view.values[0].0.time.is_none() {
                let loaded = |row: &Row| row.counters.map_or(0, |counters| counters.global_load_bytes).max(1) as f64;
                let bars: Vec<_> = rows.map(|(row, _)| (row.name(), row.work.flops as f64 / loaded(row))).collect();
                return plot::bars(
                    Heading(&view.results.title, "FLOPs for each byte that threads load, counted by the simulator"),
                    "FLOP/byte",
                    &bars,
                );
            }
            let series: Vec<Series> = rows.map(|&(row, rate)| (row.name(), vec![(intensity(row), rate)])).collect();
            let guide = view.results.peak_gb_per_s.zip(view.results.peak_gflops).map(|(bandwidth, peak)| {
                let ridge = peak / bandwidth;
                let (low, high) = series.iter().fold((ridge / 4.0, ridge * 4.0), |(low, high), (_, point)| {
                    (low.min(point[0].0 / 2.0), high.max(point[0].0 * 2.0))
                });
                (
                    format!("roof: {} GB/s, {} GFLOP/s", significant(bandwidth), significant(peak)),
                    vec![(low, low * bandwidth), (ridge, peak), (high, peak)],
                )
            });
            Lines { x: "FLOPs a byte", y: view.unit, series: &series, log: true, guide }
                .draw(Heading(view.title, &view.origin))
        })
    }

    /// The size from which `challenger` is faster than `holder` at every size measured.
    pub fn crossover(&self, holder: &str, challenger: &str) -> Table {
        let mut table = Table::new(&format!("Where \"{challenger}\" starts to beat \"{holder}\""), &[]);
        let recording = self.recorded_beside();
        for results in [&self.results].into_iter().chain(&recording) {
            let time = |label: &str, size| {
                results.rows.iter().find(|row| row.label == label && row.work.size == size)?.value(Metric::Time)
            };
            let sizes = results.rows.iter().filter(|row| row.label == holder).map(|row| row.work.size);
            let mut wins: Vec<_> =
                sizes.filter_map(|size| Some((size, time(challenger, size)? < time(holder, size)?))).collect();
            wins.sort_unstable();
            table.shows_recording |= results.recorded.is_some() && !wins.is_empty();
            table.row(match wins.iter().rev().take_while(|(_, wins)| *wins).last() {
                _ if wins.is_empty() && results.recorded.is_none() && recording.is_some() => continue,
                _ if wins.is_empty() => [
                    "no answer".into(),
                    "the two have no time at a common size; the simulator gives no GPU times".into(),
                ],
                Some((size, _)) => [format!("from size {}", significant(*size as f64)), results.origin()],
                None => ["at no size measured".into(), results.origin()],
            });
        }
        table
    }
}

impl View<'_> {
    fn series(&self) -> Vec<Series> {
        let mut all: Vec<Series> = Vec::new();
        for &(row, value) in &self.values {
            let index = all.iter().position(|(name, _)| *name == row.name()).unwrap_or(all.len());
            all.resize(all.len().max(index + 1), (row.name(), Vec::new()));
            all[index].1.push((row.work.size as f64, value));
            all[index].1.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        all
    }
}

impl Show for Timings {
    fn outputs(&self) -> Vec<Rich> {
        let recording = self.recorded_beside();
        let tables = [&self.results].into_iter().chain(&recording).flat_map(Results::tables);
        let notes = self.missing.iter().map(|(label, why)| Rich::note(&format!("{label} did not run here: {why}")));
        self.finish(tables.chain(notes).collect())
    }
}

crate::report::shown!(Timings);
crate::platform::display::evcxr_display!(Timings);
