//! Batch jobs. Only this module starts a scheduler's commands.

mod job;
mod picker;
mod request;
mod scheduler;
pub mod script;
mod site;
mod time;

pub use job::Job;
pub use picker::picker;
pub use request::{Billing, Options, Request};
pub use scheduler::Scheduler;
pub use script::Task;
pub use site::{Choice, Connect, Site};

use crate::cli::host::Workspace;

pub fn can_submit(workspace: &Workspace) -> bool {
    Scheduler::on_path().is_some() && Choice::resolve(workspace, Options::default().site_given().as_deref()).is_ok()
}
