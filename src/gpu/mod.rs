//! The device handle, and everything made from it. Each operation goes to one of two back ends.

mod analysis;
mod arguments;
mod blas;
mod buffer;
mod card;
mod kernel;
mod meter;
pub mod raw;
mod stream;

pub use analysis::Analysis;
pub use arguments::{Argument, Arguments, ByValue, Dimensions};
pub use blas::Blas;
pub use buffer::{Buffer, Pinned};
pub use card::{Devices, devices};
pub use kernel::Kernel;
pub use stream::{Event, Stream, Transfer};

use crate::cuda;
use crate::device::card::Card;
use crate::device::limits::Limits;
use crate::device::shape::Shape;
use crate::device::state::Device;
use crate::platform::choice::DeviceChoice;
use crate::platform::{HOST, lock, session};
use crate::report::error::{Error, Result};
use serde::Serialize;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

/// Something that the host asked of the device. Stream 0 is the default one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Op {
    #[non_exhaustive]
    Upload { bytes: usize, pinned: bool, stream: usize },
    #[non_exhaustive]
    Download { bytes: usize, pinned: bool, stream: usize },
    #[non_exhaustive]
    Copy { bytes: usize },
    #[non_exhaustive]
    Launch { kernel: String, grid: [u32; 3], block: [u32; 3], stream: usize },
    #[non_exhaustive]
    Gemm { m: usize, n: usize, k: usize },
    #[non_exhaustive]
    Record { event: usize, stream: usize },
    /// For a stream or a transfer on it, for an event, or, with neither, for the whole device.
    #[non_exhaustive]
    Wait { stream: Option<usize>, event: Option<usize> },
    #[non_exhaustive]
    Elapsed { start: usize, end: usize },
}

const TRACE_LENGTH: usize = 10_000;

enum Backend {
    Cuda(cuda::Device, Box<Card>),
    Simulator(Mutex<Device>),
}

struct Inner {
    backend: Backend,
    trace: Mutex<VecDeque<Op>>,
    /// Numbers streams and events.
    next_id: AtomicUsize,
    waited: Mutex<stream::Waited>,
    pinned: Mutex<Vec<Range<usize>>>,
    modules: Mutex<kernel::Cache>,
    /// Launches since the device was last seen to be healthy.
    unconfirmed: Mutex<VecDeque<analysis::Replay>>,
    crashed: AtomicBool,
    meter: Mutex<meter::Meter>,
}

/// A real GPU or the simulator. Clones share one device.
#[derive(Clone)]
pub struct Gpu(Arc<Inner>);

static OPEN: Mutex<Vec<Weak<Inner>>> = Mutex::new(Vec::new());

pub fn wait_for_all() {
    let open: Vec<_> = lock(&OPEN).iter().filter_map(Weak::upgrade).map(Gpu).collect();
    for gpu in open {
        // A crash is signalled to the session on the way.
        let _ = gpu.finish(None);
    }
}

impl Gpu {
    /// The first GPU if there is one, and otherwise the simulator, with a notice that says why.
    /// Setting `WARPBOOK_DEVICE` to `gpu` or `sim` insists on one of them.
    pub fn open() -> Result<Gpu> {
        match DeviceChoice::from_environment()? {
            DeviceChoice::Gpu => Gpu::open_index(0),
            DeviceChoice::Sim => Ok(Gpu::simulator()),
            DeviceChoice::Auto => Gpu::open_index(0).or_else(|why| {
                session::notice(format!("using the simulator, because {why}"));
                Ok(Gpu::simulator())
            }),
        }
    }

    /// A real GPU, by its position among the visible ones.
    pub fn open_index(index: usize) -> Result<Gpu> {
        let gpu = Gpu::with(Backend::Cuda(cuda::Device::open(index)?, Box::new(cuda::card(index)?)));
        let mut open = lock(&OPEN);
        open.retain(|known| known.strong_count() > 0);
        open.push(Arc::downgrade(&gpu.0));
        Ok(gpu)
    }

    pub fn simulator() -> Gpu {
        Gpu::with(Backend::Simulator(Mutex::new(Device::new(HOST))))
    }

    fn with(backend: Backend) -> Gpu {
        let (trace, waited, pinned, modules, unconfirmed, crashed, meter) = Default::default();
        Gpu(Arc::new(Inner {
            backend,
            trace,
            next_id: AtomicUsize::new(1),
            waited,
            pinned,
            modules,
            unconfirmed,
            crashed,
            meter,
        }))
    }

    pub fn is_simulator(&self) -> bool {
        self.real_card().is_none()
    }

    /// Chooses between two values, usually a full size and a small one.
    pub fn pick<T>(&self, on_gpu: T, on_simulator: T) -> T {
        if self.is_simulator() { on_simulator } else { on_gpu }
    }

    pub fn name(&self) -> String {
        self.real_card().map_or(Device::NAME.into(), |card| card.name.clone())
    }

    pub fn limits(&self) -> Limits {
        self.real_card().map_or(Limits::SIMULATOR, |card| card.limits.clone())
    }

    /// This card's properties. The simulator has none, so it gives those of a recorded card.
    pub fn card(&self) -> Result<Card> {
        let recorded = || crate::platform::recorded::Recorded::get()?.card.clone();
        self.real_card().cloned().or_else(recorded).ok_or_else(|| {
            Error::other("the simulator is not a card, and no recorded one is at hand: use gpu.limits()")
        })
    }

    pub(crate) fn real_card(&self) -> Option<&Card> {
        if let Backend::Cuda(_, card) = &self.0.backend { Some(card) } else { None }
    }

    fn device(&self) -> Option<&cuda::Device> {
        if let Backend::Cuda(device, _) = &self.0.backend { Some(device) } else { None }
    }

    /// The cudarc context underneath.
    pub fn cudarc(&self) -> Option<Arc<cudarc::driver::CudaContext>> {
        Some(self.device()?.context.clone())
    }

    /// Waits for everything on every stream.
    pub fn wait(&self) -> Result<()> {
        self.note(Op::Wait { stream: None, event: None });
        self.finish(None)
    }

    pub(crate) fn finish(&self, stream: Option<&Stream>) -> Result<()> {
        self.note_waited(stream.map(Stream::id), usize::MAX);
        let Some(device) = self.device() else { return Ok(()) };
        self.explained(device.wait(stream.and_then(Stream::real)))?;
        if stream.is_none() {
            lock(&self.0.unconfirmed).clear();
        }
        Ok(())
    }

    /// The last 10,000 copies, launches, events and waits, oldest first.
    pub fn trace(&self) -> Vec<Op> {
        lock(&self.0.trace).iter().cloned().collect()
    }

    pub fn clear_trace(&self) {
        lock(&self.0.trace).clear();
    }

    fn note(&self, op: Op) {
        let mut trace = lock(&self.0.trace);
        if trace.len() == TRACE_LENGTH {
            trace.pop_front();
        }
        trace.push_back(op);
    }

    /// A crash shows up in whichever driver call comes next, so every call passes through here.
    fn explained<T>(&self, result: Result<T>) -> Result<T> {
        let Err(Error::Crashed(what)) = &result else { return result };
        if self.0.crashed.swap(true, Ordering::Relaxed) {
            return Err(Error::Crashed(format!(
                "an earlier kernel failed ({what}), and this process cannot use the GPU again"
            )));
        }
        let launches = std::mem::take(&mut *lock(&self.0.unconfirmed));
        let message = analysis::explain_crash(what, launches);
        session::send(&session::Signal::GpuLost(message.clone()));
        Err(Error::Crashed(message))
    }

    fn require_own(&self, other: &Gpu, what: &str) -> Result<()> {
        let same_card = self.real_card().zip(other.real_card()).is_some_and(|(a, b)| a.uuid == b.uuid);
        if Arc::ptr_eq(&self.0, &other.0) || same_card {
            return Ok(());
        }
        Err(Error::Arguments(format!(
            "{what} belongs to another Gpu. If you ran the cell with Gpu::open() again, run the cells after it again too"
        )))
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Gpu({})", self.name())
    }
}
