//! Which of the indices that place a thread in its launch a kernel uses.

use super::statement::Statements;
use super::{Op, Program, Special};
use std::fmt;

/// `threadIdx` or `blockIdx`, along an axis from 0 to 2.
#[derive(Clone, Copy)]
pub enum Index {
    Thread(usize),
    Block(usize),
}

impl Index {
    pub fn letter(self) -> char {
        let (Index::Thread(axis) | Index::Block(axis)) = self;
        ['x', 'y', 'z'][axis]
    }

    /// Inlined library code reads every axis to number its threads, so the learner's line must name it too.
    pub fn first_line_that_reads_it(self, program: &Program, source: &str) -> Option<u32> {
        let wanted = match self {
            Index::Thread(axis) => Special::Thread(axis),
            Index::Block(axis) => Special::Block(axis),
        };
        let reads = program.code.iter().filter(|read| matches!(read.op, Op::Special(special) if special == wanted));
        let lines: Vec<u32> = reads.map(|read| read.line).filter(|&line| line != 0).collect();
        if lines.is_empty() {
            return None;
        }
        let statements = Statements::of(source);
        let name = self.to_string();
        let names_it = |&line: &u32| statements.starting_at(line).is_some_and(|statement| statement.has(&name));
        lines.into_iter().filter(names_it).min()
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Index::Thread(_) => write!(f, "threadIdx.{}", self.letter()),
            Index::Block(_) => write!(f, "blockIdx.{}", self.letter()),
        }
    }
}
