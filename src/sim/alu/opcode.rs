//! Reads an opcode. In `cvt.rn.f32.s32`, the *name* is `cvt` and the other words are *modifiers*.
//! Some modifiers are types, which say how to read the bits of a register.

use crate::sim::ptx::type_bytes;

pub struct Opcode<'a> {
    pub name: &'a str,
    pub modifiers: Vec<&'a str>,
}

impl<'a> Opcode<'a> {
    pub fn new(text: &'a str) -> Opcode<'a> {
        let mut parts = text.split('.');
        let name = parts.next().unwrap_or_default();
        // `shared::cta` is plain `shared`.
        Opcode { name, modifiers: parts.map(|part| part.trim_end_matches("::cta")).collect() }
    }

    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn has_any(&self, choices: &[&str]) -> bool {
        self.one_of(choices).is_some()
    }

    /// The first modifier that is among the choices.
    pub fn one_of(&self, choices: &[&str]) -> Option<&'a str> {
        self.modifiers.iter().copied().find(|modifier| choices.contains(modifier))
    }

    pub fn types(&self) -> impl Iterator<Item = Type<'a>> {
        self.modifiers.iter().filter_map(|&name| Type::named(name))
    }

    /// The last type named, which is that of the inputs.
    pub fn ty(&self) -> Option<Type<'a>> {
        self.types().last()
    }
}

#[derive(Clone, Copy)]
pub struct Type<'a> {
    pub name: &'a str,
    pub bits: u32,
}

impl<'a> Type<'a> {
    fn named(name: &'a str) -> Option<Type<'a>> {
        Some(Type { name, bits: type_bytes(name)? as u32 * 8 })
    }

    pub fn is_float(self) -> bool {
        matches!(self.name, "f16" | "f16x2" | "bf16" | "bf16x2" | "tf32" | "f32" | "f64")
    }

    /// Two 16-bit floats in one register.
    pub fn is_pair(self) -> bool {
        matches!(self.name, "f16x2" | "bf16x2")
    }

    /// The integer type of the same width.
    pub fn integer(self) -> Integer {
        Integer { bits: self.bits, signed: matches!(self.name, "s8" | "s16" | "s32" | "s64") }
    }
}

/// An integer type, of any width from 1 to 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Integer {
    pub bits: u32,
    pub signed: bool,
}

impl Integer {
    pub fn bytes(self) -> usize {
        self.bits as usize / 8
    }

    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// Zero- or sign-extends to 64 bits, without a branch.
    #[inline]
    pub fn extend(self, value: u64) -> u64 {
        let sign = u64::from(self.signed) << (self.bits - 1);
        ((value & self.mask()) ^ sign).wrapping_sub(sign)
    }

    /// The number that a register holds.
    pub fn value(self, raw: u64) -> i128 {
        if self.signed { i128::from(self.extend(raw) as i64) } else { i128::from(self.extend(raw)) }
    }

    /// The nearest number that the type can hold.
    pub fn saturate(self, value: i128) -> u64 {
        let largest = i128::from(self.mask() >> u32::from(self.signed));
        let smallest = if self.signed { -largest - 1 } else { 0 };
        value.clamp(smallest, largest) as u64
    }

    /// The upper half of a product, which is twice as wide as the type.
    pub(super) fn high_product(self, a: u64, b: u64) -> u64 {
        (self.value(a).wrapping_mul(self.value(b)) >> self.bits) as u64
    }
}
