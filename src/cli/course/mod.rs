//! The course as data: lessons, exercises, recordings, and a learner's answers, edits and progress.
//!
//! A lesson is one Markdown file. The page, the notebook and the headless run all come from it:
//!
//! ```text
//! NAME.md     -- includes, fences --+              +-- page, site ---> the book's pages
//!                                   +--> Lesson ---+
//! NAME.ipynb  -- ipynb -------------+              +-- notebook -----> a notebook
//! ```
//!
//! Nothing here runs a cell or judges an answer.

mod answers;
mod book;
mod catalogue;
mod fences;
pub mod history;
mod includes;
mod ipynb;
mod lesson;
pub mod nbformat;
pub mod notebook;
pub mod notebook_file;
mod output;
pub mod page;
mod progress;
pub mod recording;
pub mod site;
mod unindexed;

pub use book::{Course, Source};
pub use catalogue::{Catalogue, Exercise, ProgramCase, ProgramSpec, Sort};
pub use includes::Inserts;
pub use lesson::{Cell, Kind, Lesson, Part, ProgramOptions};
pub use output::Output;
pub use page::{markdown, solution_html};
pub use progress::{Entry, Summary};
pub use recording::Recordings;
