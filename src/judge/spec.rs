//! The `[kernel]` table of exercise.toml: the kernel's arguments, how to launch it, and the sizes to try.
//!
//! Sizes and values are expressions, over the variables that each case sets.

use super::argument::Argument;
use super::budget::Budget;
use super::clue::Clue;
use super::expression::Variables;
use super::slip::Slip;
use crate::device::code::Parameter;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    pub name: String,
    pub(super) grid: Vec<String>,
    pub(super) block: Vec<String>,
    /// Bytes of dynamic shared memory, for an answer that asks for some.
    pub(super) shared: Option<String>,
    /// The values of the variables that a case leaves out.
    #[serde(default)]
    pub(super) defaults: Variables,
    pub cases: Vec<Variables>,
    /// The case that is timed on a real GPU.
    pub full: Option<Variables>,
    pub library: Option<Library>,
    pub args: Vec<Argument>,
    /// An answer that misses one of these fails.
    #[serde(default)]
    pub budgets: Vec<Budget>,
    /// An answer that misses one of these passes, and is told.
    #[serde(default)]
    pub remarks: Vec<Budget>,
    #[serde(default)]
    pub(super) slips: Vec<Slip>,
    #[serde(default)]
    pub(super) clues: Vec<Clue>,
}

/// A library call that is timed beside the answer.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Library {
    Copy,
    Sgemm,
}

impl Spec {
    /// Refuses an exercise that any answer would pass.
    pub fn validate(&self) -> Result<()> {
        ensure!(!self.cases.is_empty(), "`cases` is empty");
        let has_output = self.args.iter().any(|argument| argument.output && argument.is_buffer());
        ensure!(has_output, "no buffer has `output = true`");
        for sizes in [&self.grid, &self.block] {
            ensure!((1..=3).contains(&sizes.len()), "`grid` and `block` take one to three sizes");
        }
        for argument in &self.args {
            argument.validate()?;
        }
        for budget in self.budgets.iter().chain(&self.remarks) {
            budget.validate()?;
        }
        for slip in &self.slips {
            slip.validate(&self.args)?;
        }
        Ok(())
    }

    /// The kernel's first line, as the task needs it.
    pub(super) fn declaration(&self) -> String {
        let parameters: Vec<_> = self.args.iter().map(Argument::declaration).collect();
        format!("__global__ void {}({})", self.name, parameters.join(", "))
    }

    /// Whether a kernel with these parameters can take the arguments.
    pub(super) fn suits(&self, parameters: &[Parameter]) -> bool {
        parameters.len() == self.args.len()
            && self.args.iter().zip(parameters).all(|(argument, parameter)| argument.suits(parameter))
    }
}
