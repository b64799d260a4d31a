//! Slurm. `squeue` knows a job until a few minutes after its end, and `sacct` knows it after that.

use super::dialect::{Dialect, Needs, Ticket, Words};
use super::refusal::{Cause, run};
use crate::cli::cluster::billing::{Billing, Key};
use crate::cli::cluster::state::State;
use crate::cli::host::{machine, process};
use anyhow::Result;
use std::process::Command;

/// The flags by which a site's file may ask for cores, or for memory. Slurm takes only one of each kind.
const CPU_FLAGS: &[&str] = &["--cpus-per-task", "--cpus-per-gpu", "-c"];
const MEMORY_FLAGS: &[&str] = &["--mem", "--mem-per-cpu", "--mem-per-gpu"];
const CLUSTER_FLAGS: &[&str] = &["--clusters", "--cluster", "-M"];
/// A command that starts in a job does not wait longer than this for the controller.
const PATIENCE_SECONDS: u64 = 3;

pub struct Slurm;

impl Dialect for Slurm {
    fn words(&self) -> &'static Words {
        &Words {
            name: "Slurm",
            submit: "sbatch",
            number_only_flag: "--parsable",
            cancel: "scancel",
            ping: "sinfo",
            show_queue: "squeue -u $USER",
            directive_prefix: "#SBATCH",
            log_pattern: "job-%j.log",
            job_number: "$SLURM_JOB_ID",
            submitted_from: "$SLURM_SUBMIT_DIR",
            exit_line: "exit \"$status\"",
        }
    }

    fn billing_flag(&self, key: Key) -> Option<&'static str> {
        match key {
            Key::Account => Some("--account="),
            Key::Partition => Some("--partition="),
            Key::Reservation => Some("--reservation="),
            Key::Qos => Some("--qos="),
        }
    }

    fn asks_for_cpus_and_memory(&self) -> bool {
        true
    }

    fn opening_directives(&self, job_name: &str, log: &str) -> Vec<String> {
        vec![format!("--job-name={job_name}"), format!("--output={log}")]
    }

    fn request_directives(&self, needs: &Needs) -> Vec<String> {
        let mut directives = vec![format!("--time={}", needs.time)];
        directives.extend(self.billing_directives(needs.billing));
        directives.extend_from_slice(&needs.site_directives);
        if let Some(cpus) = needs.cpus {
            directives.retain(|directive| !has_flag(directive, CPU_FLAGS));
            directives.push(format!("--cpus-per-task={cpus}"));
        }
        if let Some(memory) = needs.memory {
            directives.retain(|directive| !has_flag(directive, MEMORY_FLAGS));
            directives.push(format!("--mem={memory}"));
        }
        if needs.whole_node {
            directives.push("--exclusive".into());
        }
        directives
    }

    fn interactive_shell(&self, options: &str) -> String {
        format!("srun {options} --pty bash -l")
    }

    fn show_reservation(&self, name: &str) -> Command {
        let mut command = Command::new("scontrol");
        command.args(["show", "reservation", name]);
        command
    }

    fn cancel(&self, job: Ticket) -> Command {
        let mut command = in_the_cluster_of(job, self.words().cancel);
        command.arg(job.id);
        command
    }

    fn state(&self, job: Ticket) -> Result<Option<State>> {
        let row = match row_in_queue(job)? {
            Some(row) => Some(row),
            None => row_in_accounts(job),
        };
        Ok(row.and_then(read_state))
    }
}

/// As `--mem=8G`, `--mem 8G` and `-c4` do.
fn has_flag(directive: &str, flags: &[&str]) -> bool {
    let name = directive.trim().split(['=', ' ']).next().unwrap_or_default();
    let short_name = name.get(..2).unwrap_or_default();
    flags.contains(&name) || flags.contains(&short_name)
}

/// Slurm lets the environment overrule a script. A learner's own default stays, where the script gives no value.
pub fn overrides_the_script(variable: &str, billing: &Billing, directives: &[String]) -> bool {
    match variable {
        "SBATCH_ACCOUNT" => billing.account.is_some(),
        "SBATCH_PARTITION" => billing.partition.is_some(),
        "SBATCH_RESERVATION" => billing.reservation.is_some(),
        "SBATCH_QOS" => billing.qos.is_some(),
        "SBATCH_CLUSTERS" | "SLURM_CLUSTERS" => directives.iter().any(|directive| has_flag(directive, CLUSTER_FLAGS)),
        // These say where the cluster is.
        _ if variable.starts_with("SLURM_CONF") => false,
        _ => variable.starts_with("SBATCH_") || variable.starts_with("SLURM_"),
    }
}

/// The learner's default cluster may have changed since the job was submitted, and another has other jobs of this number.
fn in_the_cluster_of(job: Ticket, program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_remove("SLURM_CLUSTERS");
    command.args(job.cluster.map(|name| format!("--clusters={name}")));
    command
}

/// Whether Slurm says that it gives out this machine's GPUs, and gave this job none. No answer is a no.
pub fn withholds_gpus_from(id: &str) -> bool {
    let ask = |program: &str, words: &[&str]| {
        let mut command = in_the_cluster_of(Ticket { id, cluster: None }, program);
        let finished = process::run_limited(command.args(words), b"", PATIENCE_SECONDS, &process::NEVER).ok()?;
        finished.success(&command).ok()
    };
    let Some(report) = ask("scontrol", &["--details", "show", "job", "--", id]) else { return false };
    // Each line is as `Nodes=gpu001 CPU_IDs=0-3 Mem=4000 GRES=gpu:v100:1(IDX:0)`. In older releases it ends in `GRES_IDX=`.
    let shares: Vec<&str> = report.lines().filter_map(|line| line.trim().strip_prefix("Nodes=")).collect();
    if shares.is_empty() || !shares.iter().all(|share| share.ends_with("GRES=") || share.ends_with("GRES_IDX=")) {
        return false;
    }
    let nodes: Vec<&str> = shares.iter().filter_map(|share| share.split(' ').next()).collect();
    let table = ask("sinfo", &["--noheader", "--Node", "--format=%n %G", "--nodes", &nodes.join(",")]);
    table.is_some_and(|table| table.lines().any(is_this_machine_with_gpus))
}

/// Reads `HOST RESOURCES`, as in `gpu001 gpu:v100:4,mps:400`.
fn is_this_machine_with_gpus(line: &str) -> bool {
    let [host, resources] = line.split_whitespace().collect::<Vec<_>>()[..] else { return false };
    let is_this_machine = host.split('.').next() == machine::host_name().split('.').next();
    is_this_machine && resources.split(',').any(|resource| resource.starts_with("gpu:"))
}

/// What `squeue` or `sacct` says of a job.
struct Row {
    state: String,
    node: String,
    reason: String,
}

impl Row {
    /// The first `STATE|NODE|REASON`. A line that names the cluster may come before it.
    fn first_in(printed: &str) -> Option<Row> {
        printed.lines().find_map(|line| {
            let [state, node, reason] = line.trim().splitn(3, '|').collect::<Vec<_>>()[..] else { return None };
            Some(Row { state: state.into(), node: node.into(), reason: reason.into() })
        })
    }
}

fn row_in_queue(job: Ticket) -> Result<Option<Row>> {
    let words = ["--noheader", "--states=all", "--format=%T|%N|%r", "--jobs", job.id];
    match run(in_the_cluster_of(job, "squeue").args(words)) {
        Ok(printed) => Ok(Row::first_in(&printed)),
        Err(refusal) if refusal.cause == Cause::UnknownJob => Ok(None),
        Err(refusal) => Err(refusal.into()),
    }
}

/// `None` where accounting is off.
fn row_in_accounts(job: Ticket) -> Option<Row> {
    let words = ["-nXP", "--format=State,NodeList,Reason", "--jobs", job.id];
    Row::first_in(&run(in_the_cluster_of(job, "sacct").args(words)).ok()?)
}

fn read_state(row: Row) -> Option<State> {
    let Row { state, node, reason } = row;
    // sacct adds words, as in "CANCELLED by 1000".
    let first_word = state.split(' ').next()?;
    Some(match first_word {
        "COMPLETED" | "FAILED" => return None,
        "RUNNING" | "COMPLETING" | "STAGE_OUT" | "SIGNALING" => State::Running(node),
        "CANCELLED" => State::cancelled(),
        "TIMEOUT" | "DEADLINE" => State::Stopped("it reached its time limit: ask for more with --time".into()),
        "OUT_OF_MEMORY" => State::Stopped("it ran out of memory: ask for more with --mem".into()),
        "NODE_FAIL" | "BOOT_FAIL" | "PREEMPTED" => {
            State::Stopped(format!("it lost its node ({state}): submit it again"))
        }
        _ => State::Waiting(explain_wait(&reason)),
    })
}

/// A family of Slurm's reasons for waiting.
struct Reason {
    starts_with: &'static str,
    meaning: &'static str,
}

const REASONS: &[Reason] = &[
    Reason { starts_with: "Resources", meaning: "the GPUs or cores that it needs are busy" },
    Reason { starts_with: "Priority", meaning: "other jobs are ahead of it" },
    Reason { starts_with: "Reservation", meaning: "its reservation has not opened, or is full" },
    Reason {
        starts_with: "ReqNodeNotAvail",
        meaning: "its nodes are down or reserved; less --time may fit before maintenance",
    },
    Reason { starts_with: "Partition", meaning: "the partition is down, or the request is over its limits" },
    Reason { starts_with: "QOS", meaning: "you are at a limit on jobs or GPUs, until your other jobs end" },
    Reason { starts_with: "Assoc", meaning: "your account is at one of its limits" },
    Reason { starts_with: "JobHeld", meaning: "it is on hold: see `scontrol release`" },
];

fn explain_wait(reason: &str) -> String {
    if reason == "None" {
        return "the scheduler has not placed it yet".into();
    }
    match REASONS.iter().find(|known| reason.starts_with(known.starts_with)) {
        Some(known) => format!("{} ({reason})", known.meaning),
        None => reason.into(),
    }
}
