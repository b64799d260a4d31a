//! Instructions on bits. A predicate is the lowest bit of its register, so the logical
//! instructions serve predicates too.

use super::{Alu, Integer, Opcode};

/// What a search for a bit gives when there is none.
const NOT_FOUND: u32 = u32::MAX;

pub fn decode(opcode: &Opcode, int: Integer) -> Option<Alu> {
    let unused_bits = 64 - int.bits;
    Some(match opcode.name {
        "and" => Alu::wide(|a, b, _| a & b),
        "or" => Alu::wide(|a, b, _| a | b),
        "xor" => Alu::wide(|a, b, _| a ^ b),
        "not" => Alu::wide(|a, _, _| !a),
        "cnot" => Alu::each(move |[a, ..]| u64::from(a & int.mask() == 0)),
        "lop3" => Alu::each(by_truth_table),
        "shl" => Alu::wide(|a, by, _| a.unbounded_shl(by as u32)),
        "shr" if int.signed => Alu::wide(move |a, by, _| (int.extend(a) as i64 >> (by as u32).min(63)) as u64),
        "shr" => Alu::wide(move |a, by, _| int.extend(a).unbounded_shr(by as u32)),
        "shf" => funnel_shift(opcode),
        "popc" => Alu::each(move |[a, ..]| (a << unused_bits).count_ones().into()),
        "clz" => Alu::each(move |[a, ..]| (a << unused_bits).leading_zeros().min(int.bits).into()),
        "brev" => Alu::each(move |[a, ..]| a.reverse_bits() >> unused_bits),
        "bfind" => find_highest_bit(opcode, int),
        "bmsk" => bit_mask(opcode),
        "fns" => Alu::each(find_nth_bit),
        "bfe" => Alu::each(move |inputs| extract_field(int, inputs)),
        "bfi" => Alu::each(move |inputs| insert_field(int, inputs)),
        "prmt" if opcode.modifiers.len() == 1 => Alu::each(permute_bytes),
        _ => return None,
    })
}

/// Any function of three bits. Each set bit of `table` names values of a, b and c that give 1.
#[inline]
fn by_truth_table([a, b, c, table]: [u64; 4]) -> u64 {
    let agrees = |input: u64, wanted: u64| if wanted == 0 { !input } else { input };
    let mut result = 0;
    for row in 0..8 {
        if (table >> row) & 1 == 1 {
            result |= agrees(a, row & 4) & agrees(b, row & 2) & agrees(c, row & 1);
        }
    }
    result
}

#[inline]
fn join_words(low: u64, high: u64) -> u64 {
    (high << 32) | (low & 0xffff_ffff)
}

/// Shifts two words as one, and keeps the word that the bits move towards.
fn funnel_shift(opcode: &Opcode) -> Alu {
    let leftwards = opcode.has("l");
    let clamps = opcode.has("clamp");
    Alu::each(move |[low, high, by, _]| {
        let both = join_words(low, high);
        let by = if clamps { (by as u32).min(32) } else { by as u32 % 32 };
        if leftwards { (both << by) >> 32 } else { both >> by }
    })
}

/// So many set bits, from a position upwards.
fn bit_mask(opcode: &Opcode) -> Alu {
    let clamps = opcode.has("clamp");
    Alu::each(move |[position, width, ..]| {
        let [position, width] =
            [position, width].map(|raw| if clamps { (raw as u32).min(32) } else { raw as u32 % 32 });
        ((1 << width) - 1) << position
    })
}

/// The highest bit that differs from the sign.
fn find_highest_bit(opcode: &Opcode, int: Integer) -> Alu {
    let counts_from_top = opcode.has("shiftamt");
    Alu::each(move |[a, ..]| {
        let magnitude = if int.value(a) < 0 { !a } else { a };
        let position = match (magnitude & int.mask()).checked_ilog2() {
            Some(bit) if counts_from_top => int.bits - 1 - bit,
            Some(bit) => bit,
            None => NOT_FOUND,
        };
        position.into()
    })
}

/// The nth set bit from `start`: upwards for a positive n, and downwards for a negative one.
#[inline]
fn find_nth_bit([mask, start, n, _]: [u64; 4]) -> u64 {
    let start = start as u32 % 32;
    let n = n as i32;
    let is_set = |bit: &u32| (mask >> bit) & 1 == 1;
    let found = match n {
        0 => Some(start).filter(is_set),
        1.. => (start..32).filter(is_set).nth(n as usize - 1),
        ..0 => (0..=start).rev().filter(is_set).nth(n.unsigned_abs() as usize - 1),
    };
    found.unwrap_or(NOT_FOUND).into()
}

#[inline]
fn extract_field(int: Integer, [a, start, length, _]: [u64; 4]) -> u64 {
    let start = (start & 0xff).min(127);
    let length = (length & 0xff).min(64) as u32;
    if length == 0 {
        return 0;
    }
    let field = Integer { bits: length, ..int };
    field.extend((int.value(a) >> start) as u64)
}

#[inline]
fn insert_field(int: Integer, [field, base, start, length]: [u64; 4]) -> u64 {
    let start = (start & 0xff) as u32;
    let length = ((length & 0xff) as u32).min(int.bits);
    let ones = !u64::MAX.unbounded_shl(length);
    (base & !ones.unbounded_shl(start)) | (field & ones).unbounded_shl(start)
}

/// Each four bits of `selector` choose one of eight bytes. The top one asks for that byte's sign.
#[inline]
fn permute_bytes([low, high, selector, _]: [u64; 4]) -> u64 {
    let bytes = join_words(low, high).to_le_bytes();
    let mut result = 0;
    for place in 0..4 {
        let choice = selector >> (4 * place);
        let byte = bytes[choice as usize & 7];
        let byte = if choice & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 };
        result |= u64::from(byte) << (8 * place);
    }
    result
}
