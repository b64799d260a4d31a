//! PTX as written: syntax only, with no meaning given to any instruction.
//!
//! `lex` cuts the text into tokens, and `parse` builds the tree below from them. Every instruction
//! has the same form (a guard, an opcode and operands), so a new instruction needs no change here.
//! `debug` reads the names and shapes of the source's variables.

pub mod debug;
mod lex;
mod parse;

pub use parse::parse;

#[derive(Debug, Default)]
pub struct Module<'a> {
    pub functions: Vec<Function<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub files: Vec<SourceFile<'a>>,
    /// Compiled with `-G`.
    pub debug: bool,
    pub sections: debug::Sections<'a>,
}

/// A `.file` directive, which gives a path the number that a [`Position`] uses.
#[derive(Debug)]
pub struct SourceFile<'a> {
    pub number: u32,
    pub path: &'a str,
}

#[derive(Debug)]
pub struct Function<'a> {
    pub name: &'a str,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub body: Vec<Statement<'a>>,
    /// In a block. `__launch_bounds__` sets it.
    pub most_threads: Option<u64>,
}

impl<'a> Function<'a> {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.body.iter().filter_map(|statement| match statement {
            Statement::Instruction(instruction) => Some(instruction),
            _ => None,
        })
    }
}

/// Where a variable lives. PTX calls this its state space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Register,
    Parameter,
    Local,
    Shared,
    Global,
    Constant,
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub space: Space,
    pub name: &'a str,
    pub element_bytes: usize,
    /// Zero for `extern __shared__`.
    pub bytes: usize,
    pub align: usize,
    /// `%r<5>` declares the family `%r0` to `%r4`.
    pub family: bool,
    pub init: Vec<Operand<'a>>,
}

/// A place in the C++ source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

/// A `.loc` directive: where the instructions after it came from.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub at: Position,
    /// The call, if this is the body of an inlined function.
    pub inlined_at: Option<Position>,
}

#[derive(Debug)]
pub enum Statement<'a> {
    OpenBrace,
    CloseBrace,
    Declare(Variable<'a>),
    Label(&'a str),
    /// The labels that a `brx` chooses from.
    JumpTable {
        name: &'a str,
        labels: Vec<Operand<'a>>,
    },
    Location(Location),
    Instruction(Instruction<'a>),
}

#[derive(Debug)]
pub struct Instruction<'a> {
    /// `@p` or `@!p`.
    pub guard: Option<Operand<'a>>,
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
}

#[derive(Clone, Debug)]
pub enum Operand<'a> {
    /// A register, variable, label or function, plus an offset in bytes.
    Name { name: &'a str, offset: i64 },
    /// `!p`
    Not(&'a str),
    /// An integer, or the bits of a `0f` literal.
    Bits(u64),
    /// A `0d` or decimal literal, to be narrowed to the instruction's type.
    Double(f64),
    /// `[a]`, `{a, b}`, `(a, b)` or `a|b`.
    List(Vec<Operand<'a>>),
    /// `0xff00(symbol)` in an initialiser: one byte of an address.
    Masked { mask: u64, address: Box<Operand<'a>> },
}

impl<'a> Operand<'a> {
    /// The elements of a list, or else the operand alone.
    pub fn parts(&self) -> &[Operand<'a>] {
        match self {
            Operand::List(parts) => parts,
            single => std::slice::from_ref(single),
        }
    }
}

/// The size of a type such as `f32`, `b8` or `f16x2`.
pub fn type_bytes(name: &str) -> Option<usize> {
    Some(match name {
        "pred" | "b8" | "u8" | "s8" => 1,
        "b16" | "u16" | "s16" | "f16" | "bf16" => 2,
        "b32" | "u32" | "s32" | "f32" | "f16x2" | "bf16x2" | "tf32" => 4,
        "b64" | "u64" | "s64" | "f64" => 8,
        _ => return None,
    })
}
