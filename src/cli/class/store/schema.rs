//! The tables, as the steps that made them. A new file takes every step, and an older file takes those that it lacks.
//!
//! A step that has been released never changes.

use crate::cli::host::files;
use anyhow::{Result, ensure};
use rusqlite::{Connection, params};

/// "warp", so that another program's database is never touched.
const APPLICATION_ID: u32 = 0x7761_7270;

type Step = fn(&Connection) -> Result<()>;

/// A file's `user_version` is the number of steps that it has taken.
const STEPS: [Step; 2] = [to_version_1, to_version_2];
pub const NEWEST: u32 = STEPS.len() as u32;

const VERSION_1: &str = "
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE learners (id INTEGER PRIMARY KEY, key_digest TEXT NOT NULL UNIQUE, name TEXT NOT NULL, joined_at INTEGER NOT NULL, hand_at INTEGER, hand_note TEXT);
CREATE TABLE reports (number INTEGER PRIMARY KEY, learner INTEGER NOT NULL REFERENCES learners, id TEXT NOT NULL, exercise TEXT NOT NULL, at INTEGER NOT NULL,
    diagnosis TEXT, card TEXT, answer_ms REAL, solution_ms REAL, made_at_micros INTEGER, UNIQUE (learner, id));
CREATE TABLE answers (report INTEGER PRIMARY KEY REFERENCES reports, source TEXT NOT NULL, message TEXT NOT NULL);
CREATE TABLE grades (report INTEGER PRIMARY KEY REFERENCES reports, diagnosis TEXT);";

const VERSION_2: &str = "
ALTER TABLE learners ADD instructors_name TEXT;
ALTER TABLE learners ADD removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE learners ADD has_left INTEGER NOT NULL DEFAULT 0;
ALTER TABLE learners ADD arrived_at INTEGER;
ALTER TABLE learners ADD hand_id TEXT;
ALTER TABLE reports ADD on_gpu INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reports ADD before_joining INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reports ADD source_digest TEXT;";

/// It is 0 for an empty file. Refuses another program's database, and one from a later warpbook.
pub fn version(connection: &Connection) -> Result<u32> {
    let number = |sql| connection.query_row(sql, [], |row| row.get::<_, u32>(0));
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok(0);
    }
    ensure!(number("PRAGMA application_id")? == APPLICATION_ID, "it is not a class database");
    let version = number("PRAGMA user_version")?;
    files::require_format(version.into(), NEWEST.into(), "it")?;
    Ok(version)
}

/// Call it within a transaction, so that the file takes all of the steps or none.
pub fn upgrade(connection: &Connection) -> Result<()> {
    for step in &STEPS[version(connection)? as usize..] {
        step(connection)?;
    }
    Ok(connection
        .execute_batch(&format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {NEWEST}"))?)
}

fn to_version_1(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch(VERSION_1)?)
}

fn to_version_2(connection: &Connection) -> Result<()> {
    connection.execute_batch(VERSION_2)?;
    let mut query = connection.prepare("SELECT report, source FROM answers")?;
    let mut answers = query.query([])?;
    while let Some(answer) = answers.next()? {
        let report: i64 = answer.get("report")?;
        let source: String = answer.get("source")?;
        let sql = "UPDATE reports SET source_digest = ? WHERE number = ?";
        connection.execute(sql, params![files::fingerprint([source]), report])?;
    }
    Ok(())
}
