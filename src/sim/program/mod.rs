//! One kernel and what it calls, in the form that the interpreter runs.
//!
//! Whatever can be decided before a launch is decided here, once, so that the interpreter never
//! looks at text. A register becomes a *row* (one value for each lane of a warp), a label becomes
//! a position in the code, and an opcode becomes an [`Op`].
//!
//! | Module | Job |
//! |---|---|
//! | `load` | walks through the parsed PTX, and calls the others |
//! | `decode` | gives each instruction its meaning. **To add an instruction, start there** |
//! | `lower` | the program under construction, and what each name in the PTX stands for |
//! | `flow`, `joins`, `purpose` | what can be learnt from the finished code without running it |
//! | `instruction` | what the interpreter is given |

mod decode;
mod flow;
mod instruction;
mod joins;
mod load;
mod lower;
mod purpose;

pub use flow::reaches;
pub use instruction::*;

use super::memory::Label;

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
}

#[derive(Clone, Default)]
pub struct Function {
    /// The position of its first instruction in [`Program::code`].
    pub start: u32,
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
