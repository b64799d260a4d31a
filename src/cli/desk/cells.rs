//! Runs a lesson's cells of every kind: code in a session, programs by themselves, and exercises through a check.

use super::{Aid, Check, prepare, program};
use crate::cli::checker::Verdict;
use crate::cli::course::{Catalogue, Cell, Kind, Output};
use crate::cli::host::Workspace;
use crate::cli::session::{self, CellId, Outcome, Session, Sink};
use anyhow::Result;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use warpbook::internal::Recorded;

const WAYS_TO_READ_INPUT: [&str; 2] = ["stdin()", "evcxr_input::"];
const NO_INPUT: &str =
    "A cell cannot ask for input, so stdin is always empty. Put the value in the code, or in a file.";

pub struct Desk {
    pub session: Session,
    interrupt: Arc<AtomicBool>,
}

impl Desk {
    /// Set `interrupt` to stop a cell, and clear it before the next.
    pub fn new(recorded: &Recorded, interrupt: Arc<AtomicBool>) -> Result<Desk> {
        let session = Session::new(recorded, interrupt.clone(), prepare)?;
        Ok(Desk { session, interrupt })
    }

    /// With an id, the run takes the place of that cell's earlier one.
    pub fn run(&mut self, id: Option<&CellId>, cell: &Cell, sink: Sink) -> Outcome {
        if cell.kind == Kind::Rust && WAYS_TO_READ_INPUT.iter().any(|way| cell.source.contains(way)) {
            sink(Output::Notice(NO_INPUT.into()));
        }
        match &cell.kind {
            Kind::Rust if let Some(aid) = Aid::parse(&cell.source) => match aid.give(sink) {
                Ok(_) => Outcome::default(),
                Err(why) => Outcome::failed(format!("{why:#}")),
            },
            Kind::Rust => self.session.run_rust_cell(id, &cell.source, sink),
            Kind::Cuda => self.session.run_cuda(id, &cell.source, sink),
            Kind::Program(options) => program::run(&cell.source, options, &self.interrupt, sink)
                .unwrap_or_else(|why| Outcome::failed(format!("{why:#}"))),
            Kind::Exercise { id, submit } => match self.check(id, &cell.source, *submit, sink) {
                Ok(verdict) => show(verdict, sink),
                Err(why) => Outcome::failed(format!("{why:#}")),
            },
        }
    }

    fn check(&self, id: &str, source: &str, submit: bool, sink: Sink) -> Result<Verdict> {
        let exercise = Catalogue::load()?.take(id)?;
        let workspace = Workspace::open()?;
        session::with_setup(sink, |setup| {
            Check { exercise: &exercise, source, setup, cancel: &self.interrupt }.attempt(&workspace, submit)
        })
    }
}

/// A failed check is a failed cell, which is how nbgrader and the page know.
fn show(verdict: Verdict, sink: Sink) -> Outcome {
    let rich = verdict.rich();
    let passed = verdict.passed();
    if !verdict.printed.is_empty() {
        sink(Output::Stdout(verdict.printed));
    }
    for notice in verdict.notices {
        sink(Output::Notice(notice));
    }
    if !passed {
        return Outcome { failure: Some(rich), lost: None };
    }
    sink(Output::Display(rich));
    Outcome::default()
}
