//! How a check reaches the class without making the learner wait.
//!
//! The report is written to a `queue` on the learner's disk, and a `sender` in another process delivers it.
//! A server that is slow or down therefore loses nothing.

mod earlier;
mod queue;
mod sender;

pub use earlier::{queue_earlier, solved_earlier};
pub use sender::{send_in_background, send_now, start_sending};

use super::link::Link;
use super::protocol::{MOST_MESSAGE_BYTES, Report, Timing};
use crate::cli::host::{Workspace, files};
use anyhow::Result;
use queue::Queue;
use std::path::Path;
use std::time::{Duration, Instant};

/// A check looks this long to see whether its report has gone, so that it can say if not.
const GLANCE: Duration = Duration::from_millis(250);
const LOOK_EVERY: Duration = Duration::from_millis(5);

/// One check, as a class hears of it.
pub struct Checked<'a> {
    pub exercise: &'a str,
    pub source: &'a str,
    /// `None` for a pass.
    pub diagnosis: Option<String>,
    pub message: String,
    pub timing: Option<Timing>,
    pub on_gpu: bool,
}

enum Delivery {
    NotInAClass,
    Sent,
    Queued { waiting: usize },
}

/// Returns a note for the learner, unless all went well or they are in no class.
pub fn report(workspace: &Workspace, checked: Checked) -> Option<String> {
    match deliver(workspace, checked) {
        Ok(Delivery::NotInAClass | Delivery::Sent) => None,
        Ok(Delivery::Queued { waiting }) => Some(format!(
            "The class server has not answered yet, so this report is queued and will be sent later ({waiting} waiting)."
        )),
        Err(why) => Some(format!("This check was not reported to your class: {why:#}")),
    }
}

pub fn count_waiting(workspace: &Workspace) -> Result<usize> {
    Ok(Queue::of(&Link::require(workspace)?, workspace).waiting().len())
}

fn deliver(workspace: &Workspace, checked: Checked) -> Result<Delivery> {
    let report = checked.into_report();
    if report.diagnosis.is_none() {
        // Joining can do without it, so a failure is not worth a note.
        let _ = earlier::keep_pass(workspace, &report);
    }
    let Some(link) = Link::current(workspace)? else { return Ok(Delivery::NotInAClass) };
    report.validate()?;
    let queue = Queue::of(&link, workspace);
    let file = queue.add(report)?;
    // If no sender starts, the report stays queued, and the next check starts one.
    let _ = start_sending(workspace);
    if goes_soon(&file) { Ok(Delivery::Sent) } else { Ok(Delivery::Queued { waiting: queue.waiting().len() }) }
}

fn goes_soon(file: &Path) -> bool {
    let start = Instant::now();
    while file.exists() && start.elapsed() < GLANCE {
        std::thread::sleep(LOOK_EVERY);
    }
    !file.exists()
}

impl Checked<'_> {
    fn into_report(self) -> Report {
        let mut message = self.message;
        message.truncate(message.floor_char_boundary(MOST_MESSAGE_BYTES));
        Report {
            id: files::token(),
            exercise: self.exercise.into(),
            diagnosis: self.diagnosis,
            message,
            source: self.source.into(),
            timing: self.timing,
            age_seconds: 0,
            made_at_micros: Some(chrono::Utc::now().timestamp_micros()),
            on_gpu: self.on_gpu,
            before_joining: false,
        }
    }
}
