//! One learner's work, as every front end sees it: get the machine ready, run a cell, check an answer.
//!
//! The subjects below do not know each other, so this is where they meet. A check is judged by
//! `checker`, timed through `cluster`, kept in the workspace and reported to `class`.

mod aid;
mod cells;
mod check;
mod prepare;
mod program;
mod submit;

pub use aid::{Aid, NewCell};
pub use cells::Desk;
pub use check::{Check, SEED};
pub use prepare::{prepare, prepare_for_a_job};

use crate::cli::cluster;
use crate::cli::course::history::Shelf;
use crate::cli::course::{Catalogue, Course, Inserts, Source};
use crate::cli::host::Workspace;
use anyhow::Result;

pub const INSERTS: Inserts = Inserts { sites: cluster::picker };

pub fn open_course(source: &Source) -> Result<Course> {
    source.open(INSERTS)
}

pub fn open_shelf(source: &Source) -> Result<Shelf> {
    Ok(Shelf::new(&Workspace::open()?, &Catalogue::load()?, &open_course(source)?.lessons()?))
}
