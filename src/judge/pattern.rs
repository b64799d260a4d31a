//! Says what kind of wrong a wrong result is.
//!
//! Each common slip leaves a shape in the output. The search goes from the plainest to the vaguest:
//! elements that are missing, then right values in wrong places, then values that are miscalculated.

use crate::element::Scalar;
use crate::report::significant;

const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Unwritten,
    OnlyFirstBlock,
    TailUnwritten {
        from: usize,
    },
    HeadUnwritten {
        before: usize,
    },
    PartlyUnwritten {
        count: usize,
    },
    Nan,
    Transposed,
    Reversed,
    RowsReversed,
    /// Each element holds the value that belongs this many places later.
    Shifted {
        by: isize,
    },
    Scaled {
        factor: f64,
    },
    /// Both are relative errors.
    Imprecise {
        worst: f64,
        allowed: f64,
    },
    Edges,
    TooSmall,
    Other,
}

impl Pattern {
    /// The diagnosis in a verdict.
    pub fn code(self) -> &'static str {
        match self {
            Pattern::Unwritten => "unwritten",
            Pattern::OnlyFirstBlock => "only-first-block",
            Pattern::TailUnwritten { .. } => "tail-unwritten",
            Pattern::HeadUnwritten { .. } => "head-unwritten",
            Pattern::PartlyUnwritten { .. } => "partly-unwritten",
            Pattern::Nan => "nan",
            Pattern::Transposed => "transposed",
            Pattern::Reversed | Pattern::RowsReversed => "reversed",
            Pattern::Shifted { .. } => "shifted",
            Pattern::Scaled { .. } => "scaled",
            Pattern::Imprecise { .. } => "imprecise",
            Pattern::Edges => "edges",
            Pattern::TooSmall => "too-small",
            Pattern::Other => "wrong-values",
        }
    }

    fn advice(self) -> String {
        match self {
            Pattern::Unwritten => "The kernel wrote nothing to it.".into(),
            Pattern::OnlyFirstBlock => {
                "Only block 0's share is right: is the index blockIdx.x * blockDim.x + threadIdx.x?".into()
            }
            Pattern::TailUnwritten { from } => {
                format!("Nothing from element {from} on was written: does the guard or the loop stop early?")
            }
            Pattern::HeadUnwritten { before } => {
                format!("Nothing before element {before} was written: does the index start at 0?")
            }
            Pattern::PartlyUnwritten { count } => {
                format!("{count} were never written: does every element have a thread?")
            }
            Pattern::Nan => {
                "Some are NaN: look for 0/0, infinity minus infinity, or a value that was never set.".into()
            }
            Pattern::Transposed => {
                "It is the right matrix, transposed: element (row, column) lives at row * width + column.".into()
            }
            Pattern::Reversed => "It holds the right values, in reverse order.".into(),
            Pattern::RowsReversed => "Each row holds the right values, in reverse order.".into(),
            Pattern::Shifted { by } => {
                let direction = if by > 0 { "later" } else { "earlier" };
                format!("Each holds the value that belongs {} {direction}: look for an index that is off.", by.abs())
            }
            Pattern::Scaled { factor } => format!("Every value is {} times what it should be.", significant(factor)),
            Pattern::Imprecise { worst, allowed } => {
                format!("They are close, but the relative error reaches {worst:.1e}, and {allowed:.1e} is allowed.")
            }
            Pattern::Edges => "Only the edges are wrong: check what the first and last threads do.".into(),
            Pattern::TooSmall => "Every wrong value is too small: is some of the input left out?".into(),
            Pattern::Other => "Work the first one out by hand, and compare it with what its thread does.".into(),
        }
    }
}

/// An output that is wrong.
pub struct Mismatch {
    pub pattern: Pattern,
    /// How many elements are wrong, the advice, and the first few of them.
    pub message: String,
}

/// One output beside what it should be.
pub struct Comparison<'a> {
    pub name: &'a str,
    pub got: Vec<f64>,
    pub want: Vec<f64>,
    pub unwritten: Vec<bool>,
    /// An error within either of these two is allowed.
    pub relative: f64,
    pub absolute: f64,
    pub scalar: Scalar,
    /// The width, for a matrix.
    pub columns: Option<usize>,
    pub grid: [u64; 3],
}

// In these methods, `wrong` is the indices of the wrong elements, in order, and is never empty.
impl Comparison<'_> {
    /// `None` if every element is right.
    pub fn diagnose(&self) -> Option<Mismatch> {
        let wrong: Vec<_> = (0..self.length()).filter(|&at| !self.is_close(self.got[at], self.want[at])).collect();
        if wrong.is_empty() {
            return None;
        }
        let pattern =
            self.missing(&wrong).or_else(|| self.misplaced(&wrong)).unwrap_or_else(|| self.miscalculated(&wrong));
        let mut message =
            format!("{} is wrong in {} of {} elements. {}", self.name, wrong.len(), self.length(), pattern.advice());
        for &at in wrong.iter().take(MOST_SHOWN) {
            message += &format!("\n  {}", self.describe(at));
        }
        Some(Mismatch { pattern, message })
    }

    fn length(&self) -> usize {
        self.want.len()
    }

    /// NaN is close to nothing.
    fn is_close(&self, got: f64, want: f64) -> bool {
        got == want || (got - want).abs() <= self.absolute.max(self.relative * want.abs())
    }

    fn describe(&self, at: usize) -> String {
        let place = match self.columns {
            Some(columns) => format!(" (row {}, column {})", at / columns, at % columns),
            None => String::new(),
        };
        let got =
            if self.unwritten[at] { "was never written".into() } else { format!("is {}", self.show(self.got[at])) };
        format!("{}[{at}]{place} {got}, and should be {}", self.name, self.show(self.want[at]))
    }

    /// With no more digits than its type has.
    fn show(&self, value: f64) -> String {
        if self.scalar == Scalar::F32 { (value as f32).to_string() } else { value.to_string() }
    }

    fn missing(&self, wrong: &[usize]) -> Option<Pattern> {
        if self.unwritten.iter().all(|&is_unwritten| is_unwritten) {
            return Some(Pattern::Unwritten);
        }
        if self.only_first_block_is_right(wrong) {
            return Some(Pattern::OnlyFirstBlock);
        }
        let unwritten: Vec<_> = wrong.iter().copied().filter(|&at| self.unwritten[at]).collect();
        let first = *unwritten.first()?;
        let last = *unwritten.last()?;
        let count = unwritten.len();
        Some(if first + count == self.length() {
            Pattern::TailUnwritten { from: first }
        } else if last + 1 == count {
            Pattern::HeadUnwritten { before: count }
        } else {
            Pattern::PartlyUnwritten { count }
        })
    }

    /// Block 0's share is the start of an array, or a corner of a matrix.
    fn only_first_block_is_right(&self, wrong: &[usize]) -> bool {
        let [across, down, deep] = self.grid.map(|size| size as usize);
        let blocks = across * down * deep;
        if wrong[0] == 0 || blocks == 1 {
            return false;
        }
        let right = self.length() - wrong.len();
        let Some(columns) = self.columns.filter(|_| down > 1) else {
            return right == wrong[0] && self.length().div_ceil(right) == blocks;
        };
        let width = wrong[0].min(columns);
        let height = right / width;
        let is_outside_corner = |&at: &usize| at % columns >= width || at / columns >= height;
        right.is_multiple_of(width)
            && wrong.iter().all(is_outside_corner)
            && columns.div_ceil(width) == across
            && (self.length() / columns).div_ceil(height) == down
    }

    fn misplaced(&self, wrong: &[usize]) -> Option<Pattern> {
        if wrong.iter().any(|&at| self.got[at].is_nan()) {
            return Some(Pattern::Nan);
        }
        let length = self.length();
        let columns = self.columns.unwrap_or(length);
        let rows = (length / columns).max(1);
        if self.comes_from(|at| at % rows * columns + at / rows)
            || self.comes_from(|at| at % columns * rows + at / columns)
        {
            return Some(Pattern::Transposed);
        }
        if self.comes_from(|at| length - 1 - at) {
            return Some(Pattern::Reversed);
        }
        if self.comes_from(|at| at - at % columns + (columns - 1 - at % columns)) {
            return Some(Pattern::RowsReversed);
        }
        let one_row = columns as isize;
        let shifts = [1, -1, 2, -2, one_row, -one_row];
        let by = shifts.into_iter().find(|&shift| self.comes_from(|at| at.wrapping_add_signed(shift)))?;
        Some(Pattern::Shifted { by })
    }

    /// Whether each element holds the value that belongs at `source(index)`.
    /// The ends may have nowhere to come from, so three quarters are enough.
    fn comes_from(&self, source: impl Fn(usize) -> usize) -> bool {
        let mut matched = 0;
        for at in 0..self.length() {
            let Some(&want) = self.want.get(source(at)) else { continue };
            if !self.is_close(self.got[at], want) {
                return false;
            }
            matched += 1;
        }
        matched >= usize::max(4, self.length() * 3 / 4)
    }

    fn miscalculated(&self, wrong: &[usize]) -> Pattern {
        let factor = self.got[wrong[0]] / self.want[wrong[0]];
        let relative_error = |&at: &usize| (self.got[at] / self.want[at] - 1.0).abs();
        if self.is_scaled_by(factor) {
            Pattern::Scaled { factor }
        } else if self.scalar.is_float() && wrong.iter().all(|at| relative_error(at) <= 0.01) {
            let worst = wrong.iter().map(relative_error).fold(0.0, f64::max);
            Pattern::Imprecise { worst, allowed: self.relative }
        } else if wrong.iter().all(|&at| self.is_on_edge(at)) {
            Pattern::Edges
        } else if wrong.iter().all(|&at| self.got[at] < self.want[at]) {
            Pattern::TooSmall
        } else {
            Pattern::Other
        }
    }

    fn is_scaled_by(&self, factor: f64) -> bool {
        let fits = |at: usize| (self.got[at] - factor * self.want[at]).abs() <= 1e-4 * self.got[at].abs();
        self.length() > 1 && factor.is_normal() && (factor - 1.0).abs() > 0.01 && (0..self.length()).all(fits)
    }

    fn is_on_edge(&self, at: usize) -> bool {
        let near_end = |at: usize, length: usize| length >= 16 && (at < 4 || at >= length - 4);
        match self.columns {
            Some(columns) => near_end(at % columns, columns) || near_end(at / columns, self.length() / columns),
            None => near_end(at, self.length()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::element::random;

    /// A 20 by 30 matrix from four blocks. `None` is an unwritten element.
    fn code(element: impl Fn(usize, &[f64]) -> Option<f64>) -> Option<&'static str> {
        let want: Vec<_> = random::<f64>(600, 1).into_iter().map(|value| value + 1.0).collect();
        let elements: Vec<_> = (0..600).map(|at| element(at, &want)).collect();
        let comparison = Comparison {
            name: "c",
            got: elements.iter().map(|value| value.unwrap_or(f64::NAN)).collect(),
            want,
            unwritten: elements.iter().map(Option::is_none).collect(),
            relative: 1e-9,
            absolute: 0.0,
            scalar: Scalar::F64,
            columns: Some(30),
            grid: [2, 2, 1],
        };
        comparison.diagnose().map(|mismatch| mismatch.pattern.code())
    }

    #[test]
    fn each_pattern_is_told_apart() {
        assert_eq!(code(|at, want| Some(want[at])), None);
        assert_eq!(code(|_, _| None), Some("unwritten"));
        assert_eq!(code(|at, want| (at % 30 < 16 && at / 30 < 16).then(|| want[at])), Some("only-first-block"));
        assert_eq!(code(|at, want| (at < 590).then(|| want[at])), Some("tail-unwritten"));
        assert_eq!(code(|at, want| (at > 0).then(|| want[at])), Some("head-unwritten"));
        assert_eq!(code(|at, want| (at % 2 == 0).then(|| want[at])), Some("partly-unwritten"));
        assert_eq!(code(|at, want| Some(if at == 77 { f64::NAN } else { want[at] })), Some("nan"));
        assert_eq!(code(|at, want| Some(want[at % 20 * 30 + at / 20])), Some("transposed"));
        assert_eq!(code(|at, want| Some(want[599 - at])), Some("reversed"));
        assert_eq!(code(|at, want| Some(want[at / 30 * 30 + 29 - at % 30])), Some("reversed"));
        assert_eq!(code(|at, want| Some(want[(at + 1) % 600])), Some("shifted"));
        assert_eq!(code(|at, want| Some(want[at] * 2.0)), Some("scaled"));
        assert_eq!(code(|at, want| Some(want[at] + 1e-6)), Some("imprecise"));
        assert_eq!(code(|at, want| Some(if at % 30 == 29 { 9.0 } else { want[at] })), Some("edges"));
        assert_eq!(code(|at, want| Some(want[at] - 0.5)), Some("too-small"));
        assert_eq!(code(|_, _| Some(1.5)), Some("wrong-values"));
    }
}
