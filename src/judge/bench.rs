//! Launches an answer on a simulated device, one case at a time, and looks at what comes out.

use super::argument::Start;
use super::case::Case;
use super::comparison::Mismatch;
use super::outputs::{Contents, first_mismatch};
use crate::device::binding::{Bound, TypedBuffer, bind};
use crate::device::code::{Build, KernelCode, fixed_shared_bytes};
use crate::device::launch::Checks;
use crate::device::limits::Limits;
use crate::device::shape::Shape;
use crate::device::state::{Call, Device, Host, unwritten_elements};
use crate::element::Scalar;
use crate::report::Report;
use crate::report::error::Error;
use crate::report::profile::Profile;
use crate::sim::memory::Allocation;
use crate::sim::{Argument, Mode, Schedule};
use anyhow::Result;

/// The device lasts for the whole check, as a card's does for a program. So do the answer's `__device__` variables.
pub struct Bench<'a> {
    code: &'a dyn KernelCode,
    host: Host,
    device: Device,
}

#[derive(Clone, Copy)]
pub enum Pass {
    /// The unoptimised build, with every check of the simulator.
    Checked,
    /// The optimised build, which is what a card would run. Only bounds are checked.
    Counted,
}

/// One run to make.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub case: &'a Case<'a>,
    /// What the reference gave for the case.
    pub expected: &'a [Vec<u8>],
    pub pass: Pass,
    pub schedule: Schedule,
}

impl<'a> Attempt<'a> {
    pub fn new(case: &'a Case<'a>, expected: &'a [Vec<u8>], pass: Pass) -> Attempt<'a> {
        Attempt { case, expected, pass, schedule: Schedule::FirstToLast }
    }

    pub fn in_the_other_order(self) -> Attempt<'a> {
        let is_forwards = self.schedule == Schedule::FirstToLast;
        Attempt { schedule: if is_forwards { Schedule::LastToFirst } else { Schedule::FirstToLast }, ..self }
    }
}

pub struct Run {
    pub flaw: Option<Flaw>,
    pub printed: String,
    /// Empty, unless the pass is [`Pass::Counted`].
    pub profile: Profile,
}

pub enum Flaw {
    /// The kernel cannot take this shape or these arguments, for this reason.
    NotLaunched(String),
    Fault(Report),
    WrongResult(Mismatch),
}

/// A buffer on the bench's device.
struct Buffer {
    id: usize,
    scalar: Scalar,
}

impl TypedBuffer for &Buffer {
    fn scalar(self) -> Scalar {
        self.scalar
    }
}

impl<'a> Bench<'a> {
    pub fn new(code: &'a dyn KernelCode, host: Host) -> Bench<'a> {
        Bench { code, host, device: Device::new(host) }
    }

    /// The same answer, on a device that has never run it.
    pub fn fresh(&self) -> Bench<'a> {
        Bench::new(self.code, self.host)
    }

    pub fn run(&mut self, attempt: Attempt) -> Result<Run> {
        let Attempt { case, expected, pass, schedule } = attempt;
        self.device.schedule = schedule;
        let buffers = self.upload(case)?;
        let mut run = match self.launch(case, &buffers, pass) {
            Err(Error::Arguments(why)) => {
                Run { flaw: Some(Flaw::NotLaunched(why)), printed: String::new(), profile: Profile::default() }
            }
            other => other?,
        };
        if run.flaw.is_none() {
            run.flaw = first_mismatch(case, &buffers, expected, |buffer| self.read(buffer))?.map(Flaw::WrongResult);
        }
        for buffer in buffers.into_iter().flatten() {
            self.device.memory.release(buffer.id);
        }
        Ok(run)
    }

    fn launch(&mut self, case: &Case, buffers: &[Option<Buffer>], pass: Pass) -> Result<Run, Error> {
        let shape = self.shape(case)?;
        let arguments = self.arguments(case, buffers)?;
        let call = Call { code: self.code, shape, arguments: &arguments };
        Ok(match pass {
            Pass::Checked => {
                let simulated = self.device.launch(call, Checks::All)?;
                Run { flaw: simulated.report.map(Flaw::Fault), printed: simulated.printed, profile: Profile::default() }
            }
            Pass::Counted => {
                let outcome = self.device.run(call, Build::Optimised, Mode::Counted, 0..shape.blocks())?;
                let report = Report::new(self.code.listing(), outcome.findings);
                Run { flaw: report.map(Flaw::Fault), printed: outcome.printed, profile: outcome.profile }
            }
        })
    }

    fn shape(&self, case: &Case) -> Result<Shape, Error> {
        let limits = &Limits::SIMULATOR;
        let shared_bytes = case.shared_bytes(self.code)?;
        let shape = Shape::checked(case.grid.map(i128::from), case.block.map(i128::from), shared_bytes, limits)?;
        shape.check_shared(self.code.name(), fixed_shared_bytes(self.code.program(Build::Debug)?), limits)?;
        Ok(shape)
    }

    fn arguments(&self, case: &Case, buffers: &[Option<Buffer>]) -> Result<Vec<Argument>, Error> {
        let mut arguments = Vec::new();
        for bound in bind(self.code, &case.values(buffers))? {
            arguments.push(match bound {
                Bound::Bytes(bytes) => Argument::Bytes(bytes),
                Bound::Buffer(buffer) => Argument::Buffer(buffer.id),
            });
        }
        Ok(arguments)
    }

    /// An entry for each argument: `None` for a number.
    fn upload(&mut self, case: &Case) -> Result<Vec<Option<Buffer>>, Error> {
        let mut buffers = Vec::new();
        for input in &case.inputs {
            let size = input.bytes.len();
            let id = match input.argument.start() {
                Start::Number => None,
                Start::FilledBuffer => Some(self.device.new_buffer(size, || Allocation::holding(input.bytes.clone()))?),
                Start::UnsetBuffer => Some(self.device.new_buffer(size, || Allocation::unset(size))?),
            };
            buffers.push(id.map(|id| Buffer { id, scalar: input.argument.scalar }));
        }
        Ok(buffers)
    }

    fn read(&mut self, buffer: &Buffer) -> Result<Contents, Error> {
        let allocation = self.device.allocation(buffer.id)?;
        Ok(Contents { bytes: allocation.bytes.clone(), unwritten: unwritten_elements(allocation, buffer.scalar) })
    }
}
