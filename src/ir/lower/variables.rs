//! Where the source's variables live, and what findings call them.
//!
//! Before it optimises, clang keeps every local variable in memory. One that is a single number, and
//! whose address goes nowhere, gets a register here, as it does from NVRTC. Until something sets
//! that register, the simulator knows that it is unset.

use super::body::{Body, Promoted};
use super::word::{Base, WORD_BITS, Word};
use super::{Lowered, symbol};
use crate::ir::llvm::{Global, Module, Op, Space, Type, Typed, Value};
use crate::sim::memory::Label;
use rustc_hash::{FxHashMap, FxHashSet};

impl<'a> Body<'_, 'a> {
    pub fn place_variables(&mut self, lowered: &mut Lowered) {
        let in_memory = self.needing_memory();
        let stores = self.stores_by_address();
        for instruction in self.function.instructions() {
            let (Some(name), Op::Alloca { ty, align }) = (instruction.result, &instruction.op) else { continue };
            if (1..=WORD_BITS).contains(&ty.bits()) && !in_memory.contains(name) {
                let register = self.fresh();
                let may_change = stores.get(name).is_some_and(|&count| count > 1);
                self.promoted.insert(name, Promoted { register, may_change });
            } else {
                let address = self.declare_local(name, ty, *align, lowered);
                self.values.insert(name, vec![address]);
            }
        }
    }

    fn stores_by_address(&self) -> FxHashMap<&'a str, usize> {
        let mut counts = FxHashMap::default();
        for instruction in self.function.instructions() {
            if let Op::Store { place, .. } = &instruction.op
                && let Some(name) = place.address.value.local()
            {
                *counts.entry(name).or_default() += 1;
            }
        }
        counts
    }

    /// The values that are used in any way but to load or store the whole of a variable.
    fn needing_memory(&self) -> FxHashSet<&'a str> {
        let is_whole = |address: &Typed, ty: &Type| match address.value {
            Value::Local(name) => {
                matches!(self.definitions.get(name), Some(Op::Alloca { ty: own, .. }) if own.bits() == ty.bits())
            }
            _ => false,
        };
        let mut names = FxHashSet::default();
        for instruction in self.function.instructions() {
            let used = match &instruction.op {
                Op::Load { ty, place } if is_whole(&place.address, ty) => Vec::new(),
                Op::Store { value, place } if is_whole(&place.address, &value.ty) => vec![&value.value],
                op => op.inputs(),
            };
            names.extend(used.into_iter().filter_map(Value::local));
        }
        names
    }

    /// Returns its address.
    pub fn declare_local(&mut self, name: &str, ty: &Type, align: u64, lowered: &mut Lowered) -> Word<'a> {
        let address = Word::at(Base::Local(lowered.labels.len()));
        let variable = self.function.variables.iter().find(|variable| variable.address == name);
        let label = variable.and_then(|variable| self.context.module.metadata.label(variable.debug));
        lowered.labels.insert(address.to_string(), label.unwrap_or_else(|| label_by_type("a local variable", ty)));
        self.prologue += &format!(".local .align {align} .b8 {address}[{}];\n", ty.bytes());
        address
    }
}

pub fn declare_global(module: &Module, global: &Global, lowered: &mut Lowered) {
    let mut bytes = Vec::new();
    let is_declared = match &global.initial {
        Some(value) => write_initial(value, &global.ty, 0, &mut bytes).is_some(),
        None => global.space == Space::Shared,
    };
    // Code that names a variable which is left out is not supported.
    if !is_declared {
        return;
    }
    let space = match global.space {
        Space::Global => "global",
        Space::Shared => "shared",
        Space::Constant => "const",
    };
    let own = symbol(global.name);
    let length = if global.initial.is_some() { global.ty.bytes() } else { 0 };
    lowered.ptx += &format!(".{space} .align {} .b8 {own}[{length}] = {{{}}};\n", global.align, bytes.join(", "));
    let label = global.debug.and_then(|debug| module.metadata.label(debug));
    // The rest are the compiler's own, such as strings, and the simulator has a name for those.
    let is_dynamic = global.initial.is_none();
    if let Some(label) = label.or_else(|| is_dynamic.then(|| label_by_type(global.name, &global.ty))) {
        lowered.labels.insert(own, label);
    }
}

fn label_by_type(name: &str, mut ty: &Type) -> Label {
    let mut dimensions = Vec::new();
    while let Type::Array { length, element } = ty {
        dimensions.push(*length as usize);
        ty = element;
    }
    let element_bytes = ty.bytes() as usize;
    Label { name: name.into(), element_bytes, aggregate: ty.has_padding(), scalar: dimensions.is_empty(), dimensions }
}

/// Writes each byte of a constant as PTX does. Zeros at the end are left out.
fn write_initial(value: &Value, ty: &Type, offset: u64, bytes: &mut Vec<String>) -> Option<()> {
    let low_bytes =
        |bits: u128| bits.to_le_bytes().iter().take(ty.stored_bytes() as usize).map(u8::to_string).collect();
    let own: Vec<String> = match value {
        Value::Zero => return Some(()),
        Value::List(values) => {
            let mut parts = values.iter().zip(ty.parts());
            return parts.try_for_each(|(each, part)| write_initial(&each.value, part.ty, offset + part.offset, bytes));
        }
        Value::Integer(integer) => low_bytes(*integer as u128),
        Value::Float(bits) => low_bytes((*bits).into()),
        Value::Text(text) => text.iter().map(u8::to_string).collect(),
        _ => match constant_address(value)? {
            Word { base: Base::Zero, offset } => low_bytes(offset as u128),
            address => (0..ty.stored_bytes().min(8)).map(|at| format!("{}({address})", 0xff_u64 << (8 * at))).collect(),
        },
    };
    bytes.resize(usize::try_from(offset).ok()?, "0".into());
    bytes.extend(own);
    Some(())
}

fn constant_address<'a>(value: &Value<'a>) -> Option<Word<'a>> {
    let Value::Expression(op) = value else {
        return if let Value::Global(name) = value {
            Some(Word::at(Base::Global(name)))
        } else {
            value.integer().map(Word::number)
        };
    };
    match &**op {
        Op::Cast { value, .. } => constant_address(&value.value),
        Op::Offset { element, base, indices } => Some(constant_address(&base.value)?.plus(element.offset_of(indices)?)),
        _ => None,
    }
}
