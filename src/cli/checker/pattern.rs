//! Says what kind of wrong a wrong result is.

use warpbook::internal::{Scalar, significant};

const MOST_SHOWN: usize = 4;

pub struct Comparison<'a> {
    pub name: &'a str,
    pub got: Vec<f64>,
    pub want: Vec<f64>,
    pub unwritten: Vec<bool>,
    pub relative: f64,
    pub absolute: f64,
    pub scalar: Scalar,
    /// The width, for a matrix.
    pub columns: Option<usize>,
    pub grid: [u64; 3],
}

impl Comparison<'_> {
    /// NaN is close to nothing.
    fn close(&self, got: f64, want: f64) -> bool {
        got == want || (got - want).abs() <= self.absolute.max(self.relative * want.abs())
    }

    /// The code and the message, unless every element is right.
    pub fn diagnose(&self) -> Option<(&'static str, String)> {
        let wrong: Vec<_> = (0..self.want.len()).filter(|&at| !self.close(self.got[at], self.want[at])).collect();
        wrong.first()?;
        let (code, pattern) =
            self.missing(&wrong).or_else(|| self.misplaced(&wrong)).unwrap_or_else(|| self.miscalculated(&wrong));
        let mut text = format!("{} is wrong in {} of {} elements. {pattern}", self.name, wrong.len(), self.want.len());
        for &at in wrong.iter().take(MOST_SHOWN) {
            let place = self
                .columns
                .map(|columns| format!(" (row {}, column {})", at / columns, at % columns))
                .unwrap_or_default();
            let number =
                |value: f64| if self.scalar == Scalar::F32 { (value as f32).to_string() } else { value.to_string() };
            let got =
                if self.unwritten[at] { "was never written".into() } else { format!("is {}", number(self.got[at])) };
            text += &format!("\n  {}[{at}]{place} {got}, and should be {}", self.name, number(self.want[at]));
        }
        Some((code, text))
    }

    /// Whether the right elements are the share of block 0, which is a corner of a matrix.
    fn only_first_block(&self, wrong: &[usize]) -> bool {
        let (length, right) = (self.want.len(), self.want.len() - wrong.len());
        let [across, down, deep] = self.grid.map(|size| size as usize);
        match self.columns.filter(|_| down > 1) {
            _ if wrong[0] == 0 || across * down * deep == 1 => false,
            None => right == wrong[0] && length.div_ceil(right) == across * down * deep,
            Some(columns) => {
                let width = wrong[0].min(columns);
                let is_outside = |&at: &usize| at % columns >= width || at / columns >= right / width;
                right % width == 0
                    && wrong.iter().all(is_outside)
                    && columns.div_ceil(width) == across
                    && (length / columns).div_ceil(right / width) == down
            }
        }
    }

    fn missing(&self, wrong: &[usize]) -> Option<(&'static str, String)> {
        let unwritten: Vec<_> = wrong.iter().copied().filter(|&at| self.unwritten[at]).collect();
        let (length, count) = (self.want.len(), unwritten.len());
        Some(match unwritten[..] {
            _ if self.unwritten.iter().all(|&never| never) => ("unwritten", "The kernel wrote nothing to it.".into()),
            _ if self.only_first_block(wrong) => (
                "only-first-block",
                "Only block 0's share is right: is the index blockIdx.x * blockDim.x + threadIdx.x?".into(),
            ),
            [] => return None,
            [first, ..] if first + count == length => (
                "tail-unwritten",
                format!("Nothing from element {first} on was written: does the guard or the loop stop early?"),
            ),
            [.., last] if last + 1 == count => {
                ("head-unwritten", format!("Nothing before element {count} was written: does the index start at 0?"))
            }
            _ => ("partly-unwritten", format!("{count} were never written: does every element have a thread?")),
        })
    }

    fn misplaced(&self, wrong: &[usize]) -> Option<(&'static str, String)> {
        let length = self.want.len();
        // The ends may have nowhere to come from.
        let comes_from = |source: &dyn Fn(usize) -> usize| {
            let pairs: Vec<_> =
                (0..length).filter_map(|at| Some((self.got[at], *self.want.get(source(at))?))).collect();
            pairs.len() >= 4.max(length * 3 / 4) && pairs.iter().all(|&(got, want)| self.close(got, want))
        };
        let (columns, rows) = self.columns.map_or((length, 1), |columns| (columns, (length / columns).max(1)));
        if wrong.iter().any(|&at| self.got[at].is_nan()) {
            Some(("nan", "Some are NaN: look for 0/0, infinity minus infinity, or a value that was never set.".into()))
        } else if comes_from(&|at| at % rows * columns + at / rows)
            || comes_from(&|at| at % columns * rows + at / columns)
        {
            Some((
                "transposed",
                "It is the right matrix, transposed: element (row, column) lives at row * width + column.".into(),
            ))
        } else if comes_from(&|at| length - 1 - at) {
            Some(("reversed", "It holds the right values, in reverse order.".into()))
        } else if comes_from(&|at| at - at % columns + (columns - 1 - at % columns)) {
            Some(("reversed", "Each row holds the right values, in reverse order.".into()))
        } else {
            let shift = [1, -1, 2, -2, columns as isize, -(columns as isize)]
                .into_iter()
                .find(|&shift| comes_from(&|at| at.wrapping_add_signed(shift)))?;
            Some((
                "shifted",
                format!(
                    "Each holds the value that belongs {} {}: look for an index that is off.",
                    shift.abs(),
                    if shift > 0 { "later" } else { "earlier" }
                ),
            ))
        }
    }

    fn miscalculated(&self, wrong: &[usize]) -> (&'static str, String) {
        let length = self.want.len();
        let error = |&at: &usize| (self.got[at] / self.want[at] - 1.0).abs();
        let factor = self.got[wrong[0]] / self.want[wrong[0]];
        let is_scaled = length > 1
            && factor.is_normal()
            && (factor - 1.0).abs() > 0.01
            && (0..length).all(|at| (self.got[at] - factor * self.want[at]).abs() <= 1e-4 * self.got[at].abs());
        let near_end = |at: usize, length: usize| length >= 16 && (at < 4 || at >= length - 4);
        let on_edge = |&at: &usize| {
            self.columns.map_or(near_end(at, length), |columns| {
                near_end(at % columns, columns) || near_end(at / columns, length / columns)
            })
        };
        if is_scaled {
            ("scaled", format!("Every value is {} times what it should be.", significant(factor)))
        } else if self.scalar.is_float() && wrong.iter().all(|at| error(at) <= 0.01) {
            let worst = wrong.iter().map(error).fold(0.0, f64::max);
            (
                "imprecise",
                format!(
                    "They are close, but the relative error reaches {worst:.1e}, and {:.1e} is allowed.",
                    self.relative
                ),
            )
        } else if wrong.iter().all(on_edge) {
            ("edges", "Only the edges are wrong: check what the first and last threads do.".into())
        } else if wrong.iter().all(|&at| self.got[at] < self.want[at]) {
            ("too-small", "Every wrong value is too small: is some of the input left out?".into())
        } else {
            ("wrong-values", "Work the first one out by hand, and compare it with what its thread does.".into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A 20 by 30 matrix from four blocks. `None` is an unwritten element.
    fn code(got: impl Fn(usize, &[f64]) -> Option<f64>) -> Option<&'static str> {
        let want: Vec<_> = warpbook::random::<f64>(600, 1).into_iter().map(|value| value + 1.0).collect();
        let (got, unwritten) =
            (0..600).map(|at| got(at, &want)).map(|value| (value.unwrap_or(f64::NAN), value.is_none())).unzip();
        let comparison = Comparison {
            name: "c",
            got,
            want,
            unwritten,
            relative: 1e-9,
            absolute: 0.0,
            scalar: Scalar::F64,
            columns: Some(30),
            grid: [2, 2, 1],
        };
        comparison.diagnose().map(|(code, _)| code)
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
