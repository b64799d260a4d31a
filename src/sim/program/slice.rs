//! A *slice* is every instruction that can have had a part in one value. It is found by walking
//! back from the value through registers, calls and memory.

use super::dependence::Dependence;
use super::{Constant, Instruction, Op, Source};
use crate::sim::address::Object;
use rustc_hash::FxHashSet;

/// Where a thread stands: the calls in progress, outermost first, and then its instruction.
pub type Trail = Vec<u32>;

/// The arrays that an instruction has touched. Two may share a bit, and all local ones do.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Arrays(u64);

impl Arrays {
    pub const LOCAL: Arrays = Arrays(1);
    pub const NOT_LOCAL: Arrays = Arrays(!1);

    #[inline]
    pub fn of(object: Object) -> Arrays {
        match object {
            Object::Shared(index) => Arrays(1 << (1 + index % 31)),
            Object::Global(id) => Arrays(1 << (32 + id % 32)),
            _ => Arrays::LOCAL,
        }
    }

    #[inline]
    pub fn include(&mut self, more: Arrays) {
        self.0 |= more.0;
    }

    pub fn overlaps(self, other: Arrays) -> bool {
        self.0 & other.0 != 0
    }
}

/// How far a slice goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The thread's own arithmetic and variables.
    Arithmetic,
    /// Also the stores of other threads, and the branches that led here.
    Everything,
}

#[derive(Default)]
pub struct Slice {
    pub instructions: FxHashSet<u32>,
    pub constants: FxHashSet<Constant>,
}

/// What is still to be explained about one instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Input(Source),
    Result,
    WhyItRuns,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Task {
    at: u32,
    question: Question,
    /// The walk came in through a call's result, and has that call's arguments already.
    is_in_callee: bool,
}

struct Walk<'w> {
    code: &'w Dependence<'w>,
    touched: &'w [Arrays],
    trail: &'w [u32],
    reach: Reach,
    seen: FxHashSet<Task>,
    pending: Vec<Task>,
    slice: Slice,
}

impl Slice {
    /// Of an input of the instruction at the end of `trail`. `touched` is by position, and may be empty.
    pub fn of(code: &Dependence, touched: &[Arrays], trail: &[u32], input: Source, reach: Reach) -> Slice {
        let Some(&at) = trail.last() else { return Slice::default() };
        let mut walk = Walk {
            code,
            touched,
            trail,
            reach,
            seen: FxHashSet::default(),
            pending: Vec::new(),
            slice: Slice::default(),
        };
        walk.ask(at, Question::Input(input), false);
        walk.ask(at, Question::WhyItRuns, false);
        while let Some(task) = walk.pending.pop() {
            match task.question {
                Question::Input(input) => walk.explain_input(task, input),
                Question::Result => walk.explain_result(task),
                Question::WhyItRuns if reach == Reach::Everything => walk.explain_running(task),
                Question::WhyItRuns => {}
            }
        }
        walk.slice
    }

    pub fn include(&mut self, more: Slice) {
        self.instructions.extend(more.instructions);
        self.constants.extend(more.constants);
    }

    pub fn has(&self, code: &Dependence, is_wanted: impl Fn(&Instruction) -> bool) -> bool {
        self.instructions.iter().any(|&at| is_wanted(code.instruction(at)))
    }
}

impl Walk<'_> {
    fn ask(&mut self, at: u32, question: Question, is_in_callee: bool) {
        let task = Task { at, question, is_in_callee };
        if self.seen.insert(task) {
            self.pending.push(task);
        }
    }

    fn explain_input(&mut self, task: Task, input: Source) {
        let code = self.code;
        let row = match input {
            Source::Register(row) => row,
            Source::Constant(index) => {
                self.slice.constants.insert(code.program.constants[index as usize]);
                return;
            }
        };
        for &writer in code.writers(task.at, input) {
            self.ask(writer, Question::Result, task.is_in_callee);
        }
        let parameters = &code.program.functions[code.program.function_at(task.at)].parameters;
        let Some(position) = parameters.iter().position(|&parameter| parameter == row) else { return };
        for caller in self.callers(task) {
            if let Op::Call(call) = &code.instruction(caller).op
                && let Some(&argument) = call.arguments.get(position)
            {
                self.ask(caller, Question::Input(argument), false);
            }
        }
    }

    fn explain_result(&mut self, task: Task) {
        let program = self.code.program;
        let instruction = self.code.instruction(task.at);
        self.slice.instructions.insert(task.at);
        self.ask(task.at, Question::WhyItRuns, task.is_in_callee);
        for input in instruction.inputs.into_iter().chain(instruction.reads().map(Source::Register)) {
            self.ask(task.at, Question::Input(input), task.is_in_callee);
        }
        match &instruction.op {
            Op::Call(call) => {
                let may_be_called = |&function: &usize| call.function.is_none_or(|known| known == function);
                for callee in (0..program.functions.len()).filter(may_be_called).map(|index| &program.functions[index])
                {
                    for &result in &callee.results {
                        self.ask(callee.start, Question::Input(Source::Register(result)), true);
                    }
                }
            }
            Op::Load(_) | Op::Atomic(..) => self.follow_stores(task.at),
            _ => {}
        }
    }

    fn follow_stores(&mut self, load: u32) {
        let Some(&read) = self.touched.get(load as usize) else { return };
        if self.reach == Reach::Arithmetic && read != Arrays::LOCAL {
            return;
        }
        for (at, &written) in (0..).zip(self.touched) {
            if written.overlaps(read) && !matches!(self.code.instruction(at).op, Op::Load(_)) {
                self.ask(at, Question::Result, false);
            }
        }
    }

    fn explain_running(&mut self, task: Task) {
        let code = self.code;
        for branch in code.deciders(task.at) {
            self.ask(branch, Question::Result, task.is_in_callee);
        }
        for caller in self.callers(task) {
            self.ask(caller, Question::WhyItRuns, false);
        }
    }

    /// The calls that may have led to a task's function: the thread's own, if that is on its trail.
    fn callers(&self, task: Task) -> Vec<u32> {
        let program = self.code.program;
        let function = program.function_at(task.at);
        if task.is_in_callee || function == 0 {
            return Vec::new();
        }
        if let Some(pair) = self.trail.windows(2).find(|pair| program.function_at(pair[1]) == function) {
            return vec![pair[0]];
        }
        let leads_here = |op: &Op| matches!(op, Op::Call(call) if call.function.is_none_or(|known| known == function));
        (0..program.code.len() as u32).filter(|&at| leads_here(&self.code.instruction(at).op)).collect()
    }
}
