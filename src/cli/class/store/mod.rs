//! The class database: one SQLite file that holds all of a class, so that a server can stop and carry on.
//!
//! This file opens it. `settings`, `learners` and `reports` hold the SQL for their own tables.

mod learners;
mod reports;
mod settings;

pub use learners::Member;
pub use settings::Setting;

use super::roster::UnixSeconds;
use crate::cli::host::files;
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Transaction, TransactionBehavior};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

/// How long to wait for another process, such as `class grade` beside the server.
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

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

pub struct Store {
    connection: Connection,
}

impl Store {
    pub fn open(path: &Path) -> Result<Store> {
        ensure!(path.is_file(), "there is no class database {}: name it with --db", path.display());
        Store::connect(path).and_then(Store::checked).with_context(|| format!("cannot open {}", path.display()))
    }

    pub fn open_or_create(path: &Path) -> Result<Store> {
        create_private_file(path).with_context(|| format!("cannot write {}", path.display()))?;
        let open = || {
            let store = Store::connect(path)?;
            store.create_tables_if_empty()?;
            store.checked()
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// All of `work`'s changes are on the disk when this returns, or none are.
    pub fn together<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let result = work();
        transaction.commit()?;
        Ok(result)
    }

    fn connect(path: &Path) -> Result<Store> {
        // SQLite's defaults, a rollback journal and full syncs, are the safe ones on NFS.
        let connection = Connection::open(path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        Ok(Store { connection })
    }

    fn create_tables_if_empty(&self) -> Result<()> {
        if self.number("SELECT count(*) FROM sqlite_schema")? == 0 {
            let marks = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION};");
            self.connection.execute_batch(&format!("BEGIN; {SCHEMA} {marks} COMMIT"))?;
        }
        Ok(())
    }

    /// Refuses another program's database, and one from a later warpbook.
    fn checked(self) -> Result<Store> {
        ensure!(self.number("PRAGMA application_id")? == APPLICATION_ID, "it is not a class database");
        files::require_format(self.number("PRAGMA user_version")?.into(), SCHEMA_VERSION.into(), "it")?;
        Ok(self)
    }

    fn number(&self, sql: &str) -> Result<u32> {
        Ok(self.connection.query_row(sql, [], |row| row.get(0))?)
    }
}

/// It will hold the tokens, and everyone's work. A file that exists is left as it is.
fn create_private_file(path: &Path) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    std::fs::File::options().append(true).create(true).mode(0o600).open(path)?;
    Ok(())
}

fn now() -> UnixSeconds {
    chrono::Utc::now().timestamp()
}
