//! The code as a graph: an edge leads from each instruction to those that can run next. A call
//! leads to the instruction after it, so no path leaves its function.

use super::{Instruction, Op};
use rustc_hash::FxHashSet;

pub fn successors(code: &[Instruction], at: usize) -> Vec<usize> {
    match &code[at].op {
        Op::Branch { target, .. } if code[at].guard.is_some() => vec![*target as usize, at + 1],
        Op::Branch { target, .. } => vec![*target as usize],
        Op::Switch { targets, .. } => targets.iter().map(|&target| target as usize).collect(),
        Op::Return | Op::Exit | Op::Trap | Op::AssertFailed => Vec::new(),
        _ => vec![at + 1],
    }
}

/// Whether some path leads from one instruction to another. One reaches itself only in a loop.
pub fn reaches(code: &[Instruction], from: u32, to: u32) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = successors(code, from as usize);
    while let Some(at) = pending.pop() {
        if at == to as usize {
            return true;
        }
        if seen.insert(at) {
            pending.extend(successors(code, at));
        }
    }
    false
}
