//! The course as data: lessons, exercises, recordings, and a learner's answers and progress.
//!
//! A lesson is one Markdown file. The page, the notebook and the headless run all come from it.
//! Nothing here runs a cell or judges an answer.

mod answers;
mod book;
mod catalogue;
mod lesson;
pub mod nbformat;
pub mod notebook;
mod output;
pub mod page;
pub mod recording;
pub mod site;

pub use book::{Course, Inserts, Source};
pub use catalogue::{Catalogue, Exercise};
pub use lesson::{Cell, Kind, Lesson, Part};
pub use output::Output;
pub use page::{markdown, solution_html};
pub use recording::Recordings;
