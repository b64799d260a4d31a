//! Waiting for a job, and for the files that it writes.
//!
//! A look at a file is cheap, so files are watched closely. The scheduler is asked less and less
//! often, as a whole class may be asking.

use super::{Job, JobFile};
use crate::cli::cluster::state::State;
use crate::cli::host::process;
use crate::cli::host::status::FAILED;
use anyhow::{Result, ensure};
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A shared file system may show the job's last files this long after it ends.
const FILE_DELAY: Duration = Duration::from_secs(5);
const FILE_POLL: Duration = Duration::from_millis(250);
const SHORTEST_SCHEDULER_POLL: Duration = Duration::from_millis(500);
const LONGEST_SCHEDULER_POLL: Duration = Duration::from_secs(10);
/// A busy scheduler sometimes fails to answer, while the job is well.
const MOST_FAILED_POLLS: u32 = 5;

impl Job {
    /// Until the job ends, or `is_enough`. Each change of state is passed to `tell`.
    pub fn wait(&mut self, tell: &dyn Fn(&str), mut is_enough: impl FnMut(&Job) -> Result<bool>) -> Result<State> {
        let start = Instant::now();
        let mut state = self.state()?;
        let mut told = None;
        let mut failed_polls = 0;
        while state.is_active() {
            if told.as_ref() != Some(&state) {
                tell(&format!("Job {} {state}", self.id));
                told = Some(state.clone());
            }
            let pause = (start.elapsed() / 5).clamp(SHORTEST_SCHEDULER_POLL, LONGEST_SCHEDULER_POLL);
            let next_poll = Instant::now() + pause;
            while Instant::now() < next_poll {
                if is_enough(self)? {
                    return Ok(state);
                }
                std::thread::sleep(FILE_POLL);
            }
            match self.state() {
                Ok(newer) => {
                    state = newer;
                    failed_polls = 0;
                }
                Err(_) if failed_polls < MOST_FAILED_POLLS => failed_polls += 1,
                Err(why) => return Err(why),
            }
        }
        // The caller gets a last look, at the end of the log for example.
        is_enough(self)?;
        Ok(state)
    }

    /// Waits for a server in the job to write its address, and returns that file.
    pub fn wait_for_address(&mut self) -> Result<PathBuf> {
        let address = self.file(JobFile::Address);
        let state = self.wait(&|news| eprintln!("{news}"), |_| Ok(address.exists()))?;
        ensure!(state.is_active(), "{}", self.failure(&state));
        Ok(address)
    }

    /// Shows the log as it grows, and returns the job's exit code.
    pub fn follow(&mut self, to: &mut dyn Write) -> Result<u8> {
        let mut copied_bytes = 0;
        let state = self.wait(&|news| eprintln!("{news}"), |job| {
            copied_bytes += job.copy_log(copied_bytes, to)?;
            Ok(false)
        })?;
        eprintln!("Job {} {state}", self.id);
        let results = self.file(JobFile::Results);
        if std::fs::read_dir(&results).is_ok_and(|mut entries| entries.next().is_some()) {
            eprintln!("Its results are in {}", results.display());
        }
        Ok(state.exit_code().unwrap_or(FAILED))
    }

    /// Copies the log, if there is one yet, from this byte on. Returns how many bytes that was.
    pub fn copy_log(&self, from_byte: u64, to: &mut dyn Write) -> Result<u64> {
        let Ok(mut log) = std::fs::File::open(self.file(JobFile::Log)) else { return Ok(0) };
        log.seek(SeekFrom::Start(from_byte))?;
        let copied_bytes = std::io::copy(&mut log, to)?;
        to.flush()?;
        Ok(copied_bytes)
    }

    /// Reads a file that the job wrote as it ended.
    pub fn read_soon(&self, file: JobFile) -> Option<String> {
        let start = Instant::now();
        loop {
            // Listing the folder makes NFS look again.
            if std::fs::read_dir(&self.folder).is_ok()
                && let Ok(text) = std::fs::read_to_string(self.file(file))
                && !text.is_empty()
            {
                return Some(text);
            }
            if start.elapsed() > FILE_DELAY {
                return None;
            }
            std::thread::sleep(FILE_POLL);
        }
    }

    /// How the job ended, with the last lines of its log.
    pub fn failure(&self, state: &State) -> String {
        let log = std::fs::read(self.file(JobFile::Log)).unwrap_or_default();
        let last_lines = process::last_lines(&String::from_utf8_lossy(&log));
        format!("job {} {state}\n{last_lines}", self.id).trim_end().into()
    }
}
