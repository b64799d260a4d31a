//! Who is in the class. Only a digest of each key is kept, so the file cannot leak one.
//!
//! The instructor's changes overwrite nothing, and so can be undone: a new name stands beside the learner's own,
//! and a learner who is removed is only marked.

use super::{Store, now};
use crate::cli::class::protocol::{Hand, LearnerId, Standing};
use crate::cli::class::roster::Removed;
use crate::cli::host::files;
use anyhow::Result;
use rusqlite::{OptionalExtension, Row, params};

impl Store {
    pub fn member_with(&self, key: &str) -> Result<Option<Standing>> {
        let sql = "SELECT id, coalesce(instructors_name, name) AS name, removed,
                          hand_at IS NOT NULL AND NOT removed AS hand_raised
                   FROM learners WHERE key_digest = ?";
        Ok(self.connection.query_row(sql, [digest(key)], read_standing).optional()?)
    }

    /// With those who were removed.
    pub fn count_learners(&self) -> Result<u32> {
        Ok(self.connection.query_row("SELECT count(*) FROM learners", [], |row| row.get(0))?)
    }

    /// A learner who joins again changes only their own name.
    pub fn enrol(&self, key: &str, name: &str) -> Result<()> {
        let sql = "INSERT INTO learners (key_digest, name, joined_at) VALUES (?, ?, ?)
                   ON CONFLICT (key_digest) DO UPDATE SET name = excluded.name";
        self.connection.execute(sql, params![digest(key), name, now()])?;
        Ok(())
    }

    pub fn mark_arrived(&self, learner: LearnerId) -> Result<()> {
        self.connection.execute("UPDATE learners SET arrived_at = ?, has_left = 0 WHERE id = ?", [now(), learner])?;
        Ok(())
    }

    pub fn set_left(&self, learner: LearnerId, has_left: bool) -> Result<()> {
        let sql = "UPDATE learners SET has_left = ?1 WHERE id = ?2 AND has_left != ?1";
        self.connection.execute(sql, params![has_left, learner])?;
        Ok(())
    }

    /// A hand that is raised again keeps its first time, and so its place in the line.
    pub fn set_hand(&self, learner: LearnerId, hand: &Hand) -> Result<()> {
        let sql = "UPDATE learners
                   SET hand_at = iif(?1, coalesce(hand_at, ?2), NULL), hand_note = ?3, hand_id = coalesce(?4, hand_id)
                   WHERE id = ?5 AND (?4 IS NULL OR ?4 IS NOT hand_id)";
        self.connection.execute(sql, params![hand.raised, now(), hand.note, hand.id, learner])?;
        Ok(())
    }

    /// Giving the learner's own name lets them choose again. Returns whether there is such a learner.
    pub fn rename(&self, learner: LearnerId, name: &str) -> Result<bool> {
        let sql = "UPDATE learners SET instructors_name = nullif(?, name) WHERE id = ?";
        Ok(self.connection.execute(sql, params![name, learner])? > 0)
    }

    /// Returns whether there is such a learner.
    pub fn set_removed(&self, learner: LearnerId, removed: bool) -> Result<bool> {
        Ok(self.connection.execute("UPDATE learners SET removed = ? WHERE id = ?", params![removed, learner])? > 0)
    }

    pub fn removed(&self) -> Result<Vec<Removed>> {
        let sql = "SELECT id, coalesce(instructors_name, name) AS name FROM learners WHERE removed ORDER BY id";
        let mut query = self.connection.prepare(sql)?;
        let removed = query.query_map([], |row| Ok(Removed { id: row.get("id")?, name: row.get("name")? }))?;
        Ok(removed.collect::<Result<_, _>>()?)
    }
}

fn digest(key: &str) -> String {
    files::fingerprint([key])
}

fn read_standing(row: &Row) -> rusqlite::Result<Standing> {
    Ok(Standing {
        id: row.get("id")?,
        name: row.get("name")?,
        hand_raised: row.get("hand_raised")?,
        removed: row.get("removed")?,
    })
}
