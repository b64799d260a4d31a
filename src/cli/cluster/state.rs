//! Where a job is in its life, in the same terms for every scheduler.

use crate::cli::host::status::FAILED;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// With the reason.
    Waiting(String),
    /// It will never start, but is still in the queue. With the reason.
    Stuck(String),
    /// With the node.
    Running(String),
    /// With the script's exit code.
    Exited(u8),
    /// By the user or the scheduler, with how.
    Stopped(String),
}

impl State {
    pub(super) fn cancelled() -> State {
        State::Stopped("it was cancelled".into())
    }

    pub(super) fn has_left_the_queue(&self) -> bool {
        matches!(self, State::Exited(_) | State::Stopped(_))
    }

    /// Whether there is still something to wait for.
    pub fn is_active(&self) -> bool {
        matches!(self, State::Waiting(_) | State::Running(_))
    }

    /// `None` while the job is active.
    pub fn exit_code(&self) -> Option<u8> {
        match self {
            State::Waiting(_) | State::Running(_) => None,
            State::Exited(code) => Some(*code),
            State::Stuck(_) | State::Stopped(_) => Some(FAILED),
        }
    }
}

/// The words that follow "Job 12".
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            State::Waiting(why) => write!(f, "is waiting: {why}"),
            State::Stuck(why) => write!(f, "cannot start, so cancel it: {why}"),
            State::Running(node) => write!(f, "is running on {node}"),
            State::Exited(0) => write!(f, "completed"),
            State::Exited(code) => write!(f, "failed with exit code {code}"),
            State::Stopped(why) => write!(f, "was stopped: {why}"),
        }
    }
}
