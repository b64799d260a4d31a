//! Addresses, loads and stores.
//!
//! One access of a GPU moves 1, 2, 4, 8 or 16 bytes, from an address that is a multiple of that
//! size. A value takes as few accesses as its size and its alignment allow.

use super::arithmetic::Sign;
use super::body::{Body, Promoted};
use super::word::{self, WORD_BITS, Word, join};
use crate::device::code::Build;
use crate::ir::llvm::{Op, Place, Type, Typed, Value};
use crate::sim::FREE_COPY;

pub const WIDEST_BYTES: u64 = 16;
pub const MOST_ELEMENTS: u64 = 4;

/// The form of one load or store.
#[derive(Clone, Copy)]
pub struct Access {
    pub bytes: u64,
    /// It has a register for each element.
    pub element_bytes: u64,
    pub is_volatile: bool,
}

impl Access {
    /// The widest that divides both of these, with elements as near to this size as can be.
    pub fn fitting(total_bytes: u64, align: u64, element_bytes: u64) -> Access {
        let bytes = 1 << (total_bytes | align | WIDEST_BYTES).trailing_zeros();
        let element_bytes = element_bytes.next_power_of_two().clamp(bytes / MOST_ELEMENTS, bytes);
        Access { bytes, element_bytes, is_volatile: false }
    }

    pub fn elements(self) -> usize {
        (self.bytes / self.element_bytes) as usize
    }

    fn modifiers(self) -> String {
        let volatile = if self.is_volatile { ".volatile" } else { "" };
        let vector = if self.elements() > 1 { format!(".v{}", self.elements()) } else { String::new() };
        format!("{volatile}{vector}.b{}", 8 * self.element_bytes)
    }
}

impl<'m, 'a> Body<'m, 'a> {
    pub fn offset(&mut self, element: &Type, base: &'m Typed<'a>, indices: &'m [Typed<'a>]) -> Option<Word<'a>> {
        let mut address = self.word(base)?;
        for step in element.steps(indices)? {
            address = address.plus(step.bytes);
            let Some(index) = step.index else { continue };
            let bits = index.ty.bits();
            let index = self.words(index)?;
            let index = *self.readable(&index, bits, Sign::Signed)?.first()?;
            let stride = Word::number(step.stride as i64);
            address = match self.context.build {
                Build::Debug => self.add_term(address, index, bits, stride),
                Build::Optimised => {
                    // `mad` extends a narrow index, and adds all 64 bits of the base.
                    let opcode = format!("mad.wide.{}", Sign::Signed.ty(bits));
                    self.compute(opcode, &[index, stride, Word::at(address.base)]).plus(address.offset)
                }
            };
        }
        Some(address)
    }

    /// Spells a subscript out as NVRTC does, since the checks read the terms of `tile[y][x]` from these sums.
    fn add_term(&mut self, address: Word<'a>, index: Word<'a>, index_bits: u32, stride: Word<'a>) -> Word<'a> {
        let start = match address.offset {
            0 => address,
            offset => self.compute("add.s64", &[Word::at(address.base), Word::number(offset)]),
        };
        let index = self.extend(index, index_bits.min(WORD_BITS), true);
        let bytes = if stride == Word::number(1) { index } else { self.compute("mul.lo.s64", &[index, stride]) };
        self.compute("add.s64", &[start, bytes])
    }

    pub fn load(&mut self, access: Access, address: Word<'a>) -> Vec<Word<'a>> {
        let words: Vec<_> = (0..access.elements()).map(|_| self.fresh()).collect();
        self.emit(format_args!("ld{} {{{}}}, [{address}]", access.modifiers(), join(&words)));
        words
    }

    pub fn store(&mut self, access: Access, address: Word<'a>, words: &[Word<'a>]) {
        let words = self.operands(words);
        self.emit(format_args!("st{} [{address}], {{{}}}", access.modifiers(), join(&words)));
    }

    pub fn load_value(&mut self, ty: &Type, place: &'m Place<'a>) -> Option<Vec<Word<'a>>> {
        if let Some(Promoted { register, may_change }) = self.promoted_at(place) {
            return Some(vec![if may_change { self.compute(FREE_COPY, &[register]) } else { register }]);
        }
        let address = self.word(&place.address)?;
        let mut words = Vec::new();
        for piece in self.pieces(ty, place)? {
            let mut elements = Vec::new();
            for offset in piece.offsets() {
                elements.extend(self.load(piece.access, address.plus(offset)));
            }
            words.extend(self.regroup(&elements, &piece.element_widths(), &word::widths(piece.ty)?));
        }
        Some(words)
    }

    pub fn store_value(&mut self, value: &'m Typed<'a>, place: &'m Place<'a>) -> Option<()> {
        let mut words = self.words(value)?;
        if let Some(Promoted { register, .. }) = self.promoted_at(place) {
            let word = self.operand(*words.first()?);
            self.emit(format_args!("{FREE_COPY} {register}, {word}"));
            return Some(());
        }
        let address = self.word(&place.address)?;
        for piece in self.pieces(&value.ty, place)? {
            let widths = word::widths(piece.ty)?;
            let own: Vec<_> = words.drain(..widths.len()).collect();
            let elements = self.regroup(&own, &widths, &piece.element_widths());
            for (offset, elements) in piece.offsets().zip(elements.chunks(piece.access.elements())) {
                self.store(piece.access, address.plus(offset), elements);
            }
        }
        Some(())
    }

    fn promoted_at(&self, place: &Place) -> Option<Promoted<'a>> {
        self.promoted.get(place.address.value.local()?).copied()
    }

    fn pieces<'t>(&self, ty: &'t Type, place: &Place<'a>) -> Option<Vec<Piece<'t>>> {
        word::widths(ty)?;
        // Where clang can see that a cast is misaligned, it quietly uses narrower accesses. NVRTC does
        // not, and nor must the build that looks for faults.
        let is_trusted = self.context.build == Build::Optimised || self.is_in_packed_struct(&place.address.value);
        let mut pieces = Vec::new();
        cut(ty, 0, if is_trusted { place.align } else { WIDEST_BYTES }, &mut pieces);
        for piece in &mut pieces {
            piece.access.is_volatile = place.is_volatile;
        }
        Some(pieces)
    }

    fn is_in_packed_struct(&self, address: &Value<'a>) -> bool {
        let Some(Op::Offset { element, base, .. }) = self.definition_of(address) else { return false };
        matches!(element, Type::Struct { is_packed: true, .. }) || self.is_in_packed_struct(&base.value)
    }

    pub fn definition_of<'v>(&'v self, value: &'v Value<'a>) -> Option<&'v Op<'a>> {
        match value {
            Value::Expression(op) => Some(op),
            _ => self.definitions.get(value.local()?).copied(),
        }
    }
}

/// A number or a vector inside a value, and the accesses that move it.
struct Piece<'t> {
    ty: &'t Type,
    offset: u64,
    access: Access,
}

impl Piece<'_> {
    fn offsets(&self) -> impl Iterator<Item = i64> {
        let start = self.offset as i64;
        (start..start + self.ty.stored_bytes() as i64).step_by(self.access.bytes as usize)
    }

    fn element_widths(&self) -> Vec<u32> {
        let Access { element_bytes, .. } = self.access;
        vec![8 * element_bytes as u32; (self.ty.stored_bytes() / element_bytes) as usize]
    }
}

fn cut<'t>(ty: &'t Type, offset: u64, align: u64, pieces: &mut Vec<Piece<'t>>) {
    if ty.is_aggregate() {
        ty.parts().for_each(|part| cut(part.ty, offset + part.offset, align, pieces));
    } else {
        let access = Access::fitting(ty.stored_bytes(), align | offset, ty.scalar().stored_bytes().min(8));
        pieces.push(Piece { ty, offset, access });
    }
}
