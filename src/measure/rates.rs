//! The figures that are worked out from a row, and the words that say where rows came from.

use crate::report::profile::SECTOR_BYTES;
use crate::report::timings::{Results, Row};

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

impl Metric {
    pub(super) fn unit(self) -> &'static str {
        match self {
            Metric::Time => "ms",
            Metric::Bandwidth => "GB/s",
            Metric::Flops => "GFLOP/s",
        }
    }
}

impl Row {
    pub(super) fn value(&self, metric: Metric) -> Option<f64> {
        let ms = self.time?.median_ms;
        let value = match metric {
            Metric::Time => ms,
            Metric::Bandwidth => self.work.bytes as f64 / ms / 1e6,
            Metric::Flops => self.work.flops as f64 / ms / 1e6,
        };
        Some(value).filter(|value| value.is_finite() && *value > 0.0)
    }

    pub(super) fn traffic_kib(&self) -> Option<f64> {
        let bytes = self.counters?.global_sectors() as f64 * SECTOR_BYTES as f64;
        (bytes > 0.0).then_some(bytes / 1024.0)
    }

    pub(super) fn name(&self) -> String {
        if self.recorded.is_some() { format!("{} (recorded)", self.label) } else { self.label.clone() }
    }
}

impl Results {
    pub(super) fn row(&self, label: &str, size: usize) -> Option<&Row> {
        self.rows.iter().find(|row| row.label == label && row.work.size == size)
    }

    /// Such as `Measured on NVIDIA H100`.
    pub(super) fn origin(&self) -> String {
        let timed = || self.rows.iter().filter(|row| row.time.is_some());
        let own = devices(timed().filter(|row| row.recorded.is_none()));
        let mut origin = match &self.recorded {
            Some(date) => format!("Recorded {date} on {own}, with the book's code"),
            None => format!("Measured on {own}"),
        };
        // These stand in for peers that could not run.
        if let Some(date) = timed().find_map(|row| row.recorded.as_ref()) {
            let borrowed = devices(timed().filter(|row| row.recorded.is_some()));
            origin += &format!(". Rows marked (recorded) are from {date}, on {borrowed}");
        }
        origin
    }
}

fn devices<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    // A CPU is named once, though its rows may differ in how many threads they had.
    let model = |device: &'a str| device.split(" (").next();
    let mut devices: Vec<&str> = Vec::new();
    for row in rows {
        if !devices.iter().any(|known| model(known) == model(&row.device)) {
            devices.push(&row.device);
        }
    }
    devices.join(" and ")
}
