//! `check --submit`: only the short run on a GPU goes to the scheduler.
//!
//! The job runs `warpbook check` on a copy of the answer, and leaves its verdict in a file.

use crate::cli::checker::Verdict;
use crate::cli::cluster::{Attachment, Job, JobFile, Options, Task};
use crate::cli::course::Exercise;
use crate::cli::host::Workspace;
use crate::cli::host::status::WRONG;
use crate::cli::setup::Setup;
use anyhow::{Result, bail};
use std::sync::atomic::{AtomicBool, Ordering};
use warpbook::internal::DeviceChoice;

/// Short, so that the scheduler can fit it into gaps.
const MINUTES: u64 = 5;

pub fn time_answer(exercise: &Exercise, source: &str, setup: &Setup, cancel: &AtomicBool) -> Result<Verdict> {
    let mut job = submit(exercise, source, setup)?;
    let is_cancelled = || cancel.load(Ordering::Relaxed);
    let verdict_file = job.file(JobFile::Verdict);
    let state = job.wait(&|news| setup.tell(news), |_| Ok(is_cancelled() || verdict_file.exists()))?;
    if is_cancelled() {
        job.cancel()?;
        bail!(warpbook::Error::Interrupted);
    }
    let has_judged = matches!(state.exit_code(), None | Some(0 | WRONG));
    if has_judged && let Some(json) = job.read_soon(JobFile::Verdict) {
        return Ok(serde_json::from_str(&json)?);
    }
    bail!(job.failure(&state))
}

fn submit(exercise: &Exercise, source: &str, setup: &Setup) -> Result<Job> {
    let workspace = Workspace::open()?;
    let request = Options::default().request(&workspace, MINUTES)?;
    setup.for_a_node(request.node_gpu())?;
    // The job gets a copy, as the learner may edit the answer while it waits.
    let answer = Attachment { name: exercise.file_name(), text: source };
    let id = &exercise.id;
    let mut task = Task::warpbook_on(DeviceChoice::Gpu, id, ["check", id])?;
    task.command += &format!(" --file {} --gpu-verdict {}", answer.in_script(), JobFile::Verdict.in_script());
    Job::submit(&workspace, &request, &task, &[answer])
}
