//! How a cell ended.

use serde::{Deserialize, Serialize};
use warpbook::internal::Rich;

/// How a cell ended.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub failure: Option<Rich>,
    /// The variables that were lost, if the process that runs cells had to restart.
    pub lost: Option<Vec<String>>,
}

impl Outcome {
    pub fn failed(why: impl ToString) -> Outcome {
        Outcome { failure: Some(Rich::text(why.to_string())), lost: None }
    }

    pub fn loss_message(&self) -> Option<String> {
        self.lost.as_ref().map(|lost| match &lost[..] {
            [] => "The process that runs cells was restarted. It held no variables.".into(),
            _ => {
                format!("The process that runs cells was restarted, so these variables were lost: {}.", lost.join(", "))
            }
        })
    }
}
