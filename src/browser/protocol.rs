//! What a page asks, and what it is told. The page's side is in messages.d.ts.

use super::course::{Exercise, Launch, Replay};
use crate::device::code::Parameter;
use crate::ir::Diagnostic;
use crate::report::error::Error;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Request {
    pub source: String,
    #[serde(flatten)]
    pub job: Job,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Job {
    Check {
        exercise: Box<Exercise>,
    },
    /// The launches that a lesson makes of one cell's kernels.
    Replay {
        cell: Vec<Replay>,
    },
    Launch {
        launch: Launch,
    },
    Inspect {
        kernel: Option<String>,
    },
}

#[derive(Serialize)]
pub struct Reply {
    pub status: Status,
    pub html: String,
    pub text: String,
    /// For the editor to show on the reader's lines.
    pub marks: Vec<Diagnostic>,
    /// Missing if a check could not decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Judged>,
    #[serde(flatten)]
    pub signature: Option<Signature>,
}

/// Of several launches, the last in this order speaks for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    Limit,
    Unsupported,
    /// The only one that blames the reader's code.
    Wrong,
    Failed,
}

impl Status {
    pub fn of(error: &Error) -> Status {
        match error {
            _ if error.is_mistake() => Status::Wrong,
            Error::Unsupported { .. } => Status::Unsupported,
            // All that a simulated device can refuse is more memory.
            Error::OverLimit { .. } | Error::Device(_) => Status::Limit,
            _ => Status::Failed,
        }
    }
}

/// A verdict, as progress and a class need it.
#[derive(Serialize)]
pub struct Judged {
    /// `None` for a pass.
    pub diagnosis: Option<String>,
    pub message: String,
}

#[derive(Serialize)]
pub struct Signature {
    pub kernels: Vec<String>,
    /// Missing if the kernel does not compile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Vec<Parameter>>,
}
