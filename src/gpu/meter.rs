//! Measures the device work inside a closure: with events on a GPU, by counting on the simulator.

use super::raw::RawBuffer;
use super::{Gpu, lock};
use crate::cuda;
use crate::element::Scalar;
use crate::report::error::Result;
use crate::report::profile::Counters;

#[derive(Default)]
pub enum Meter {
    #[default]
    Off,
    /// Events in pairs. An odd one out starts a span that is still open.
    Timing(Vec<cuda::Event>),
    Counting(Counters),
}

/// Turns the meter off again, even if the closure fails or panics.
struct Running<'a>(&'a Gpu);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        *lock(&self.0.0.meter) = Meter::Off;
    }
}

impl Gpu {
    fn metered(&self, meter: Meter, work: &mut dyn FnMut() -> Result<()>) -> Result<Meter> {
        *lock(&self.0.meter) = meter;
        let _running = Running(self);
        work()?;
        self.before_transfer()?;
        Ok(std::mem::take(&mut *lock(&self.0.meter)))
    }

    /// Returns whether work is being timed, in which case a launch is queued without waiting.
    pub(super) fn before_device_work(&self) -> Result<bool> {
        self.span(true)
    }

    /// Copies to and from the host are left out of kernel time.
    pub(super) fn before_transfer(&self) -> Result<()> {
        self.span(false).map(drop)
    }

    fn span(&self, open: bool) -> Result<bool> {
        let (Meter::Timing(events), Some(device)) = (&mut *lock(&self.0.meter), self.device()) else {
            return Ok(false);
        };
        if (events.len() % 2 == 1) != open {
            events.push(self.explained(device.record(None))?);
        }
        Ok(true)
    }

    pub(super) fn count(&self, counters: impl FnOnce() -> Result<Counters>) -> Result<()> {
        if matches!(*lock(&self.0.meter), Meter::Counting(_)) {
            let more = counters()?;
            if let Meter::Counting(total) = &mut *lock(&self.0.meter) {
                *total += more;
            }
        }
        Ok(())
    }

    /// Runs `work` once, and returns what the simulator counted.
    pub(crate) fn counted(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<Counters> {
        Ok(if let Meter::Counting(total) = self.metered(Meter::Counting(Counters::default()), work)? {
            total
        } else {
            Counters::default()
        })
    }

    /// Queues `work` several times back to back, and returns each one's time in milliseconds.
    /// Before each, `evict_bytes` are written elsewhere to push the data out of the L2 cache.
    pub(crate) fn device_times(
        &self,
        runs: usize,
        evict_bytes: usize,
        work: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<f64>> {
        let scratch = (evict_bytes > 0).then(|| RawBuffer::new(self, Scalar::U8, evict_bytes)).transpose()?;
        let mut meters = Vec::new();
        for _ in 0..runs {
            scratch.iter().try_for_each(RawBuffer::zero)?;
            meters.push(self.metered(Meter::Timing(Vec::new()), work)?);
        }
        self.finish(None)?;
        let total = |meter: &Meter| match meter {
            Meter::Timing(events) => events.chunks_exact(2).map(|pair| pair[0].elapsed_ms(&pair[1])).sum(),
            _ => Ok(0.0),
        };
        meters.iter().map(total).collect()
    }
}
