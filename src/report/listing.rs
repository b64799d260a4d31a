//! The text that findings and costs are laid out against.

use std::sync::Arc;

/// A source file as the learner wrote it. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The file name that messages show.
    pub name: String,
    pub text: Arc<str>,
}

impl Listing {
    /// Lines count from 1. One that is not there is empty.
    pub fn line(&self, number: u32) -> &str {
        number.checked_sub(1).and_then(|index| self.text.lines().nth(index as usize)).unwrap_or_default()
    }
}
