//! Decides what is a fault, and says so in words. `exec` tells it what the threads do.
//!
//! - Races: `shadow` remembers who touched each word, and `view` says whether that came before the
//!   present, from the barriers in `order` and the flags in `channel`.
//! - Unset values: `unset` names where each came from.
//! - Findings: `explain` words them, `log` counts them, and `cause` chooses which to show.

mod cause;
mod channel;
pub mod explain;
mod log;
mod order;
mod place;
mod record;
mod shadow;
mod unset;
mod view;

pub use cause::root_causes;
pub use channel::{Channels, Flag};
pub use log::{Key, Log};
pub use order::{BlockOrder, Meeting};
pub use place::Place;
pub use record::{Record, Touch};
pub use shadow::Shadow;
pub use unset::{Mark, Origin, Origins, Unset, Use};
pub use view::View;

use rustc_hash::FxHashMap;

/// What a checked run remembers from one block to the next.
#[derive(Default)]
pub struct Checks {
    /// Whether to look for races in global memory too.
    pub global_races: bool,
    /// For global memory, by allocation.
    pub shadows: FxHashMap<usize, Shadow>,
    pub channels: Channels,
    pub origins: Origins,
}

impl Checks {
    pub fn new(global_races: bool) -> Checks {
        Checks { global_races, ..Checks::default() }
    }
}
