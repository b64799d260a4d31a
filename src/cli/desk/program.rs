//! A cell that is a whole program. It stands alone, and leaves nothing in the session.

use crate::cli::course::{Output, ProgramOptions};
use crate::cli::program::Target;
use crate::cli::program::captured::{Captured, Question, Reply};
use crate::cli::session::{self, Outcome, Sink};
use anyhow::Result;
use std::sync::atomic::AtomicBool;
use warpbook::internal::{DeviceChoice, Rich};

const MOST_SECONDS: u64 = 900;

pub fn run(source: &str, options: &ProgramOptions, cancel: &AtomicBool, sink: Sink) -> Result<Outcome> {
    let choice = if options.explain { DeviceChoice::Sim } else { DeviceChoice::from_environment()? };
    let target = session::with_setup(sink, |setup| Target::choose(choice, setup))?;
    let runs = vec![options.arguments.clone()];
    let question = Question { source: source.into(), target, runs, folder: std::env::current_dir().ok() };
    let (warnings, mut runs) = match question.ask(MOST_SECONDS, cancel)? {
        Reply::DoesNotCompile(log) => return Ok(Outcome::failed(log)),
        Reply::Ran { warnings, runs } => (warnings, runs),
    };
    let Captured { stdout, stderr, failure, findings, notes, .. } = runs.pop().unwrap_or_default();
    let where_it_ran = if options.explain { "This program ran on the simulator." } else { "" };
    let texts =
        [Output::Notice(where_it_ran.into()), Output::Notice(warnings), Output::Stdout(stdout), Output::Stderr(stderr)];
    for output in texts.into_iter().chain(notes.into_iter().map(|note| Output::Notice(note.text))) {
        if !matches!(&output, Output::Notice(text) | Output::Stdout(text) | Output::Stderr(text) if text.is_empty()) {
            sink(output);
        }
    }
    let failure =
        Rich::joined(&findings).or(failure.map(|status| Rich::text(format!("The program failed ({status})."))));
    Ok(match failure {
        Some(explanation) if options.explain => {
            sink(Output::Display(explanation));
            Outcome::default()
        }
        failure => Outcome { failure, lost: None },
    })
}
