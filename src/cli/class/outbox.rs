//! Reports wait here, a file each, until the server has stored them.

use super::link::{Link, Refused};
use super::protocol::{MOST_MESSAGE_BYTES, Report, Timing};
use crate::cli::host::{Workspace, files, process};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::{File, TryLockError};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

/// A check looks this long to see whether its report has gone, so that it can say if not.
const GLANCE: Duration = Duration::from_millis(250);
const RETRY_EVERY: Duration = Duration::from_secs(3);
/// After that, the next check tries again.
const RETRY_FOR: Duration = Duration::from_secs(3600);

#[derive(Serialize, Deserialize)]
struct Queued {
    format: u64,
    report: Report,
}

fn folder(link: &Link, workspace: &Workspace) -> PathBuf {
    workspace.root.join("outbox").join(link.class())
}

/// Oldest first.
fn waiting(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .collect();
    paths.sort();
    paths
}

/// One check, as a class hears of it.
pub struct Checked<'a> {
    pub exercise: &'a str,
    pub source: &'a str,
    /// `None` for a pass.
    pub diagnosis: Option<String>,
    pub message: String,
    pub timing: Option<Timing>,
}

/// Returns a note for the learner, unless all went well or they are in no class.
pub fn report(workspace: &Workspace, checked: Checked) -> Option<String> {
    queue(workspace, checked).unwrap_or_else(|why| Some(format!("This check was not reported to your class: {why:#}")))
}

fn queue(workspace: &Workspace, checked: Checked) -> Result<Option<String>> {
    let Some(link) = Link::current(workspace)? else { return Ok(None) };
    let Checked { exercise, source, diagnosis, mut message, timing } = checked;
    message.truncate(message.floor_char_boundary(MOST_MESSAGE_BYTES));
    let (folder, now) = (folder(&link, workspace), chrono::Utc::now());
    let report = Report {
        id: files::token(),
        exercise: exercise.into(),
        diagnosis,
        message,
        source: source.into(),
        timing,
        age_seconds: 0,
        made_at_micros: Some(now.timestamp_micros()),
    };
    report.validate()?;
    let path = folder.join(format!("{}-{}.json", now.timestamp_micros(), report.id));
    files::write_secret(&path, serde_json::to_vec(&Queued { format: 1, report })?)?;
    let _ = start_sending(&link, workspace);
    let start = Instant::now();
    while path.exists() && start.elapsed() < GLANCE {
        std::thread::sleep(Duration::from_millis(5));
    }
    let note = || {
        format!(
            "The class server has not answered yet, so this report is queued and will be sent later ({} waiting).",
            waiting(&folder).len()
        )
    };
    Ok(path.exists().then(note))
}

/// In a process that outlives this one.
pub fn start_sending(link: &Link, workspace: &Workspace) -> Result<()> {
    if !waiting(&folder(link, workspace)).is_empty() {
        let mut sender = process::ourselves(process::Role::Send)?;
        sender.env("WARPBOOK_WORKSPACE", &workspace.root).current_dir("/").process_group(0);
        let mut sender = sender.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        std::thread::Builder::new().spawn(move || sender.wait())?;
    }
    Ok(())
}

/// Two of these at once do no harm, as the server stores each report once.
fn send_all(link: &Link, folder: &Path) -> Result<()> {
    for path in waiting(folder) {
        let sent = files::read_versioned(&path, 1).map(|Queued { report, .. }| {
            let waited = report.made_at_micros.map_or(0, |made| chrono::Utc::now().timestamp() - made / 1_000_000);
            let age_seconds = waited.try_into().unwrap_or(0);
            link.post::<serde_json::Value>("/reports", &Report { age_seconds, ..report })
        });
        let _ = match sent {
            Ok(Ok(_)) => std::fs::remove_file(&path),
            Ok(Err(why)) if !why.is::<Refused>() => return Err(why),
            // It is kept, but must not hold up the rest.
            _ => std::fs::rename(&path, path.with_extension("refused")),
        };
    }
    Ok(())
}

pub fn send_in_background() -> Result<()> {
    let (workspace, start) = (Workspace::open()?, Instant::now());
    // The link is read afresh each time, since the learner may leave or the server move.
    while let Some(link) = Link::current(&workspace)?
        .filter(|link| start.elapsed() < RETRY_FOR && !waiting(&folder(link, &workspace)).is_empty())
    {
        let (folder, before) = (folder(&link, &workspace), Instant::now());
        let first = waiting(&folder).into_iter().next();
        if send_all(&link, &folder).is_err() || first.is_some_and(|first| first.exists()) {
            // One process is enough to keep trying.
            let lock = File::create(folder.join("retrying"))?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                break;
            }
            std::thread::sleep(RETRY_EVERY.saturating_sub(before.elapsed()).max(GLANCE));
        }
    }
    Ok(())
}

pub fn send_now(workspace: &Workspace) -> Result<()> {
    let link = Link::require(workspace)?;
    let folder = folder(&link, workspace);
    send_all(&link, &folder).with_context(|| format!("{} reports are still waiting", waiting(&folder).len()))?;
    println!("No report is waiting.");
    Ok(())
}
