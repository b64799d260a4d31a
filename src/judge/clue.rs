//! Clues: easier cases that narrow down why an answer failed.
//!
//! A fault shows where a mistake did harm, which is often not where it was made. Width taken for
//! height shows as a race, and no atomic mends it. So when the first case fails, the answer is tried
//! on cases that differ from it in one way each. One that it passes points at the mistake.

use super::expression::Variables;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clue {
    pub case: Variables,
    /// For an answer that is right in this case.
    pub advice: String,
}
