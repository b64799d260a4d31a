//! Batch jobs. Only this module starts a scheduler's commands.
//!
//! A job is made in steps. Each step knows only the ones above it:
//!
//! ```text
//! scheduler    how to speak to Slurm or Grid Engine
//! allocation   what the scheduler gave to the job that we are in
//! site         one cluster, from its TOML file
//! choice       the site that the learner chose
//! request      what the job asks for, within the site's limits
//! task         what the job runs
//! script       the request and the task, as a shell script
//! job          the script, submitted and followed
//! ```

pub mod allocation;
mod billing;
mod choice;
mod job;
mod memory;
mod picker;
mod request;
mod scheduler;
pub mod script;
mod site;
mod state;
mod task;
mod time;

pub use billing::Billing;
pub use choice::Choice;
pub use job::{Attachment, Job, JobFile, Summary};
pub use picker::picker;
pub use request::{Options, Request};
pub use scheduler::Scheduler;
pub use site::{Connect, Site};
pub use task::Task;

use crate::cli::host::Workspace;

/// Whether this machine has a scheduler, and the learner has a site.
pub fn can_submit(workspace: &Workspace) -> bool {
    Scheduler::on_path().is_some() && Options::default().find_site(workspace).is_ok()
}
