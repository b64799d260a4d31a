//! Reads the roster. A learner who was removed is not on it, and so is on no board and in no export.

use super::Store;
use crate::cli::class::attempt::{Attempt, Outcome, UnixSeconds};
use crate::cli::class::protocol::{LearnerId, Timing};
use crate::cli::class::roster::{Learner, RaisedHand};
use anyhow::Result;
use rusqlite::Row;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The diagnosis that only a GPU gives.
const CRASHED: &str = "crashed";

impl Store {
    /// In the order that they joined.
    pub fn learners(&self) -> Result<Vec<Learner>> {
        self.learners_in(0..=LearnerId::MAX)
    }

    pub fn learner(&self, id: LearnerId) -> Result<Option<Learner>> {
        Ok(self.learners_in(id..=id)?.pop())
    }

    fn learners_in(&self, ids: RangeInclusive<LearnerId>) -> Result<Vec<Learner>> {
        let bounds = [ids.start(), ids.end()];
        let mut learners = BTreeMap::new();
        let mut query = self.connection.prepare("SELECT * FROM learners WHERE id BETWEEN ? AND ? AND NOT removed")?;
        for learner in query.query_map(bounds, read_learner)? {
            let learner = learner?;
            learners.insert(learner.id, learner);
        }

        let mut query = self.connection.prepare(
            "SELECT learner, exercise, number, at, reports.diagnosis AS diagnosis, card, answer_ms, solution_ms,
                    on_gpu, before_joining, source_digest,
                    grades.report IS NOT NULL AS is_graded, grades.diagnosis AS graded_diagnosis
             FROM reports LEFT JOIN grades ON grades.report = number
             WHERE learner BETWEEN ? AND ? ORDER BY at, number",
        )?;
        let mut rows = query.query(bounds)?;
        while let Some(row) = rows.next()? {
            // They were removed, or they joined between the two queries.
            let Some(learner) = learners.get_mut(&row.get("learner")?) else { continue };
            learner.add_attempt(row.get("exercise")?, read_attempt(row)?);
        }
        Ok(learners.into_values().collect())
    }
}

fn read_learner(row: &Row) -> rusqlite::Result<Learner> {
    let hand_at: Option<UnixSeconds> = row.get("hand_at")?;
    let hand = match hand_at {
        Some(since) => Some(RaisedHand { since, note: row.get("hand_note")? }),
        None => None,
    };
    let own_name: String = row.get("name")?;
    let instructors_name: Option<String> = row.get("instructors_name")?;
    let joined_at = row.get("joined_at")?;
    let arrived_at: Option<UnixSeconds> = row.get("arrived_at")?;
    Ok(Learner {
        id: row.get("id")?,
        name: instructors_name.unwrap_or_else(|| own_name.clone()),
        own_name,
        joined_at,
        arrived_at: arrived_at.unwrap_or(joined_at),
        has_left: row.get("has_left")?,
        hand,
        work: BTreeMap::new(),
    })
}

fn read_attempt(row: &Row) -> rusqlite::Result<Attempt> {
    let card: Option<String> = row.get("card")?;
    let timing = match card {
        Some(card) => Some(Timing { card, answer_ms: row.get("answer_ms")?, solution_ms: row.get("solution_ms")? }),
        None => None,
    };
    let is_graded: bool = row.get("is_graded")?;
    let graded = if is_graded { Some(Outcome::from_diagnosis(row.get("graded_diagnosis")?)) } else { None };
    let reported = Outcome::from_diagnosis(row.get("diagnosis")?);
    // The first release's reports do not say where they ran.
    let must_be_from_a_gpu = timing.is_some() || reported.diagnosis() == Some(CRASHED);
    Ok(Attempt {
        number: row.get("number")?,
        at: row.get("at")?,
        reported,
        graded,
        timing,
        on_gpu: must_be_from_a_gpu || row.get("on_gpu")?,
        before_joining: row.get("before_joining")?,
        source_digest: row.get("source_digest")?,
    })
}
