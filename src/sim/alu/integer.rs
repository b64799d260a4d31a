//! Arithmetic on integers. One closure serves every width: the low bits of a sum or a product do
//! not depend on the high ones, and the other operations first extend their inputs.

use super::{Alu, Integer, Opcode, bits};

pub fn decode(opcode: &Opcode, int: Integer) -> Option<Alu> {
    let value = move |raw| int.value(raw);
    Some(match opcode.name {
        "add" if opcode.has("sat") => Alu::each(move |[a, b, ..]| int.saturate(value(a) + value(b))),
        "sub" if opcode.has("sat") => Alu::each(move |[a, b, ..]| int.saturate(value(a) - value(b))),
        _ if opcode.has("sat") || opcode.has("relu") => return None,
        "add" => Alu::wide(|a, b, _| a.wrapping_add(b)),
        "sub" => Alu::wide(|a, b, _| a.wrapping_sub(b)),
        // A missing third operand reads as zero, so `mul` is `mad`.
        "mul" | "mad" if opcode.has("hi") => Alu::each(move |[a, b, c, _]| int.high_product(a, b).wrapping_add(c)),
        "mul" | "mad" => Alu::wide(move |a, b, c| int.extend(a).wrapping_mul(int.extend(b)).wrapping_add(c)),
        "mul24" | "mad24" => multiply_24_bits(opcode, int),
        "div" => Alu::each(move |[a, b, ..]| divide(int, a, b, i64::wrapping_div, u64::wrapping_div)),
        "rem" => Alu::each(move |[a, b, ..]| divide(int, a, b, i64::wrapping_rem, u64::wrapping_rem)),
        "abs" => Alu::each(move |[a, ..]| value(a).unsigned_abs() as u64),
        "neg" => Alu::wide(|a, _, _| a.wrapping_neg()),
        "min" => Alu::each(move |[a, b, ..]| value(a).min(value(b)) as u64),
        "max" => Alu::each(move |[a, b, ..]| value(a).max(value(b)) as u64),
        "sad" => Alu::each(move |[a, b, c, _]| distance(int, a, b).wrapping_add(c)),
        "dp4a" => dot_product(opcode, 4)?,
        "dp2a" => dot_product(opcode, 2)?,
        "vabsdiff4" if opcode.types().count() == 3 => byte_distances(opcode, int),
        "setp" => compare(opcode, int)?,
        _ => bits::decode(opcode, int)?,
    })
}

fn multiply_24_bits(opcode: &Opcode, int: Integer) -> Alu {
    let narrow = Integer { bits: 24, ..int };
    let shift_bits = if opcode.has("hi") { 16 } else { 0 };
    Alu::each(move |[a, b, c, _]| {
        let product = narrow.value(a) * narrow.value(b);
        ((product >> shift_bits) as u64).wrapping_add(c)
    })
}

fn divide(int: Integer, a: u64, b: u64, signed: fn(i64, i64) -> i64, unsigned: fn(u64, u64) -> u64) -> u64 {
    let dividend = int.extend(a);
    let divisor = int.extend(b);
    if divisor == 0 {
        // Hardware does not trap on division by zero. It gives all ones.
        u64::MAX
    } else if int.signed {
        signed(dividend as i64, divisor as i64) as u64
    } else {
        unsigned(dividend, divisor)
    }
}

#[inline]
fn distance(int: Integer, a: u64, b: u64) -> u64 {
    int.value(a).abs_diff(int.value(b)) as u64
}

/// Multiplies the bytes or halves of `a` by bytes of `b`, and adds the products to `c`.
fn dot_product(opcode: &Opcode, terms: u32) -> Option<Alu> {
    let left = Integer { bits: 32 / terms, ..opcode.types().next()?.integer() };
    let right = Integer { bits: 8, ..opcode.ty()?.integer() };
    let skipped_bits = if opcode.has("hi") { 16 } else { 0 };
    Some(Alu::each(move |[a, b, c, _]| {
        let mut sum = 0;
        for term in 0..terms {
            sum += left.value(a >> (term * left.bits)) * right.value(b >> (skipped_bits + term * 8));
        }
        (sum as u64).wrapping_add(c)
    }))
}

/// The distance between each byte of `a` and the same byte of `b`: added to `c`, or side by side.
fn byte_distances(opcode: &Opcode, int: Integer) -> Alu {
    let byte = Integer { bits: 8, ..int };
    let distances = move |a: u64, b: u64| [0, 8, 16, 24].map(|shift| distance(byte, a >> shift, b >> shift));
    if opcode.has("add") {
        Alu::each(move |[a, b, c, _]| c.wrapping_add(distances(a, b).iter().sum()))
    } else {
        Alu::each(move |[a, b, ..]| u32::from_le_bytes(distances(a, b).map(|distance| distance as u8)).into())
    }
}

fn compare(opcode: &Opcode, int: Integer) -> Option<Alu> {
    // Shifting drops the unused bits. Flipping the sign bit makes an unsigned order of a signed one.
    let unused_bits = 64 - int.bits;
    let flip = u64::from(int.signed) << 63;
    let key = move |raw: u64| (raw << unused_bits) ^ flip;
    Some(match *opcode.modifiers.first()? {
        "eq" => Alu::wide(move |a, b, _| u64::from(key(a) == key(b))),
        "ne" => Alu::wide(move |a, b, _| u64::from(key(a) != key(b))),
        "lt" | "lo" => Alu::wide(move |a, b, _| u64::from(key(a) < key(b))),
        "le" | "ls" => Alu::wide(move |a, b, _| u64::from(key(a) <= key(b))),
        "gt" | "hi" => Alu::wide(move |a, b, _| u64::from(key(a) > key(b))),
        "ge" | "hs" => Alu::wide(move |a, b, _| u64::from(key(a) >= key(b))),
        _ => return None,
    })
}
