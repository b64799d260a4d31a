//! The schedulers. They all do the same few things, and each has its own words for them.
//!
//! To add one, implement [`Dialect`] in a file beside `slurm.rs`, give it a variant of [`Scheduler`],
//! and add the words of its errors to `refusal.rs`.

mod dialect;
mod grid_engine;
mod refusal;
mod slurm;

pub use dialect::{Dialect, Needs, Ticket};
pub use slurm::withholds_gpus_from as slurm_withholds_gpus_from;

use super::billing::Billing;
use crate::cli::host::machine;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::Command;

/// As a site's file and a job's record name it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheduler {
    Slurm,
    Sge,
}

/// A script that is ready for the scheduler.
pub struct Submission<'a> {
    pub script: &'a Path,
    /// The folder to submit it from.
    pub from: &'a Path,
    /// What it asks for, which the environment must not overrule.
    pub billing: &'a Billing,
    pub directives: &'a [String],
}

/// The scheduler's answer to a [`Submission`].
pub struct Accepted {
    pub id: String,
    pub cluster: Option<String>,
}

impl Scheduler {
    const ALL: [Scheduler; 2] = [Scheduler::Slurm, Scheduler::Sge];

    pub(super) fn dialect(self) -> &'static dyn Dialect {
        match self {
            Scheduler::Slurm => &slurm::Slurm,
            Scheduler::Sge => &grid_engine::GridEngine,
        }
    }

    pub fn on_path() -> Option<Scheduler> {
        Scheduler::ALL.into_iter().find(|scheduler| scheduler.is_on_path())
    }

    pub fn is_on_path(self) -> bool {
        which::which(self.dialect().words().submit).is_ok()
    }

    pub fn name(self) -> &'static str {
        self.dialect().words().name
    }

    /// Fails if the scheduler does not answer.
    pub fn ping(self) -> Result<()> {
        refusal::run(&mut Command::new(self.dialect().words().ping))?;
        Ok(())
    }

    /// Fails if there is no such reservation, open or not.
    pub fn find_reservation(self, name: &str) -> Result<()> {
        refusal::run(&mut self.dialect().show_reservation(name))?;
        Ok(())
    }

    pub(super) fn submit(self, submission: &Submission) -> Result<Accepted> {
        let words = self.dialect().words();
        let mut command = Command::new(words.submit);
        command.arg(words.number_only_flag).arg(submission.script);
        command.current_dir(submission.from).env("PWD", submission.from);
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| must_not_reach_a_job(name, submission)) {
                command.env_remove(name);
            }
        }
        let printed = refusal::run(&mut command)?;
        // Warnings may come first.
        let accepted = printed.lines().rev().find_map(Accepted::read);
        accepted.with_context(|| format!("{} gave no job number: {printed}", words.submit))
    }

    pub(super) fn cancel(self, job: Ticket) -> Result<()> {
        refusal::run(&mut self.dialect().cancel(job))?;
        Ok(())
    }
}

/// Slurm rewrites `%` and `\` in a job's folder. Grid Engine rewrites `$`, and stops at a newline.
pub fn misreads(folder: &Path) -> bool {
    let Some(path) = folder.to_str() else { return true };
    path.contains(char::is_control) || path.contains(['%', '\\', '$'])
}

/// A scheduler may hand our environment to the job, where this machine's limits and scratch folder do not apply.
fn must_not_reach_a_job(variable: &str, submission: &Submission) -> bool {
    let is_this_jobs_scratch = variable == "TMPDIR" && machine::in_job();
    let overrides_the_script = slurm::overrides_the_script(variable, submission.billing, submission.directives);
    overrides_the_script || machine::is_limit(variable) || is_this_jobs_scratch
}

impl Accepted {
    /// A number, which Slurm may follow with `;CLUSTER`, and Grid Engine with `.TASKS`.
    fn read(line: &str) -> Option<Accepted> {
        let mut fields = line.trim().split(';');
        let id = fields.next()?.split('.').next().filter(|number| number.parse::<u64>().is_ok())?;
        Some(Accepted { id: id.into(), cluster: fields.next().filter(|name| !name.is_empty()).map(String::from) })
    }
}
