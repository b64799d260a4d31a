//! `warpbook job lab`: JupyterLab or the live book, inside a job.

use crate::cli::cluster::Connect;
use crate::cli::cluster::{Job, Options, Task};
use crate::cli::desk;
use crate::cli::host::Workspace;
use crate::cli::host::address::Address;
use crate::cli::setup::Setup;
use anyhow::Result;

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

pub fn command(arguments: &Arguments, workspace: &Workspace) -> Result<()> {
    let (name, verb, what) =
        if arguments.book { ("warpbook-book", "serve", "The book") } else { ("warpbook-lab", "lab", "JupyterLab") };
    let mut job = match Job::active(workspace, name)? {
        Some(job) => job,
        None => {
            let (request, setup) = (arguments.options.request(workspace, USUAL_MINUTES)?, Setup::in_terminal());
            desk::prepare_for_a_job(&setup, request.card_name())?;
            if !arguments.book {
                setup.jupyter()?;
            }
            let mut task = Task::warpbook(name, &request, [verb, "--no-open"])?;
            task.with_python = true;
            // The token goes to a private file, since others can read a job's log.
            task.command += " --address-file \"$job.address\"";
            if request.site.connect == Connect::Direct {
                task.command += &format!(" --listen \"{}\"", request.site.node_address());
            }
            Job::submit(workspace, &request, &task, &[])?
        }
    };
    let address = Address::read(&job.wait_for_address()?)?;
    let (tunnel, url, id) = (address.tunnel(&job.login_host), address.url(), &job.id);
    if arguments.json {
        println!("{:#}", serde_json::json!({"id": id, "tunnel": tunnel, "url": url}));
    } else {
        println!(
            "{what} is running in job {id}. On your own computer, run this and leave it running:\n\n    {tunnel}\n"
        );
        println!("Then open\n\n    {url}\n\nWhen you have finished: warpbook job cancel {id}");
    }
    Ok(())
}
