//! What a value is computed from, and which branches decide whether an instruction runs.
//!
//! This reads the code and runs nothing, so an answer may name too much but never too little. It
//! is how a finding's advice can tell that an index already has a guard, or comes from memory.

use super::flow::successors;
use super::{Instruction, Op, Program, Source};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::ops::Range;

/// A row of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Register {
    function: usize,
    row: u32,
}

/// The instructions that run after a branch, and before its arms meet again.
struct Region {
    branch: u32,
    /// Counted from the start of the function.
    inside: Vec<bool>,
}

pub struct Dependence<'p> {
    pub program: &'p Program,
    /// Most launches never ask.
    writers: OnceCell<FxHashMap<Register, Vec<u32>>>,
    /// For each function. Few are ever asked about.
    regions: Vec<OnceCell<Vec<Region>>>,
}

impl<'p> Dependence<'p> {
    pub fn of(program: &'p Program) -> Dependence<'p> {
        let regions = program.functions.iter().map(|_| OnceCell::new()).collect();
        Dependence { program, writers: OnceCell::new(), regions }
    }

    fn find_writers(&self) -> FxHashMap<Register, Vec<u32>> {
        let program = self.program;
        let mut writers: FxHashMap<Register, Vec<u32>> = FxHashMap::default();
        for function in 0..program.functions.len() {
            for at in program.body(function) {
                for row in program.code[at as usize].writes() {
                    writers.entry(Register { function, row }).or_default().push(at);
                }
            }
        }
        writers
    }

    pub fn instruction(&self, at: u32) -> &'p Instruction {
        &self.program.code[at as usize]
    }

    /// The instructions that write an input of the one at `reader`.
    pub fn writers(&self, reader: u32, input: Source) -> &[u32] {
        let Source::Register(row) = input else { return &[] };
        let function = self.program.function_at(reader);
        self.writers.get_or_init(|| self.find_writers()).get(&Register { function, row }).map_or(&[], Vec::as_slice)
    }

    pub fn only_writer(&self, reader: u32, input: Source) -> Option<u32> {
        let &[writer] = self.writers(reader, input) else { return None };
        Some(writer)
    }

    /// The branches of its own function that decide whether an instruction runs, first to last.
    pub fn deciders(&self, at: u32) -> impl Iterator<Item = u32> {
        let function = self.program.function_at(at);
        let body = self.program.body(function);
        let position = (at - body.start) as usize;
        let regions = self.regions[function].get_or_init(|| self.find_regions(body));
        regions.iter().filter(move |region| region.inside[position]).map(|region| region.branch)
    }

    pub fn decides(&self, branch: u32, at: u32) -> bool {
        self.deciders(at).any(|decider| decider == branch)
    }

    fn find_regions(&self, body: Range<u32>) -> Vec<Region> {
        let mut regions = Vec::new();
        for branch in body.clone() {
            let (Op::Branch { join, .. } | Op::Switch { join, .. }) = self.instruction(branch).op else { continue };
            let mut pending = successors(&self.program.code, branch as usize);
            if pending.len() < 2 {
                continue;
            }
            let mut inside = vec![false; body.len()];
            while let Some(at) = pending.pop() {
                if at != join as usize && !std::mem::replace(&mut inside[at - body.start as usize], true) {
                    pending.extend(successors(&self.program.code, at));
                }
            }
            regions.push(Region { branch, inside });
        }
        regions
    }

    /// Whether two inputs in the function of `reader` look like the same expression, as `a[i]` and `a[i]` do.
    pub fn are_alike(&self, reader: u32, one: Source, other: Source) -> bool {
        const MOST_COMPARISONS: usize = 256;
        let mut pending = vec![[one, other]];
        for _ in 0..MOST_COMPARISONS {
            let Some(pair) = pending.pop() else { return true };
            if pair[0] == pair[1] {
                continue;
            }
            let [Some(one), Some(other)] = pair.map(|input| self.only_writer(reader, input)) else { return false };
            let one = self.instruction(one);
            let other = self.instruction(other);
            let do_the_same = match (&one.op, &other.op) {
                (Op::Compute(a, _), Op::Compute(b, _)) => a.role == b.role,
                (Op::Load(a), Op::Load(b)) => a.offset == b.offset,
                (Op::Special(a), Op::Special(b)) => a == b,
                _ => false,
            };
            if !do_the_same {
                return false;
            }
            pending.extend(one.inputs.into_iter().zip(other.inputs).map(<[Source; 2]>::from));
        }
        false
    }
}
