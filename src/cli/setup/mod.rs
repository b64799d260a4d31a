//! Fills `WARPBOOK_HOME`, a step at a time, when something is first needed.

pub mod bundle;
mod cells;
mod crates;
pub mod nvidia;
pub mod python;
pub mod toolchain;

pub use cells::Cache;
pub use crates::ANALYSING;
pub use toolchain::require_cc;

use crate::cli::host::files;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use warpbook::internal::home;

const READY: &str = "ready";

fn offline_mark() -> PathBuf {
    home().join("offline")
}

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    offline: bool,
    progress: &'a dyn Fn(&str),
}

impl<'a> Setup<'a> {
    pub fn new(progress: &'a dyn Fn(&str)) -> Setup<'a> {
        Setup { offline: offline_mark().exists(), progress }
    }

    pub fn in_terminal() -> Setup<'static> {
        Setup::new(&|step| eprintln!("{step}"))
    }

    /// Tells whoever is waiting what is going on.
    pub fn tell(&self, news: &str) {
        (self.progress)(news);
    }

    fn step(&self, step: &str) {
        self.tell(&format!("Setting up: {step}"));
    }

    pub fn offline(self, offline: bool) -> Setup<'a> {
        Setup { offline, ..self }
    }

    /// Later commands would otherwise wait for a network that is not there.
    pub fn remember_network(&self) -> Result<()> {
        if self.offline && !offline_mark().exists() {
            files::write(&offline_mark(), "")?;
        } else if !self.offline && nvidia::is_installed() {
            let _ = std::fs::remove_file(offline_mark());
        }
        Ok(())
    }

    /// Fills a folder unless that has been done. Half-done work is thrown away, and of two
    /// processes the second waits.
    fn once(&self, folder: &Path, fill: impl FnOnce() -> Result<()>) -> Result<()> {
        if is_ready(folder) {
            return Ok(());
        }
        let lock = files::lock(&folder.with_added_extension("lock"), || {
            self.step("waiting for another warpbook to finish a step")
        });
        let _lock = lock.context("WARPBOOK_HOME is not set up for this version: have its owner run `warpbook setup`, or name a folder of your own")?;
        if !is_ready(folder) {
            if folder.exists() {
                std::fs::remove_dir_all(folder)?;
            }
            std::fs::create_dir_all(folder)?;
            fill()?;
            files::write(&folder.join(READY), "")?;
        }
        Ok(())
    }
}

pub fn is_ready(folder: &Path) -> bool {
    folder.join(READY).exists()
}

pub fn require_linux() -> Result<()> {
    ensure!(
        cfg!(target_os = "linux"),
        "NVIDIA's compiler, NVRTC, does not exist for this system, so cells cannot run here. `warpbook book` works. To run cells, use a cluster or a Linux container"
    );
    Ok(())
}
