//! Measurements as data: what is saved, recorded and shown in a table.

use super::profile::Counters;
use serde::{Deserialize, Serialize};

/// How much one run does, from which rates are worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub(crate) size: usize,
    pub(crate) bytes: usize,
    pub(crate) flops: usize,
}

impl Work {
    /// `size` is the x axis of a sweep.
    pub fn new(size: usize) -> Work {
        Work { size, ..Work::default() }
    }

    /// The bytes that must be read and written, at the least.
    pub fn bytes(self, bytes: usize) -> Work {
        Work { bytes, ..self }
    }

    pub fn flops(self, flops: usize) -> Work {
        Work { flops, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// CUDA events around device work alone.
    Kernel,
    /// The host's clock around everything, transfers included.
    Wall,
    Cpu,
    /// A Python script's own timer.
    Peer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Time {
    pub median_ms: f64,
    pub lower_quartile_ms: f64,
    pub upper_quartile_ms: f64,
    pub runs: usize,
    pub cold_l2: bool,
}

impl Time {
    pub(crate) fn of(mut times_ms: Vec<f64>, cold_l2: bool) -> Time {
        times_ms.sort_by(f64::total_cmp);
        let at = |quarters: usize| {
            times_ms.get((times_ms.len().saturating_sub(1) * quarters + 2) / 4).copied().unwrap_or(0.0)
        };
        Time { median_ms: at(2), lower_quartile_ms: at(1), upper_quartile_ms: at(3), runs: times_ms.len(), cold_l2 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    pub clock: Clock,
    pub device: String,
    #[serde(flatten)]
    pub work: Work,
    /// The simulator gives counters instead.
    pub time: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counters: Option<Counters>,
    /// The date, for a figure that was not measured now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
}

/// The JSON that `Timings::save` writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub title: String,
    pub device: String,
    pub driver: Option<String>,
    pub peak_gb_per_s: Option<f64>,
    pub peak_gflops: Option<f64>,
    pub rows: Vec<Row>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
}
