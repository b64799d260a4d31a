//! `warpbook class serve`, here or in a job.

use crate::cli::class::server::{self, Settings};
use crate::cli::class::store::Database;
use crate::cli::cluster::{Job, Options, Task};
use crate::cli::host::shell::quote;
use crate::cli::host::{Workspace, address};
use anyhow::Result;
use std::net::SocketAddr;
use std::path::PathBuf;

const JOB_NAME: &str = "warpbook-class";
const JOB_MINUTES: u64 = 480;

#[derive(clap::Args)]
pub struct Arguments {
    /// Port 0 takes the last one used, or any free one [default: 127.0.0.1:8478]
    #[arg(long, value_name = "ADDRESS:PORT", conflicts_with = "job")]
    listen: Option<String>,
    #[command(flatten)]
    database: Database,
    /// Print links that start with this, such as a TLS proxy's address
    #[arg(long, value_name = "URL", conflicts_with = "job")]
    public_url: Option<String>,
    /// Run in a CPU job, on its node's internal address. Asked again, print its links again
    #[arg(long)]
    job: bool,
    /// The job's half of --job: write the links to this private file, and print none
    #[arg(long, hide = true)]
    address_file: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn command(arguments: &Arguments) -> Result<()> {
    if arguments.job {
        return in_a_job(arguments);
    }
    server::serve(&Settings {
        listen: arguments.listen.as_deref(),
        database: &arguments.database,
        public_url: arguments.public_url.as_deref(),
        address_file: arguments.address_file.as_deref(),
    })
}

fn in_a_job(arguments: &Arguments) -> Result<()> {
    let workspace = Workspace::open()?;
    let mut job = match Job::active(&workspace, JOB_NAME)? {
        Some(job) => job,
        None => {
            let mut options = Options { gpus: Some(0), ..arguments.options.clone() };
            // The class's reservation is for GPU nodes, and may not be open yet.
            options.billing.reservation.get_or_insert_default();
            options.billing.qos.get_or_insert_default();
            let request = options.request(&workspace, JOB_MINUTES)?;
            let mut task = Task::warpbook(JOB_NAME, &request, ["class", "serve"])?;
            task.command += &format!(
                " --db {} --listen \"{}:0\" --address-file \"$job.address\"",
                quote(arguments.database.path()?),
                request.site.node_address()
            );
            Job::submit(&workspace, &request, &task, &[])?
        }
    };
    let (socket, links): (SocketAddr, String) = serde_json::from_slice(&std::fs::read(job.wait_for_address()?)?)?;
    println!(
        "{links}\nTo see the board from your own computer, run this there:\n\n    {}\n",
        address::tunnel(socket, &job.login_host, &job.login_host)
    );
    println!("and open the link with localhost in place of {}. To stop: warpbook job cancel {}", socket.ip(), job.id);
    Ok(())
}
