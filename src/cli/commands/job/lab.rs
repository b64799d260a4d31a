//! `warpbook job lab`: JupyterLab or the live book, inside a job.
//!
//! The server writes its address to a file, from which we work out the SSH tunnel. Asked again while
//! the job lasts, the command prints the same directions and starts nothing.

use crate::cli::cluster::{Connect, Job, JobFile, Options, Task};
use crate::cli::desk;
use crate::cli::host::Workspace;
use crate::cli::host::address::Address;
use crate::cli::setup::Setup;
use anyhow::Result;
use serde::Serialize;

const USUAL_MINUTES: u64 = 240;

#[derive(clap::Args)]
pub struct Arguments {
    /// Start the live book instead
    #[arg(long)]
    book: bool,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

struct Server {
    job_name: &'static str,
    subcommand: &'static str,
    title: &'static str,
    needs_jupyter: bool,
}

const BOOK: Server = Server { job_name: "warpbook-book", subcommand: "serve", title: "The book", needs_jupyter: false };
const LAB: Server = Server { job_name: "warpbook-lab", subcommand: "lab", title: "JupyterLab", needs_jupyter: true };

/// How to reach the server from one's own computer.
#[derive(Serialize)]
struct Directions {
    id: String,
    tunnel: String,
    url: String,
}

pub fn command(arguments: &Arguments, workspace: &Workspace) -> Result<()> {
    let server = if arguments.book { BOOK } else { LAB };
    let mut job = match Job::active(workspace, server.job_name)? {
        Some(job) => job,
        None => submit(&server, &arguments.options, workspace)?,
    };
    let address = Address::read(&job.wait_for_address()?)?;
    let full_id = job.full_id();
    let directions = Directions { id: job.id, tunnel: address.tunnel(&job.login_host), url: address.url() };
    if arguments.json {
        println!("{}", serde_json::to_string_pretty(&directions)?);
        return Ok(());
    }
    let Directions { id, tunnel, url } = directions;
    println!("{} is running in job {id}. On your own computer, run this and leave it running:", server.title);
    println!("\n    {tunnel}\n\nThen open\n\n    {url}\n");
    println!("When you have finished: warpbook job cancel {full_id}");
    Ok(())
}

fn submit(server: &Server, options: &Options, workspace: &Workspace) -> Result<Job> {
    let request = options.request(workspace, USUAL_MINUTES)?;
    let setup = Setup::in_terminal();
    desk::prepare_for_a_job(&setup, request.node_gpu())?;
    if server.needs_jupyter {
        setup.jupyter()?;
    }
    let mut task = Task::warpbook(server.job_name, &request, [server.subcommand, "--no-open"])?;
    task.with_python = true;
    // The token goes to a private file, since others can read a job's log.
    task.command += &format!(" --address-file {}", JobFile::Address.in_script());
    if request.site.connect == Connect::Direct {
        task.command += &format!(" --listen \"{}\"", request.site.node_address());
    }
    Job::submit(workspace, &request, &task, &[])
}
