//! What the benchmarks measured: a row for each time that ours met a peer, and a reason for each time that it could not.

use serde::Serialize;
use warpbook::internal::significant;
use warpbook::{Table, Timings};

/// The label of our own timings.
pub const OURS: &str = "ours";

#[derive(Serialize)]
pub struct Results {
    device: String,
    #[serde(rename = "results")]
    rows: Vec<Row>,
    skipped: Vec<Skipped>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    ours: f64,
    peer: f64,
    unit: &'static str,
    /// Above 1, ours is faster.
    ratio: f64,
    against: String,
}

#[derive(Serialize)]
struct Skipped {
    name: String,
    reason: String,
}

/// Which two timings make a row.
pub struct Comparison<'a> {
    pub name: &'a str,
    pub peer: &'a str,
    pub size: usize,
    pub figure: Figure,
}

/// How a row states the time of one run.
#[derive(Clone, Copy)]
pub enum Figure {
    Milliseconds,
    Bandwidth { bytes: usize },
    Arithmetic { operations: usize },
}

impl Figure {
    fn unit(self) -> &'static str {
        match self {
            Figure::Milliseconds => "ms",
            Figure::Bandwidth { .. } => "GB/s",
            Figure::Arithmetic { .. } => "GFLOP/s",
        }
    }

    fn value(self, ms: f64) -> f64 {
        let billions_a_second = |count: usize| (count as f64 / 1e9) / (ms / 1e3);
        match self {
            Figure::Milliseconds => ms,
            Figure::Bandwidth { bytes } => billions_a_second(bytes),
            Figure::Arithmetic { operations } => billions_a_second(operations),
        }
    }
}

impl Results {
    pub fn new(device: String) -> Results {
        Results { device, rows: Vec::new(), skipped: Vec::new() }
    }

    pub fn skip(&mut self, name: &str, reason: &str) {
        eprintln!("{name} is skipped: {reason}");
        self.skipped.push(Skipped { name: name.into(), reason: reason.into() });
    }

    pub fn compare(&mut self, timings: &Timings, comparison: Comparison) {
        let Comparison { name, peer, size, figure } = comparison;
        if let Some(ours_ms) = timings.median_ms(OURS, size)
            && let Some(peer_ms) = timings.median_ms(peer, size)
        {
            self.rows.push(Row {
                name: name.into(),
                ours: figure.value(ours_ms),
                peer: figure.value(peer_ms),
                unit: figure.unit(),
                ratio: peer_ms / ours_ms,
                against: peer.into(),
            });
        } else {
            self.skip(name, &format!("{peer} did not run: python3 needs that library"));
        }
    }

    pub fn table(&self) -> Table {
        let title = format!("Measured on {}. A ratio above 1 means that ours is faster", self.device);
        let mut table = Table::new(&title, &["", "ours", "peer", "unit", "ratio", "against"]);
        for row in &self.rows {
            let ratio = format!("{:.3}", row.ratio);
            table.row([&row.name, &significant(row.ours), &significant(row.peer), row.unit, &ratio, &row.against]);
        }
        table
    }
}
