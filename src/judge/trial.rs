//! Runs an answer on a simulated device: first every case, and then every budget.

use super::answer::{Admission, Answer, admit};
use super::case::Case;
use super::compare::{Contents, Reference, first_mismatch};
use super::expression::Variables;
use super::spec::{Spec, Start};
use super::verdict::Verdict;
use crate::device::binding::{Bound, TypedBuffer, bind};
use crate::device::code::{Build, KernelCode, fixed_shared_bytes};
use crate::device::launch::Checks;
use crate::device::limits::Limits;
use crate::device::shape::Shape;
use crate::device::state::{Call, Device, Host, unwritten_elements};
use crate::element::Scalar;
use crate::report::Show;
use crate::report::error::Error;
use crate::report::profile::Counters;
use crate::sim::Argument;
use crate::sim::memory::Allocation;
use anyhow::Result;

/// Everything that a verdict depends on, but for the answer.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub spec: &'a Spec,
    pub reference: &'a dyn Reference,
    /// Chooses the random inputs.
    pub seed: u64,
    pub host: Host,
}

impl Judge<'_> {
    /// `compiled` is what the compiler made of the answer, as for [`admit`].
    pub fn verdict(self, compiled: Result<impl Answer, Error>) -> Result<Verdict> {
        let answer = match admit(self.spec, compiled)? {
            Admission::Admitted(answer) => answer,
            Admission::Refused(verdict) => return Ok(*verdict),
        };
        let mut trial = Trial { judge: self, code: answer.code(), device: Device::new(self.host) };
        let Some(mut failure) = trial.try_cases()? else { return trial.try_budgets() };
        // A warning often explains a wrong result.
        if !answer.warnings().is_empty() {
            failure.notes.push(answer.warnings().into());
        }
        Ok(failure)
    }
}

/// One answer on one device. A method that gives `Option<Verdict>` gives `None` if all is well.
struct Trial<'a> {
    judge: Judge<'a>,
    code: &'a dyn KernelCode,
    device: Device,
}

/// A buffer on the trial's device.
struct Buffer {
    id: usize,
    scalar: Scalar,
}

impl TypedBuffer for &Buffer {
    fn scalar(self) -> Scalar {
        self.scalar
    }
}

/// A case that is ready to launch.
struct Prepared {
    shape: Shape,
    arguments: Vec<Argument>,
}

/// Budgets that follow each other often share a case, which then runs only once.
struct Counted<'a> {
    variables: &'a Variables,
    counters: Counters,
}

impl Trial<'_> {
    fn try_cases(&mut self) -> Result<Option<Verdict>> {
        let Judge { spec, seed, .. } = self.judge;
        let mut has_counted_stores = false;
        for (index, variables) in spec.cases.iter().enumerate() {
            let case = Case::new(spec, variables, seed.wrapping_add(index as u64))?;
            if let Some(failure) = self.try_case(&case, Checks::All)? {
                return Ok(Some(failure));
            }
            // In a small case, all the threads of a block may well store its one result.
            let is_large = case.output_bytes() >= 256 && case.threads() >= 64;
            if is_large && !has_counted_stores {
                has_counted_stores = true;
                if let Some(failure) = self.repeats_the_job(&case)? {
                    return Ok(Some(failure));
                }
            }
        }
        Ok(None)
    }

    /// A kernel that keeps the CPU's loop is right, since its threads store equal values.
    /// At a budget's size it would run for minutes.
    fn repeats_the_job(&mut self, case: &Case) -> Result<Option<Verdict>> {
        let times = self.count(case)?.global_store_bytes / case.output_bytes();
        if 2 * times < case.threads() {
            return Ok(None);
        }
        let summary = format!(
            "With {}, each element is written {times} times.\n\
             Every thread does the whole job. The launch takes the place of the loop: give each thread its own share.",
            case.describe()
        );
        Ok(Some(Verdict::fail("serial", summary)))
    }

    fn try_budgets(&mut self) -> Result<Verdict> {
        let Judge { spec, seed, .. } = self.judge;
        let mut summary = format!("It is right in all {} cases, and the simulator found no fault.", spec.cases.len());
        let mut last: Option<Counted> = None;
        for budget in &spec.budgets {
            let case = Case::new(spec, &budget.case, seed)?;
            let counters = match last {
                Some(last) if *last.variables == budget.case => last.counters,
                _ => {
                    // An answer must not meet a budget by skipping the work at this size.
                    if let Some(failure) = self.try_case(&case, Checks::BoundsOnly)? {
                        return Ok(failure);
                    }
                    self.count(&case)?
                }
            };
            last = Some(Counted { variables: &budget.case, counters });
            for reading in budget.readings(counters)? {
                if !reading.is_kept {
                    let summary = format!(
                        "The result is right, but it misses a budget. With {}:\n  {}\n{}",
                        case.describe(),
                        reading.figures,
                        budget.advice
                    );
                    return Ok(Verdict::fail(&budget.code, summary));
                }
                summary += &format!("\n  {}", reading.figures);
            }
        }
        Ok(Verdict::pass(summary))
    }

    fn try_case(&mut self, case: &Case, checks: Checks) -> Result<Option<Verdict>> {
        let buffers = self.upload(case)?;
        let failure = self.launch_and_compare(case, &buffers, checks);
        self.release(buffers);
        failure
    }

    fn launch_and_compare(
        &mut self,
        case: &Case,
        buffers: &[Option<Buffer>],
        checks: Checks,
    ) -> Result<Option<Verdict>> {
        let sizes = case.describe();
        let launched = self.prepare(case, buffers).and_then(|ready| self.device.launch(ready.call(self.code), checks));
        let simulated = match launched {
            Ok(simulated) => simulated,
            Err(Error::Arguments(why)) => {
                return Ok(Some(Verdict::fail("signature", format!("It cannot be launched with {sizes}: {why}"))));
            }
            Err(other) => return Err(other.into()),
        };
        if let Some(report) = simulated.report {
            let code = report.findings[0].kind.name();
            let mut failure = Verdict::fail(code, format!("With {sizes}, the simulator found a fault."));
            failure.detail = report.outputs().pop();
            return Ok(Some(failure.with_printed(&simulated.printed)));
        }
        let expected = self.judge.reference.expected(case)?;
        let Some(mismatch) = first_mismatch(case, buffers, &expected, |buffer| self.read(buffer))? else {
            return Ok(None);
        };
        let failure = Verdict::fail(mismatch.pattern.code(), format!("With {sizes}, {}", mismatch.message));
        Ok(Some(failure.with_printed(&simulated.printed)))
    }

    /// Runs on a copy of the device, so that counting leaves the answer's `__device__` variables alone.
    fn count(&mut self, case: &Case) -> Result<Counters> {
        let buffers = self.upload(case)?;
        let ready = self.prepare(case, &buffers)?;
        let call = ready.call(self.code);
        let mut copy = self.device.copy_for(call);
        self.release(buffers);
        Ok(copy.count(call)?.total())
    }

    fn prepare(&self, case: &Case, buffers: &[Option<Buffer>]) -> Result<Prepared, Error> {
        let limits = &Limits::SIMULATOR;
        let shape = Shape::checked(case.grid.map(i128::from), case.block.map(i128::from), case.shared_bytes, limits)?;
        shape.check_shared(self.code.name(), fixed_shared_bytes(self.code.program(Build::Debug)?), limits)?;
        let mut arguments = Vec::new();
        for bound in bind(self.code, &case.values(buffers))? {
            arguments.push(match bound {
                Bound::Bytes(bytes) => Argument::Bytes(bytes),
                Bound::Buffer(buffer) => Argument::Buffer(buffer.id),
            });
        }
        Ok(Prepared { shape, arguments })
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

    fn release(&mut self, buffers: Vec<Option<Buffer>>) {
        for buffer in buffers.into_iter().flatten() {
            self.device.memory.release(buffer.id);
        }
    }
}

impl Prepared {
    fn call<'a>(&'a self, code: &'a dyn KernelCode) -> Call<'a> {
        Call { code, shape: self.shape, arguments: &self.arguments }
    }
}
