//! The book's recordings, which a learner with no GPU sees beside their own counts.

use super::session::protocol::RECORDED_VARIABLE;
use crate::device::card::Card;
use crate::report::timings::Results;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

#[derive(Default, Serialize, Deserialize)]
pub struct Recorded {
    pub card: Option<Card>,
    /// By title.
    pub timings: BTreeMap<String, Results>,
    /// The texts of the kernels that the recordings ran, with no space at either end.
    pub sources: BTreeSet<String>,
}

static RECORDED: OnceLock<Option<Recorded>> = OnceLock::new();

impl Recorded {
    /// Those that were installed, or else those in the file that the session names.
    pub(crate) fn get() -> Option<&'static Recorded> {
        RECORDED.get_or_init(Recorded::read).as_ref()
    }

    fn read() -> Option<Recorded> {
        let path = std::env::var_os(RECORDED_VARIABLE)?;
        let json = std::fs::read(path).ok()?;
        serde_json::from_slice(&json).ok()
    }

    /// Makes these the recordings of this process, unless it already has some.
    pub fn install(self) {
        RECORDED.get_or_init(|| Some(self));
    }

    /// Keeps the fullest version of each title.
    pub fn add(&mut self, timings: serde_json::Value, date: &str) {
        let Ok(results) = serde_json::from_value::<Results>(timings) else { return };
        let is_fullest = self.timings.get(&results.title).is_none_or(|known| known.rows.len() <= results.rows.len());
        if is_fullest {
            self.timings.insert(results.title.clone(), Results { recorded: Some(date.into()), ..results });
        }
    }
}
