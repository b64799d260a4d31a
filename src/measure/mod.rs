//! Timing: verify, warm up, repeat, and keep the median and the spread.

mod clocks;
mod expected;
pub mod peers;
mod plots;
mod rates;
mod recorded;
mod tables;

pub use clocks::median_ms;
pub use expected::{Expected, Output};
pub use rates::Metric;

use crate::device::card::Card;
use crate::element::Element;
use crate::gpu::Gpu;
use crate::report::Rich;
use crate::report::error::{Error, Result};
use crate::report::profile::Counters;
use crate::report::timings::{Clock, Results, Row, Work};
use clocks::{cpu_name, time_on_device, time_on_host};
use std::collections::BTreeSet;

/// Measurements to compare. It shows as a table.
///
/// Each method poisons the output, runs the work once, and checks the result. Only then does it
/// time. On the simulator, GPU work is counted instead.
#[derive(Clone)]
pub struct Timings {
    gpu: Gpu,
    results: Results,
    missing: Vec<MissingPeer>,
    /// The labels whose kernels are not those that were recorded.
    edited: BTreeSet<String>,
}

#[derive(Clone)]
struct MissingPeer {
    label: String,
    why: String,
}

impl Timings {
    pub fn new(gpu: &Gpu, title: &str) -> Timings {
        let card = gpu.real_card();
        let results = Results {
            format: 1,
            title: title.into(),
            device: gpu.name(),
            driver: card.map(|card| card.driver.clone()),
            peak_gb_per_s: card.map(Card::peak_gb_per_s),
            peak_gflops: card.and_then(Card::peak_gflops),
            rows: Vec::new(),
            recorded: None,
        };
        Timings { gpu: gpu.clone(), results, missing: Vec::new(), edited: BTreeSet::new() }
    }

    /// Times kernels, cuBLAS calls and device copies with CUDA events, leaving out transfers.
    /// Data that would fit in the L2 cache is pushed out of it before each run.
    pub fn kernel<T: Element, O: Output<T>>(
        &mut self,
        label: &str,
        work: Work,
        out: &mut O,
        expected: &Expected<T>,
        run: impl FnMut(&mut O) -> Result<()>,
    ) -> Result<()> {
        self.measure(label, Clock::Kernel, work, out, expected, run)
    }

    /// Times everything by the host's clock, transfers included.
    pub fn wall<T: Element, O: Output<T>>(
        &mut self,
        label: &str,
        work: Work,
        out: &mut O,
        expected: &Expected<T>,
        run: impl FnMut(&mut O) -> Result<()>,
    ) -> Result<()> {
        self.measure(label, Clock::Wall, work, out, expected, run)
    }

    /// Times work on the CPU, which is real on the simulator too.
    pub fn cpu<T: Element, O: Output<T>>(
        &mut self,
        label: &str,
        work: Work,
        out: &mut O,
        expected: &Expected<T>,
        run: impl FnMut(&mut O) -> Result<()>,
    ) -> Result<()> {
        self.measure(label, Clock::Cpu, work, out, expected, run)
    }

    fn measure<T: Element, O: Output<T>>(
        &mut self,
        label: &str,
        clock: Clock,
        work: Work,
        out: &mut O,
        expected: &Expected<T>,
        mut run: impl FnMut(&mut O) -> Result<()>,
    ) -> Result<()> {
        out.poison()?;
        let counted = self.gpu.counted(&mut || run(out))?;
        out.verify(expected).map_err(|error| named(label, error))?;
        self.note_sources(label, &counted.sources);
        self.time(label, clock, work, counted.counters, &mut || run(out))
    }

    fn time(
        &mut self,
        label: &str,
        clock: Clock,
        work: Work,
        counters: Counters,
        run: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let gpu = &self.gpu;
        let time = match clock {
            Clock::Cpu | Clock::Peer => Some(time_on_host(run)?),
            _ if gpu.is_simulator() => None,
            Clock::Kernel => time_on_device(gpu, work.bytes, run)?,
            Clock::Wall => Some(time_on_host(&mut || run().and_then(|()| gpu.finish()))?),
        };
        let device = match clock {
            Clock::Cpu | Clock::Peer => cpu_name(),
            Clock::Kernel | Clock::Wall => gpu.name(),
        };
        self.add(Row {
            label: label.into(),
            clock,
            device,
            work,
            time,
            counters: time.is_none().then_some(counters),
            recorded: None,
        });
        Ok(())
    }

    /// Running a cell again replaces its rows.
    fn add(&mut self, row: Row) {
        match self.results.rows.iter_mut().find(|known| known.label == row.label && known.work.size == row.work.size) {
            Some(known) => *known = row,
            None => self.results.rows.push(row),
        }
    }

    /// `None` where nothing was measured, as for a kernel on the simulator.
    pub fn median_ms(&self, label: &str, size: usize) -> Option<f64> {
        let row = self.results.row(label, size).filter(|row| row.recorded.is_none())?;
        Some(row.time?.median_ms)
    }

    /// Writes every row as JSON, with the device and driver.
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.results).map_err(Error::other)?;
        std::fs::write(&path, json)
            .map_err(|error| Error::other(format!("cannot write {}: {error}", path.as_ref().display())))
    }

    /// Adds the data for `warpbook run` to save.
    fn with_data(&self, mut outputs: Vec<Rich>) -> Vec<Rich> {
        if let Some(first) = outputs.first_mut()
            && let Ok(data) = serde_json::to_value(&self.results)
        {
            first.other.insert(Rich::TIMINGS.into(), data);
        }
        outputs
    }
}

fn named(label: &str, error: Error) -> Error {
    if let Error::WrongResult(why) = error {
        Error::WrongResult(format!("\"{label}\" was not timed, because {why}"))
    } else {
        error
    }
}
