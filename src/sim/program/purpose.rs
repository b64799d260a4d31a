//! What each load is for, judged by where its value goes. The checks treat two kinds specially:
//!
//! - one that seeds a compare-and-swap loop, or a volatile one that a loop waits on, is meant to
//!   meet other threads' writes, and so counts as atomic;
//! - one whose value is only stored again may be copying a struct's padding.

use super::flow::{reaches, successors};
use super::{Instruction, Op, Program, Strength};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// How many instructions a value is followed through.
const MAX_FOLLOWED: usize = 256;

struct Purpose {
    /// The position of the load.
    at: usize,
    counts_as_atomic: bool,
    copy_only: bool,
}

pub fn classify_loads(program: &mut Program) {
    let bodies = bodies(program);
    let swaps = Swaps::find(&program.code, &bodies);
    for body in bodies {
        for purpose in purposes(&program.code, body, &swaps) {
            let Op::Load(access) = &mut program.code[purpose.at].op else { continue };
            access.copy_only = purpose.copy_only;
            if purpose.counts_as_atomic {
                access.strength = Strength::Atomic;
            }
        }
    }
}

/// The positions of each function's instructions.
fn bodies(program: &Program) -> Vec<Range<usize>> {
    let bodies = (0..program.functions.len()).map(|function| program.body(function));
    bodies.map(|body| body.start as usize..body.end as usize).collect()
}

fn purposes(code: &[Instruction], body: Range<usize>, swaps: &Swaps) -> Vec<Purpose> {
    let uses = Uses::find(code, body.clone());
    let is_swap = |at: usize| swaps.is_swap(&code[at]);
    let has_swap = body.clone().any(is_swap);
    let mut purposes = Vec::new();
    for at in body {
        let Op::Load(access) = code[at].op else { continue };
        let polls = access.strength == Strength::Volatile && uses.flows_to(at, |user| can_repeat(code, user, at));
        let seeds_swap = has_swap && uses.flows_to(at, is_swap);
        let copy_only = uses.readers_of(at).all(|reader| matches!(code[reader].op, Op::Store(_)));
        purposes.push(Purpose { at, counts_as_atomic: polls || seeds_swap, copy_only });
    }
    purposes
}

/// Whether `branch` is a branch that can lead back to `load`.
fn can_repeat(code: &[Instruction], branch: usize, load: usize) -> bool {
    let leads_back = |next: usize| next == load || reaches(code, next as u32, load as u32);
    matches!(code[branch].op, Op::Branch { .. }) && successors(code, branch).into_iter().any(leads_back)
}

/// Which instructions of one function read each row.
struct Uses<'c> {
    code: &'c [Instruction],
    readers_by_row: FxHashMap<u32, Vec<usize>>,
}

impl<'c> Uses<'c> {
    fn find(code: &'c [Instruction], body: Range<usize>) -> Uses<'c> {
        let mut readers_by_row: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for at in body {
            for row in code[at].reads() {
                readers_by_row.entry(row).or_default().push(at);
            }
        }
        Uses { code, readers_by_row }
    }

    /// The instructions that read what this one writes.
    fn readers_of(&self, writer: usize) -> impl Iterator<Item = usize> {
        let rows = self.code[writer].writes();
        rows.filter_map(|row| self.readers_by_row.get(&row)).flatten().copied()
    }

    /// Follows a value through arithmetic and calls, but not into the addresses of other loads.
    fn flows_to(&self, writer: usize, is_wanted: impl Fn(usize) -> bool) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending: Vec<usize> = self.readers_of(writer).collect();
        while seen.len() < MAX_FOLLOWED
            && let Some(at) = pending.pop()
        {
            if is_wanted(at) {
                return true;
            }
            let passes_it_on = matches!(self.code[at].op, Op::Compute(..) | Op::Call(_) | Op::Collective(_));
            if seen.insert(at) && passes_it_on {
                pending.extend(self.readers_of(at));
            }
        }
        false
    }
}

/// Recognises a compare-and-swap. Under `-G`, `atomicCAS` is a chain of calls to library code.
struct Swaps {
    /// For each function, whether it is a link of such a chain.
    functions: Vec<bool>,
}

impl Swaps {
    fn find(code: &[Instruction], bodies: &[Range<usize>]) -> Swaps {
        let mut swaps = Swaps { functions: vec![false; bodies.len()] };
        // A callee usually comes after its caller. The second pass is for one that came before.
        for _ in 0..2 {
            for (function, body) in bodies.iter().enumerate().rev() {
                let mut library_code = code[body.clone()].iter().filter(|instruction| instruction.line == 0);
                swaps.functions[function] = library_code.any(|instruction| swaps.is_swap(instruction));
            }
        }
        swaps
    }

    fn is_swap(&self, instruction: &Instruction) -> bool {
        match &instruction.op {
            Op::Atomic(access, _) => access.compare_and_swap,
            Op::Call(call) => call.function.is_some_and(|function| self.functions[function]),
            _ => false,
        }
    }
}
