//! Jumps, and how a path splits when its lanes disagree about one.

use super::path::{Join, Path, State};
use super::step::Step;
use crate::sim::lane::{first_lane, lanes_where};
use crate::sim::program::{Instruction, Source};

impl Step<'_, '_> {
    /// The lanes in `taken` go to `target`, and the rest go on to the next instruction.
    #[inline]
    pub fn branch(&mut self, taken: u32, target: u32, join: u32) {
        let pc = self.path.pc;
        self.count_rounds(taken);
        if taken == 0 {
            self.path.pc += 1;
            return;
        }
        if taken != self.path.lanes {
            // The lower address goes first, so that output follows the order of the source.
            if target > pc {
                self.split(taken, target, join);
                self.path.pc += 1;
                return;
            }
            self.split(self.path.lanes & !taken, pc + 1, join);
        }
        if target <= pc {
            self.go_round_loop(target);
        }
        self.path.pc = target;
    }

    /// A loop could go on for ever, so this is where other paths get their turn.
    #[inline]
    fn go_round_loop(&mut self, target: u32) {
        if let Some(probe) = &mut self.common.probe {
            probe.looped(self.path, target);
        }
        self.path.polls += u32::from(self.polled);
        if self.polled || self.turn_is_over() || self.common.probe.is_some() {
            self.path.state = State::Yielded;
        }
    }

    pub fn switch(&mut self, instruction: &Instruction, targets: &[u32], join: u32) {
        let index = instruction.inputs[0];
        self.require_set_to_branch(instruction, index);
        let choice = self.keep_lanes_that_agree(index, u32::MAX.into(), join);
        self.path.pc = targets.get(choice as usize).copied().unwrap_or(join);
    }

    /// For an indirect jump: returns these `bits` of the first lane's value. Lanes that disagree
    /// with it will try the instruction again.
    pub fn keep_lanes_that_agree(&mut self, source: Source, bits: u64, join: u32) -> u64 {
        let values = self.read(source);
        let value = values[first_lane(self.path.lanes)] & bits;
        let others = self.path.lanes & lanes_where(|lane| values[lane] & bits != value);
        if others != 0 {
            self.split(others, self.path.pc, join);
        }
        value
    }

    /// Sends some lanes to `pc` on a path of their own.
    fn split(&mut self, leaving: u32, pc: u32, join: u32) {
        let line = self.line();
        if let Some(profile) = &mut self.machine.profile {
            profile.line(line).counters.divergent_branches += 1;
        }
        let join = Join { pc: join, depth: self.path.frames.len() };
        if self.path.joins.last() != Some(&join) {
            self.path.joins.push(join);
        }
        self.path.polls = 0;
        self.warp.paths.push(Path { lanes: leaving, pc, ..self.path.clone() });
        self.path.lanes &= !leaving;
    }
}
