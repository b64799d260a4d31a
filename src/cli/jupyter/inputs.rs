//! The cells that this kernel has run, for a console's arrow keys and its search.
//!
//! They last as long as the kernel does, so there is only one of what Jupyter calls sessions.

use super::requests::{HistoryQuery, Selection};
use serde::Serialize;
use std::collections::HashSet;

const SESSION: i64 = 1;

struct Input {
    /// The number that Jupyter shows beside the cell.
    count: u32,
    code: String,
    /// Its last value, as text.
    result: Option<String>,
}

/// The specification has these as lists: the session, the count, and the cell.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Entry {
    Plain(i64, u32, String),
    WithResult(i64, u32, (String, Option<String>)),
}

#[derive(Default)]
pub struct Inputs(Vec<Input>);

impl Inputs {
    pub fn add(&mut self, count: u32, code: &str, result: Option<String>) {
        if !code.trim().is_empty() {
            self.0.push(Input { count, code: code.into(), result });
        }
    }

    pub fn answer(&self, query: &HistoryQuery) -> Vec<Entry> {
        let entry = |input: &Input| {
            if query.output {
                Entry::WithResult(SESSION, input.count, (input.code.clone(), input.result.clone()))
            } else {
                Entry::Plain(SESSION, input.count, input.code.clone())
            }
        };
        self.newest_first(&query.selection).into_iter().rev().map(entry).collect()
    }

    fn newest_first(&self, selection: &Selection) -> Vec<&Input> {
        let inputs = self.0.iter().rev();
        match selection {
            // Session 0 is the present one.
            Selection::Range { session: None | Some(0 | SESSION), start, stop } => {
                let counts = start.unwrap_or(0)..stop.filter(|stop| *stop > 0).unwrap_or(u32::MAX);
                inputs.filter(|input| counts.contains(&input.count)).collect()
            }
            Selection::Range { .. } => Vec::new(),
            Selection::Tail { n } => inputs.take(n.unwrap_or(usize::MAX)).collect(),
            Selection::Search { pattern, unique, n } => {
                let mut seen = HashSet::new();
                inputs
                    .filter(|input| fits(pattern.as_deref().unwrap_or("*"), &input.code))
                    .filter(|input| seen.insert(&input.code) || *unique != Some(true))
                    .take(n.unwrap_or(usize::MAX))
                    .collect()
            }
        }
    }
}

/// In the pattern, `?` stands for any one character, and `*` for any number of them.
fn fits(pattern: &str, text: &str) -> bool {
    let text: Vec<char> = text.chars().collect();
    // Whether the pattern so far fits the text's first 0, 1, 2, ... characters.
    let mut fits_start = vec![false; text.len() + 1];
    fits_start[0] = true;
    for wanted in pattern.chars() {
        if wanted == '*' {
            for length in 1..=text.len() {
                fits_start[length] |= fits_start[length - 1];
            }
        } else {
            for length in (1..=text.len()).rev() {
                fits_start[length] = fits_start[length - 1] && (wanted == '?' || wanted == text[length - 1]);
            }
            fits_start[0] = false;
        }
    }
    fits_start[text.len()]
}
