//! Slips: the mistakes that an exercise's author expects, each known by the wrong values that it leaves.
//!
//! A slip changes only the diagnosis. It never makes a right answer fail, or a wrong one pass.

use super::argument::Argument;
use super::expression::Expression;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slip {
    pub code: String,
    /// The name of the buffer in which it shows.
    pub output: String,
    /// A condition that holds for every wrong element `i`, such as `got[i] == expected[i] - in[i]`.
    pub when: String,
    pub advice: String,
}

impl Slip {
    pub(super) fn validate(&self, arguments: &[Argument]) -> Result<()> {
        let is_an_output = arguments.iter().any(|argument| argument.output && argument.name == self.output);
        ensure!(is_an_output, "the slip `{}` is about `{}`, which is not an output", self.code, self.output);
        Expression::parse(&self.when).map(drop)
    }
}
