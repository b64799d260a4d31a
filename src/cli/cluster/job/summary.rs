//! A job as `--json` shows it.

use super::{Job, JobFile};
use crate::cli::cluster::state::State;
use serde::Serialize;

#[derive(Serialize)]
pub struct Summary {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<String>,
    name: String,
    state: Stage,
    reason: Option<String>,
    exit_code: Option<u8>,
    log: String,
    results: String,
}

/// A [`State`], in one word.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Waiting,
    Stuck,
    Running,
    Completed,
    Failed,
    Stopped,
}

impl Job {
    pub fn summary(&self, state: &State) -> Summary {
        let stage = match state {
            State::Waiting(_) => Stage::Waiting,
            State::Stuck(_) => Stage::Stuck,
            State::Running(_) => Stage::Running,
            State::Exited(0) => Stage::Completed,
            State::Exited(_) => Stage::Failed,
            State::Stopped(_) => Stage::Stopped,
        };
        let reason = match state {
            State::Waiting(why) | State::Stuck(why) | State::Stopped(why) => Some(why.clone()),
            State::Running(_) | State::Exited(_) => None,
        };
        Summary {
            id: self.id.clone(),
            cluster: self.cluster.clone(),
            name: self.name.clone(),
            state: stage,
            reason,
            exit_code: if let State::Exited(code) = state { Some(*code) } else { None },
            log: self.file(JobFile::Log).display().to_string(),
            results: self.file(JobFile::Results).display().to_string(),
        }
    }
}
