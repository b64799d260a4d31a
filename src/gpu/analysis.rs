//! Running a launch again on the simulator, to explain its cost or its crash.

use super::kernel::{Bound, Code, simulated_arguments};
use super::raw::{Storage, Value};
use super::{Arguments, Backend, Dimensions, Gpu, Kernel, Shape, lock};
use crate::device::code::Resources;
use crate::device::code::{Build, KernelCode};
use crate::device::launch::Checks;
use crate::device::state::{Call, Device};
use crate::platform::HOST;
use crate::report::error::{Error, Result};
use crate::report::finding::Finding;
use crate::report::listing::Listing;
use crate::report::profile::Counters;
use crate::report::profile::{LineProfile, Profile, Sample};
use crate::report::{Picture, Report, Table};
use crate::report::{Rich, Show, access, significant};
use crate::sim::memory::Allocation;
use crate::sim::{Argument, Mode, limits};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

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

impl Kernel {
    /// Runs the launch on the simulator, on a copy of the buffers, even if they are on a real GPU.
    /// A fault is not an error here.
    pub fn analyse(
        &self,
        grid: impl Dimensions,
        block: impl Dimensions,
        arguments: impl Arguments,
    ) -> Result<Analysis> {
        self.analyse_values(&self.shape(grid.sizes(), block.sizes())?, &arguments.values(), !self.fast)
    }

    pub(super) fn analyse_values(&self, shape: &Shape, values: &[Value], checked: bool) -> Result<Analysis> {
        let bound = self.bind(values)?;
        let mut analysis = Analysis {
            findings: Vec::new(),
            counters: Counters::default(),
            kernel: self.clone(),
            shape: *shape,
            profile: Profile::default(),
            notes: Vec::new(),
        };
        if checked {
            let (mut device, arguments) = self.copy_inputs(&bound)?;
            let result =
                device.launch(Call { code: &*self.code, shape: *shape, arguments: &arguments }, Checks::All)?;
            analysis.notes = result.notes;
            if let Some(report) = result.report {
                return Ok(Analysis { findings: report.findings, ..analysis });
            }
        }
        let (mut device, arguments) = self.copy_inputs(&bound)?;
        let profile = device.count(Call { code: &*self.code, shape: *shape, arguments: &arguments })?;
        Ok(Analysis { counters: profile.total(), profile, ..analysis })
    }

    fn copy_inputs(&self, bound: &[Bound]) -> Result<(Device, Vec<Argument>)> {
        let mut copy = Device::new(HOST);
        if let Backend::Simulator(device) = &self.gpu.0.backend {
            copy = lock(device).copy_for(Call {
                code: &*self.code,
                shape: Shape::ONE_THREAD,
                arguments: &simulated_arguments(bound),
            });
        }
        let set_on_gpu = lock(&self.gpu.0.modules).variables.get(&self.code.source.text).cloned().unwrap_or_default();
        set_on_gpu.iter().try_for_each(|(name, bytes)| copy.set_variable(&*self.code, name, bytes).map(drop))?;
        let mut argument = |bound: &Bound| match bound {
            Bound::Bytes(bytes) => Ok(Argument::Bytes(bytes.clone())),
            Bound::Buffer(buffer) => Ok(Argument::Buffer(match buffer.storage {
                Storage::Simulated(id) => id,
                Storage::Cuda(_) => {
                    let contents =
                        if buffer.bytes <= limits::MEMORY_BYTES { buffer.snapshot()? } else { Allocation::default() };
                    copy.allocate(buffer.bytes, || contents)?
                }
            })),
        };
        let arguments = bound.iter().map(&mut argument).collect::<Result<_>>()?;
        Ok((copy, arguments))
    }
}

impl Analysis {
    /// The counters of each source line that ran.
    pub fn lines(&self) -> BTreeMap<u32, Counters> {
        self.profile
            .lines()
            .into_iter()
            .filter(|&(line, _)| line > 0)
            .map(|(line, profile)| (line, profile.counters))
            .collect()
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
        access::source(self.text(), &self.lines())
    }

    fn text(&self) -> &Listing {
        self.kernel.code.listing()
    }

    fn sample(&self, line: u32, space: &str, pick: fn(&LineProfile) -> Option<&Sample>) -> Result<&Sample> {
        let lines = self.profile.lines();
        lines.get(&line).and_then(|profile| pick(profile)).ok_or_else(|| {
            let others: Vec<_> =
                lines.iter().filter(|(_, profile)| pick(profile).is_some()).map(|(line, _)| line.to_string()).collect();
            Error::other(match (self.findings.first(), others.is_empty()) {
                (Some(finding), _) => format!("there is nothing to draw until this is fixed: {}", finding.message),
                (_, true) => format!("the kernel made no access to {space} memory"),
                (_, false) => {
                    format!("line {line} made no access to {space} memory. These lines did: {}", others.join(", "))
                }
            })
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
        if let Some(report) = Report::new(self.text(), self.findings.clone()) {
            return report.outputs();
        }
        let c = &self.counters;
        let ratio = |count: u64, per: u64| significant(count as f64 / per as f64);
        let some = |count: u64, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let global = |requests, sectors, bytes| {
            let (each, bytes) = (ratio(sectors, requests), some(bytes, "byte"));
            format!("{}, {} ({each} a request), {bytes} used", some(requests, "request"), some(sectors, "sector"))
        };
        let shared =
            |requests, conflicts| format!("{}, {}", some(requests, "request"), some(conflicts, "bank conflict"));
        let rows = [
            (
                c.global_load_requests,
                "Global loads",
                global(c.global_load_requests, c.global_load_sectors, c.global_load_bytes),
            ),
            (
                c.global_store_requests,
                "Global stores",
                global(c.global_store_requests, c.global_store_sectors, c.global_store_bytes),
            ),
            (c.shared_load_requests, "Shared loads", shared(c.shared_load_requests, c.shared_load_bank_conflicts)),
            (c.shared_store_requests, "Shared stores", shared(c.shared_store_requests, c.shared_store_bank_conflicts)),
            (
                c.global_atomics + c.shared_atomics,
                "Atomics",
                format!("{} global, {} shared", c.global_atomics, c.shared_atomics),
            ),
            (
                c.barriers + c.shuffles,
                "Barriers and shuffles",
                format!("{} and {}, counting warps", c.barriers, c.shuffles),
            ),
            (c.flops, "FLOPs", c.flops.to_string()),
            (
                1,
                "Warp instructions",
                format!("{}, with {} of 32 lanes active", c.instructions, ratio(c.active_lanes, c.instructions)),
            ),
            (1, "Divergent branches", c.divergent_branches.to_string()),
        ];
        let compiler = self.resources().ok().map(|(used, occupancy)| {
            (
                "From the compiler",
                format!(
                    "{} registers, {} shared bytes, {:.0}% theoretical occupancy",
                    used.registers,
                    used.shared_bytes,
                    occupancy * 100.0
                ),
            )
        });
        let rows = rows.into_iter().filter(|row| row.0 > 0).map(|(_, name, value)| (name, value)).chain(compiler);
        let table = Table::of_properties(&format!("{}, counted by the simulator", self.kernel.code.name), rows);
        table.outputs().into_iter().chain(self.notes.iter().map(|note| Rich::note(note))).collect()
    }
}

crate::report::shown!(Analysis);
crate::platform::display::evcxr_display!(Analysis);

/// Enough of a launch on a real GPU to replay it once its buffers are gone.
pub struct Replay {
    code: Arc<Code>,
    shape: Shape,
    /// A scalar's bytes, or a buffer's size.
    arguments: Vec<Result<Vec<u8>, usize>>,
}

impl Replay {
    const KEPT: usize = 8;

    pub(super) fn remember(gpu: &Gpu, code: &Arc<Code>, shape: &Shape, bound: &[Bound]) {
        let argument = |bound: &Bound| match bound {
            Bound::Bytes(bytes) => Ok(bytes.clone()),
            Bound::Buffer(buffer) => Err(buffer.bytes),
        };
        let mut launches = lock(&gpu.0.unconfirmed);
        launches.truncate(Replay::KEPT - 1);
        launches.push_front(Replay {
            code: code.clone(),
            shape: *shape,
            arguments: bound.iter().map(argument).collect(),
        });
    }

    /// The first and last blocks, bounds only, on buffers of zeros.
    fn run(&self) -> Option<Report> {
        let mut device = Device::new(HOST);
        let mut argument = |kept: &Result<Vec<u8>, usize>| match kept {
            Ok(bytes) => Some(Argument::Bytes(bytes.clone())),
            Err(bytes) => device.allocate(*bytes, || Allocation::holding(vec![0; *bytes])).ok().map(Argument::Buffer),
        };
        let arguments: Vec<_> = self.arguments.iter().map(&mut argument).collect::<Option<_>>()?;
        let last = self.shape.blocks() - 1;
        [0, last].into_iter().find_map(|block| {
            let mut findings = device
                .run(
                    Call { code: &*self.code, shape: self.shape, arguments: &arguments },
                    Build::Debug,
                    Mode::Fast,
                    block..block + 1,
                )
                .ok()?
                .findings;
            // Anything else may only be the effect of the zeros.
            findings.retain(|finding| {
                matches!(
                    finding.kind,
                    crate::report::finding::FindingKind::OutOfBounds | crate::report::finding::FindingKind::Misaligned
                )
            });
            Report::new(self.code.listing(), findings)
        })
    }
}

/// `launches` are the suspects, newest first.
pub fn explain_crash(what: &str, launches: VecDeque<Replay>) -> String {
    match (launches.iter().rev().find_map(|launch| Some((launch, launch.run()?))), launches.front()) {
        (Some((launch, report)), _) => {
            format!(
                "{} failed on the GPU: {what}.\nReplaying its first and last blocks on the simulator, with buffers of zeros, gives:\n\n{report}",
                launch.code.name
            )
        }
        (None, Some(launch)) => format!(
            "{} failed on the GPU: {what}.\nReplaying its first and last blocks with buffers of zeros showed nothing, so the fault may depend on the data. Try kernel.analyse(...) with the same arguments.",
            launch.code.name
        ),
        (None, None) => format!("a kernel failed on the GPU: {what}"),
    }
}
