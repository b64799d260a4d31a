//! One kernel and what it calls, decoded into the form that the interpreter runs.

mod decode;
mod flow;
mod frame;
mod lower;
mod transfer;

pub use flow::reaches;

use super::alu::{Alu, atomic::Update};
use super::memory::Label;
use crate::report::finding::FindingKind;

/// Rows of every frame: writes that nobody wants, and the carry flag.
pub const SINK: u32 = 0;
pub const CARRY: u32 = 1;

#[derive(Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    /// The kernel comes first.
    pub functions: Vec<Function>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub shared: Vec<SharedArray>,
    pub locals: Vec<LocalSlot>,
    pub parameter_bytes: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Function {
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

/// A register of the current frame, or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Source {
    Register(u32),
    Constant(u32),
}

impl Source {
    pub const ZERO: Source = Source::Constant(0);

    pub fn register(self) -> Option<u32> {
        match self {
            Source::Register(row) => Some(row),
            Source::Constant(_) => None,
        }
    }
}

pub struct Instruction {
    pub op: Op,
    /// A predicate, and the value that it must have.
    pub guard: Option<(u32, bool)>,
    pub outputs: [u32; 4],
    /// For memory instructions: the address, then the values.
    pub inputs: [Source; 5],
    /// In the learner's file. Zero inside library code, which takes its caller's line.
    pub line: u32,
    pub flops: u8,
    /// False for the helper instructions that decoding adds.
    pub counted: bool,
}

impl Instruction {
    pub fn reads(&self) -> impl Iterator<Item = u32> {
        let arguments = if let Op::Call(call) = &self.op { &call.arguments[..] } else { &[] };
        self.inputs.iter().chain(arguments).filter_map(|source| source.register()).chain(self.guard.map(|(row, _)| row))
    }

    pub fn writes(&self) -> impl Iterator<Item = u32> {
        let results = if let Op::Call(call) = &self.op { &call.results[..] } else { &[] };
        self.outputs.iter().chain(results).copied().filter(|&row| row != SINK)
    }
}

pub enum Op {
    Compute(Alu, Flow),
    Special(Special),
    LocalAddress {
        slot: usize,
    },
    Load(Access),
    Store(Access),
    Atomic(Access, Update),
    /// `join` is where lanes that part here meet again.
    Branch {
        target: u32,
        join: u32,
    },
    Switch {
        targets: Vec<u32>,
        join: u32,
    },
    Call(Call),
    Return,
    Exit,
    Barrier {
        aligned: bool,
        reduce: Option<Reduce>,
    },
    /// Inputs: the member mask, the value, then any others.
    Collective(Collective),
    Fence(Scope),
    Printf,
    AssertFailed,
    Trap,
    /// The compiler proved this line wrong, then folded the evidence away.
    Suspect(FindingKind, String),
    Unsupported(String),
}

/// How "unset" passes from an instruction's inputs to its output.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    /// A copy, which is not a use.
    Move,
    Any,
    /// Puts pieces together, so the result is unset only when the first two inputs both are.
    Both,
    Select,
    /// Clears a bit field, so the result is partly known.
    Never,
    /// A zero in one input makes the other irrelevant.
    Masked,
    /// A comparison that comes out the same for every value of its type, such as `unsigned >= 0`.
    Foregone,
}

#[derive(Clone, Copy)]
pub struct Access {
    /// The address is in the short form for shared memory.
    pub short: bool,
    pub offset: i64,
    pub element_bytes: usize,
    pub elements: usize,
    pub signed: bool,
    pub strength: Strength,
    pub release: Option<Scope>,
    /// The loaded value is only stored again, as when a struct is copied.
    pub copy_only: bool,
    pub compare_and_swap: bool,
    /// An atomic that stores without looking at the old value.
    pub exchange: bool,
}

impl Access {
    pub fn bytes(&self) -> usize {
        self.element_bytes * self.elements
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Strength {
    Plain,
    Volatile,
    Atomic,
    /// Atomic only against the threads of its own block.
    BlockAtomic,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Scope {
    Block,
    Device,
}

pub struct Call {
    /// `None` calls through the pointer in the first input.
    pub function: Option<usize>,
    pub arguments: Vec<Source>,
    pub results: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reduce {
    Count,
    All,
    Any,
}

pub enum Collective {
    Sync,
    Shuffle(Shuffle),
    Vote(Reduce),
    Uniform,
    Ballot,
    Match { all: bool, mask: u64 },
    Redux(Update),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy)]
pub enum Special {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Lane,
    Warp,
    /// Whether lanes below, at and above this one are included.
    LaneMask([bool; 3]),
    ActiveMask,
    DynamicShared,
    Clock,
}
