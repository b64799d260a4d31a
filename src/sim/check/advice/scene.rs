//! Questions about the code around a fault, in the terms of the source: tests, loops and indices.

use crate::sim::alu::Role;
use crate::sim::program::{Arrays, Constant, Dependence, Op, Reach, Slice, Source, Special};

pub struct Scene<'s> {
    pub code: Dependence<'s>,
    /// For each instruction. Empty unless the run was checked.
    pub touched: &'s [Arrays],
    /// The lines on which a lane wrote over what another had just read there.
    pub steps_in_place: Vec<u32>,
}

/// The condition of an `if` or a loop, in the learner's code.
pub struct Test {
    pub branch: u32,
    pub line: u32,
    /// How many calls were in progress.
    pub depth: usize,
    pub ends_a_loop: bool,
    pub differs_by_thread: bool,
    /// It reads one of the kernel's parameters, as a guard such as `i < n` does.
    pub uses_a_parameter: bool,
    /// What stands on the left of any `<=` that the thread found true.
    pub at_most: Slice,
}

impl Scene<'_> {
    /// What follows the word "line" in advice.
    pub fn name(&self, line: u32) -> String {
        self.code.program.sources.name_line(line)
    }

    /// The tests that a thread has passed to get to the end of `trail`, outermost first.
    pub fn tests_around(&self, trail: &[u32]) -> Vec<Test> {
        let mut tests = Vec::new();
        for (depth, &at) in trail.iter().enumerate() {
            for branch in self.code.deciders(at).filter(|&branch| self.code.instruction(branch).line != 0) {
                tests.push(self.test(&trail[..depth], branch, at));
            }
        }
        tests
    }

    /// `at` is where the thread has got to, in the function of the branch.
    fn test(&self, calls: &[u32], branch: u32, at: u32) -> Test {
        let condition = self.condition(calls, branch);
        // A branch jumps over the arm for a true test, or else back round a loop.
        let was_true =
            matches!(self.code.instruction(branch).op, Op::Branch { target, .. } if at < target || target <= branch);
        Test {
            branch,
            line: self.code.instruction(branch).line,
            depth: calls.len(),
            ends_a_loop: self.code.decides(branch, branch),
            differs_by_thread: self.differs_by_thread(&condition),
            uses_a_parameter: condition.constants.iter().any(|constant| matches!(constant, Constant::Parameter { .. })),
            at_most: if was_true { self.left_of_at_most(calls, &condition) } else { Slice::default() },
        }
    }

    fn left_of_at_most(&self, calls: &[u32], condition: &Slice) -> Slice {
        let mut left = Slice::default();
        for &at in &condition.instructions {
            let instruction = self.code.instruction(at);
            if matches!(&instruction.op, Op::Compute(alu, _) if alu.role == Role::AtMost) {
                left.include(self.slice(&[calls, &[at]].concat(), instruction.inputs[0], Reach::Arithmetic));
            }
        }
        left
    }

    /// What a branch's choice is computed from. `a && b` is a branch of its own, whose arms meet just before.
    pub fn condition(&self, calls: &[u32], branch: u32) -> Slice {
        let line = self.code.instruction(branch).line;
        let is_a_part = |&at: &u32| {
            let earlier = self.code.instruction(at);
            at == branch || matches!(earlier.op, Op::Branch { join, .. } if earlier.line == line && join <= branch)
        };
        let start = self.code.program.body(self.code.program.function_at(branch)).start;
        let mut condition = Slice::default();
        for part in (start..=branch).filter(is_a_part) {
            for row in self.code.instruction(part).reads() {
                condition.include(self.slice(&[calls, &[part]].concat(), Source::Register(row), Reach::Arithmetic));
            }
        }
        condition
    }

    /// What the address of the access at the end of `trail` is computed from.
    pub fn address(&self, trail: &[u32], reach: Reach) -> Slice {
        let address = trail.last().map_or(Source::ZERO, |&at| self.code.instruction(at).inputs[0]);
        self.slice(trail, address, reach)
    }

    fn slice(&self, trail: &[u32], input: Source, reach: Reach) -> Slice {
        Slice::of(&self.code, self.touched, trail, input, reach)
    }

    pub fn differs_by_thread(&self, slice: &Slice) -> bool {
        use Special::{Lane, LaneMask, Thread, Warp};
        slice.has(&self.code, |instruction| {
            matches!(instruction.op, Op::Special(Thread(_) | Lane | Warp | LaneMask(_)) | Op::Atomic(..))
        })
    }

    pub fn differs_by_block(&self, slice: &Slice) -> bool {
        slice.has(&self.code, |instruction| matches!(instruction.op, Op::Special(Special::Block(_))))
    }

    /// Whether an instruction has touched any of these arrays.
    pub fn touches(&self, at: u32, arrays: Arrays) -> bool {
        self.touched.get(at as usize).is_some_and(|touched| touched.overlaps(arrays))
    }

    /// The positions of the instructions on one line.
    pub fn on_line(&self, line: u32) -> impl Iterator<Item = u32> {
        (0..self.code.program.code.len() as u32).filter(move |&at| self.code.instruction(at).line == line)
    }

    /// Whether a test also decides about the code on this line.
    pub fn encloses(&self, test: &Test, trail: &[u32], line: u32) -> bool {
        let program = self.code.program;
        let is_called_within = |at: u32| {
            trail[test.depth + 1..].iter().any(|&callee| program.function_at(callee) == program.function_at(at))
        };
        let is_access = |&at: &u32| matches!(self.code.instruction(at).op, Op::Load(_) | Op::Store(_) | Op::Call(_));
        self.on_line(line).filter(is_access).any(|at| self.code.decides(test.branch, at) || is_called_within(at))
    }
}
