//! Reports wait here, a file each, until the server has stored them.
//!
//! Each class has a folder of its own. A file's name starts with the time of its check, so names sort oldest first.

use crate::cli::class::link::Link;
use crate::cli::class::protocol::Report;
use crate::cli::host::{Workspace, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Queued {
    format: u64,
    report: Report,
}

pub struct Queue {
    folder: PathBuf,
}

impl Queue {
    pub fn of(link: &Link, workspace: &Workspace) -> Queue {
        Queue { folder: workspace.root.join("outbox").join(link.address.class_id()) }
    }

    /// Returns the report's file.
    pub fn add(&self, report: Report) -> Result<PathBuf> {
        let file = self.file_for(&report);
        write(&file, report)?;
        Ok(file)
    }

    pub fn holds(&self, report: &Report) -> bool {
        self.file_for(report).exists()
    }

    fn file_for(&self, report: &Report) -> PathBuf {
        self.folder.join(format!("{}-{}.json", report.made_at_micros.unwrap_or_default(), report.id))
    }

    /// Oldest first.
    pub fn waiting(&self) -> Vec<PathBuf> {
        let Ok(entries) = std::fs::read_dir(&self.folder) else { return Vec::new() };
        let mut waiting: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        waiting.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
        waiting.sort();
        waiting
    }

    /// Locked by the one sender that keeps trying while the server is down.
    pub fn retry_lock(&self) -> PathBuf {
        self.folder.join("retrying")
    }
}

pub fn write(file: &Path, report: Report) -> Result<()> {
    files::write_secret(file, serde_json::to_vec(&Queued { format: FORMAT, report })?)
}

pub fn read(file: &Path) -> Result<Report> {
    let queued: Queued = files::read_versioned(file, FORMAT)?;
    Ok(queued.report)
}

/// Another sender may have been quicker, so a failure is no error.
pub fn remove(file: &Path) {
    let _ = std::fs::remove_file(file);
}

/// For a report that can never be sent. It is kept, but must not hold up the rest.
pub fn set_aside(file: &Path) {
    let _ = std::fs::rename(file, file.with_extension("refused"));
}
