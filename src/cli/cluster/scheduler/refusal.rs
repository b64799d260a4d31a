//! Runs a scheduler's command, and works out why it failed.
//!
//! A scheduler explains itself only in text. That text is read here, once, into a [`Cause`].

use crate::cli::host::process;
use std::fmt;
use std::process::Command;

#[derive(Debug)]
pub struct Refusal {
    message: String,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    NotInstalled,
    NoAnswer,
    UnknownJob,
    Reservation,
    Account,
    Project,
    Partition,
    Queue,
    Qos,
    TimeLimit,
    Policy,
    Memory,
    Cpus,
    ParallelEnvironment,
    NoSuchNode,
    NoSuitableQueue,
    GpuRequest,
    UnknownResource,
    Other,
}

/// Words in an error, in lower case, and what they show.
struct Sign {
    words: &'static str,
    cause: Cause,
}

/// The first that matches is taken.
const SIGNS: &[Sign] = &[
    Sign { words: "invalid job id", cause: Cause::UnknownJob },
    Sign { words: "reservation", cause: Cause::Reservation },
    Sign { words: "invalid account", cause: Cause::Account },
    Sign { words: "partition name", cause: Cause::Partition },
    Sign { words: "invalid partition", cause: Cause::Partition },
    Sign { words: "invalid qos", cause: Cause::Qos },
    Sign { words: "time limit", cause: Cause::TimeLimit },
    Sign { words: "policy", cause: Cause::Policy },
    Sign { words: "memory specification", cause: Cause::Memory },
    Sign { words: "more processors", cause: Cause::Cpus },
    Sign { words: "cpu count", cause: Cause::Cpus },
    Sign { words: "parallel environment", cause: Cause::ParallelEnvironment },
    Sign { words: "configuration is not available", cause: Cause::NoSuchNode },
    Sign { words: "gres", cause: Cause::GpuRequest },
    Sign { words: "unknown resource", cause: Cause::UnknownResource },
    Sign { words: "unknown queue", cause: Cause::Queue },
    Sign { words: "project", cause: Cause::Project },
    Sign { words: "no suitable queues", cause: Cause::NoSuitableQueue },
    Sign { words: "unable to contact", cause: Cause::NoAnswer },
];

impl Cause {
    fn read(message: &str) -> Cause {
        let message = message.to_lowercase();
        match SIGNS.iter().find(|sign| message.contains(sign.words)) {
            Some(sign) => sign.cause,
            None => Cause::Other,
        }
    }

    fn likely_fix(self) -> Option<&'static str> {
        let fix = match self {
            Cause::NotInstalled | Cause::UnknownJob | Cause::Other => return None,
            Cause::NoAnswer => "the scheduler is not answering. Try again in a few minutes",
            Cause::Reservation => {
                "check its name, and that it has opened and includes you: `scontrol show reservation`. \
                 --reservation '' leaves it out"
            }
            Cause::Account => {
                "give an account of yours with --account. `sacctmgr show associations user=$USER` lists them"
            }
            Cause::Project => "give a project of yours with --account. `qconf -sprjl` lists them",
            Cause::Partition => "choose one of the partitions that `sinfo -s` lists, with --partition",
            Cause::Queue => "choose one of the queues that `qconf -sql` lists, with --partition",
            Cause::Qos => "leave out --qos, or choose one from `sacctmgr show qos`",
            Cause::TimeLimit => "ask for less with --time. `sinfo -o '%P %l'` shows the limits",
            Cause::Policy => {
                "you have too many jobs, or asked for too much. Wait, or cancel one with `warpbook job cancel`"
            }
            Cause::Memory => "ask for less with --mem. `sinfo -o '%P %m'` shows each node's megabytes",
            Cause::Cpus => "ask for fewer with --cpus. `sinfo -o '%P %c'` shows each node's cores",
            Cause::ParallelEnvironment => {
                "this cluster asks for cores in other words. Put one from `qconf -spl` in a site file's cpus_request"
            }
            Cause::NoSuchNode => {
                "no node there has what you asked for. Compare --gpus and --gpu-type with `sinfo -o '%P %G %f'`"
            }
            Cause::NoSuitableQueue => {
                "no node has what you asked for. Try fewer GPUs, another --gpu-type, or less --time, --cpus or --mem"
            }
            Cause::GpuRequest => "compare --gpus and --gpu-type with `sinfo -o '%P %G'`",
            Cause::UnknownResource => "this cluster names its GPUs differently. Check the site, and see `qconf -sc`",
        };
        Some(fix)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause.likely_fix() {
            Some(fix) => write!(f, "{}\n  = help: {fix}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Refusal {}

/// Returns what the command printed.
pub fn run(command: &mut Command) -> Result<String, Refusal> {
    let program = command.get_program();
    if which::which(program).is_err() {
        let message = format!(
            "there is no `{}` on PATH. Run this on the cluster's login node, and check the site with `warpbook job site`",
            program.display()
        );
        return Err(Refusal { message, cause: Cause::NotInstalled });
    }
    process::output(command).map_err(|why| {
        let message = format!("{why:#}");
        Refusal { cause: Cause::read(&message), message }
    })
}
