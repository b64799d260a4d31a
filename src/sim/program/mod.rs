//! One kernel and what it calls, in the form that the interpreter runs.
//!
//! Whatever can be decided before a launch is decided here, once, so that the interpreter never
//! looks at text. A register becomes a *row* (one value for each lane of a warp), a label becomes
//! a position in the code, and an opcode becomes an [`Op`].
//!
//! | Module | Job |
//! |---|---|
//! | `load` | walks through the parsed PTX, and calls the others |
//! | `binary` | keeps the parsed PTX of a whole program, for its many kernels |
//! | `decode` | gives each instruction its meaning. **To add an instruction, start there** |
//! | `lower` | the program under construction, and what each name in the PTX stands for |
//! | `flow`, `joins`, `purpose` | what can be learnt from the finished code without running it |
//! | `dependence`, `slice`, `loops`, `rows`, `index` | the same, for the checks and their advice |
//! | `statement` | what only the source can tell those |
//! | `instruction` | what the interpreter is given |

mod binary;
mod decode;
mod dependence;
mod flow;
mod index;
mod instruction;
mod joins;
mod load;
mod loops;
mod lower;
mod purpose;
mod rows;
mod slice;
mod statement;

pub use binary::{Binary, Signature};
pub use dependence::Dependence;
pub use flow::reaches;
pub use index::Index;
pub use instruction::*;
pub use loops::{BarrierLoops, Change};
pub use rows::{Dimension, Subscripted, Term, find_subscripted};
pub use slice::{Arrays, Reach, Slice, Trail};

use super::memory::Label;
use crate::report::sources::Sources;
use std::ops::Range;

#[derive(Default)]
pub struct Program {
    /// Every function's instructions, one function after another.
    pub code: Vec<Instruction>,
    /// The kernel comes first.
    pub functions: Vec<Function>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub shared: Vec<SharedArray>,
    pub locals: Vec<LocalSlot>,
    /// The size of each of the kernel's parameters.
    pub parameter_bytes: Vec<usize>,
    /// The files that its lines count in. Empty unless it is part of a whole program.
    pub sources: Sources,
}

impl Program {
    /// The positions of a function's instructions.
    pub fn body(&self, function: usize) -> Range<u32> {
        let end = self.functions.get(function + 1).map_or(self.code.len() as u32, |next| next.start);
        self.functions[function].start..end
    }

    pub fn function_at(&self, position: u32) -> usize {
        self.functions.partition_point(|function| function.start <= position) - 1
    }
}

#[derive(Clone, Default)]
pub struct Function {
    /// The position of its first instruction in [`Program::code`].
    pub start: u32,
    /// What a pointer to it holds.
    pub address: u64,
    pub rows: usize,
    pub local_bytes: usize,
    /// Parameters and results travel in registers, eight bytes to a row.
    pub parameters: Vec<u32>,
    pub results: Vec<u32>,
}

/// A value that is the same in every thread, known once the launch's arguments are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Constant {
    Bits(u64),
    Variable { index: usize, offset: i64 },
    Parameter { index: usize, offset: usize },
}

/// A `__device__` or `__constant__` variable, or a kernel parameter whose address is taken.
#[derive(Default)]
pub struct Variable {
    pub symbol: String,
    pub label: Label,
    pub bytes: usize,
    pub constant: bool,
    /// The kernel parameter that it is a copy of.
    pub parameter: Option<usize>,
    pub element_bytes: usize,
    /// Each element's value, shifted right by so many bits.
    pub init: Vec<(Constant, u32)>,
}

pub struct SharedArray {
    pub label: Label,
    /// `None` for dynamic shared memory.
    pub bytes: Option<usize>,
    pub align: usize,
    /// The driver's own, which cooperative groups use. It is not part of the kernel's allowance.
    pub reserved: bool,
}

/// A variable in a function's stack frame, or the whole frame.
pub struct LocalSlot {
    pub function: usize,
    pub offset: usize,
    pub bytes: usize,
    pub label: Label,
    pub whole_frame: bool,
}
