//! `ld.param` and `st.param`, which touch no memory here. A kernel's parameters are constants. A
//! function's are kept in rows, eight bytes to each, so an element is reached by shifting.

use crate::sim::alu::{Alu, Integer};
use crate::sim::program::lower::{Lowering, Name};
use crate::sim::program::{Constant, Flow, Op, Source};
use std::ops::Range;

/// Where one byte of a function's parameter is.
struct Spot {
    row: u32,
    shift_bits: usize,
}

impl Spot {
    fn of(rows: &Range<u32>, offset: usize) -> Option<Spot> {
        Some(Spot { row: rows.clone().nth(offset / 8)?, shift_bits: offset % 8 * 8 })
    }
}

impl Lowering<'_, '_> {
    pub(super) fn read_parameter(
        &mut self,
        parameter: &Name,
        start: usize,
        element: Integer,
        outputs: &[u32],
    ) -> Option<()> {
        for (position, &output) in outputs.iter().enumerate() {
            let offset = start + position * element.bytes();
            match parameter {
                &Name::KernelParameter { index } => {
                    let source = self.constant(Constant::Parameter { index, offset });
                    self.emit(extract(element, 0), &[output], &[source]);
                }
                Name::Parameter { rows, .. } => {
                    let spot = Spot::of(rows, offset)?;
                    self.emit(extract(element, spot.shift_bits), &[output], &[Source::Register(spot.row)]);
                }
                Name::Register { .. } | Name::Local { .. } => return None,
            }
        }
        Some(())
    }

    pub(super) fn write_parameter(
        &mut self,
        parameter: &Name,
        start: usize,
        element: Integer,
        values: &[Source],
    ) -> Option<()> {
        for (position, &value) in values.iter().enumerate() {
            let Name::Parameter { rows, bytes } = parameter else { return None };
            let spot = Spot::of(rows, start + position * element.bytes())?;
            let fills_the_row = element.bytes() >= (*bytes).min(8);
            if fills_the_row {
                self.emit_copy(spot.row, value);
            } else {
                self.emit(insert(element, spot.shift_bits), &[spot.row], &[Source::Register(spot.row), value]);
            }
        }
        Some(())
    }
}

fn extract(element: Integer, shift_bits: usize) -> Op {
    Op::Compute(Alu::wide(move |row, _, _| element.extend(row >> shift_bits)), Flow::Move)
}

fn insert(element: Integer, shift_bits: usize) -> Op {
    let field = element.mask() << shift_bits;
    Op::Compute(Alu::wide(move |row, value, _| (row & !field) | ((value << shift_bits) & field)), Flow::Both)
}
