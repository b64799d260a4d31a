//! A remark tells the author of a right answer that the course teaches a better way.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// A short name, like a diagnosis.
    pub code: String,
    pub text: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.code, self.text)
    }
}

/// Keeps only the first remark of each code, since one habit shows in many cases.
#[derive(Default)]
pub struct Remarks(Vec<Remark>);

impl Remarks {
    pub const NONE: Remarks = Remarks(Vec::new());

    pub fn add(&mut self, remark: Remark) {
        if self.0.iter().all(|known| known.code != remark.code) {
            self.0.push(remark);
        }
    }

    pub fn into_list(self) -> Vec<Remark> {
        self.0
    }
}
