//! Fills `WARPBOOK_HOME`, a step at a time, when something is first needed.
//!
//! Each step has a folder, a lock and a `ready` mark of its own. So set-up is safe to interrupt or
//! to run twice at once, and a command waits only for the steps that it needs.

pub mod bundle;
pub mod cargo;
mod cells;
pub mod clang;
mod crates;
pub mod nvcc;
pub mod nvidia;
pub mod python;
pub mod toolchain;
pub mod wasm;

pub use cells::Cache;
pub use crates::ANALYSING;
pub use toolchain::require_cc;

use crate::cli::host::files;
use crate::cli::host::process::{self, Running};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use warpbook::internal::home;

const READY: &str = "ready";
/// A slow step says this often that it is still at work.
const PROGRESS_EVERY: Duration = Duration::from_secs(10);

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

    /// Tells whoever is waiting what is going on.
    pub fn tell(&self, news: &str) {
        (self.progress)(news);
    }

    pub fn step(&self, step: &str) {
        self.tell(&format!("Setting up: {step}"));
    }

    /// Runs a tool that must succeed, and returns what it printed. `how_far` reads its output so far.
    fn run_slowly(&self, step: &str, tool: &mut Command, how_far: impl Fn(&str) -> Option<String>) -> Result<String> {
        self.step(step);
        let start = Instant::now();
        let mut due = PROGRESS_EVERY;
        let finished = Running::start(tool.stdin(Stdio::null()))?.wait(|running| {
            if start.elapsed() >= due {
                due += PROGRESS_EVERY;
                let detail = how_far(&running.stdout_so_far()?).map(|far| format!(", {far}")).unwrap_or_default();
                self.step(&format!("{step} ({} s{detail})", start.elapsed().as_secs()));
            }
            Ok(())
        })?;
        finished.success(tool)
    }

    /// Does `work` and marks the folder ready, unless that has been done. Of two processes, the second waits.
    fn until_ready(&self, folder: &Path, work: impl FnOnce() -> Result<()>) -> Result<()> {
        if is_ready(folder) {
            return Ok(());
        }
        let on_wait = || self.step("waiting for another warpbook to finish a step");
        let _lock = files::lock(&folder.with_added_extension("lock"), on_wait).context(
            "WARPBOOK_HOME is not set up for this version: have its owner run `warpbook setup`, or name a folder of your own",
        )?;
        if !is_ready(folder) {
            work()?;
            files::write(&folder.join(READY), "")?;
        }
        Ok(())
    }

    /// The same, for work that starts from an empty folder.
    fn once(&self, folder: &Path, fill: impl FnOnce() -> Result<()>) -> Result<()> {
        self.until_ready(folder, || start_afresh(folder).and_then(|()| fill()))
    }
}

/// Throws away a step's half-done work.
fn start_afresh(folder: &Path) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder)?;
    }
    Ok(std::fs::create_dir_all(folder)?)
}

pub fn is_ready(folder: &Path) -> bool {
    folder.join(READY).exists()
}

/// Such as "glibc 2.28".
pub fn glibc() -> Result<String> {
    process::output(Command::new("getconf").arg("GNU_LIBC_VERSION")).context("this system has no glibc")
}

pub fn require_linux() -> Result<()> {
    ensure!(
        cfg!(target_os = "linux"),
        "NVIDIA's compiler, NVRTC, does not exist for this system, so cells cannot run here. `warpbook book` works. To run cells, use a cluster or a Linux container"
    );
    Ok(())
}
