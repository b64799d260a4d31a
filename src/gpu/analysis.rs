//! Runs a launch again on the simulator, on copies of its buffers, to explain its faults or its cost.

use super::arguments::Sizes;
use super::launch::simulated_arguments;
use super::raw::Bound;
use super::{Arguments, Backend, Dimensions, Kernel};
use crate::device::code::{KernelCode, Resources};
use crate::device::launch::Checks;
use crate::device::shape::Shape;
use crate::device::state::{Call, Device};
use crate::platform::{HOST, lock};
use crate::report::error::{Error, Result};
use crate::report::finding::Finding;
use crate::report::listing::Listing;
use crate::report::profile::{Counters, LineProfile, Profile, Sample};
use crate::report::{Picture, Report, Rich, Show, access, cost};
use crate::sim::memory::Allocation;
use crate::sim::{Argument, limits};
use std::collections::BTreeMap;

/// What the simulator makes of one launch. It shows as its findings, or else its counters.
#[derive(Clone)]
#[non_exhaustive]
pub struct Analysis {
    pub findings: Vec<Finding>,
    pub counters: Counters,
    kernel: Kernel,
    shape: Shape,
    profile: Profile,
    notes: Vec<String>,
}

/// A simulated device that holds only a launch's inputs.
struct Inputs {
    device: Device,
    arguments: Vec<Argument>,
}

impl Kernel {
    /// Runs the launch on the simulator, on a copy of the buffers, even if they are on a real GPU.
    /// A fault is not an error here.
    pub fn analyse(
        &self,
        grid: impl Dimensions,
        block: impl Dimensions,
        arguments: impl Arguments,
    ) -> Result<Analysis> {
        let kernel = self.current()?;
        let shape = kernel.shape(Sizes::of(grid, block))?;
        kernel.analyse_bound(shape, &kernel.bind(&arguments.values())?, self.checks)
    }

    pub(super) fn analyse_bound(&self, shape: Shape, bound: &[Bound], checks: Checks) -> Result<Analysis> {
        let mut analysis = Analysis {
            findings: Vec::new(),
            counters: Counters::default(),
            kernel: self.clone(),
            shape,
            profile: Profile::default(),
            notes: Vec::new(),
        };
        if checks == Checks::All {
            let mut copy = self.copy_inputs(bound)?;
            let checked = copy.device.launch(Call { code: &*self.code, shape, arguments: &copy.arguments }, checks)?;
            analysis.notes = [checked.remarks, checked.notes].concat();
            if let Some(report) = checked.report {
                return Ok(Analysis { findings: report.findings, ..analysis });
            }
        }
        let profile = self.profile(shape, bound)?;
        Ok(Analysis { counters: profile.total(), profile, ..analysis })
    }

    pub(super) fn profile(&self, shape: Shape, bound: &[Bound]) -> Result<Profile> {
        let mut copy = self.copy_inputs(bound)?;
        copy.device.count(Call { code: &*self.code, shape, arguments: &copy.arguments })
    }

    fn copy_inputs(&self, bound: &[Bound]) -> Result<Inputs> {
        let Backend::Simulator(device) = &self.gpu.inner.backend else { return self.download_inputs(bound) };
        let arguments = simulated_arguments(bound)?;
        let call = Call { code: &*self.code, shape: Shape::ONE_THREAD, arguments: &arguments };
        Ok(Inputs { device: lock(device).copy_for(call), arguments })
    }

    fn download_inputs(&self, bound: &[Bound]) -> Result<Inputs> {
        let mut device = Device::new(HOST);
        if let Some(kept) = lock(&self.gpu.inner.compiled).get(&self.code.listing().text) {
            for (name, bytes) in &kept.variables {
                device.set_variable(&*self.code, name, bytes)?;
            }
        }
        let mut arguments = Vec::new();
        for argument in bound {
            arguments.push(match argument {
                Bound::Bytes(bytes) => Argument::Bytes(bytes.clone()),
                Bound::Buffer(buffer) => {
                    // One that cannot fit is refused by `allocate`, so it need not be fetched.
                    let fits = buffer.bytes <= limits::MEMORY_BYTES;
                    let contents = if fits { buffer.snapshot()? } else { Allocation::default() };
                    Argument::Buffer(device.allocate(buffer.bytes, || contents)?)
                }
            });
        }
        Ok(Inputs { device, arguments })
    }
}

impl Analysis {
    /// The counters of each source line that ran.
    pub fn lines(&self) -> BTreeMap<u32, Counters> {
        self.profile.counters_by_line()
    }

    /// The costliest global request on a line: one warp's addresses over memory sectors.
    pub fn sectors(&self, line: u32) -> Result<Picture> {
        Ok(access::sectors(self.sample(line, "global", |profile| profile.global.as_ref())?, line))
    }

    /// The costliest shared request on a line: one warp's lanes over the banks.
    pub fn banks(&self, line: u32) -> Result<Picture> {
        Ok(access::banks(self.sample(line, "shared", |profile| profile.shared.as_ref())?, line))
    }

    /// The source, with the cost of each line.
    pub fn source(&self) -> Picture {
        cost::by_line(self.listing(), &self.lines())
    }

    fn listing(&self) -> &Listing {
        self.kernel.code.listing()
    }

    fn sample(&self, line: u32, space: &str, pick: fn(&LineProfile) -> Option<&Sample>) -> Result<&Sample> {
        if let Some(finding) = self.findings.first() {
            return Err(Error::other(format!("there is nothing to draw until this is fixed: {}", finding.message)));
        }
        let lines = self.profile.lines().into_iter();
        let samples: BTreeMap<u32, &Sample> =
            lines.filter_map(|(line, profile)| Some((line, pick(profile)?))).collect();
        if samples.is_empty() {
            return Err(Error::other(format!("the kernel made no access to {space} memory")));
        }
        samples.get(&line).copied().ok_or_else(|| {
            let others: Vec<_> = samples.keys().map(u32::to_string).collect();
            Error::other(format!(
                "line {line} made no access to {space} memory. These lines did: {}",
                others.join(", ")
            ))
        })
    }

    /// Registers and so on, and the theoretical occupancy.
    pub fn resources(&self) -> Result<(Resources, f64)> {
        let [x, y, z] = self.shape.block;
        Ok((self.kernel.resources()?, self.kernel.occupancy((x, y, z))?))
    }
}

impl Show for Analysis {
    fn outputs(&self) -> Vec<Rich> {
        if let Some(report) = Report::new(self.listing(), self.findings.clone()) {
            return report.outputs();
        }
        let mut table = cost::totals(self.kernel.code.name(), &self.counters);
        if let Ok((used, occupancy)) = self.resources() {
            let figures = format!(
                "{} registers, {} shared bytes, {:.0}% theoretical occupancy",
                used.registers,
                used.shared_bytes,
                occupancy * 100.0
            );
            table.row(["From the compiler", &figures]);
        }
        let mut outputs = table.outputs();
        outputs.extend(self.notes.iter().map(|note| Rich::note(note)));
        outputs
    }
}

crate::report::shown!(Analysis);
crate::platform::display::evcxr_display!(Analysis);
