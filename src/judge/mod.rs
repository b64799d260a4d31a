//! The judge of kernel exercises: from an exercise's [`Spec`] and a compiled answer to a [`Verdict`].
//!
//! An answer must have the right signature, then be right and free of faults in every case, and
//! then keep within every budget. The first step that it fails gives the verdict.
//!
//! The judge knows no exercise and no compiler, and does no I/O. Its caller supplies the kernel as
//! an [`Answer`], and the expected values as a [`Reference`]. An `Err` from here is never the
//! learner's mistake: the exercise is broken, or the simulator has met a gap or a limit.

mod answer;
mod budget;
mod case;
mod compare;
mod expression;
mod inputs;
mod pattern;
mod spec;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use answer::{Admission, Answer, admit};
pub use case::{Case, Input};
pub use compare::{Contents, Reference, first_mismatch};
pub use pattern::{Mismatch, Pattern};
pub use spec::{Argument, Library, Spec, Start};
pub use trial::Judge;
pub use verdict::{LibraryTime, Timing, Verdict};
