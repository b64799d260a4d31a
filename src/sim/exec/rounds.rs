//! Counts each thread's rounds of the loops that hold a barrier, and compares them at that barrier.
//!
//! A thread that skips the barrier in one round comes to it in a later one, where it meets threads
//! that are still in the earlier round. They all wait at the same instruction, so only the counts show it.

use super::block::Block;
use super::machine::Machine;
use super::step::Step;
use super::warp::Rounds;
use crate::report::finding::Finding;
use crate::sim::check::explain::{self, Visit};
use crate::sim::lane::{first_lane, lanes, thread_of};
use crate::sim::program::{Change, Op};

impl Step<'_, '_> {
    /// Called at every branch, with the lanes that take it.
    #[inline]
    pub fn count_rounds(&mut self, taken: u32) {
        let Some(checks) = &self.machine.checks else { return };
        for crossing in checks.loops.crossings_at(self.path.pc) {
            let rounds = &mut self.warp.rounds[crossing.of_loop];
            apply(crossing.if_taken, rounds, taken);
            apply(crossing.otherwise, rounds, self.path.lanes & !taken);
        }
    }
}

fn apply(change: Change, rounds: &mut Rounds, mask: u32) {
    match change {
        Change::None => {}
        Change::NextRound => lanes(mask).for_each(|lane| rounds[lane] = rounds[lane].wrapping_add(1)),
        Change::Leave => lanes(mask).for_each(|lane| rounds[lane] = 0),
    }
}

impl Block {
    /// Called when every thread that is left waits at the same barrier.
    pub fn different_rounds(&self, machine: &Machine) -> Option<Finding> {
        let loops = &machine.checks.as_ref()?.loops.all;
        let first_warp = self.warps.iter().find(|warp| !warp.paths.is_empty())?;
        let path = &first_warp.paths[0];
        let Op::Barrier { aligned: true, .. } = machine.instruction_of(path).op else { return None };
        for (index, around) in loops.iter().enumerate() {
            if !around.holds(path.pc) && !path.frames[1..].iter().any(|frame| around.holds(frame.call)) {
                continue;
            }
            let first = first_lane(first_warp.live);
            let round = first_warp.rounds[index][first];
            for warp in &self.warps {
                let rounds = &warp.rounds[index];
                let Some(other) = lanes(warp.live).find(|&lane| rounds[lane] != round) else { continue };
                let spot = |thread| machine.spot(self.common.index, thread, machine.line_of(path));
                return Some(explain::different_rounds(
                    &Visit { spot: spot(thread_of(first_warp.index, first)), round },
                    &Visit { spot: spot(thread_of(warp.index, other)), round: rounds[other] },
                ));
            }
        }
        None
    }
}
