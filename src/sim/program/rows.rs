//! Finds the inner subscripts of an access such as `tile[y][x]`, so that each can have its own bounds.
//!
//! Unoptimised code computes that address as `(tile + y * 64) + x * 4`. The second term is still
//! in a register at the access, and must be less than the first one's stride.
//!
//! `(&tile[y][0])[k]` compiles to the same sum, and working kernels walk over several rows that
//! way. Only the source tells the two apart, so `statement` has the last word.

use super::dependence::Dependence;
use super::statement::{Statement, Statements};
use super::{Constant, Flow, Op, Program, Source};
use crate::sim::alu::Role;
use crate::sim::memory::Label;

/// One part of the sum that makes an address.
#[derive(Clone, Copy)]
pub enum Term {
    /// A subscript that is in the source as a number, in bytes.
    Fixed(u64),
    /// A register that holds a subscript times `stride`.
    Scaled { bytes: Source, stride: u64 },
}

/// Two terms in a row, which may be two subscripts. The array's shape decides, once the access runs.
#[derive(Clone, Copy)]
pub struct Pair {
    pub row: Term,
    pub inner: Term,
}

/// One of an array's inner dimensions.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub axis: usize,
    /// The bytes from one subscript to the next.
    pub stride: u64,
    pub row_bytes: u64,
}

impl Pair {
    /// The dimension that `inner` steps through, if `row` steps through the one before it.
    #[inline]
    pub fn dimension_in(self, array: &Label) -> Option<Dimension> {
        let mut stride = array.element_bytes as u64;
        for axis in (1..array.dimensions.len()).rev() {
            let row_bytes = stride.saturating_mul(array.dimensions[axis] as u64);
            let chooses_a_row = match self.row {
                Term::Fixed(bytes) => bytes.is_multiple_of(row_bytes),
                Term::Scaled { stride, .. } => stride == row_bytes,
            };
            let moves_within_it = match self.inner {
                Term::Fixed(_) => true,
                Term::Scaled { stride: own, .. } => own == stride,
            };
            if chooses_a_row && moves_within_it && row_bytes != 0 {
                return Some(Dimension { axis, stride, row_bytes });
            }
            stride = row_bytes;
        }
        None
    }
}

/// An access that is written with several subscripts, or a call of the library that is given such an address.
pub struct Subscripted {
    /// Outermost first.
    pub pairs: Vec<Pair>,
    statement: Statement,
}

impl Subscripted {
    /// A fixed row says nothing of its length, and row 0 leaves no trace at all. So the source must name them.
    pub fn is_in_the_source(&self, pair: Pair, array: &Label) -> bool {
        match pair.row {
            Term::Scaled { .. } => true,
            Term::Fixed(0) => self.statement.indexes_first_row_of(&array.name),
            Term::Fixed(_) => self.statement.has(&format!("{}[", array.name)),
        }
    }
}

/// For each instruction. Empty if the program has no such access.
pub fn find_subscripted(code: &Dependence, source: &str) -> Vec<Option<Subscripted>> {
    if !has_an_array_of_rows(code.program) {
        return Vec::new();
    }
    let statements = Statements::of(source);
    (0..code.program.code.len() as u32).map(|at| subscripted(code, &statements, at)).collect()
}

fn has_an_array_of_rows(program: &Program) -> bool {
    let shared = program.shared.iter().map(|array| &array.label);
    let locals = program.locals.iter().map(|slot| &slot.label);
    let variables = program.variables.iter().map(|variable| &variable.label);
    shared.chain(locals).chain(variables).any(|label| label.dimensions.len() > 1)
}

fn subscripted(code: &Dependence, statements: &Statements, at: u32) -> Option<Subscripted> {
    let instruction = code.instruction(at);
    let mut offset = 0;
    let sum = match &instruction.op {
        Op::Load(access) | Op::Store(access) | Op::Atomic(access, _) => {
            offset = access.offset;
            code.only_writer(at, instruction.inputs[0])?
        }
        Op::Call(call) => behind_a_copy(code, code.only_writer(at, *call.arguments.first()?)?)?,
        _ => return None,
    };
    let mut terms = terms(code, sum);
    if terms.is_empty() {
        return None;
    }
    // A pointer that an earlier statement made may go anywhere in its array.
    let statement = statements.starting_at(code.instruction(sum).line)?;
    if !statement.lines.contains(&instruction.line) || !statement.has_plain_subscripts() {
        return None;
    }
    terms.insert(0, Term::Fixed(0));
    terms.extend((offset != 0).then_some(Term::Fixed(offset as u64)));
    let pairs = terms.windows(2).map(|pair| Pair { row: pair[0], inner: pair[1] });
    let pairs = pairs.filter(|pair| !matches!([pair.row, pair.inner], [Term::Fixed(_), Term::Fixed(_)])).collect();
    Some(Subscripted { pairs, statement })
}

/// An argument is copied to its place before the call.
fn behind_a_copy(code: &Dependence, at: u32) -> Option<u32> {
    let instruction = code.instruction(at);
    let Op::Compute(_, Flow::Move) = instruction.op else { return Some(at) };
    code.only_writer(at, instruction.inputs[0])
}

/// The terms that are added on the line of the last sum, in order.
fn terms(code: &Dependence, last_sum: u32) -> Vec<Term> {
    const MOST_TERMS: usize = 8;
    let line = code.instruction(last_sum).line;
    let is_sum = |&at: &u32| role(code, at) == Role::Add && code.instruction(at).line == line;
    let earlier_sum = |&at: &u32| code.only_writer(at, code.instruction(at).inputs[0]);
    let sums = std::iter::successors(Some(last_sum), earlier_sum).take_while(is_sum).take(MOST_TERMS);
    let mut terms: Vec<Term> = sums.map(|at| term(code, at, code.instruction(at).inputs[1])).collect();
    terms.reverse();
    terms
}

fn term(code: &Dependence, sum: u32, bytes: Source) -> Term {
    if let Some(fixed) = number(code, bytes) {
        return Term::Fixed(fixed);
    }
    let stride = code.only_writer(sum, bytes).and_then(|at| {
        let factor = number(code, code.instruction(at).inputs[1])?;
        match role(code, at) {
            Role::Multiply => Some(factor),
            Role::ShiftLeft => 1u64.checked_shl(factor as u32),
            _ => None,
        }
    });
    Term::Scaled { bytes, stride: stride.unwrap_or(1) }
}

fn role(code: &Dependence, at: u32) -> Role {
    if let Op::Compute(alu, _) = &code.instruction(at).op { alu.role } else { Role::Other }
}

fn number(code: &Dependence, input: Source) -> Option<u64> {
    let Source::Constant(index) = input else { return None };
    let Constant::Bits(bits) = code.program.constants[index as usize] else { return None };
    Some(bits)
}
