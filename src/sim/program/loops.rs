//! The loops that hold a barrier. Threads must meet there in the same round, so a checked run
//! counts each thread's rounds, at the branches that go round such a loop or leave it.

use super::flow::successors;
use super::{Op, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub struct BarrierLoop {
    /// The instruction at which every round starts.
    head: u32,
    body: FxHashSet<u32>,
}

impl BarrierLoop {
    pub fn holds(&self, at: u32) -> bool {
        self.body.contains(&at)
    }
}

/// What going one way at a branch does to the count of a loop's rounds.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    None,
    NextRound,
    Leave,
}

pub struct Crossing {
    /// An index into [`BarrierLoops::all`].
    pub of_loop: usize,
    pub if_taken: Change,
    pub otherwise: Change,
}

#[derive(Default)]
pub struct BarrierLoops {
    pub all: Vec<BarrierLoop>,
    /// By the position of the branch. Empty if there is no such loop.
    crossings: Vec<Vec<Crossing>>,
}

impl BarrierLoops {
    pub fn find(program: &Program) -> BarrierLoops {
        let waiting = functions_that_wait(program);
        let mut loops = BarrierLoops::default();
        for function in (0..waiting.len()).filter(|&function| waiting[function]) {
            for found in natural_loops(program, function) {
                let ops = || found.body.iter().map(|&at| &program.code[at as usize].op);
                // The count would miss a thread that left through a jump table.
                if ops().any(|op| may_wait(op, &waiting)) && !ops().any(|op| matches!(op, Op::Switch { .. })) {
                    loops.add(program, found);
                }
            }
        }
        loops
    }

    #[inline]
    pub fn crossings_at(&self, branch: u32) -> &[Crossing] {
        self.crossings.get(branch as usize).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, program: &Program, found: BarrierLoop) {
        self.crossings.resize_with(program.code.len(), Vec::new);
        let change = |to: u32| match to {
            _ if to == found.head => Change::NextRound,
            _ if found.holds(to) => Change::None,
            _ => Change::Leave,
        };
        for &at in &found.body {
            let instruction = &program.code[at as usize];
            let Op::Branch { target, .. } = instruction.op else { continue };
            let if_taken = change(target);
            let otherwise = if instruction.guard.is_some() { change(at + 1) } else { Change::None };
            if if_taken != Change::None || otherwise != Change::None {
                self.crossings[at as usize].push(Crossing { of_loop: self.all.len(), if_taken, otherwise });
            }
        }
        self.all.push(found);
    }
}

fn may_wait(op: &Op, functions_that_wait: &[bool]) -> bool {
    match op {
        Op::Barrier { aligned, .. } => *aligned,
        Op::Call(call) => call.function.is_some_and(|function| functions_that_wait[function]),
        _ => false,
    }
}

/// For each function, whether it has a barrier or calls one that has.
fn functions_that_wait(program: &Program) -> Vec<bool> {
    let mut waiting = vec![false; program.functions.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for function in (0..waiting.len()).rev() {
            if !waiting[function] && program.body(function).any(|at| may_wait(&program.code[at as usize].op, &waiting))
            {
                waiting[function] = true;
                changed = true;
            }
        }
    }
    waiting
}

/// A loop is a backward branch's target, with all that leads to the branch without passing that target.
fn natural_loops(program: &Program, function: usize) -> Vec<BarrierLoop> {
    let mut predecessors: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    let mut bodies: BTreeMap<u32, FxHashSet<u32>> = BTreeMap::new();
    for at in program.body(function) {
        for next in successors(&program.code, at as usize) {
            predecessors.entry(next as u32).or_default().push(at);
        }
    }
    for at in program.body(function) {
        let Op::Branch { target: head, .. } = program.code[at as usize].op else { continue };
        if head > at {
            continue;
        }
        let mut body = FxHashSet::from_iter([head]);
        let mut pending = vec![at];
        while let Some(at) = pending.pop() {
            if body.insert(at) {
                pending.extend(predecessors.get(&at).into_iter().flatten());
            }
        }
        bodies.entry(head).or_default().extend(body);
    }
    let start = program.functions[function].start;
    // After a `goto` into the middle of a loop, a round can start with no branch to count it at.
    let has_rounds = |found: &BarrierLoop| found.head == start || !(found.holds(start) || found.holds(found.head - 1));
    bodies.into_iter().map(|(head, body)| BarrierLoop { head, body }).filter(has_rounds).collect()
}
