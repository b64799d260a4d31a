//! One learner's work, as every front end sees it: get the machine ready, run a cell, check an answer.
//!
//! The subjects below do not know each other, so this is where they meet. A check is judged by
//! `checker`, timed through `cluster`, kept in the workspace and reported to `class`.

mod cells;
mod check;
mod prepare;
mod submit;

pub use cells::Desk;
pub use check::Check;
pub use prepare::{prepare, prepare_for_a_job};

use crate::cli::cluster;
use crate::cli::course::{Course, Inserts, Source};
use anyhow::Result;

pub const INSERTS: Inserts = Inserts { sites: cluster::picker };

pub fn open_course(source: &Source) -> Result<Course> {
    source.open(INSERTS)
}
