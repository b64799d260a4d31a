//! Grid Engine. `qstat` knows a job until it ends, and `qacct` knows it after that.

use super::dialect::{Dialect, Needs, Ticket, Words};
use super::refusal::run;
use crate::cli::cluster::billing::Key;
use crate::cli::cluster::state::State;
use anyhow::{Context, Result};
use roxmltree::{Document, Node};
use std::process::Command;

pub struct GridEngine;

impl Dialect for GridEngine {
    fn words(&self) -> &'static Words {
        &Words {
            name: "Grid Engine",
            submit: "qsub",
            number_only_flag: "-terse",
            cancel: "qdel",
            ping: "qstat",
            show_queue: "qstat",
            directive_prefix: "#$",
            log_pattern: "job-$JOB_ID.log",
            job_number: "$JOB_ID",
            submitted_from: "$SGE_O_WORKDIR",
            exit_line: "exit $((status < 99 ? status : 1)) # Grid Engine reruns a job after 99, and holds it after 100",
        }
    }

    fn billing_flag(&self, key: Key) -> Option<&'static str> {
        match key {
            Key::Account => Some("-P "),
            Key::Partition => Some("-q "),
            Key::Reservation => Some("-ar "),
            Key::Qos => None,
        }
    }

    fn opening_directives(&self, job_name: &str, log: &str) -> Vec<String> {
        vec![
            format!("-N {job_name}"),
            "-S /bin/bash".into(),
            "-cwd".into(),
            "-j y".into(),
            format!("-o {log}"),
            // Refuse a job that no node could ever run.
            "-w e".into(),
        ]
    }

    /// Each centre has its own names for those.
    fn asks_for_cpus_and_memory(&self) -> bool {
        false
    }

    fn request_directives(&self, needs: &Needs) -> Vec<String> {
        let mut directives = vec![format!("-l h_rt={}", needs.time)];
        directives.extend(self.billing_directives(needs.billing));
        directives.extend_from_slice(&needs.site_directives);
        directives
    }

    fn interactive_shell(&self, options: &str) -> String {
        format!("qrsh {options} -pty y bash -l")
    }

    fn show_reservation(&self, name: &str) -> Command {
        let mut command = Command::new("qrstat");
        command.args(["-ar", name]);
        command
    }

    fn cancel(&self, job: Ticket) -> Command {
        let mut command = Command::new(self.words().cancel);
        command.arg(job.id);
        command
    }

    fn state(&self, job: Ticket) -> Result<Option<State>> {
        let id = job.id;
        let xml = run(Command::new("qstat").arg("-xml"))?;
        let queue = Document::parse(&xml).context("qstat's answer is not XML")?;
        let mut jobs = queue.descendants().filter(|node| node.has_tag_name("job_list"));
        match jobs.find(|&job| field(job, "JB_job_number") == id) {
            Some(job) => Ok(Some(state_in_queue(job, id))),
            None => Ok(state_in_accounts(id)),
        }
    }
}

fn field<'a>(job: Node<'a, '_>, name: &str) -> &'a str {
    let child = job.children().find(|child| child.has_tag_name(name));
    child.and_then(|child| child.text()).unwrap_or_default()
}

/// A state is a few letters, such as `hqw`: E for error, h for hold and q for queued.
fn state_in_queue(job: Node, id: &str) -> State {
    let letters = field(job, "state");
    if letters.contains('E') {
        State::Stuck(detail(id, "error reason").unwrap_or("it is in an error state".into()))
    } else if letters.contains('h') {
        State::Waiting("it is on hold: see `qrls`".into())
    } else if letters.contains('q') {
        State::Waiting(detail(id, "scheduling info").unwrap_or("it is in the queue".into()))
    } else {
        let queue_at_node = field(job, "queue_name");
        State::Running(queue_at_node.rsplit('@').next().unwrap_or_default().into())
    }
}

/// The value on one line of the long report about a job.
fn detail(id: &str, label: &str) -> Option<String> {
    let report = run(Command::new("qstat").args(["-j", id])).ok()?;
    let line = report.lines().find(|line| line.starts_with(label))?;
    line.split_once(':').map(|(_, value)| value.trim().to_owned())
}

/// `None` if the job ended by itself, or accounting is off.
fn state_in_accounts(id: &str) -> Option<State> {
    let accounts = run(Command::new("qacct").args(["-j", id])).ok()?;
    // Numbers are used again, so the last entry is this job's.
    let code = accounts.lines().rev().find_map(|line| line.strip_prefix("failed"))?.trim();
    if code == "0" {
        return None;
    }
    Some(State::Stopped(format!("Grid Engine ended it, as it does at the time limit (failed {code})")))
}
