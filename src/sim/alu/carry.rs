//! Sums that are wider than a register, which pass a carry flag from one word to the next. The
//! flag comes in as the fourth input. We work out the exact sum: its low bits are the result, and
//! what is left over is the new flag.

use super::{Alu, Integer, Opcode};

pub fn reads_flag(opcode: &Opcode) -> bool {
    matches!(opcode.name, "addc" | "subc" | "madc")
}

pub fn writes_flag(opcode: &Opcode) -> bool {
    opcode.has("cc")
}

/// The instruction's result.
pub(super) fn decode(opcode: &Opcode) -> Option<Alu> {
    let sum = Sum::of(opcode)?;
    Some(Alu::each(move |inputs| sum.exact(inputs) as u64))
}

/// The flag that the instruction leaves.
pub fn flag(opcode: &Opcode) -> Option<Alu> {
    let sum = Sum::of(opcode)?;
    Some(Alu::each(move |inputs| u64::from(sum.exact(inputs) >> sum.int.bits != 0)))
}

#[derive(Clone, Copy)]
struct Sum {
    terms: Terms,
    int: Integer,
}

#[derive(Clone, Copy)]
enum Terms {
    Add,
    /// Of the lowest word, which has no flag to read.
    SubtractFirst,
    SubtractNext,
    LowProduct,
    HighProduct,
}

impl Sum {
    fn of(opcode: &Opcode) -> Option<Sum> {
        let terms = match opcode.name {
            "add" | "addc" => Terms::Add,
            "sub" => Terms::SubtractFirst,
            "subc" => Terms::SubtractNext,
            "mad" | "madc" if opcode.has("hi") => Terms::HighProduct,
            "mad" | "madc" => Terms::LowProduct,
            _ => return None,
        };
        Some(Sum { terms, int: opcode.ty()?.integer() })
    }

    #[inline]
    fn exact(self, [a, b, c, flag]: [u64; 4]) -> i128 {
        let unsigned = |raw: u64| i128::from(raw & self.int.mask());
        let carry = i128::from(flag & 1);
        match self.terms {
            Terms::Add => unsigned(a) + unsigned(b) + carry,
            // As in hardware, a subtraction carries when it does not borrow.
            Terms::SubtractFirst => unsigned(a) + unsigned(!b) + 1,
            Terms::SubtractNext => unsigned(a) + unsigned(!b) + carry,
            Terms::LowProduct => unsigned(a.wrapping_mul(b)) + unsigned(c) + carry,
            Terms::HighProduct => unsigned(self.int.high_product(a, b)) + unsigned(c) + carry,
        }
    }
}
