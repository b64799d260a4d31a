//! One launch: check its shape and its arguments, then hand it to the back end.

use super::arguments::Sizes;
use super::finding::shown_as_an_error;
use super::raw::{Bound, Value};
use super::{Arguments, Backend, Dimensions, Kernel, Op, Stream};
use crate::cuda;
use crate::device::binding::bind;
use crate::device::code::KernelCode;
use crate::device::launch::Simulated;
use crate::device::shape::Shape;
use crate::device::state::Call;
use crate::platform::lock;
use crate::platform::session;
use crate::report::error::Result;
use crate::sim::Argument;

pub fn simulated_arguments(bound: &[Bound]) -> Result<Vec<Argument>> {
    let argument = |bound: &Bound| match bound {
        Bound::Bytes(bytes) => Ok(Argument::Bytes(bytes.clone())),
        Bound::Buffer(buffer) => Ok(Argument::Buffer(buffer.simulated_id()?)),
    };
    bound.iter().map(argument).collect()
}

impl Kernel {
    /// Checks the arguments and the shape, runs the kernel, and waits for it.
    pub fn launch(&self, grid: impl Dimensions, block: impl Dimensions, arguments: impl Arguments) -> Result<()> {
        self.launch_values(Sizes::of(grid, block), &arguments.values(), None)
    }

    pub(super) fn bind<'a>(&self, values: &[Value<'a>]) -> Result<Vec<Bound<'a>>> {
        let bound = bind(&*self.code, values)?;
        for (argument, parameter) in bound.iter().zip(self.code.parameters()) {
            if let Bound::Buffer(buffer) = argument {
                self.gpu.require_own(&buffer.gpu, &format!("the buffer for `{}`", parameter.name))?;
            }
        }
        Ok(bound)
    }

    /// Shows what the simulator has to say, and makes a fault an error.
    pub(super) fn launch_values(&self, sizes: Sizes, values: &[Value], stream: Option<&Stream>) -> Result<()> {
        let kernel = self.current()?;
        let simulated = kernel.start(kernel.shape(sizes)?, values, stream)?;
        print!("{}", simulated.printed);
        for note in simulated.remarks.into_iter().chain(simulated.notes) {
            session::notice(note);
        }
        simulated.report.map_or(Ok(()), |report| Err(shown_as_an_error(report)))
    }

    /// With no stream, it also waits.
    pub(super) fn start(&self, shape: Shape, values: &[Value], stream: Option<&Stream>) -> Result<Simulated> {
        let gpu = &self.gpu;
        let bound = self.bind(values)?;
        gpu.note(Op::Launch {
            kernel: self.code.name().into(),
            grid: shape.grid,
            block: shape.block,
            stream: stream.map_or(0, Stream::id),
        });
        if self.is_only_traced {
            return Ok(Simulated::default());
        }
        if stream.is_none() {
            gpu.note_waited_everywhere();
        }
        match &gpu.inner.backend {
            Backend::Cuda { device, .. } => {
                self.start_on_card(device, shape, &bound, stream)?;
                Ok(Simulated::default())
            }
            Backend::Simulator(device) => {
                gpu.count(|| Ok(self.profile(shape, &bound)?.total()))?;
                gpu.note_counted(&self.code.listing().text);
                let call = Call { code: &*self.code, shape, arguments: &simulated_arguments(&bound)? };
                let mut simulated = lock(device).launch(call, self.checks)?;
                if let Some(stream) = stream {
                    let race =
                        gpu.queue_launch(stream.queue(), &self.code, &bound, std::mem::take(&mut simulated.footprint));
                    // It comes first, since it can leave a value unset.
                    simulated.report = race.or(simulated.report);
                }
                Ok(simulated)
            }
        }
    }

    fn start_on_card(
        &self,
        device: &cuda::Device,
        shape: Shape,
        bound: &[Bound],
        stream: Option<&Stream>,
    ) -> Result<()> {
        let gpu = &self.gpu;
        let mut arguments = Vec::new();
        for argument in bound {
            arguments.push(match argument {
                Bound::Bytes(bytes) => bytes.clone(),
                Bound::Buffer(buffer) => buffer.real_memory()?.address.to_le_bytes().into(),
            });
        }
        gpu.remember_launch(&self.code, shape, bound);
        gpu.before_device_work()?;
        gpu.explained(device.launch(self.function()?, &shape, &mut arguments, stream.and_then(Stream::real)))?;
        if stream.is_none() {
            gpu.finish_unless_timing()?;
        }
        Ok(())
    }
}
