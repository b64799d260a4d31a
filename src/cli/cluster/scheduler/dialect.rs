//! All that differs from one scheduler to the next.

use crate::cli::cluster::billing::{Billing, Key};
use crate::cli::cluster::memory::Memory;
use crate::cli::cluster::state::State;
use crate::cli::cluster::time::Time;
use anyhow::Result;
use std::process::Command;

/// A scheduler's fixed words.
pub struct Words {
    pub name: &'static str,
    /// The program that submits a script.
    pub submit: &'static str,
    /// Makes that program print only the job's number.
    pub number_only_flag: &'static str,
    /// The program that cancels a job.
    pub cancel: &'static str,
    /// A program that succeeds whenever the scheduler answers.
    pub ping: &'static str,
    /// What a person types to see their jobs.
    pub show_queue: &'static str,
    /// Starts each line of a script that is meant for the scheduler.
    pub directive_prefix: &'static str,
    /// `job-NUMBER.log`, as a directive spells it.
    pub log_pattern: &'static str,
    /// Shell text for the running job's number.
    pub job_number: &'static str,
    /// Shell text for the folder that the job was submitted from.
    pub submitted_from: &'static str,
    /// The shell line that ends a script with the code in `$status`.
    pub exit_line: &'static str,
}

/// What a job asks for, before it is put in a scheduler's words.
pub struct Needs<'a> {
    pub time: Time,
    pub billing: &'a Billing,
    /// From the site's file, so they are in the scheduler's words already.
    pub site_directives: Vec<String>,
    pub cpus: Option<u32>,
    pub memory: Option<Memory>,
    pub whole_node: bool,
}

/// How a scheduler knows a job.
#[derive(Clone, Copy)]
pub struct Ticket<'a> {
    pub id: &'a str,
    /// Where one login node serves several Slurm clusters, each numbers its own jobs.
    pub cluster: Option<&'a str>,
}

pub trait Dialect {
    fn words(&self) -> &'static Words;

    /// What goes before this value in a directive, or `None` if the scheduler has no such thing.
    fn billing_flag(&self, key: Key) -> Option<&'static str>;

    /// Whether it has its own words for cores and memory. If not, a site's file must give them.
    fn asks_for_cpus_and_memory(&self) -> bool;

    /// The directives that name a job and its log.
    fn opening_directives(&self, job_name: &str, log: &str) -> Vec<String>;

    /// The directives that ask for time and hardware. They also work as options on a command line.
    fn request_directives(&self, needs: &Needs) -> Vec<String>;

    /// What a person types to get a shell on a compute node.
    fn interactive_shell(&self, options: &str) -> String;

    /// A command that fails if there is no such reservation.
    fn show_reservation(&self, name: &str) -> Command;

    /// `None` if the scheduler no longer knows the job, or knows only that it ended by itself.
    fn state(&self, job: Ticket) -> Result<Option<State>>;

    fn cancel(&self, job: Ticket) -> Command;

    fn billing_directives(&self, billing: &Billing) -> Vec<String> {
        let mut directives = Vec::new();
        for key in Key::ALL {
            if let Some(flag) = self.billing_flag(key)
                && let Some(value) = billing.get(key)
            {
                directives.push(format!("{flag}{value}"));
            }
        }
        directives
    }
}
