//! The class database: one SQLite file that holds all of a class, so that a server can stop and carry on.
//!
//! This file opens it, and `schema` makes its tables. `settings`, `members` and `reports` hold the SQL for their own
//! tables, and `learners` reads the roster from all of them.

mod learners;
mod members;
mod reports;
mod schema;
mod settings;

pub use settings::Setting;

use super::attempt::UnixSeconds;
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Transaction, TransactionBehavior};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;
use tempfile::NamedTempFile;

/// How long to wait for another process, such as `class grade` beside the server.
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Store {
    connection: Connection,
    /// The file that is open, if it is a copy. Dropping it deletes it.
    copy: Option<NamedTempFile>,
}

impl Store {
    /// An older file is brought up to date.
    pub fn open(path: &Path) -> Result<Store> {
        Store::open_existing(path, Store::upgraded)
    }

    /// An older file is left as it is, since it may be read-only, or still in use by an older server.
    pub fn open_to_read(path: &Path) -> Result<Store> {
        Store::open_existing(path, Store::upgraded_in_a_copy)
    }

    pub fn open_or_create(path: &Path) -> Result<Store> {
        create_private_file(path).with_context(|| format!("cannot write {}", path.display()))?;
        Store::connect(path).and_then(Store::upgraded).with_context(|| format!("cannot open {}", path.display()))
    }

    /// All of `work`'s changes are on the disk when this returns, or none are.
    pub fn together<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let transaction = self.begin()?;
        let result = work();
        transaction.commit()?;
        Ok(result)
    }

    fn open_existing(path: &Path, upgrade: fn(Store) -> Result<Store>) -> Result<Store> {
        ensure!(path.is_file(), "there is no class database {}: name it with --db", path.display());
        let open = || {
            let store = Store::connect(path)?;
            ensure!(schema::version(&store.connection)? > 0, "it is not a class database");
            upgrade(store)
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    fn connect(path: &Path) -> Result<Store> {
        // SQLite's defaults, a rollback journal and full syncs, are the safe ones on NFS.
        let connection = Connection::open(path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        Ok(Store { connection, copy: None })
    }

    fn upgraded(self) -> Result<Store> {
        if schema::version(&self.connection)? < schema::NEWEST {
            let transaction = self.begin()?;
            schema::upgrade(&transaction)?;
            transaction.commit()?;
        }
        Ok(self)
    }

    fn upgraded_in_a_copy(self) -> Result<Store> {
        if schema::version(&self.connection)? == schema::NEWEST {
            return Ok(self);
        }
        let copy = NamedTempFile::new()?;
        self.connection.execute("VACUUM INTO ?", [copy.path().to_string_lossy()])?;
        let mut store = Store::connect(copy.path())?.upgraded()?;
        store.copy = Some(copy);
        Ok(store)
    }

    fn begin(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?)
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
