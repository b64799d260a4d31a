//! LLVM's IR as clang prints it: syntax only, with no meaning given to any instruction.
//!
//! A function is a list of *blocks*, each of which ends by jumping or returning. Every value has a
//! type, and is set in one place only. A variable that changes either lives in memory (`alloca`),
//! or is a new value in each block, chosen by where control came from (`phi`).
//!
//! `parse` builds the tree below, and `types` says how each type lies in memory. `metadata` and
//! `debug` read what the IR says about the source: lines, names and C++ types.

mod cursor;
pub mod debug;
mod metadata;
mod offset;
mod parse;
mod types;

pub use metadata::{Metadata, NodeId};
pub use parse::parse;
pub use types::{Float, Type};

#[derive(Default)]
pub struct Module<'a> {
    pub globals: Vec<Global<'a>>,
    /// Those that have a body.
    pub functions: Vec<Function<'a>>,
    pub metadata: Metadata<'a>,
}

impl<'a> Module<'a> {
    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub fn global(&self, name: &str) -> Option<&Global<'a>> {
        self.globals.iter().find(|global| global.name == name)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Global,
    Shared,
    Constant,
}

pub struct Global<'a> {
    pub name: &'a str,
    pub space: Space,
    pub ty: Type,
    /// `None` if it is only declared, as `extern __shared__` is.
    pub initial: Option<Value<'a>>,
    pub align: u64,
    pub debug: Option<NodeId>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub result: Type,
    pub parameters: Vec<Argument<'a>>,
    /// It starts in the first.
    pub blocks: Vec<Block<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub debug: Option<NodeId>,
}

impl<'a> Function<'a> {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }
}

/// Says which of the source's variables lives at an address.
pub struct Variable<'a> {
    pub address: &'a str,
    pub debug: NodeId,
}

pub struct Block<'a> {
    pub label: &'a str,
    pub instructions: Vec<Instruction<'a>>,
}

impl<'a> Block<'a> {
    /// The blocks that it may go to.
    pub fn targets(&self) -> Vec<&'a str> {
        match self.instructions.last().map(|last| &last.op) {
            Some(Op::Jump { to }) => vec![to],
            Some(Op::Branch { yes, no, .. }) => vec![yes, no],
            Some(Op::Switch { cases, default, .. }) => cases.iter().map(|case| case.block).chain([*default]).collect(),
            _ => Vec::new(),
        }
    }
}

pub struct Instruction<'a> {
    /// The name of the value that it sets.
    pub result: Option<&'a str>,
    pub op: Op<'a>,
    pub location: Option<NodeId>,
    /// The C++ type of the memory that it touches.
    pub accessed_type: Option<NodeId>,
    /// In the IR's text, from 0.
    pub line_index: usize,
}

pub enum Op<'a> {
    Alloca {
        ty: Type,
        align: u64,
    },
    Load {
        ty: Type,
        place: Place<'a>,
    },
    Store {
        value: Typed<'a>,
        place: Place<'a>,
    },
    /// `getelementptr`: `base` points to an array of `element`, and each index goes one level in.
    Offset {
        element: Type,
        base: Typed<'a>,
        indices: Vec<Typed<'a>>,
    },
    /// Such as `add` or `fmul`.
    Binary {
        name: &'a str,
        left: Typed<'a>,
        right: Typed<'a>,
    },
    Negate(Typed<'a>),
    Compare {
        predicate: &'a str,
        left: Typed<'a>,
        right: Typed<'a>,
    },
    /// Such as `sext` or `fptosi`.
    Cast {
        name: &'a str,
        value: Typed<'a>,
        to: Type,
    },
    Select {
        condition: Typed<'a>,
        yes: Typed<'a>,
        no: Typed<'a>,
    },
    /// A part of a struct, an array or a vector.
    Extract {
        whole: Typed<'a>,
        path: Vec<Typed<'a>>,
    },
    Insert {
        whole: Typed<'a>,
        part: Typed<'a>,
        path: Vec<Typed<'a>>,
    },
    /// A vector of elements chosen from two others.
    Shuffle {
        first: Typed<'a>,
        second: Typed<'a>,
        choices: Typed<'a>,
    },
    Phi {
        ty: Type,
        incoming: Vec<Incoming<'a>>,
    },
    Call(Call<'a>),
    Jump {
        to: &'a str,
    },
    Branch {
        condition: Typed<'a>,
        yes: &'a str,
        no: &'a str,
    },
    Switch {
        value: Typed<'a>,
        cases: Vec<Incoming<'a>>,
        default: &'a str,
    },
    Return(Option<Typed<'a>>),
    Unreachable,
    Unknown {
        name: &'a str,
    },
}

impl<'a> Op<'a> {
    /// The values that it reads.
    pub fn inputs(&self) -> Vec<&Value<'a>> {
        let typed: Vec<&Typed> = match self {
            Op::Load { place, .. } => vec![&place.address],
            Op::Store { value, place } => vec![value, &place.address],
            Op::Offset { base: first, indices: rest, .. } | Op::Extract { whole: first, path: rest } => {
                rest.iter().chain([first]).collect()
            }
            Op::Binary { left, right, .. } | Op::Compare { left, right, .. } => vec![left, right],
            Op::Negate(value) | Op::Cast { value, .. } | Op::Switch { value, .. } => vec![value],
            Op::Select { condition, yes, no } => vec![condition, yes, no],
            Op::Insert { whole, part, path } => path.iter().chain([whole, part]).collect(),
            Op::Shuffle { first, second, .. } => vec![first, second],
            Op::Phi { incoming, .. } => return incoming.iter().map(|edge| &edge.value).collect(),
            Op::Call(call) => call.arguments.iter().map(|argument| &argument.typed).collect(),
            Op::Branch { condition, .. } => vec![condition],
            Op::Return(value) => value.iter().collect(),
            Op::Alloca { .. } | Op::Jump { .. } | Op::Unreachable | Op::Unknown { .. } => Vec::new(),
        };
        typed.into_iter().map(|typed| &typed.value).collect()
    }
}

/// Where a load or a store goes.
pub struct Place<'a> {
    pub address: Typed<'a>,
    pub align: u64,
    pub is_volatile: bool,
}

/// A value that goes with a block: an input of a `phi`, or a case of a `switch`.
pub struct Incoming<'a> {
    pub value: Value<'a>,
    pub block: &'a str,
}

pub struct Call<'a> {
    pub result: Type,
    pub callee: Callee<'a>,
    pub arguments: Vec<Argument<'a>>,
}

impl<'a> Call<'a> {
    pub fn callee_name(&self) -> Option<&'a str> {
        if let Callee::Value(Value::Global(name)) = self.callee { Some(name) } else { None }
    }
}

pub enum Callee<'a> {
    Value(Value<'a>),
    /// Inline PTX. The constraints say what each `$0`, `$1` and so on is.
    Assembly {
        text: String,
        constraints: &'a str,
    },
}

/// An argument of a call, or a parameter of a function.
pub struct Argument<'a> {
    pub typed: Typed<'a>,
    /// The value, as it was written.
    pub text: &'a str,
    /// Of what it points to.
    pub align: u64,
    /// It points to a value of this type, which is passed by value.
    pub copied: Option<Type>,
    pub is_read_only: bool,
}

pub struct Typed<'a> {
    pub ty: Type,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    Local(&'a str),
    /// The address of a variable or a function.
    Global(&'a str),
    Integer(i128),
    /// As the bits of its own type.
    Float(u64),
    /// All zero, or with no value in particular.
    Zero,
    Text(Vec<u8>),
    List(Vec<Typed<'a>>),
    /// Worked out from constants.
    Expression(Box<Op<'a>>),
}

impl<'a> Value<'a> {
    pub fn local(&self) -> Option<&'a str> {
        if let Value::Local(name) = self { Some(name) } else { None }
    }

    pub fn integer(&self) -> Option<i64> {
        match *self {
            Value::Integer(integer) => Some(integer as i64),
            Value::Zero => Some(0),
            _ => None,
        }
    }
}
