//! Runs blocks one at a time, in the order of the launch's schedule.
//!
//! A block that waits for another is parked while later ones run. Parked blocks go on when no new
//! block can start. If none of them can go on either, they would wait for ever.

use super::block::{Block, Pause};
use super::machine::Machine;
use crate::sim::launch::Blocks;
use crate::sim::{Stop, limits};
use std::collections::VecDeque;

struct Parked {
    block: Block,
    /// The machine's `global_changes` when it was parked. `None` if it may finish with no change.
    changes_seen: Option<u64>,
}

/// Takes blocks from the front of `blocks`. A checked run that reaches its limit leaves the rest.
pub fn run(machine: &mut Machine, blocks: &mut Blocks) -> Result<(), Stop> {
    let threads_per_block = u64::from(machine.linked.launch.threads_per_block());
    let most_parked = (limits::RESIDENT_THREADS / threads_per_block) as usize;
    let checked_steps = machine.linked.launch.watch.checked_steps;
    let mut parked = VecDeque::new();
    let mut spare = None;
    loop {
        let out_of_checks = machine.checks.is_some() && machine.steps > checked_steps && parked.is_empty();
        let has_room = parked.len() < most_parked && !out_of_checks;
        let mut block = if has_room && let Some(position) = blocks.next() {
            Block::start(machine, position, spare.take())?
        } else if let Some(block) = wake(&mut parked, machine) {
            block
        } else if let Some(stuck) = parked.front() {
            return Err(why_stuck(machine, &stuck.block, blocks));
        } else {
            return Ok(());
        };
        match block.run(machine)? {
            Pause::Finished => spare = Some(block),
            Pause::Polling => parked.push_back(Parked { block, changes_seen: None }),
            Pause::Waiting => parked.push_back(Parked { block, changes_seen: Some(machine.global_changes) }),
        }
    }
}

/// Takes out the first block that has a reason to go on.
fn wake(parked: &mut VecDeque<Parked>, machine: &Machine) -> Option<Block> {
    let position = parked.iter().position(|parked| parked.changes_seen != Some(machine.global_changes))?;
    Some(parked.remove(position)?.block)
}

/// The kernel is wrong only if every block has had its chance to end the wait.
fn why_stuck(machine: &mut Machine, stuck: &Block, not_started: &Blocks) -> Stop {
    if not_started.is_empty() {
        return stuck.report_endless(machine);
    }
    let what = format!("{} threads that wait for another block", limits::RESIDENT_THREADS);
    Stop::OverLimit { what, line: stuck.loop_line(machine) }
}
