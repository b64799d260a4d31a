//! The front end's hold on a worker process.

use super::Sink;
use super::worker::{BUILD, Reply, Request, Start};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{files, process};
use crate::cli::setup::Cache;
use anyhow::{Result, anyhow, bail};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The worker has this long to honour an interrupt, before it is killed.
const PATIENCE: Duration = Duration::from_millis(1600);
/// Smaller files of the cache are copied, since cargo may rewrite them.
const LINK_FROM_BYTES: u64 = 32 << 10;

pub struct Worker {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    log: PathBuf,
    ready: bool,
}

impl Worker {
    pub fn start(cache: &Cache, scratch: &Path) -> Result<Worker> {
        let build = scratch.join(BUILD);
        let _ = std::fs::remove_dir_all(&build);
        files::copy_tree(&cache.target, &build.join("target"), LINK_FROM_BYTES, |_| false)?;
        Worker::spawn(cache, scratch)
    }

    fn spawn(cache: &Cache, scratch: &Path) -> Result<Worker> {
        let log = scratch.join("worker.log");
        let mut command = process::ourselves(process::Role::Worker)?;
        // Not tied to us: it cleans up when its stdin closes.
        let mut child = command
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(&log)?)
            .spawn()?;
        let (Some(requests), Some(stdout)) = (child.stdin.take(), child.stdout.take()) else {
            bail!("the worker has no pipes")
        };
        let (sender, replies) = mpsc::sync_channel(16);
        let lines = BufReader::new(stdout).lines().map_while(Result::ok);
        std::thread::Builder::new().spawn(move || {
            lines.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|reply| sender.send(reply).ok())
        })?;
        let mut worker = Worker { child, requests, replies, log, ready: false };
        worker.send(&Start { cache: cache.clone(), scratch: scratch.into() })?;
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

/// Fills `cache.target` by starting a real session, so that later ones find just what they need.
pub fn prebuild(cache: &Cache, seed: Option<&Path>, progress: &dyn Fn(&str)) -> Result<()> {
    let scratch = Scratch::new()?;
    let target = scratch.path().join(BUILD).join("target");
    if let Some(seed) = seed {
        files::copy_tree(seed, &target, LINK_FROM_BYTES, |name| name.contains("warpbook"))?;
    }
    let mut worker = Worker::spawn(cache, scratch.path())?;
    let mut last_report = Instant::now();
    worker.wait_until_ready(|| {
        if last_report.elapsed().as_secs() >= 15 {
            last_report = Instant::now();
            let entries = std::fs::read_dir(cache.built(&target)).into_iter().flatten().flatten();
            let built =
                entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rlib")).count();
            progress(&format!("building the library for cells: {built} crates done"));
        }
        false
    })?;
    progress("preparing error messages for cells");
    // evcxr explains a variable that it cannot keep with `cargo check`, which has a build of its own.
    worker.ask(&Request::Execute("let closure = || ();".into()), &process::NEVER, &mut drop)?;
    drop(worker);
    let is_a_cell =
        |name: &str| name == "incremental" || ["libcode_", "libctx", "ctx"].iter().any(|start| name.starts_with(start));
    files::copy_tree(&target, &cache.target, u64::MAX, is_a_cell)
}
