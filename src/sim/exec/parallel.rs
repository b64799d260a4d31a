//! Runs blocks on several threads when the result must equal that of running them in order.
//!
//! Each batch reads memory as it was and keeps its writes aside. If no buffer turns out to be
//! both read and written, the writes are applied in block order. Otherwise they are thrown away,
//! and the caller runs those blocks one by one. It does so too where no thread can be started, as
//! in a browser.

use super::block::{Block, Pause};
use super::journal::Journal;
use super::machine::{Global, Machine};
use crate::sim::footprint::Footprint;
use crate::sim::launch::Blocks;
use crate::sim::limits;
use crate::sim::link::Linked;
use crate::sim::memory::Memory;

/// Smaller launches are not worth starting threads for.
const LEAST_THREADS: u64 = 1 << 14;
const THREADS_PER_BATCH: u64 = 1 << 15;
const MOST_WORKERS: usize = 16;

/// What one worker's blocks did.
struct Batch {
    journal: Journal,
    done: Done,
}

#[derive(Default)]
pub struct Done {
    pub steps: u64,
    pub footprint: Footprint,
}

/// Takes from the front of `blocks` as many as it can.
pub fn run(linked: &Linked, memory: &mut Memory, blocks: &mut Blocks) -> Done {
    let threads_per_block = u64::from(linked.launch.threads_per_block());
    let workers = linked.launch.host_threads.min(MOST_WORKERS) as u64;
    let mut done = Done::default();
    while workers > 1 && done.steps < limits::STEPS_PER_LAUNCH {
        let blocks_left = blocks.end - blocks.start;
        if blocks_left * threads_per_block < LEAST_THREADS {
            break;
        }
        let blocks_each = (THREADS_PER_BATCH / threads_per_block).min(blocks_left.div_ceil(workers));
        let first_block_of = |worker: u64| (blocks.start + worker * blocks_each).min(blocks.end);
        let shares = (0..workers).map(|worker| first_block_of(worker)..first_block_of(worker + 1));
        let Some(batches) = run_side_by_side(linked, memory, shares) else { break };
        if !are_independent(&batches) {
            break;
        }
        for batch in batches {
            batch.journal.apply(memory);
            done.steps += batch.done.steps;
            done.footprint.include(batch.done.footprint);
        }
        blocks.start = first_block_of(workers);
    }
    done
}

/// `None` if a thread could not be started, or a batch gave up.
fn run_side_by_side(linked: &Linked, memory: &Memory, shares: impl Iterator<Item = Blocks>) -> Option<Vec<Batch>> {
    std::thread::scope(|scope| {
        let mut workers = Vec::new();
        for share in shares {
            let worker = std::thread::Builder::new().spawn_scoped(scope, move || run_batch(linked, memory, share));
            workers.push(worker.ok()?);
        }
        let mut batches = Vec::new();
        for worker in workers {
            let Ok(Some(batch)) = worker.join() else { return None };
            batches.push(batch);
        }
        Some(batches)
    })
}

fn are_independent(batches: &[Batch]) -> bool {
    batches.iter().all(|reader| batches.iter().all(|writer| !reader.journal.depends_on(&writer.journal)))
}

/// Gives up if a block waits, prints or has a finding, since those depend on the order of the blocks.
fn run_batch(linked: &Linked, memory: &Memory, blocks: Blocks) -> Option<Batch> {
    let mut machine = Machine::new(linked, Global::Deferred { memory, journal: Journal::default() });
    let mut spare = None;
    for position in blocks {
        let mut block = Block::start(&machine, position, spare.take()).ok()?;
        if block.run(&mut machine) != Ok(Pause::Finished) || !machine.log.is_empty() || !machine.printed.is_empty() {
            return None;
        }
        spare = Some(block);
    }
    let done = Done { steps: machine.steps, footprint: machine.footprint };
    match machine.global {
        Global::Deferred { journal, .. } => Some(Batch { journal, done }),
        Global::Direct(_) => None,
    }
}
