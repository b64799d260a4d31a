//! The two flags that say where a class's files are. Several commands share them, and so agree on the defaults.

use crate::cli::class::store::Store;
use crate::cli::host::Workspace;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Database {
    /// The class database [default: class.db in your workspace]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Folder {
    /// The folder that the learners read [default: `class` in your workspace]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Database {
    pub fn path(&self) -> Result<PathBuf> {
        match &self.db {
            Some(path) => Ok(std::path::absolute(path)?),
            None => Ok(Workspace::open()?.root.join("class.db")),
        }
    }

    pub fn open(&self) -> Result<Store> {
        Store::open(&self.path()?)
    }

    pub fn open_to_read(&self) -> Result<Store> {
        Store::open_to_read(&self.path()?)
    }
}

impl Folder {
    pub fn path(&self) -> Result<PathBuf> {
        match &self.folder {
            Some(path) => Ok(std::path::absolute(path)?),
            None => Ok(Workspace::open()?.class_folder()),
        }
    }
}
