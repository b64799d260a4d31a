//! Who is in the class, and reading the roster. Only a digest of each key is kept, so the file cannot leak one.

use super::{Store, now};
use crate::cli::class::protocol::{Hand, LearnerId, Timing};
use crate::cli::class::roster::{Attempt, Learner, Outcome, RaisedHand, UnixSeconds};
use crate::cli::host::files;
use anyhow::Result;
use rusqlite::{OptionalExtension, Row, params};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A learner, without their work.
pub struct Member {
    pub id: LearnerId,
    pub name: String,
}

impl Store {
    pub fn member_with(&self, key: &str) -> Result<Option<Member>> {
        let sql = "SELECT id, name FROM learners WHERE key_digest = ?";
        let read_member = |row: &Row| Ok(Member { id: row.get("id")?, name: row.get("name")? });
        Ok(self.connection.query_row(sql, [digest(key)], read_member).optional()?)
    }

    pub fn count_learners(&self) -> Result<u32> {
        self.number("SELECT count(*) FROM learners")
    }

    /// A learner who joins again changes only their name.
    pub fn enrol(&self, key: &str, name: &str) -> Result<()> {
        let sql = "INSERT INTO learners (key_digest, name, joined_at) VALUES (?, ?, ?)
                   ON CONFLICT (key_digest) DO UPDATE SET name = excluded.name";
        self.connection.execute(sql, params![digest(key), name, now()])?;
        Ok(())
    }

    /// A hand that is raised again keeps its first time, and so its place in the line.
    pub fn set_hand(&self, learner: LearnerId, hand: &Hand) -> Result<()> {
        let sql = "UPDATE learners SET hand_at = iif(?, coalesce(hand_at, ?), NULL), hand_note = ? WHERE id = ?";
        self.connection.execute(sql, params![hand.raised, now(), hand.note, learner])?;
        Ok(())
    }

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
        let mut query = self.connection.prepare("SELECT * FROM learners WHERE id BETWEEN ? AND ?")?;
        for learner in query.query_map(bounds, read_learner)? {
            let learner = learner?;
            learners.insert(learner.id, learner);
        }

        let mut query = self.connection.prepare(
            "SELECT learner, exercise, number, at, reports.diagnosis AS diagnosis, card, answer_ms, solution_ms,
                    grades.report IS NOT NULL AS is_graded, grades.diagnosis AS graded_diagnosis
             FROM reports LEFT JOIN grades ON grades.report = number
             WHERE learner BETWEEN ? AND ? ORDER BY at, number",
        )?;
        let mut rows = query.query(bounds)?;
        while let Some(row) = rows.next()? {
            // Someone may have joined and reported between the two queries.
            let Some(learner) = learners.get_mut(&row.get("learner")?) else { continue };
            learner.add_attempt(row.get("exercise")?, read_attempt(row)?);
        }
        Ok(learners.into_values().collect())
    }
}

fn digest(key: &str) -> String {
    files::fingerprint([key])
}

fn read_learner(row: &Row) -> rusqlite::Result<Learner> {
    let hand_at: Option<UnixSeconds> = row.get("hand_at")?;
    let hand = match hand_at {
        Some(since) => Some(RaisedHand { since, note: row.get("hand_note")? }),
        None => None,
    };
    Ok(Learner {
        id: row.get("id")?,
        name: row.get("name")?,
        joined_at: row.get("joined_at")?,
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
    Ok(Attempt {
        number: row.get("number")?,
        at: row.get("at")?,
        reported: Outcome::from_diagnosis(row.get("diagnosis")?),
        graded,
        timing,
    })
}
