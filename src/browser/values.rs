//! What a launch left in its buffers: shown, and compared with what the lesson expects.

use super::course::{Detail, Expected, Output};
use super::sheet::Sheet;
use crate::device::shape::Shape;
use crate::element::Scalar;
use crate::judge::{Comparison, Mismatch};
use crate::report::significant;

const SHOWN_OF_AN_INPUT: usize = 8;
const SHOWN_OF_AN_OUTPUT: usize = 64;
/// In a part that starts folded.
const MOST_SHOWN: usize = 4096;
const PER_ROW: usize = 8;

/// A buffer after a launch.
pub struct Contents<'a> {
    /// Its place among the arguments.
    pub index: usize,
    pub name: &'a str,
    pub is_input: bool,
    pub scalar: Scalar,
    pub bytes: &'a [u8],
    pub unwritten: Vec<bool>,
}

/// `columns` is the width of the outputs, if they are matrices.
pub fn show(sheet: &mut Sheet, buffers: &[Contents], columns: Option<usize>) {
    let mut lines = Vec::new();
    for buffer in buffers {
        lines.push(match columns {
            _ if buffer.is_input => buffer.as_list(SHOWN_OF_AN_INPUT),
            Some(columns) if buffer.length() <= SHOWN_OF_AN_OUTPUT => {
                format!("{} =\n{}", buffer.name, buffer.as_rows(columns))
            }
            _ => buffer.as_list(SHOWN_OF_AN_OUTPUT),
        });
    }
    sheet.printed(&lines.join("\n"));
    if buffers.iter().any(|buffer| buffer.unwritten.iter().take(MOST_SHOWN).any(|&unwritten| unwritten)) {
        sheet.note("A ? stands for an element that was never written.");
    }
    for buffer in buffers.iter().filter(|buffer| !buffer.is_input && buffer.length() > SHOWN_OF_AN_OUTPUT) {
        let part = if buffer.length() > MOST_SHOWN { format!("The first {MOST_SHOWN}") } else { "All".into() };
        let title = format!("{part} values of {}, by index", buffer.name);
        sheet.folded(&title, Detail::Folded, |sheet| sheet.printed(&buffer.as_rows(PER_ROW)));
    }
}

pub enum Agreement {
    Agrees,
    Differs(Mismatch),
    /// The reader has changed a buffer's type or its place.
    Unlike,
}

pub fn compare(buffers: &[Contents], expected: &Expected, shape: Shape) -> Agreement {
    for output in &expected.outputs {
        let found = buffers.iter().find(|buffer| buffer.index == output.index && buffer.scalar == output.scalar);
        let Some(buffer) = found.filter(|buffer| buffer.bytes.len() == output.bytes.0.len()) else {
            return Agreement::Unlike;
        };
        if let Some(mismatch) = buffer.mismatch(output, expected, shape) {
            return Agreement::Differs(mismatch);
        }
    }
    Agreement::Agrees
}

impl Contents<'_> {
    fn length(&self) -> usize {
        self.bytes.len() / self.scalar.bytes()
    }

    fn mismatch(&self, output: &Output, expected: &Expected, shape: Shape) -> Option<Mismatch> {
        let numbers = |bytes: &[u8]| -> Vec<f64> {
            bytes.chunks(self.scalar.bytes()).map(|element| self.scalar.decode(element)).collect()
        };
        let mut got = numbers(self.bytes);
        let mut want = numbers(&output.bytes.0);
        for (got, want) in got.iter_mut().zip(&mut want).filter(|(_, want)| want.is_nan()) {
            *got = 0.0;
            *want = 0.0;
        }
        let comparison = Comparison {
            name: self.name,
            got,
            want,
            unwritten: self.unwritten.clone(),
            relative: expected.tolerance,
            absolute: expected.tolerance,
            scalar: self.scalar,
            columns: expected.columns,
            grid: shape.grid.map(u64::from),
            threads_per_block: shape.threads_per_block() as usize,
        };
        comparison.diagnose()
    }

    /// With no more digits than its type has.
    fn element(&self, at: usize) -> String {
        let bytes = &self.bytes[at * self.scalar.bytes()..][..self.scalar.bytes()];
        let number = self.scalar.decode(bytes);
        // An `f64` cannot hold every 64-bit integer.
        let word = || bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        match self.scalar {
            _ if self.unwritten[at] => "?".into(),
            Scalar::U64 => word().to_string(),
            Scalar::I64 => word().cast_signed().to_string(),
            Scalar::F64 => format!("{number:?}"),
            Scalar::F32 | Scalar::F16 | Scalar::Bf16 => format!("{:?}", number as f32),
            _ => number.to_string(),
        }
    }

    fn as_list(&self, most: usize) -> String {
        let mut shown: Vec<_> = (0..self.length().min(most)).map(|at| self.element(at)).collect();
        if self.length() > most {
            shown.push(format!("... {} in all", significant(self.length() as f64)));
        }
        format!("{} = [{}]", self.name, shown.join(", "))
    }

    /// Each row starts with the index of its first element.
    fn as_rows(&self, columns: usize) -> String {
        let elements: Vec<_> = (0..self.length().min(MOST_SHOWN)).map(|at| self.element(at)).collect();
        let width = elements.iter().map(String::len).max().unwrap_or(0);
        let mut rows = Vec::new();
        for (number, row) in elements.chunks(columns.max(1)).enumerate() {
            let padded: Vec<_> = row.iter().map(|element| format!("{element:>width$}")).collect();
            rows.push(format!("{:>4}: {}", number * columns, padded.join(" ")));
        }
        rows.join("\n")
    }
}
