//! How values are held. Any value is a list of *words*, each of up to 64 bits: a `float` is one, an
//! `__int128` is two, and a struct has those of its fields, in order.
//!
//! As in the simulator, the bits of a word above its width may hold anything. So to narrow a
//! value, or to read it as another type, needs no instruction.

use super::symbol;
use crate::ir::llvm::{Float, Type};
use std::fmt;

pub const WORD_BITS: u32 = 64;
/// A value with more than this is not supported. Large arrays stay in memory, and are never values.
const MOST_WORDS: u64 = 1 << 12;

/// A base plus a constant. The sum is put off, since a load or a store does it for nothing.
#[derive(Clone, Copy, PartialEq)]
pub struct Word<'a> {
    pub base: Base<'a>,
    pub offset: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Base<'a> {
    Zero,
    Register(u32),
    /// The address of a function, or of a variable in global or constant memory.
    Global(&'a str),
    /// The address of a variable in the frame. The number is unique in the module.
    Local(usize),
}

impl<'a> Word<'a> {
    pub const ZERO: Word<'static> = Word::number(0);

    pub const fn number(value: i64) -> Word<'static> {
        Word { base: Base::Zero, offset: value }
    }

    pub fn at(base: Base<'a>) -> Word<'a> {
        Word { base, offset: 0 }
    }

    pub fn plus(self, bytes: i64) -> Word<'a> {
        Word { offset: self.offset.wrapping_add(bytes), ..self }
    }

    pub fn as_number(self) -> Option<i64> {
        (self.base == Base::Zero).then_some(self.offset)
    }

    pub fn is_register(self) -> bool {
        matches!(self, Word { base: Base::Register(_), offset: 0 })
    }
}

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.base {
            Base::Zero => return write!(f, "{}", self.offset as u64),
            Base::Register(number) => write!(f, "%r{number}")?,
            Base::Global(name) => f.write_str(&symbol(name))?,
            Base::Local(number) => write!(f, "$local{number}")?,
        }
        if self.offset == 0 { Ok(()) } else { write!(f, "+{}", self.offset) }
    }
}

pub fn join(words: &[Word]) -> String {
    words.iter().map(Word::to_string).collect::<Vec<_>>().join(", ")
}

pub fn count(ty: &Type) -> u64 {
    match ty {
        Type::Array { length, element } | Type::Vector { length, element } => length.saturating_mul(count(element)),
        Type::Struct { fields, .. } => fields.iter().map(count).fold(0, u64::saturating_add),
        _ => ty.bits().div_ceil(WORD_BITS).into(),
    }
}

/// The width in bits of each of a type's words.
pub fn widths(ty: &Type) -> Option<Vec<u32>> {
    if count(ty) > MOST_WORDS {
        return None;
    }
    let own = (0..ty.bits()).step_by(WORD_BITS as usize).map(|below| WORD_BITS.min(ty.bits() - below));
    let mut all: Vec<u32> = own.collect();
    for part in ty.parts().filter(|part| count(part.ty) > 0) {
        all.extend(widths(part.ty)?);
    }
    Some(all)
}

/// Whether PTX has integers of this width.
pub fn is_native(bits: u32) -> bool {
    matches!(bits, 8 | 16 | 32 | 64)
}

pub fn float_name(float: Float) -> &'static str {
    match float {
        Float::Half => "f16",
        Float::Brain => "bf16",
        Float::Single => "f32",
        Float::Double => "f64",
    }
}

#[cfg(test)]
mod tests {
    use super::{Type, widths};

    #[test]
    fn a_huge_array_is_not_split_into_words() {
        let array = |length| Type::Array { length, element: Type::Integer { bits: 96 }.into() };
        assert_eq!(widths(&array(2)), Some(vec![64, 32, 64, 32]));
        assert!(widths(&array(1 << 20)).is_none());
    }
}
