//! The schedulers. They all do the same few things, and each has its own words for them.
//!
//! To add one, implement [`Dialect`] in a file beside `slurm.rs`, give it a variant of [`Scheduler`],
//! and add the words of its errors to `refusal.rs`.

mod dialect;
mod grid_engine;
mod refusal;
mod slurm;

pub use dialect::{Dialect, Needs};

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

    /// Submits a script from the folder `from`, and returns the job's number.
    pub(super) fn submit(self, script: &Path, from: &Path, billing: &Billing) -> Result<String> {
        let words = self.dialect().words();
        let mut command = Command::new(words.submit);
        command.arg(words.number_only_flag).arg(script).current_dir(from).env("PWD", from);
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| must_not_reach_a_job(name, billing)) {
                command.env_remove(name);
            }
        }
        let printed = refusal::run(&mut command)?;
        let number = job_number(&printed).with_context(|| format!("{} gave no job number: {printed}", words.submit))?;
        Ok(number.to_owned())
    }

    pub(super) fn cancel(self, id: &str) -> Result<()> {
        refusal::run(Command::new(self.dialect().words().cancel).arg(id))?;
        Ok(())
    }
}

/// Slurm rewrites `%` and `\` in a job's folder. Grid Engine rewrites `$`, and stops at a newline.
pub fn misreads(folder: &Path) -> bool {
    let Some(path) = folder.to_str() else { return true };
    path.contains(char::is_control) || path.contains(['%', '\\', '$'])
}

/// A scheduler may hand our environment to the job, where this machine's limits and scratch folder do not apply.
fn must_not_reach_a_job(variable: &str, billing: &Billing) -> bool {
    let is_this_jobs_scratch = variable == "TMPDIR" && machine::in_job();
    slurm::overrides_the_script(variable, billing) || machine::is_limit(variable) || is_this_jobs_scratch
}

/// Warnings may come before the number, and `;CLUSTER` or `.TASKS` after it.
fn job_number(printed: &str) -> Option<&str> {
    let mut first_words = printed.lines().filter_map(|line| line.split([';', '.']).next());
    first_words.rfind(|word| word.parse::<u64>().is_ok())
}
