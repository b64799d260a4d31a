//! Slips: the mistakes that an exercise's author expects, each known by the wrong values that it leaves.
//!
//! A slip changes only the diagnosis. It never makes a right answer fail, or a wrong one pass.

use super::argument::Argument;
use super::case::Case;
use super::comparison::{Comparison, Mismatch};
use super::expression::{Division, Expression, Scope};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slip {
    code: String,
    /// The name of the buffer in which it shows.
    output: String,
    /// A condition that holds for every wrong element `i`, such as `got[i] == expected[i] - in[i]`.
    when: String,
    advice: String,
}

impl Slip {
    pub(super) fn validate(&self, arguments: &[Argument]) -> Result<()> {
        let is_an_output = arguments.iter().any(|argument| argument.output && argument.name == self.output);
        ensure!(is_an_output, "the slip `{}` is about `{}`, which is not an output", self.code, self.output);
        Expression::parse(&self.when).map(drop)
    }

    fn explains(&self, wrong: &[usize], case: &Case, comparison: &Comparison) -> Result<bool> {
        let condition = Expression::parse(&self.when)?;
        for &index in wrong {
            if condition.value(&Element { index, case, comparison }, Division::RoundedDown)? == 0.0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The first of the exercise's slips that explains every wrong element.
pub fn diagnose(case: &Case, comparison: &Comparison) -> Result<Option<Mismatch>> {
    let wrong = comparison.wrong_elements();
    let has_no_value = |&at: &usize| comparison.unwritten[at] || comparison.got[at].is_nan();
    if wrong.is_empty() || wrong.iter().any(has_no_value) {
        return Ok(None);
    }
    for slip in &case.spec.slips {
        if slip.output == comparison.name && slip.explains(&wrong, case, comparison)? {
            return Ok(Some(comparison.mismatch(&wrong, &slip.code, &slip.advice)));
        }
    }
    Ok(None)
}

/// What a slip's condition can see, at one wrong element.
struct Element<'a> {
    index: usize,
    case: &'a Case<'a>,
    comparison: &'a Comparison<'a>,
}

impl Scope for Element<'_> {
    fn variable(&self, name: &str) -> Option<f64> {
        if name == "i" { Some(self.index as f64) } else { self.case.variables.variable(name) }
    }

    /// An argument's name means its values before the launch. Beyond the ends of any array there are zeros.
    fn element(&self, array: &str, index: f64) -> Option<f64> {
        let index = usize::try_from(index as i64).unwrap_or(usize::MAX);
        let value = match array {
            "got" => self.comparison.got.get(index).copied(),
            "expected" => self.comparison.want.get(index).copied(),
            _ => {
                let input = self.case.inputs.iter().find(|input| input.argument.name == array)?;
                let scalar = input.argument.scalar;
                input.bytes.chunks(scalar.bytes()).nth(index).map(|bytes| scalar.decode(bytes))
            }
        };
        Some(value.unwrap_or(0.0))
    }

    fn are_equal(&self, left: f64, right: f64) -> bool {
        self.comparison.is_close(left, right)
    }
}
