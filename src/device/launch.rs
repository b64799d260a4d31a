//! Which runs of the simulator a launch gets.
//!
//! The checks are slow, so a launch runs with all of them for as long as the simulator's limits
//! allow. Any blocks that are left run optimised, with their bounds checked, and a note says so.

use super::code::Build;
use super::remarks;
use super::state::{Call, Device};
use crate::report::Report;
use crate::report::error::Result;
use crate::report::finding::{Finding, FindingKind};
use crate::report::profile::Profile;
use crate::sim::{Argument, Footprint, Mode, Outcome, limits};

/// What a launch is checked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Checks {
    All,
    BoundsOnly,
}

/// What a launch on the simulator gave, faults included.
#[derive(Default)]
pub struct Simulated {
    pub report: Option<Report>,
    pub printed: String,
    /// Says which checks were dropped, if any were.
    pub notes: Vec<String>,
    /// What is odd about the launch, though it is no fault.
    pub remarks: Vec<String>,
    pub footprint: Footprint,
}

impl Device {
    /// Runs every block, unless it finds a fault first.
    pub fn launch(&mut self, call: Call, checks: Checks) -> Result<Simulated> {
        let blocks = call.shape.blocks();
        let mut notes = Vec::new();
        let mut outcome = match checks {
            Checks::All => self.run_checked(call, &mut notes)?,
            Checks::BoundsOnly => Outcome::default(),
        };
        if outcome.findings.is_empty() && outcome.next_block < blocks {
            if checks == Checks::All {
                notes.push(format!(
                    "{} is too big a launch to check in full. Its first {} blocks of {blocks} had every check; \
                     the rest were checked for bounds, but not for races, unset values, barriers or warp masks",
                    call.code.name(),
                    outcome.next_block
                ));
            }
            let rest = self.run(call, Build::Optimised, Mode::Fast, outcome.next_block..blocks)?;
            outcome.printed += &rest.printed;
            outcome.findings = rest.findings;
            outcome.footprint.include(rest.footprint);
        }
        let program = call.code.program(if checks == Checks::All { Build::Debug } else { Build::Optimised })?;
        let remarks = remarks::after_launch(call, program, &self.memory, !outcome.findings.is_empty());
        let report = Report::new(call.code.listing(), outcome.findings);
        Ok(Simulated { report, printed: outcome.printed, notes, remarks, footprint: outcome.footprint })
    }

    /// Runs every block of the optimised build, and counts what it does.
    pub fn count(&mut self, call: Call) -> Result<Profile> {
        Ok(self.run(call, Build::Optimised, Mode::Counted, 0..call.shape.blocks())?.profile)
    }

    /// Runs as many blocks as the checks can cover.
    fn run_checked(&mut self, call: Call, notes: &mut Vec<String>) -> Result<Outcome> {
        let global_races = self.writable_bytes(call) <= limits::RACE_CHECKED_BYTES;
        if !global_races {
            notes.push(format!(
                "races in global memory were not checked: {} writes to over {} MiB of buffers",
                call.code.name(),
                limits::RACE_CHECKED_BYTES >> 20
            ));
        }
        let before = (global_races && call.code.has_wide_types()).then(|| self.copy_for(call));
        let mut outcome = self.run(call, Build::Debug, Mode::Checked { global_races }, 0..call.shape.blocks())?;
        if let Some(mut before) = before
            && outcome.findings.is_empty()
        {
            outcome.findings = before.misalignments(call, outcome.next_block);
        }
        Ok(outcome)
    }

    /// Unoptimised code moves a `float2` one float at a time, which hides a bad alignment.
    fn misalignments(&mut self, call: Call, blocks: u64) -> Vec<Finding> {
        let mut findings = self.run(call, Build::Optimised, Mode::Fast, 0..blocks).unwrap_or_default().findings;
        findings.retain(|finding| finding.kind == FindingKind::Misaligned);
        findings
    }

    /// The size of the buffers that the kernel may write.
    fn writable_bytes(&self, call: Call) -> usize {
        let mut bytes = 0;
        for (argument, parameter) in call.arguments.iter().zip(call.code.parameters()) {
            if let Argument::Buffer(id) = argument
                && let Some(allocation) = self.memory.get(*id)
                && !parameter.is_const
            {
                bytes += allocation.bytes.len();
            }
        }
        bytes
    }
}
