//! The folder that holds a person's own work.

use super::files;
use anyhow::{Context, Result};
use std::path::PathBuf;

/// Within a class's folder.
pub const RECORDINGS: &str = "recordings";

/// Its folders are made when something is first written.
#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    pub fn open() -> Result<Workspace> {
        let root = files::folder_in("WARPBOOK_WORKSPACE").or_else(|| Some(std::env::home_dir()?.join("warpbook")));
        Ok(Workspace { root: root.context("there is no home folder: set WARPBOOK_WORKSPACE")? })
    }

    /// What an instructor prepares for a class, unless they name another folder.
    pub fn class_folder(&self) -> PathBuf {
        self.root.join("class")
    }
}
