//! `check --submit`: only the short run on a GPU goes to the scheduler.

use super::Check;
use crate::cli::checker::Verdict;
use crate::cli::cluster::{Job, Options, Task};
use crate::cli::host::Workspace;
use anyhow::{Result, bail};
use std::sync::atomic::Ordering;

/// Short, so that the scheduler can fit it into gaps.
const MINUTES: u64 = 5;

pub fn time_answer(check: &Check) -> Result<Verdict> {
    let (workspace, exercise) = (Workspace::open()?, check.exercise);
    let request = Options::default().request(&workspace, MINUTES)?;
    check.setup.for_a_card(request.card_name())?;
    let mut task = Task::warpbook_on("gpu", &exercise.id, ["check", &exercise.id])?;
    // The job gets a copy, as the learner may edit the answer while it waits.
    task.command += &format!(" --file \"${{job%/*}}/{}\" --gpu-verdict \"$job.verdict\"", exercise.file_name());
    let mut job = Job::submit(&workspace, &request, &task, &[(exercise.file_name(), check.source)])?;
    let state = job.wait(&|news| check.setup.tell(news), |job| {
        Ok(check.cancel.load(Ordering::Relaxed) || job.file(".verdict").exists())
    })?;
    if check.cancel.load(Ordering::Relaxed) {
        job.cancel()?;
        bail!(warpbook::Error::Interrupted);
    }
    match state.exit_code().is_none_or(|code| code <= 1).then(|| job.read_soon(".verdict")).flatten() {
        Some(json) => Ok(serde_json::from_str(&json)?),
        None => bail!(job.failure(&state)),
    }
}
