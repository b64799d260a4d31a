//! The text that findings and costs are laid out against.

use std::sync::Arc;

/// A source file as the learner wrote it. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The file name that messages show.
    pub name: String,
    pub text: Arc<str>,
}
