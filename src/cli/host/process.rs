//! Child processes that cannot outlive us, or run for ever.
//!
//! Work that cannot be interrupted, or that may crash, runs in a copy of this program. The parent
//! [`ask`]s a question as JSON on the child's stdin, and the child [`answer`]s on its stdout.

use super::streams::TakenStdout;
use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use rustix::process::{Pid, Signal};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{Seek, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const MOST_OUTPUT_BYTES: u64 = 16 << 20;
const POLL: Duration = Duration::from_millis(3);

/// For work that only Ctrl-C can stop.
pub static NEVER: AtomicBool = AtomicBool::new(false);

/// What a copy of this program is started for.
#[derive(Clone, Copy, ValueEnum)]
pub enum Role {
    /// Holds evcxr for a session.
    Worker,
    /// Loads and runs a session's cells.
    Runner,
    /// Compiles a CUDA cell.
    Compile,
    /// Judges a kernel on the simulator.
    Judge,
    /// Times a kernel on a GPU.
    Time,
    /// Builds and runs a whole program.
    Program,
    /// Sends the reports that wait in the outbox.
    Send,
}

pub fn ourselves(role: Role) -> Result<Command> {
    let role = role.to_possible_value().context("the role has no name")?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["internal", role.get_name()]);
    Ok(command)
}

/// Kills the child when the thread that starts it ends.
pub fn tied(command: &mut Command) -> &mut Command {
    #[cfg(target_os = "linux")]
    // SAFETY: it is one system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?));
    }
    command
}

/// Kills a child that leads a process group, with all that it started, and waits for it.
pub fn kill_group(child: &mut Child) -> Result<()> {
    // It fails only when they have all ended.
    let _ = rustix::process::kill_process_group(Pid::from_child(child), Signal::KILL);
    child.wait()?;
    Ok(())
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// What a tool that must succeed printed.
    pub fn success(self, command: &Command) -> Result<String> {
        let complaint = if self.stderr.trim().is_empty() { &self.stdout } else { &self.stderr };
        ensure!(self.status.success(), "{} failed: {}", command.get_program().display(), last_lines(complaint));
        Ok(self.stdout.trim_end().into())
    }
}

/// A child that prints into files, so that no thread is needed to keep it from blocking.
pub struct Running {
    child: Child,
    stdout: File,
    stderr: File,
}

impl Running {
    pub fn start(command: &mut Command) -> Result<Running> {
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;
        tied(command).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
        Ok(Running { child, stdout, stderr })
    }

    pub fn stdout_so_far(&self) -> Result<String> {
        text_of(&self.stdout)
    }

    /// Calls `watch` often until the child ends. An error from it ends the wait, but not the child.
    pub fn wait(&mut self, mut watch: impl FnMut(&Running) -> Result<()>) -> Result<Finished> {
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Ok(Finished { status, stdout: text_of(&self.stdout)?, stderr: text_of(&self.stderr)? });
            }
            watch(self)?;
            std::thread::sleep(POLL);
        }
    }

    fn printed_bytes(&self) -> Result<u64> {
        Ok(self.stdout.metadata()?.len() + self.stderr.metadata()?.len())
    }
}

/// It leaves the file's position alone, since the child shares that.
fn text_of(file: &File) -> Result<String> {
    let mut bytes = vec![0; file.metadata()?.len().min(MOST_OUTPUT_BYTES) as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// The child went over a limit, and was killed.
#[derive(Debug, thiserror::Error)]
#[error("it was stopped at the limit of {0}")]
pub struct Stopped(String);

pub fn run_limited(command: &mut Command, input: &[u8], seconds: u64, cancel: &AtomicBool) -> Result<Finished> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut running = Running::start(command.process_group(0).stdin(stdin))?;
    let start = Instant::now();
    let finished = running.wait(|running| {
        ensure!(!cancel.load(Ordering::Relaxed), warpbook::Error::Interrupted);
        ensure!(start.elapsed().as_secs() < seconds, Stopped(format!("{seconds} seconds")));
        let is_within_limit = running.printed_bytes()? <= MOST_OUTPUT_BYTES;
        ensure!(is_within_limit, Stopped(format!("{} MiB of output", MOST_OUTPUT_BYTES >> 20)));
        Ok(())
    });
    kill_group(&mut running.child)?;
    finished
}

/// Has a child in this role [`answer`] one question.
pub fn ask<T: DeserializeOwned>(role: Role, question: &impl Serialize, seconds: u64, cancel: &AtomicBool) -> Result<T> {
    let done = run_limited(&mut ourselves(role)?, &serde_json::to_vec(question)?, seconds, cancel)?;
    match serde_json::from_str::<Result<T, String>>(&done.stdout) {
        Ok(reply) => reply.map_err(anyhow::Error::msg),
        Err(_) => bail!("the process for this step ended early ({}): {}", done.status, last_lines(&done.stderr)),
    }
}

pub fn answer<Q: DeserializeOwned, T: Serialize>(work: impl FnOnce(Q) -> Result<T>) -> Result<()> {
    let mut stdout = TakenStdout::take()?;
    let question = serde_json::from_reader(std::io::stdin().lock())?;
    let reply = work(question).map_err(|error| format!("{error:#}"));
    Ok(stdout.file.write_all(&serde_json::to_vec(&reply)?)?)
}

/// Runs a tool that must succeed, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let done = tied(command).stdin(Stdio::null()).output();
    let done = done.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let stdout = String::from_utf8_lossy(&done.stdout).into();
    let stderr = String::from_utf8_lossy(&done.stderr).into();
    Finished { status: done.status, stdout, stderr }.success(command)
}

pub fn last_lines(text: &str) -> String {
    let lines: Vec<_> = text.trim().lines().collect();
    lines[lines.len().saturating_sub(12)..].join("\n")
}

/// Shows a page to someone sitting at this machine.
pub fn open_browser(address: &str) {
    let has = |name| std::env::var_os(name).is_some();
    if !has("SSH_CONNECTION") && (has("DISPLAY") || has("WAYLAND_DISPLAY")) {
        // The address is printed too, so a failure loses nothing.
        let _ = Command::new("xdg-open").arg(address).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    }
}
