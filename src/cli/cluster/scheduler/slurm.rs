//! Slurm. `squeue` knows a job until a few minutes after its end, and `sacct` knows it after that.

use super::dialect::{Dialect, Needs, Words};
use super::refusal::{Cause, run};
use crate::cli::cluster::billing::{Billing, Key};
use crate::cli::cluster::state::State;
use anyhow::Result;
use std::process::Command;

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

    fn opening_directives(&self, job_name: &str, log: &str) -> Vec<String> {
        vec![format!("--job-name={job_name}"), format!("--output={log}")]
    }

    fn request_directives(&self, needs: &Needs) -> Vec<String> {
        let mut directives = vec![format!("--time={}", needs.time)];
        directives.extend(self.billing_directives(needs.billing));
        directives.extend_from_slice(&needs.site_directives);
        if let Some(cpus) = needs.cpus {
            directives.push(format!("--cpus-per-task={cpus}"));
        }
        if let Some(memory_gb) = needs.memory_gb {
            directives.push(format!("--mem={memory_gb}G"));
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

    fn state(&self, id: &str) -> Result<Option<State>> {
        let line = match line_in_queue(id)? {
            Some(line) => line,
            None => line_in_accounts(id),
        };
        Ok(read_state(&line))
    }
}

/// Slurm lets the environment overrule a script. A learner's own default stays, where the script gives no value.
pub fn overrides_the_script(variable: &str, billing: &Billing) -> bool {
    match variable {
        "SBATCH_ACCOUNT" => billing.account.is_some(),
        "SBATCH_PARTITION" => billing.partition.is_some(),
        "SBATCH_RESERVATION" => billing.reservation.is_some(),
        "SBATCH_QOS" => billing.qos.is_some(),
        // These say where the cluster is.
        _ if variable.starts_with("SLURM_CONF") => false,
        _ => variable.starts_with("SBATCH_") || variable.starts_with("SLURM_"),
    }
}

fn line_in_queue(id: &str) -> Result<Option<String>> {
    match run(Command::new("squeue").args(["--noheader", "--states=all", "--format=%T|%N|%r", "--jobs", id])) {
        Ok(line) if line.is_empty() => Ok(None),
        Ok(line) => Ok(Some(line)),
        Err(refusal) if refusal.cause == Cause::UnknownJob => Ok(None),
        Err(refusal) => Err(refusal.into()),
    }
}

/// Empty where accounting is off.
fn line_in_accounts(id: &str) -> String {
    run(Command::new("sacct").args(["-nXP", "--format=State,NodeList,Reason", "--jobs", id])).unwrap_or_default()
}

/// Reads `STATE|NODE|REASON`.
fn read_state(line: &str) -> Option<State> {
    let (state, rest) = line.trim().split_once('|')?;
    let (node, reason) = rest.split_once('|')?;
    // sacct adds words, as in "CANCELLED by 1000".
    let first_word = state.split(' ').next()?;
    Some(match first_word {
        "COMPLETED" | "FAILED" => return None,
        "RUNNING" | "COMPLETING" | "STAGE_OUT" | "SIGNALING" => State::Running(node.into()),
        "CANCELLED" => State::cancelled(),
        "TIMEOUT" | "DEADLINE" => State::Stopped("it reached its time limit: ask for more with --time".into()),
        "OUT_OF_MEMORY" => State::Stopped("it ran out of memory".into()),
        "NODE_FAIL" | "BOOT_FAIL" | "PREEMPTED" => {
            State::Stopped(format!("it lost its node ({state}): submit it again"))
        }
        _ => State::Waiting(explain_wait(reason)),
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
