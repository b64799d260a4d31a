//! Stack frames. PTX merges a function's local arrays into one block of bytes, its *depot*. Here
//! they are told apart again, each in a *slot*, so that running from one into the next is seen.

use super::Lowering;
use super::names::Name;
use crate::sim::limits::DECLARED_BYTES;
use crate::sim::memory::Label;
use crate::sim::program::{Access, Constant, LocalSlot, Op, Source};
use crate::sim::ptx::debug::Placed;
use crate::sim::ptx::{Function, Instruction, Operand, Variable};
use rustc_hash::FxHashMap;
use std::ops::Range;

const ALIGN_BYTES: usize = 16;
/// Above this, an offset could overflow.
const MAX_SUBSCRIPT: usize = 1 << 20;

#[derive(Default)]
pub struct Frame {
    bytes: usize,
    /// Under `-G`, the slot of the variable at each offset from `%SP`.
    pub variable_slots: FxHashMap<u64, usize>,
    /// The slots that hold copies of parameters, by their first row.
    pub spilled_slots: FxHashMap<u32, usize>,
    overruns: Vec<Overrun>,
}

/// A constant index past the end of its array. In PTX it looks like a use of the next variable.
struct Overrun {
    line: u32,
    /// The offsets from `%SP` of the element that it names.
    offsets: Range<i64>,
    array_slot: usize,
    array_offset: i64,
}

impl Frame {
    pub fn aligned_bytes(&self) -> usize {
        self.bytes.next_multiple_of(ALIGN_BYTES)
    }

    /// Returns the offset of the new bytes.
    fn reserve(&mut self, bytes: usize) -> usize {
        let start = self.aligned_bytes();
        self.bytes = (start + bytes).min(DECLARED_BYTES);
        start
    }
}

/// The offset in `add.u64 %rd, %SP, offset`, which is how `-G` takes a variable's address.
pub fn variable_offset(instruction: &Instruction) -> Option<u64> {
    let [_, Operand::Name { name: "%SP" | "%SPL", offset: 0 }, Operand::Bits(offset)] = instruction.operands[..] else {
        return None;
    };
    (instruction.opcode == "add.u64").then_some(offset)
}

fn takes_address_of(instruction: &Instruction, parameter: &Variable) -> bool {
    instruction.opcode.starts_with("mov")
        && matches!(instruction.operands[..], [_, Operand::Name { name, .. }] if name == parameter.name)
}

fn lies_in(variable: &Placed, depot: &Variable) -> bool {
    let end = variable.offset.saturating_add(variable.bytes);
    variable.symbol == Some(depot.name) && variable.bytes > 0 && end <= depot.bytes
}

impl<'a> Lowering<'_, 'a> {
    fn add_slot(&mut self, offset: usize, bytes: usize, label: Label) -> usize {
        let function = self.program.functions.len();
        self.program.locals.push(LocalSlot { function, offset, bytes, label, whole_frame: false });
        self.program.locals.len() - 1
    }

    pub fn declare_local(&mut self, depot: &Variable<'a>, function: &Function<'a>) {
        let start = self.body.frame.reserve(depot.bytes);
        if let Some(label) = self.hints.labels.get(depot.name) {
            let slot = self.add_slot(start, depot.bytes, label.clone());
            return self.body.scopes.bind(depot.name, Name::Local { slot });
        }
        // Temporaries have no name, and keep the whole frame as their bounds.
        let whole = self.add_slot(start, depot.bytes, Label::untyped("a local variable"));
        self.program.locals[whole].whole_frame = true;
        self.body.scopes.bind(depot.name, Name::Local { slot: whole });
        if !self.module.debug {
            return;
        }
        let variables: Vec<Placed> = self.placed.iter().filter(|variable| lies_in(variable, depot)).cloned().collect();
        for variable in variables {
            let slot = self.add_slot(start + variable.offset, variable.bytes, variable.label.clone());
            self.note_overruns(&variable, slot);
            let offset = variable.offset as u64;
            if function.instructions().any(|instruction| variable_offset(instruction) == Some(offset)) {
                self.body.frame.variable_slots.insert(offset, slot);
            }
        }
    }

    fn note_overruns(&mut self, array: &Placed, array_slot: usize) {
        let Some(&length @ 1..) = array.label.dimensions.first() else { return };
        let offset_of = |index: usize| (array.offset + index * (array.bytes / length)) as i64;
        for subscript in &self.hints.subscripts {
            let names_this_array = subscript.array == array.label.name && subscript.line > array.line;
            if names_this_array && (length..MAX_SUBSCRIPT).contains(&subscript.index) {
                self.body.frame.overruns.push(Overrun {
                    line: subscript.line,
                    offsets: offset_of(subscript.index)..offset_of(subscript.index + 1),
                    array_slot,
                    array_offset: array.offset as i64,
                });
            }
        }
    }

    /// If `[%SP + offset]` on this line overruns an array: the address of `%SP`, as seen from that array.
    pub fn overrun_base(&mut self, offset: i64) -> Option<Source> {
        let mut overruns = self.body.frame.overruns.iter();
        let overrun = overruns.find(|overrun| overrun.line == self.body.line && overrun.offsets.contains(&offset))?;
        Some(self.local_address(overrun.array_slot, -overrun.array_offset))
    }

    /// Parameters live in registers, so one whose address is taken is first copied to the frame.
    pub fn spill_addressed_parameters(&mut self, function: &Function<'a>) {
        for parameter in &function.parameters {
            if let Some(Name::Parameter { rows, .. }) = self.look_up(parameter.name)
                && function.instructions().any(|instruction| takes_address_of(instruction, parameter))
            {
                self.spill(rows);
            }
        }
    }

    fn spill(&mut self, rows: Range<u32>) {
        let bytes = rows.len() * 8;
        let start = self.body.frame.reserve(bytes);
        let slot = self.add_slot(start, bytes, Label::untyped("a parameter"));
        self.body.frame.spilled_slots.insert(rows.start, slot);
        let address = self.local_address(slot, 0);
        for (index, row) in rows.enumerate() {
            let access = Access::plain(index as i64 * 8, 8);
            self.emit(Op::Store(access), &[], &[address, Source::Register(row)]);
        }
    }

    pub fn local_address(&mut self, slot: usize, offset: i64) -> Source {
        let offset = self.constant(Constant::Bits(offset as u64));
        self.emit_value(Op::LocalAddress { slot }, &[offset])
    }
}
