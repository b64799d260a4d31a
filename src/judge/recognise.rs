//! Finds the [`Pattern`] in a wrong result.
//!
//! The search goes from the plainest to the vaguest: elements that are missing, then right values in
//! wrong places, then values that are miscalculated.

use super::comparison::Comparison;
use super::pattern::Pattern;

/// A `float` holds every whole number up to this.
const EXACT_IN_A_FLOAT: f64 = (1 << 24) as f64;

// In these methods, `wrong` is the indices of the wrong elements, in order, and is never empty.
impl Comparison<'_> {
    pub(super) fn pattern(&self, wrong: &[usize]) -> Pattern {
        self.missing(wrong).or_else(|| self.misplaced(wrong)).unwrap_or_else(|| self.miscalculated(wrong))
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
            // Each thread has some elements, or some threads have one.
            let threads = self.threads_per_block;
            let is_a_share = right.is_multiple_of(threads) || threads.is_multiple_of(right);
            return is_a_share && right == wrong[0] && self.length().div_ceil(right) == blocks;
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
        let first = self.got[wrong[0]];
        let factor = first / self.want[wrong[0]];
        let relative_error = |&at: &usize| (self.got[at] / self.want[at] - 1.0).abs();
        if self.is_truncated(wrong) {
            Pattern::Truncated
        } else if self.is_rounded(wrong) {
            Pattern::Rounded
        } else if wrong.len() > 2 && wrong.iter().all(|&at| self.got[at] == first) {
            Pattern::SameValue { value: first }
        } else if self.is_scaled_by(factor) {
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

    fn is_truncated(&self, wrong: &[usize]) -> bool {
        let is_whole = |value: f64| value.fract() == 0.0;
        // Zero is what a skipped sum leaves, and a very large float is always whole.
        let has_lost_a_fraction =
            |&at: &usize| self.got[at] != 0.0 && self.got[at].abs() < EXACT_IN_A_FLOAT && !is_whole(self.want[at]);
        self.got.iter().copied().all(is_whole) && wrong.iter().any(has_lost_a_fraction)
    }

    fn is_rounded(&self, wrong: &[usize]) -> bool {
        let is_rounded = |&at: &usize| {
            let size = self.want[at].abs();
            size > EXACT_IN_A_FLOAT && (self.got[at] - self.want[at]).abs() < 2e-6 * size
        };
        !self.scalar.is_float() && wrong.iter().all(is_rounded)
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
    use crate::element::{Scalar, random};

    /// A 20 by 30 matrix from four blocks. `None` is an unwritten element.
    fn code(element: impl Fn(usize, &[f64]) -> Option<f64>) -> Option<String> {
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
            threads_per_block: 256,
        };
        comparison.diagnose().map(|mismatch| mismatch.code)
    }

    #[test]
    fn each_pattern_is_told_apart() {
        assert_eq!(code(|at, want| Some(want[at])).as_deref(), None);
        assert_eq!(code(|_, _| None).as_deref(), Some("unwritten"));
        assert_eq!(
            code(|at, want| (at % 30 < 16 && at / 30 < 16).then(|| want[at])).as_deref(),
            Some("only-first-block")
        );
        assert_eq!(code(|at, want| (at < 590).then(|| want[at])).as_deref(), Some("tail-unwritten"));
        assert_eq!(code(|at, want| (at > 0).then(|| want[at])).as_deref(), Some("head-unwritten"));
        assert_eq!(code(|at, want| (at % 2 == 0).then(|| want[at])).as_deref(), Some("partly-unwritten"));
        assert_eq!(code(|at, want| Some(if at == 77 { f64::NAN } else { want[at] })).as_deref(), Some("nan"));
        assert_eq!(code(|at, want| Some(want[at % 20 * 30 + at / 20])).as_deref(), Some("transposed"));
        assert_eq!(code(|at, want| Some(want[599 - at])).as_deref(), Some("reversed"));
        assert_eq!(code(|at, want| Some(want[at / 30 * 30 + 29 - at % 30])).as_deref(), Some("reversed"));
        assert_eq!(code(|at, want| Some(want[(at + 1) % 600])).as_deref(), Some("shifted"));
        assert_eq!(code(|at, want| Some(want[at] * 2.0)).as_deref(), Some("scaled"));
        assert_eq!(code(|at, want| Some(want[at] + 1e-6)).as_deref(), Some("imprecise"));
        assert_eq!(code(|at, want| Some(want[at] + f64::from(at % 30 == 29))).as_deref(), Some("edges"));
        assert_eq!(code(|at, want| Some(want[at] - 0.5)).as_deref(), Some("too-small"));
        assert_eq!(code(|at, want| Some((3.0 * want[at]).floor())).as_deref(), Some("truncated"));
        assert_eq!(code(|_, _| Some(1.5)).as_deref(), Some("same-value"));
        assert_eq!(code(|at, want| Some(3.0 - want[at])).as_deref(), Some("wrong-values"));
    }
}
