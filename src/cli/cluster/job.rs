//! A submitted job: a folder in the workspace, which outlasts the scheduler's memory of it.

use super::scheduler::State;
use super::{Request, Scheduler, Task, script};
use crate::cli::host::status::FAILED;
use crate::cli::host::{Workspace, files, machine};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A shared file system may show the job's last files this long after it ends.
const FILE_DELAY: Duration = Duration::from_secs(5);
const MOST_POLL_SECONDS: f64 = 10.0;

#[derive(Serialize, Deserialize)]
pub struct Job {
    format: u64,
    pub id: String,
    pub name: String,
    scheduler: Scheduler,
    pub login_host: String,
    outcome: Option<State>,
    #[serde(skip)]
    folder: PathBuf,
}

impl Job {
    /// `files` are put beside the script.
    pub fn submit(workspace: &Workspace, request: &Request, task: &Task, files: &[(&str, &str)]) -> Result<Job> {
        let stamp = chrono::Utc::now().format("%Y%m%d-%H%M%S%.3f");
        let folder = workspace.root.join("jobs").join(format!("{stamp}-{}", script::plain_name(&task.name)));
        let hidden = Scheduler::misreads(&folder).then_some(folder.as_path());
        let text = script::render(request, task, workspace, hidden);
        files
            .iter()
            .chain([&("job.sh", text.as_str())])
            .try_for_each(|(name, text)| files::write(&folder.join(name), text))?;
        let scheduler = request.site.scheduler;
        let id = scheduler.submit(&folder, request).inspect_err(|_| drop(std::fs::remove_dir_all(&folder)))?;
        let login_host = request.site.login_host.clone().unwrap_or_else(machine::host_name);
        let job = Job { format: 1, id, name: task.name.clone(), scheduler, login_host, outcome: None, folder };
        job.save().with_context(|| format!("job {} was submitted, but cannot be followed", job.id))?;
        Ok(job)
    }

    fn save(&self) -> Result<()> {
        files::write(&self.folder.join("job.json"), serde_json::to_string_pretty(self)? + "\n")
    }

    /// Newest first.
    pub fn all(workspace: &Workspace) -> impl Iterator<Item = Result<Job>> {
        let entries = std::fs::read_dir(workspace.root.join("jobs")).into_iter().flatten().flatten();
        let mut folders: Vec<_> =
            entries.map(|entry| entry.path()).filter(|folder| folder.join("job.json").exists()).collect();
        folders.sort();
        folders
            .into_iter()
            .rev()
            .map(|folder| Ok(Job { folder: folder.clone(), ..files::read_versioned(&folder.join("job.json"), 1)? }))
    }

    /// With no number, the newest.
    pub fn find(workspace: &Workspace, id: Option<&str>) -> Result<Job> {
        let found = Job::all(workspace).flatten().find(|job| id.is_none_or(|id| job.id == id.trim()));
        found.with_context(|| {
            id.map_or("you have submitted no job".into(), |id| {
                format!("you submitted no job {id} from this workspace: see `warpbook job status`")
            })
        })
    }

    /// The newest job of this name, if it is waiting or running.
    pub fn active(workspace: &Workspace, name: &str) -> Result<Option<Job>> {
        let Some(mut job) = Job::all(workspace).flatten().find(|job| job.name == name) else { return Ok(None) };
        Ok(job.state()?.exit_code().is_none().then_some(job))
    }

    /// With no suffix, the folder of results.
    pub fn file(&self, suffix: &str) -> PathBuf {
        self.folder.join(format!("job-{}{suffix}", self.id))
    }

    pub fn state(&mut self) -> Result<State> {
        if let Some(outcome) = &self.outcome {
            return Ok(outcome.clone());
        }
        let state = match self.scheduler.state(&self.id)? {
            Some(state) => state,
            None => self.read_soon(".exit").and_then(|code| code.trim().parse().ok()).map_or_else(
                || State::Stopped("it was killed or cancelled, and left no exit code".into()),
                State::Exited,
            ),
        };
        if matches!(state, State::Exited(_) | State::Stopped(_)) {
            // `cancel`, in another terminal, knows better.
            let noted = files::read_versioned::<Job>(&self.folder.join("job.json"), 1).ok().and_then(|job| job.outcome);
            return self.end(noted.unwrap_or(state));
        }
        Ok(state)
    }

    fn end(&mut self, outcome: State) -> Result<State> {
        self.outcome = Some(outcome.clone());
        self.save().map(|()| outcome)
    }

    /// Reads a file that the job wrote as it ended.
    pub fn read_soon(&self, suffix: &str) -> Option<String> {
        let start = Instant::now();
        loop {
            // Listing the folder makes NFS look again.
            let text = std::fs::read_dir(&self.folder)
                .and_then(|_| std::fs::read_to_string(self.file(suffix)))
                .ok()
                .filter(|text| !text.is_empty());
            if text.is_some() || start.elapsed() > FILE_DELAY {
                return text;
            }
            std::thread::sleep(Duration::from_millis(250));
        }
    }

    /// Returns false if it had already ended.
    pub fn cancel(&mut self) -> Result<bool> {
        if matches!(self.state()?, State::Exited(_) | State::Stopped(_)) {
            return Ok(false);
        }
        self.scheduler.cancel(&self.id)?;
        self.end(State::Stopped("it was cancelled".into())).map(|_| true)
    }

    /// Until the job ends, or `is_enough`. The scheduler is asked less and less often, as a whole class may be asking.
    pub fn wait(&mut self, tell: &dyn Fn(&str), mut is_enough: impl FnMut(&Job) -> Result<bool>) -> Result<State> {
        let (start, mut told, mut failures) = (Instant::now(), None, 0);
        loop {
            match self.state() {
                Ok(state) if state.exit_code().is_some() => return is_enough(self).map(|_| state),
                Ok(state) if told.as_ref() != Some(&state) => tell(&format!("Job {} {}", self.id, told.insert(state))),
                Ok(_) => failures = 0,
                Err(why) if failures >= 5 || told.is_none() => return Err(why),
                Err(_) => failures += 1,
            }
            let next = Instant::now()
                + Duration::from_secs_f64((start.elapsed().as_secs_f64() / 5.0).clamp(0.5, MOST_POLL_SECONDS));
            while Instant::now() < next {
                if let (true, Some(state)) = (is_enough(self)?, &told) {
                    return Ok(state.clone());
                }
                std::thread::sleep(Duration::from_millis(250));
            }
        }
    }

    /// Waits for a server in the job to write its address, and returns that file.
    pub fn wait_for_address(&mut self) -> Result<PathBuf> {
        let state = self.wait(&|news| eprintln!("{news}"), |job| Ok(job.file(".address").exists()))?;
        anyhow::ensure!(state.exit_code().is_none(), "{}", self.failure(&state));
        Ok(self.file(".address"))
    }

    pub fn failure(&self, state: &State) -> String {
        let log = std::fs::read(self.file(".log")).unwrap_or_default();
        format!("job {} {state}\n{}", self.id, crate::cli::host::process::last_lines(&String::from_utf8_lossy(&log)))
            .trim_end()
            .into()
    }

    /// Copies the log from `offset` on, and moves that to its end.
    pub fn copy_log(&self, offset: &mut u64, to: &mut dyn Write) -> Result<()> {
        if let Ok(mut log) = std::fs::File::open(self.file(".log")) {
            log.seek(SeekFrom::Start(*offset))?;
            *offset += std::io::copy(&mut Read::by_ref(&mut log), to)?;
        }
        Ok(to.flush()?)
    }

    /// Shows the log as it grows, and returns the job's exit code.
    pub fn follow(&mut self, to: &mut dyn Write) -> Result<u8> {
        let mut offset = 0;
        let state = self.wait(&|news| eprintln!("{news}"), |job| job.copy_log(&mut offset, to).map(|()| false))?;
        eprintln!("Job {} {state}", self.id);
        if std::fs::read_dir(self.file("")).is_ok_and(|mut entries| entries.next().is_some()) {
            eprintln!("Its results are in {}", self.file("").display());
        }
        Ok(state.exit_code().unwrap_or(FAILED))
    }

    pub fn to_json(&self, state: &State) -> serde_json::Value {
        let (word, reason) = match state {
            State::Waiting(why) => ("waiting", Some(why)),
            State::Stuck(why) => ("stuck", Some(why)),
            State::Running(_) => ("running", None),
            State::Exited(0) => ("completed", None),
            State::Exited(_) => ("failed", None),
            State::Stopped(why) => ("stopped", Some(why)),
        };
        let code = if let State::Exited(code) = state { Some(code) } else { None };
        serde_json::json!({"id": self.id, "name": self.name, "state": word, "reason": reason, "exit_code": code,
            "log": self.file(".log").to_string_lossy(), "results": self.file("").to_string_lossy()})
    }
}

impl State {
    /// `None` while there is something to wait for.
    pub fn exit_code(&self) -> Option<u8> {
        match self {
            State::Waiting(_) | State::Running(_) => None,
            State::Exited(code) => Some(*code),
            State::Stuck(_) | State::Stopped(_) => Some(FAILED),
        }
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            State::Waiting(why) => write!(f, "is waiting: {why}"),
            State::Stuck(why) => write!(f, "cannot start, so cancel it: {why}"),
            State::Running(node) => write!(f, "is running on {node}"),
            State::Exited(0) => write!(f, "completed"),
            State::Exited(code) => write!(f, "failed with exit code {code}"),
            State::Stopped(why) => write!(f, "was stopped: {why}"),
        }
    }
}
