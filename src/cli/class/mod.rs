//! Workshops: the learner's link to a class, and the instructor's server.

pub mod board;
pub mod link;
pub mod outbox;
mod protocol;
mod routes;
pub mod server;
pub mod store;

pub use link::{has_joined, set_hand};
pub use protocol::{Hand, Timing};
