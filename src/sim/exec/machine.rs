//! What all the blocks of a run share: global memory, and everything that the run will report.

use super::journal::Journal;
use super::path::Path;
use crate::report::profile::Profile;
use crate::sim::check::explain::Spot;
use crate::sim::check::{Checks, Log};
use crate::sim::footprint::Footprint;
use crate::sim::link::Linked;
use crate::sim::memory::{Allocation, Memory};
use crate::sim::program::{Instruction, Program};

/// How a run reaches global memory.
pub enum Global<'a> {
    Direct(&'a mut Memory),
    /// Reads see memory as it was, and writes are kept aside.
    Deferred {
        memory: &'a Memory,
        journal: Journal,
    },
}

impl Global<'_> {
    #[inline]
    pub fn memory(&self) -> &Memory {
        match self {
            Global::Direct(memory) => memory,
            Global::Deferred { memory, .. } => memory,
        }
    }

    #[inline]
    pub fn get(&self, id: usize) -> Option<&Allocation> {
        self.memory().get(id)
    }

    /// Whether the writes that are kept aside can no longer be used.
    pub(super) fn is_spoilt(&self) -> bool {
        matches!(self, Global::Deferred { journal, .. } if journal.is_spoilt())
    }
}

pub struct Machine<'a> {
    pub linked: &'a Linked<'a>,
    pub global: Global<'a>,
    pub log: Log,
    /// Present in a checked run.
    pub checks: Option<Checks>,
    /// Present in a counted run.
    pub profile: Option<Profile>,
    /// Empty unless the launch asks for it.
    pub footprint: Footprint,
    pub printed: String,
    pub steps: u64,
    /// Goes up whenever a store changes global memory.
    pub global_changes: u64,
}

impl<'a> Machine<'a> {
    pub fn new(linked: &'a Linked<'a>, global: Global<'a>) -> Machine<'a> {
        Machine {
            linked,
            global,
            log: Log::default(),
            checks: None,
            profile: None,
            footprint: Footprint::default(),
            printed: String::new(),
            steps: 0,
            global_changes: 0,
        }
    }

    #[inline]
    pub(super) fn program(&self) -> &'a Program {
        self.linked.launch.program
    }

    /// The instruction at which a path stands.
    #[inline]
    pub(super) fn instruction_of(&self, path: &Path) -> &'a Instruction {
        &self.program().code[path.pc as usize]
    }

    /// Library code has no line of its own, and takes that of its caller.
    #[inline]
    pub(super) fn line_of(&self, path: &Path) -> u32 {
        match self.instruction_of(path).line {
            0 => path.frame().line,
            line => line,
        }
    }

    pub(super) fn spot(&self, block: u64, thread: u32, line: u32) -> Spot {
        Spot { line, who: self.linked.launch.thread_name(block, thread) }
    }
}
