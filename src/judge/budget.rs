//! Budgets: limits on what the simulator counts, which tell a good answer from one that is only right.

use super::expression::{self, Division, Variables};
use crate::report::profile::Counters;
use crate::report::significant;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// The diagnosis of an answer that misses it.
    pub code: String,
    pub case: Variables,
    /// The measure, in words.
    pub what: String,
    /// An expression over the counters and the case's variables.
    measure: String,
    pub at_most: Option<f64>,
    pub at_least: Option<f64>,
    pub advice: String,
}

/// How an answer stands against one limit of a budget.
pub(super) struct Reading {
    pub is_kept: bool,
    /// Such as "sectors a request: 4 (budget: at most 5)".
    pub figures: String,
}

impl Budget {
    pub(super) fn validate(&self) -> Result<()> {
        let has_limit = self.at_most.is_some() || self.at_least.is_some();
        ensure!(has_limit, "the budget `{}` needs `at_most` or `at_least`", self.code);
        Ok(())
    }

    /// One for each limit that it has. A measure that is NaN keeps neither.
    pub(super) fn readings(&self, counters: Counters) -> Result<Vec<Reading>> {
        let value = self.measure(counters)?;
        let figures = |words: &str, limit: f64| {
            format!("{}: {} (budget: {words} {})", self.what, significant(value), significant(limit))
        };
        let mut readings = Vec::new();
        if let Some(least) = self.at_least {
            readings.push(Reading { is_kept: value >= least, figures: figures("at least", least) });
        }
        if let Some(most) = self.at_most {
            readings.push(Reading { is_kept: value <= most, figures: figures("at most", most) });
        }
        Ok(readings)
    }

    fn measure(&self, counters: Counters) -> Result<f64> {
        // Each counter goes by its name in JSON.
        let mut variables: Variables = serde_json::from_value(serde_json::to_value(counters)?)?;
        variables.extend(self.case.clone());
        expression::evaluate(&self.measure, &variables, Division::Exact)
    }
}
