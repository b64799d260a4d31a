//! The state behind the race and unset-value checks, and the wording of findings.

pub mod explain;
mod log;
mod order;
mod shadow;

pub use explain::{Place, Side};
pub use log::{Key, Log};
pub use order::BlockOrder;
pub use shadow::{Shadow, Touch};

use crate::report::finding::FindingKind;
use rustc_hash::FxHashMap;

pub struct Checks {
    pub global_races: bool,
    pub shadows: FxHashMap<usize, Shadow>,
    pub channels: order::Channels,
    pub origins: Origins,
}

impl Checks {
    pub fn new(global_races: bool) -> Checks {
        Checks {
            global_races,
            shadows: FxHashMap::default(),
            channels: order::Channels::default(),
            origins: Origins::default(),
        }
    }
}

/// Where an unset value came from.
pub enum Origin {
    /// A variable, first used on this line.
    Variable { line: u32 },
    /// The latest such load, with each unset lane's offset.
    Memory { line: u32, place: Place, offsets: Box<[Option<i64>; 32]> },
    /// A shuffle from a lane that took no part.
    Shuffle { line: u32 },
}

impl Origin {
    pub fn key(&self) -> Key {
        match self {
            Origin::Variable { line } => (FindingKind::Uninitialised, [*line; 2], 0),
            Origin::Memory { line, place, .. } => (FindingKind::Uninitialised, [*line; 2], place.object.identity()),
            Origin::Shuffle { line } => (FindingKind::BadWarpMask, [*line; 2], 0),
        }
    }
}

/// Origins are numbered so that one byte can travel with an unset value, through registers and memory.
#[derive(Default)]
pub struct Origins(Vec<Origin>);

impl Origins {
    /// The numbers below this mean "set" and "never written".
    const FIRST: usize = 2;

    pub fn add(&mut self, origin: Origin) -> u8 {
        let known = self.0.iter().position(|known| known.key() == origin.key());
        let index = known.unwrap_or(self.0.len().min(255 - Self::FIRST));
        match self.0.get_mut(index) {
            Some(place) => *place = origin,
            None => self.0.push(origin),
        }
        (index + Self::FIRST) as u8
    }

    pub fn get(&self, number: u8) -> Option<&Origin> {
        self.0.get(usize::from(number).checked_sub(Self::FIRST)?)
    }
}
