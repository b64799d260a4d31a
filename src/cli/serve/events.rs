//! What has happened in a lesson's session, as a numbered log.
//!
//! The page holds no results of its own. It asks for the events after the last one that it has seen,
//! so a reload, a second tab and a dropped tunnel all work in the same way. When the session is reset,
//! a new log starts, with a new *epoch*. A page that knows another epoch gets the whole log.

use crate::cli::course::Output;
use crate::cli::host::files;
use serde::Serialize;

/// `cell` is the cell's place in its lesson.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Event {
    Queued { cell: usize },
    // The page compares its code with `source` and `above`, to know when the result is out of date.
    Start { cell: usize, source: String, above: Vec<String> },
    Text { cell: usize, stream: Stream, text: String },
    Html { cell: usize, html: String, shows_recording: bool },
    Done { cell: usize, status: Ending },
    // The session's variables are gone. `cell` was running at the time.
    Restarted { cell: Option<usize>, message: String },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Ok,
    Error,
    Skipped,
}

impl Event {
    pub fn output(cell: usize, output: Output) -> Event {
        match output {
            Output::Stdout(text) => Event::Text { cell, stream: Stream::Stdout, text },
            Output::Stderr(text) => Event::Text { cell, stream: Stream::Stderr, text },
            other => {
                let shows_recording = other.display().is_some_and(|rich| rich.shows_recording);
                Event::Html { cell, html: other.to_html(), shows_recording }
            }
        }
    }

    /// The cell whose next run makes this event useless.
    fn replaced_by(&self) -> Option<usize> {
        match self {
            Event::Queued { cell }
            | Event::Start { cell, .. }
            | Event::Text { cell, .. }
            | Event::Html { cell, .. }
            | Event::Done { cell, .. } => Some(*cell),
            // It concerns the other cells too.
            Event::Restarted { .. } => None,
        }
    }
}

/// The reply to one poll.
#[derive(Serialize)]
pub struct Batch {
    epoch: String,
    /// The page sends this back as `after`.
    next: u64,
    pub events: Vec<Event>,
}

struct Numbered {
    number: u64,
    event: Event,
}

pub struct Log {
    pub epoch: String,
    entries: Vec<Numbered>,
    last_number: u64,
}

impl Log {
    pub fn new() -> Log {
        Log { epoch: files::token(), entries: Vec::new(), last_number: 0 }
    }

    /// Only a cell's latest run is kept, so the log does not grow without end.
    pub fn add(&mut self, event: Event) {
        if let Event::Start { cell, .. } = event {
            self.entries.retain(|old| old.event.replaced_by() != Some(cell));
        }
        self.last_number += 1;
        self.entries.push(Numbered { number: self.last_number, event });
    }

    pub fn has_news(&self, epoch: &str, after: u64) -> bool {
        self.epoch != epoch || self.last_number > after
    }

    pub fn since(&self, epoch: &str, after: u64) -> Batch {
        let after = if self.epoch == epoch { after } else { 0 };
        let unseen = self.entries.iter().filter(|entry| entry.number > after);
        let events = unseen.map(|entry| entry.event.clone()).collect();
        Batch { epoch: self.epoch.clone(), next: self.last_number, events }
    }
}
