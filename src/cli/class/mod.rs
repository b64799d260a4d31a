//! Workshops. Each learner's checks travel to one server, which stores them and shows them to the instructor.
//!
//! ```text
//! on a learner's machine        on the instructor's          before the class
//!
//! membership                    server       grading         timetable
//! outbox                        board        export          handout
//! link                          store
//!                               roster
//!                               attempt
//! protocol and join_address, which both sides use
//! ```
//!
//! Imports go down only. Nothing here runs a learner's code: `grading` is handed a judge.

mod attempt;
pub mod board;
pub mod export;
pub mod grading;
pub mod handout;
mod join_address;
mod link;
pub mod membership;
pub mod outbox;
mod protocol;
pub mod roster;
pub mod server;
pub mod store;
pub mod timetable;

pub use attempt::Outcome;
pub use join_address::JoinAddress;
pub use link::{Classes, has_joined, set_hand, standing};
pub use protocol::{Hand, Standing, Timing};
