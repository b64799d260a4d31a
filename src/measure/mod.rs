//! Timing: verify, warm up, repeat, and keep the median and the spread.

mod expected;
pub mod peers;
mod render;

pub use expected::{Expected, Output};
pub use render::Metric;

use crate::device::card::Card;
use crate::element::Element;
use crate::gpu::Gpu;
use crate::platform::recorded::Recorded;
use crate::report::error::{Error, Result};
use crate::report::profile::Counters;
use crate::report::timings::{Clock, Results, Row, Time, Work};
use std::time::Instant;

/// Measurements to compare. It shows as a table.
///
/// Each method poisons the output, runs the work once, and checks the result. Only then does it
/// time. On the simulator, GPU work is counted instead.
#[derive(Clone)]
pub struct Timings {
    gpu: Gpu,
    results: Results,
    /// Peers that did not run: each one's label, and why.
    missing: Vec<(String, String)>,
}

/// Enough runs to fill this long, within bounds.
fn runs_for(one_run_ms: f64, budget_ms: f64) -> usize {
    ((budget_ms / one_run_ms) as usize).clamp(3, 31) | 1
}

fn time_on_device(gpu: &Gpu, bytes: usize, work: &mut dyn FnMut() -> Result<()>) -> Result<Option<Time>> {
    let Some(card) = gpu.real_card() else { return Ok(None) };
    let evict_bytes = if bytes <= 2 * card.l2_bytes { 2 * card.l2_bytes } else { 0 };
    let estimate = gpu.device_times(1, evict_bytes, work)?[0];
    if estimate == 0.0 {
        return Err(Error::other(
            "there is no kernel, cuBLAS call or device copy to time here: use wall() for transfers",
        ));
    }
    // Clocks rise under load, so the first few runs are thrown away.
    let (warm_up, runs) = (((20.0 / estimate) as usize).min(10), runs_for(estimate, 150.0));
    Ok(Some(Time::of(gpu.device_times(warm_up + runs, evict_bytes, work)?.split_off(warm_up), evict_bytes > 0)))
}

/// The median time of the device work in `work`, in milliseconds. `None` on the simulator.
pub fn median_ms(gpu: &Gpu, bytes: usize, work: &mut dyn FnMut() -> Result<()>) -> Result<Option<f64>> {
    Ok(time_on_device(gpu, bytes, work)?.map(|time| time.median_ms))
}

fn time_on_host(work: &mut dyn FnMut() -> Result<()>) -> Result<Time> {
    let mut once = || {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64() * 1e3)
    };
    let first = once()?;
    let rest = (1..runs_for(first, 100.0)).map(|_| once());
    Ok(Time::of([Ok(first)].into_iter().chain(rest).collect::<Result<_>>()?, false))
}

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split(':').nth(1)).unwrap_or("the CPU");
    format!("{} ({} threads)", model.trim(), rayon::current_num_threads())
}

impl Timings {
    pub fn new(gpu: &Gpu, title: &str) -> Timings {
        let card = gpu.real_card();
        let (driver, peak_gb_per_s, peak_gflops) =
            (card.map(|card| card.driver.clone()), card.map(Card::peak_gb_per_s), card.and_then(Card::peak_gflops));
        let results = Results {
            format: 1,
            title: title.into(),
            device: gpu.name(),
            driver,
            peak_gb_per_s,
            peak_gflops,
            rows: Vec::new(),
            recorded: None,
        };
        Timings { gpu: gpu.clone(), results, missing: Vec::new() }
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
        let counters = self.gpu.counted(&mut || run(out))?;
        out.verify(expected).map_err(|error| named(label, error))?;
        self.time(label, clock, work, counters, &mut || run(out))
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
        let (device, time) = match clock {
            Clock::Cpu | Clock::Peer => (cpu_name(), Some(time_on_host(run)?)),
            _ if gpu.is_simulator() => (gpu.name(), None),
            Clock::Kernel => (gpu.name(), time_on_device(gpu, work.bytes, run)?),
            Clock::Wall => (gpu.name(), Some(time_on_host(&mut || run().and_then(|()| gpu.finish(None)))?)),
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
        Some(
            self.results
                .rows
                .iter()
                .find(|row| row.label == label && row.work.size == size && row.recorded.is_none())?
                .time?
                .median_ms,
        )
    }

    /// Writes every row as JSON, with the device and driver.
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.results).map_err(Error::other)?;
        std::fs::write(&path, json)
            .map_err(|error| Error::other(format!("cannot write {}: {error}", path.as_ref().display())))
    }

    fn recording(&self) -> Option<&'static Results> {
        Recorded::get()?.timings.get(&self.results.title)
    }
}

fn named(label: &str, error: Error) -> Error {
    if let Error::WrongResult(why) = error {
        Error::WrongResult(format!("\"{label}\" was not timed, because {why}"))
    } else {
        error
    }
}
