//! Chooses each computation's [`Flow`]: how a value that nothing set passes through it.
//!
//! As a rule, an unset input gives an unset result. But correct code also computes with unset bits
//! and then throws them away, as when it fills in a bit field. Those forms are recognised here, so
//! that they are not reported.

use crate::sim::alu::{Alu, Opcode};
use crate::sim::program::lower::Lowering;
use crate::sim::program::{Flow, Source};
use crate::sim::ptx::Operand;

impl Lowering<'_, '_> {
    pub(super) fn unset_flow(&self, opcode: &Opcode, alu: &Alu, operands: &[Operand], inputs: &[Source]) -> Flow {
        let is_integer = opcode.ty().is_some_and(|ty| !ty.is_float());
        match opcode.name {
            "mov" | "cvta" => Flow::Move,
            "selp" => Flow::Select,
            "bfi" | "prmt" => Flow::Both,
            "and" if clears_a_field(opcode, operands) => Flow::Never,
            "and" | "mul" if is_integer => Flow::Masked,
            "setp" if is_integer && self.is_foregone(opcode, alu, operands, inputs) => Flow::Foregone,
            _ => Flow::Any,
        }
    }

    /// Remembers that a masked or widened value cannot fill its register.
    pub(super) fn note_largest_value(&mut self, opcode: &Opcode, operands: &[Operand], output: u32) {
        let largest_values = &mut self.body.largest_values;
        match (opcode.name, operands) {
            ("and", [_, Operand::Bits(mask)]) => largest_values.insert(output, *mask),
            ("cvt", _) if opcode.modifiers == ["u32", "u16"] => largest_values.insert(output, u16::MAX.into()),
            _ => largest_values.remove(&output),
        };
    }

    /// Whether a comparison with a constant comes out the same at both ends of the register's range.
    fn is_foregone(&self, opcode: &Opcode, compare: &Alu, operands: &[Operand], inputs: &[Source]) -> bool {
        let [Source::Register(row), _] = *inputs else { return false };
        let [_, Operand::Bits(constant)] = *operands else { return false };
        let Some(ty) = opcode.ty() else { return false };
        let int = ty.integer();
        let largest = match self.body.largest_values.get(&row) {
            Some(&largest) if int.value(largest) >= 0 => largest,
            _ if int.signed => return false,
            _ => int.mask(),
        };
        let is_ordering = opcode.has_any(&["lt", "le", "gt", "ge"]);
        is_ordering && compare.apply_to_one([0, constant, 0, 0]) == compare.apply_to_one([largest, constant, 0, 0])
    }
}

/// Writing a bit field keeps most of the word, where `x & 1` or `x & 255` keeps little.
fn clears_a_field(opcode: &Opcode, operands: &[Operand]) -> bool {
    let [_, Operand::Bits(mask)] = *operands else { return false };
    let Some(ty) = opcode.ty() else { return false };
    let kept = mask & ty.integer().mask();
    let keeps_only_low_bits = kept & kept.wrapping_add(1) == 0;
    !keeps_only_low_bits || (ty.bits <= 16 && kept != 1 && kept != 255)
}
