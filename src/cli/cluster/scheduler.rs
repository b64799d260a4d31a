//! Slurm's and Grid Engine's commands, and what their answers mean.

use super::Request;
use crate::cli::host::{machine, process};
use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheduler {
    Slurm,
    Sge,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// With the reason.
    Waiting(String),
    /// It will never start, but is still in the queue.
    Stuck(String),
    /// With the node.
    Running(String),
    Exited(u8),
    /// By the user or the scheduler, with how.
    Stopped(String),
}

/// Words from a scheduler's error, and the likely fix.
const FIXES: [(&str, &str); 14] = [
    (
        "reservation",
        "check its name, and that it has opened and includes you: `scontrol show reservation`. --reservation '' leaves it out",
    ),
    ("invalid account", "give an account of yours with --account. `sacctmgr show associations user=$USER` lists them"),
    ("partition name", "choose one of the partitions that `sinfo -s` lists, with --partition"),
    ("invalid partition", "choose one of the partitions that `sinfo -s` lists, with --partition"),
    ("invalid qos", "leave out --qos, or choose one from `sacctmgr show qos`"),
    ("time limit", "ask for less with --time. `sinfo -o '%P %l'` shows the limits"),
    ("policy", "you have too many jobs, or asked for too much. Wait, or cancel one with `warpbook job cancel`"),
    (
        "configuration is not available",
        "no node there has what you asked for. Compare --gpus and --gpu-type with `sinfo -o '%P %G %f'`",
    ),
    ("gres", "compare --gpus and --gpu-type with `sinfo -o '%P %G'`"),
    ("unknown resource", "this cluster names its GPUs differently. Check the site, and see `qconf -sc`"),
    ("unknown queue", "choose one of the queues that `qconf -sql` lists, with --partition"),
    ("project", "give a project of yours with --account. `qconf -sprjl` lists them"),
    ("no suitable queues", "no node has what you asked for. Try fewer GPUs, another --gpu-type or less --time"),
    ("unable to contact", "the scheduler is not answering. Try again in a few minutes"),
];

/// The start of one of Slurm's reasons for waiting, and its meaning.
const REASONS: [(&str, &str); 8] = [
    ("Resources", "the GPUs or cores that it needs are busy"),
    ("Priority", "other jobs are ahead of it"),
    ("Reservation", "its reservation has not opened, or is full"),
    ("ReqNodeNotAvail", "its nodes are down or reserved; less --time may fit before maintenance"),
    ("Partition", "the partition is down, or the request is over its limits"),
    ("QOS", "you are at a limit on jobs or GPUs, until your other jobs end"),
    ("Assoc", "your account is at one of its limits"),
    ("JobHeld", "it is on hold: see `scontrol release`"),
];

fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    which::which(&name).ok().with_context(|| format!("there is no `{name}` on PATH. Run this on the cluster's login node, and check the site with `warpbook job site`"))?;
    process::output(command).map_err(|why| {
        let text = format!("{why:#}");
        FIXES
            .iter()
            .find(|(words, _)| text.to_lowercase().contains(words))
            .map_or(why, |(_, fix)| anyhow!("{text}\n  = help: {fix}"))
    })
}

impl Scheduler {
    pub fn on_path() -> Option<Scheduler> {
        [Scheduler::Slurm, Scheduler::Sge].into_iter().find(|scheduler| which::which(scheduler.submitter()).is_ok())
    }

    pub fn name(self) -> &'static str {
        if self == Scheduler::Slurm { "Slurm" } else { "Grid Engine" }
    }

    pub fn submitter(self) -> &'static str {
        if self == Scheduler::Slurm { "sbatch" } else { "qsub" }
    }

    /// Fails if the scheduler does not answer.
    pub fn ping(self) -> Result<()> {
        run(&mut if self == Scheduler::Slurm { Command::new("sinfo") } else { Command::new("qstat") }).map(drop)
    }

    /// Fails if there is no such reservation, open or not.
    pub fn find_reservation(self, name: &str) -> Result<()> {
        match self {
            Scheduler::Slurm => run(Command::new("scontrol").args(["show", "reservation", name])),
            Scheduler::Sge => run(Command::new("qrstat").args(["-ar", name])),
        }
        .map(drop)
    }

    /// Slurm rewrites `%` and `\` in a job's folder. Grid Engine rewrites `$`, and stops at a newline.
    pub fn misreads(folder: &Path) -> bool {
        folder.to_str().is_none_or(|path| path.contains(|next: char| next.is_control() || "%\\$".contains(next)))
    }

    /// Submits `folder/job.sh`, and returns the job's number.
    pub fn submit(self, folder: &Path, request: &Request) -> Result<String> {
        let mut command = Command::new(self.submitter());
        let from = if Scheduler::misreads(folder) { Path::new("/") } else { folder };
        command
            .arg(if self == Scheduler::Slurm { "--parsable" } else { "-terse" })
            .arg(folder.join("job.sh"))
            .current_dir(from)
            .env("PWD", from);
        // Slurm hands our environment to the job, and lets it override the script.
        let mut billing = request.billing.clone();
        let unset: Vec<_> = billing
            .fields()
            .into_iter()
            .filter(|(_, value)| value.is_none())
            .map(|(name, _)| name.replace("WARPBOOK", "SBATCH"))
            .collect();
        for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            let is_schedulers = (name.starts_with("SBATCH_") && !unset.contains(&name))
                || (name.starts_with("SLURM_") && !name.starts_with("SLURM_CONF"));
            if is_schedulers || machine::is_limit(&name) || (name == "TMPDIR" && machine::in_job()) {
                command.env_remove(name);
            }
        }
        let printed = run(&mut command)?;
        let id =
            printed.lines().filter_map(|line| line.split([';', '.']).next()).rfind(|word| word.parse::<u64>().is_ok());
        id.map(String::from).with_context(|| format!("{} gave no job number: {printed}", self.submitter()))
    }

    pub fn cancel(self, id: &str) -> Result<()> {
        run(Command::new(if self == Scheduler::Slurm { "scancel" } else { "qdel" }).arg(id)).map(drop)
    }

    /// `None` if the scheduler no longer knows the job, or knows only that it ended by itself.
    pub fn state(self, id: &str) -> Result<Option<State>> {
        if self == Scheduler::Sge {
            return sge_state(id);
        }
        let line =
            match run(Command::new("squeue").args(["--noheader", "--states=all", "--format=%T|%N|%r", "--jobs", id])) {
                Err(why) if why.to_string().contains("Invalid job id") => String::new(),
                other => other?,
            };
        // Accounting may be off.
        let accounted = || {
            run(Command::new("sacct").args(["-nXP", "--format=State,NodeList,Reason", "--jobs", id]))
                .unwrap_or_default()
        };
        Ok(slurm_state(&if line.is_empty() { accounted() } else { line }))
    }
}

fn slurm_state(line: &str) -> Option<State> {
    let [state, node, reason] = line.trim().splitn(3, '|').collect::<Vec<_>>()[..] else { return None };
    Some(match state.split(' ').next()? {
        "COMPLETED" | "FAILED" => return None,
        "RUNNING" | "COMPLETING" | "STAGE_OUT" | "SIGNALING" => State::Running(node.into()),
        "CANCELLED" => State::Stopped("it was cancelled".into()),
        "TIMEOUT" | "DEADLINE" => State::Stopped("it reached its time limit: ask for more with --time".into()),
        "OUT_OF_MEMORY" => State::Stopped("it ran out of memory".into()),
        "NODE_FAIL" | "BOOT_FAIL" | "PREEMPTED" => {
            State::Stopped(format!("it lost its node ({state}): submit it again"))
        }
        _ if reason == "None" => State::Waiting("the scheduler has not placed it yet".into()),
        _ => State::Waiting(
            REASONS
                .iter()
                .find(|(start, _)| reason.starts_with(start))
                .map_or(reason.into(), |(_, meaning)| format!("{meaning} ({reason})")),
        ),
    })
}

fn sge_state(id: &str) -> Result<Option<State>> {
    let xml = run(Command::new("qstat").arg("-xml"))?;
    let document = roxmltree::Document::parse(&xml).context("qstat's answer is not XML")?;
    let field = |job: roxmltree::Node, name: &str| {
        job.children()
            .find(|child| child.has_tag_name(name))
            .and_then(|child| child.text())
            .unwrap_or_default()
            .to_owned()
    };
    let Some(job) =
        document.descendants().find(|&job| job.has_tag_name("job_list") && field(job, "JB_job_number") == id)
    else {
        let account = run(Command::new("qacct").args(["-j", id])).unwrap_or_default();
        let failed = account
            .lines()
            .filter_map(|line| line.strip_prefix("failed"))
            .map(str::trim)
            .next_back()
            .filter(|code| *code != "0");
        return Ok(failed.map(|code| {
            State::Stopped(format!("Grid Engine ended it, as it does at the time limit (failed {code})"))
        }));
    };
    let detail = |label: &str| {
        let report = run(Command::new("qstat").args(["-j", id])).ok()?;
        Some(report.lines().find(|line| line.starts_with(label))?.split_once(':')?.1.trim().to_owned())
    };
    Ok(Some(match field(job, "state") {
        state if state.contains('E') => {
            State::Stuck(detail("error reason").unwrap_or("it is in an error state".into()))
        }
        state if state.contains('h') => State::Waiting("it is on hold: see `qrls`".into()),
        state if state.contains('q') => {
            State::Waiting(detail("scheduling info").unwrap_or("it is in the queue".into()))
        }
        _ => State::Running(field(job, "queue_name").rsplit('@').next().unwrap_or_default().into()),
    }))
}
