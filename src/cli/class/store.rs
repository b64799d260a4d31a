//! The class database.

use super::protocol::{Answer, Hand, Report, Timing};
use crate::cli::host::{Workspace, files};
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, params};
use std::collections::BTreeMap;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

const SCHEMA_VERSION: u32 = 1;
/// "warp", so that another program's database is never touched.
const APPLICATION_ID: u32 = 0x7761_7270;

const SCHEMA: &str = "
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE learners (id INTEGER PRIMARY KEY, key_digest TEXT NOT NULL UNIQUE, name TEXT NOT NULL, joined_at INTEGER NOT NULL, hand_at INTEGER, hand_note TEXT);
CREATE TABLE reports (number INTEGER PRIMARY KEY, learner INTEGER NOT NULL REFERENCES learners, id TEXT NOT NULL, exercise TEXT NOT NULL, at INTEGER NOT NULL,
    diagnosis TEXT, card TEXT, answer_ms REAL, solution_ms REAL, made_at_micros INTEGER, UNIQUE (learner, id));
CREATE TABLE answers (report INTEGER PRIMARY KEY REFERENCES reports, source TEXT NOT NULL, message TEXT NOT NULL);
CREATE TABLE grades (report INTEGER PRIMARY KEY REFERENCES reports, diagnosis TEXT);";

#[derive(clap::Args)]
pub struct Database {
    /// The class database [default: class.db in your workspace]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

pub struct Store(Connection);

pub struct Learner {
    pub id: i64,
    pub name: String,
    pub joined_at: i64,
    /// When it went up, and the note.
    pub hand: Option<(i64, String)>,
    /// By exercise, oldest first.
    pub attempts: BTreeMap<String, Vec<Attempt>>,
}

pub struct Attempt {
    pub number: i64,
    pub at: i64,
    /// As reported. `None` for a pass.
    pub diagnosis: Option<String>,
    pub timing: Option<Timing>,
    /// The diagnosis from grading, if it was graded.
    pub grade: Option<Option<String>>,
}

/// The one that counts: the last pass, or else the last.
pub fn decisive(attempts: &[Attempt]) -> Option<&Attempt> {
    attempts.iter().rfind(|attempt| attempt.diagnosis.is_none()).or(attempts.last())
}

impl Database {
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.db.as_ref().map_or(Ok(Workspace::open()?.root.join("class.db")), std::path::absolute)?)
    }

    pub fn open(&self) -> Result<Store> {
        let path = self.path()?;
        ensure!(path.is_file(), "there is no class database {}: name it with --db", path.display());
        self.connect(false)
    }

    pub fn open_or_create(&self) -> Result<Store> {
        let path = self.path()?;
        // It holds the tokens, and everyone's work.
        let created = path
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::File::options().append(true).create(true).mode(0o600).open(&path));
        drop(created.with_context(|| format!("cannot write {}", path.display()))?);
        self.connect(true)
    }

    fn connect(&self, may_create: bool) -> Result<Store> {
        let path = self.path()?;
        let connect = || {
            // SQLite's defaults, a rollback journal and full syncs, are the safe ones on NFS.
            let store = Store(Connection::open(&path)?);
            store.0.busy_timeout(std::time::Duration::from_secs(20))?;
            let number = |sql: &str| store.0.query_row(sql, [], |row| row.get::<_, u32>(0));
            if may_create && number("SELECT count(*) FROM sqlite_schema")? == 0 {
                store.0.execute_batch(&format!("BEGIN; {SCHEMA} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION}; COMMIT"))?;
            }
            ensure!(number("PRAGMA application_id")? == APPLICATION_ID, "it is not a class database");
            files::require_format(number("PRAGMA user_version")?.into(), SCHEMA_VERSION.into(), "it")?;
            Ok(store)
        };
        connect().with_context(|| format!("cannot open {}", path.display()))
    }
}

fn now() -> i64 {
    chrono::Utc::now().timestamp()
}

impl Store {
    /// All of `work`'s changes are on the disk when this returns, or none are.
    pub fn together<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let transaction = rusqlite::Transaction::new_unchecked(&self.0, rusqlite::TransactionBehavior::Immediate)?;
        let result = work();
        transaction.commit()?;
        Ok(result)
    }

    pub fn setting(&self, name: &str) -> Result<Option<String>> {
        Ok(self.0.query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get(0)).optional()?)
    }

    pub fn set(&self, name: &str, value: String) -> Result<String> {
        self.0.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, &value])?;
        Ok(value)
    }

    /// The id and the name.
    pub fn learner_with(&self, key: &str) -> Result<Option<(i64, String)>> {
        let row = |row: &rusqlite::Row| Ok((row.get(0)?, row.get(1)?));
        Ok(self
            .0
            .query_row("SELECT id, name FROM learners WHERE key_digest = ?", [files::fingerprint([key])], row)
            .optional()?)
    }

    pub fn count_learners(&self) -> Result<u32> {
        Ok(self.0.query_row("SELECT count(*) FROM learners", [], |row| row.get(0))?)
    }

    pub fn count_reports(&self, learner: i64) -> Result<u32> {
        Ok(self.0.query_row("SELECT count(*) FROM reports WHERE learner = ?", [learner], |row| row.get(0))?)
    }

    /// A learner who joins again changes only their name.
    pub fn enrol(&self, key: &str, name: &str) -> Result<()> {
        let sql = "INSERT INTO learners (key_digest, name, joined_at) VALUES (?, ?, ?) ON CONFLICT (key_digest) DO UPDATE SET name = excluded.name";
        Ok(self.0.execute(sql, params![files::fingerprint([key]), name, now()]).map(drop)?)
    }

    pub fn set_hand(&self, learner: i64, hand: &Hand) -> Result<()> {
        let sql = "UPDATE learners SET hand_at = iif(?, coalesce(hand_at, ?), NULL), hand_note = ? WHERE id = ?";
        Ok(self.0.execute(sql, params![hand.raised, now(), hand.note, learner]).map(drop)?)
    }

    pub fn add(&self, learner: i64, report: &Report) -> Result<()> {
        let (timing, made) = (report.timing.as_ref(), report.made_at_micros);
        // An earlier report that was held up on its way must not pass for the latest.
        let sql = "SELECT max(?, coalesce(max(at), 0)) FROM reports WHERE learner = ? AND made_at_micros < ?";
        let at: i64 =
            self.0.query_row(sql, params![now() - i64::from(report.age_seconds), learner, made], |row| row.get(0))?;
        let (card, answer_ms, solution_ms) = (
            timing.map(|timing| &timing.card),
            timing.map(|timing| timing.answer_ms),
            timing.map(|timing| timing.solution_ms),
        );
        let values =
            params![learner, report.id, report.exercise, at, report.diagnosis, card, answer_ms, solution_ms, made];
        self.0.execute("INSERT OR IGNORE INTO reports VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
        let sql = "INSERT OR IGNORE INTO answers SELECT number, ?, ? FROM reports WHERE learner = ? AND id = ?";
        Ok(self.0.execute(sql, params![report.source, report.message, learner, report.id]).map(drop)?)
    }

    /// The source, and what its check said.
    pub fn answer(&self, attempt: &Attempt) -> Result<(String, String)> {
        Ok(self.0.query_row("SELECT source, message FROM answers WHERE report = ?", [attempt.number], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?)
    }

    pub fn latest_answers(&self, learner: i64) -> Result<Vec<Answer>> {
        let attempts = self.learners(Some(learner))?.into_iter().flat_map(|learner| learner.attempts);
        let answer = |(exercise, attempts): (String, Vec<Attempt>)| {
            let solved = attempts.iter().any(|attempt| attempt.diagnosis.is_none());
            Some(self.answer(attempts.last()?).map(|(source, _)| Answer { exercise, source, solved }))
        };
        attempts.filter_map(answer).collect()
    }

    pub fn set_grade(&self, attempt: &Attempt, diagnosis: Option<&str>) -> Result<()> {
        Ok(self
            .0
            .execute("INSERT OR REPLACE INTO grades VALUES (?, ?)", params![attempt.number, diagnosis])
            .map(drop)?)
    }

    /// Everyone, or only one, in the order that they joined.
    pub fn learners(&self, only: Option<i64>) -> Result<Vec<Learner>> {
        let range = [only.unwrap_or(0), only.unwrap_or(i64::MAX)];
        let learner = |row: &rusqlite::Row| {
            let hand = row.get::<_, Option<i64>>(3)?.zip(row.get(4)?);
            Ok((
                row.get(0)?,
                Learner { id: row.get(0)?, name: row.get(1)?, joined_at: row.get(2)?, hand, attempts: BTreeMap::new() },
            ))
        };
        let mut query =
            self.0.prepare("SELECT id, name, joined_at, hand_at, hand_note FROM learners WHERE id BETWEEN ? AND ?")?;
        let mut learners: BTreeMap<i64, Learner> = query.query_map(range, learner)?.collect::<Result<_, _>>()?;
        let mut query = self.0.prepare(
            "SELECT learner, exercise, number, at, reports.diagnosis, card, answer_ms, solution_ms, report IS NOT NULL, grades.diagnosis
             FROM reports LEFT JOIN grades ON report = number WHERE learner BETWEEN ? AND ? ORDER BY at, number",
        )?;
        let mut rows = query.query(range)?;
        while let Some(row) = rows.next()? {
            let timing = row
                .get::<_, Option<String>>(5)?
                .map(|card| anyhow::Ok(Timing { card, answer_ms: row.get(6)?, solution_ms: row.get(7)? }))
                .transpose()?;
            let attempt = Attempt {
                number: row.get(2)?,
                at: row.get(3)?,
                diagnosis: row.get(4)?,
                timing,
                grade: row.get::<_, bool>(8)?.then_some(row.get(9)?),
            };
            if let Some(learner) = learners.get_mut(&row.get(0)?) {
                learner.attempts.entry(row.get(1)?).or_default().push(attempt);
            }
        }
        Ok(learners.into_values().collect())
    }
}
