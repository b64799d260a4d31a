//! Exercises that a learner solved while in no class, which are reported when they join one.
//!
//! An answer may be edited or reset after it passes, and then it would fail grading. So the report of each exercise's
//! last pass is kept, in the workspace's `passes` folder. A pass in a browser has none, but is in the answer's history
//! once it is imported. Without either, the answer is sent as it is now.

use super::Checked;
use super::queue::{self, Queue};
use crate::cli::class::link::Link;
use crate::cli::class::protocol::{Answer, Report};
use crate::cli::course::{Catalogue, Exercise};
use crate::cli::host::history::{Reason, Version};
use crate::cli::host::{Workspace, files};
use anyhow::Result;
use std::path::PathBuf;

const KEPT: &str = "Solved before joining.";
const NOT_KEPT: &str =
    "Solved before joining. This is the answer as it was on joining, which may not be the one that passed.";

pub(super) fn keep_pass(workspace: &Workspace, report: &Report) -> Result<()> {
    queue::write(&pass_file(workspace, &report.exercise), report.clone())
}

/// What the workspace has as solved, and the server has not.
pub fn solved_earlier<'a>(
    workspace: &Workspace,
    catalogue: &'a Catalogue,
    on_server: &[Answer],
) -> Result<Vec<&'a Exercise>> {
    let progress = workspace.progress()?;
    let is_known = |exercise: &Exercise| on_server.iter().any(|answer| answer.solved && answer.exercise == exercise.id);
    Ok(catalogue.0.iter().filter(|exercise| progress.of(exercise).solved && !is_known(exercise)).collect())
}

/// Its id is the same every time, so the server stores it once however often they join.
pub fn queue_earlier(workspace: &Workspace, exercise: &Exercise) -> Result<()> {
    let pass = queue::read(&pass_file(workspace, &exercise.id)).or_else(|_| from_the_answer(workspace, exercise))?;
    pass.validate()?;
    let queue = Queue::of(&Link::require(workspace)?, workspace);
    // It was checked in this class after all, and is waiting for the server.
    if !queue.holds(&pass) {
        queue.add(Report { before_joining: true, ..pass })?;
    }
    Ok(())
}

fn from_the_answer(workspace: &Workspace, exercise: &Exercise) -> Result<Report> {
    let versions = workspace.answer_document(exercise).versions()?;
    let passed = versions.iter().rfind(|version| version.reason == Reason::Passed);
    let source = passed.map_or_else(|| workspace.answer(exercise), Version::text)?;
    let checked = Checked {
        exercise: &exercise.id,
        source: &source,
        diagnosis: None,
        message: if passed.is_some() { KEPT } else { NOT_KEPT }.into(),
        timing: None,
        on_gpu: false,
    };
    Ok(Report { id: files::fingerprint([&exercise.id, &source]), ..checked.into_report() })
}

fn pass_file(workspace: &Workspace, exercise: &str) -> PathBuf {
    workspace.root.join("passes").join(format!("{exercise}.json"))
}
