//! A matrix product in cuBLAS's terms.

use crate::report::error::{Error, Result};

/// The arithmetic that cuBLAS may use.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MathMode {
    /// True single precision, without tensor cores.
    Fp32,
    /// Tensor cores, with inputs rounded to 10 bits of mantissa. Cards before Ampere use FP32.
    Tf32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transpose {
    No,
    Yes,
}

pub struct Gemm {
    pub transpose: [Transpose; 2],
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub alpha: f32,
    pub beta: f32,
    pub leading: [usize; 3],
}

impl Gemm {
    pub fn check(&self, lengths: [usize; 3]) -> Result<()> {
        let stored = |rows, columns, index: usize| {
            if self.transpose[index] == Transpose::No { (rows, columns) } else { (columns, rows) }
        };
        let shapes = [stored(self.m, self.k, 0), stored(self.k, self.n, 1), (self.m, self.n)];
        for (index, name) in ["a", "b", "c"].into_iter().enumerate() {
            let ((rows, columns), leading, length) = (shapes[index], self.leading[index], lengths[index]);
            let needed = || if rows == 0 || columns == 0 { 0 } else { (columns - 1) * leading + rows };
            let why = match () {
                _ if rows.max(columns).max(leading) > i32::MAX as usize => {
                    format!("the sizes of {name} do not fit in an int")
                }
                _ if leading < rows.max(1) => format!(
                    "ld{name} is {leading}, but {name} is stored as columns of {rows} elements, so it must be at least that"
                ),
                _ if needed() > length => format!(
                    "{name} has {length} elements, but {columns} columns of {rows} with ld{name} = {leading} need {}",
                    needed()
                ),
                _ => continue,
            };
            return Err(Error::Arguments(format!("sgemm: {why}")));
        }
        Ok(())
    }
}
