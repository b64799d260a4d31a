//! The front end's hold on a worker process.

use super::Sink;
use super::messages::{Folders, Reply, Request, Start};
use crate::cli::host::process::{self, Role};
use crate::cli::setup::Cache;
use anyhow::{Context, Result, anyhow, bail};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The worker has this long to honour an interrupt, before it is killed.
const PATIENCE: Duration = Duration::from_millis(1600);

pub struct Worker {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    log: PathBuf,
    ready: bool,
}

impl Worker {
    pub fn start(cache: &Cache, folders: Folders) -> Result<Worker> {
        // An earlier worker of this session may have left one.
        let _ = std::fs::remove_dir_all(folders.build());
        cache.copy_build(&folders.target())?;
        let log = folders.worker_log();
        let mut command = process::ourselves(Role::Worker)?;
        // Not tied to us: it cleans up when its stdin closes.
        let mut child = command
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(&log)?)
            .spawn()?;
        let requests = child.stdin.take().context("the worker has no stdin")?;
        let stdout = child.stdout.take().context("the worker has no stdout")?;
        let (sender, replies) = mpsc::sync_channel(16);
        let lines = BufReader::new(stdout).lines().map_while(Result::ok);
        std::thread::Builder::new().spawn(move || {
            lines.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|reply| sender.send(reply).ok())
        })?;
        let mut worker = Worker { child, requests, replies, log, ready: false };
        worker.send(&Start { cache: cache.clone(), folders })?;
        Ok(worker)
    }

    fn send(&mut self, message: &impl serde::Serialize) -> Result<()> {
        let line = serde_json::to_string(message)? + "\n";
        self.requests.write_all(line.as_bytes()).map_err(|_| self.death())
    }

    fn receive(&self) -> Result<Option<Reply>> {
        match self.replies.recv_timeout(Duration::from_millis(20)) {
            Ok(reply) => Ok(Some(reply)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(self.death()),
        }
    }

    fn death(&self) -> anyhow::Error {
        let log = process::last_lines(&std::fs::read_to_string(&self.log).unwrap_or_default());
        anyhow!(
            "the process that builds cells stopped{}",
            if log.is_empty() { ". It may have run out of memory".into() } else { format!(":\n{log}") }
        )
    }

    /// Returns false if `give_up` says so first.
    pub fn wait_until_ready(&mut self, mut give_up: impl FnMut() -> bool) -> Result<bool> {
        while !self.ready && !give_up() {
            self.ready = matches!(self.receive()?, Some(Reply::Ready));
        }
        Ok(self.ready)
    }

    /// After an error, the worker is of no further use.
    pub fn ask(&mut self, request: &Request, interrupt: &AtomicBool, sink: Sink) -> Result<Reply> {
        self.send(request)?;
        let mut interrupted: Option<Instant> = None;
        loop {
            match self.receive()? {
                Some(Reply::Output(output)) => sink(output),
                Some(reply) => return Ok(reply),
                None => {}
            }
            if interrupted.is_some_and(|since| since.elapsed() > PATIENCE) {
                bail!(super::errors::INTERRUPTED);
            } else if interrupted.is_none() && interrupt.load(Ordering::Relaxed) {
                interrupted = Some(Instant::now());
                self.send(&Request::Interrupt)?;
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = process::kill_group(&mut self.child);
    }
}
