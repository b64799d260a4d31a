//! The commands. Each returns its exit status: 0, 1 for a mistake in the user's code, or
//! an error, which becomes 2.

mod bench;
mod book;
mod class;
mod devices;
mod doctor;
mod exercises;
mod job;
mod launch;
mod notebooks;
mod run;
mod set_up;

use crate::cli::host::device::{self, Device};
use crate::cli::host::process::Role;
use crate::cli::host::status::status_of;
use crate::cli::host::{machine, streams};
use crate::cli::{checker, jupyter, serve, session, setup};
use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// A hands-on GPU course. With no command, it serves the live book.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Arguments {
    /// Where kernels run [default: auto]
    #[arg(long, global = true, env = "WARPBOOK_DEVICE", value_parser = device::parse)]
    device: Option<Device>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the book, with cells that run
    Serve(serve::Arguments),
    /// Open the lessons in JupyterLab
    Lab(jupyter::lab::Arguments),
    /// Run lessons, or a .md or .ipynb file, without a browser
    Run(run::Arguments),
    /// Build the book as a static site
    Book(book::Arguments),
    /// Write the lessons as notebooks, with their recorded outputs
    Notebooks(notebooks::Arguments),
    #[command(flatten)]
    Exercise(exercises::Command),
    /// Run one kernel from a .cu file
    Launch(launch::Arguments),
    /// Describe every visible GPU
    Devices(devices::List),
    /// Watch a GPU's utilisation, memory, power and temperature
    Monitor(devices::Watch),
    /// Time the course's fastest kernels beside cuBLAS, CuPy and PyTorch
    Bench(bench::Arguments),
    /// Run things through a cluster's scheduler
    #[command(subcommand)]
    Job(job::Command),
    /// Teach or join a workshop
    #[command(subcommand)]
    Class(class::Command),
    /// Install what the lessons need. Other commands do this when they must
    Setup(set_up::Arguments),
    /// Check this machine, and say how to fix what is wrong
    Doctor(doctor::Arguments),
    /// Pack everything for machines with no network and no Rust
    Bundle(setup::bundle::Arguments),
    /// The preprocessor, for stock mdBook
    #[command(hide = true)]
    Preprocess { supports: Vec<String> },
    /// The Jupyter kernel
    #[command(hide = true)]
    Kernel { connection_file: PathBuf },
    #[command(hide = true)]
    Internal { role: Role },
}

pub fn main() -> ExitCode {
    // evcxr starts this program again as its rustc wrapper. It marks the runner too, but we have our own.
    if !std::env::args_os().skip(1).eq(["internal", "runner"]) {
        evcxr::runtime_hook();
    }
    let arguments = Arguments::parse();
    if let Some(device) = arguments.device.and_then(|device| device.to_possible_value()) {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("WARPBOOK_DEVICE", device.get_name()) };
    }
    // For a class server behind https. It fails only if there is a provider already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    machine::keep_to_our_share();
    setup::bundle::adopt_home();
    ExitCode::from(dispatch(arguments.command).unwrap_or_else(|error| {
        let text = format!("{error:#}");
        let _ = writeln!(std::io::stderr(), "{}{text}", if text.starts_with("error") { "" } else { "error: " });
        status_of(&error)
    }))
}

fn dispatch(command: Option<Command>) -> Result<u8> {
    let command = command.unwrap_or_else(|| Command::Serve(serve::Arguments::parse_from(["serve"])));
    if matches!(
        command,
        Command::Launch(_)
            | Command::Devices(_)
            | Command::Monitor(_)
            | Command::Doctor(_)
            | Command::Exercise(_)
            | Command::Job(_)
    ) {
        streams::end_with_reader();
    }
    match command {
        Command::Run(arguments) => return run::command(arguments),
        Command::Book(arguments) => return book::command(arguments),
        Command::Exercise(command) => return exercises::command(command),
        Command::Launch(arguments) => return launch::command(arguments),
        Command::Job(command) => return job::command(command),
        Command::Class(command) => return class::command(command),
        Command::Doctor(arguments) => return doctor::command(arguments),
        Command::Serve(arguments) => serve::command(arguments),
        Command::Lab(arguments) => jupyter::lab::command(arguments),
        Command::Notebooks(arguments) => notebooks::command(arguments),
        Command::Devices(arguments) => devices::list(arguments),
        Command::Monitor(arguments) => devices::watch(arguments),
        Command::Bench(arguments) => bench::command(arguments),
        Command::Setup(arguments) => set_up::command(arguments),
        Command::Bundle(arguments) => setup::bundle::command(arguments),
        Command::Preprocess { supports } if supports.is_empty() => book::preprocess(),
        Command::Preprocess { supports } => return Ok(u8::from(supports != ["supports", "html"])),
        Command::Kernel { connection_file } => jupyter::serve(&connection_file),
        Command::Internal { role: Role::Worker } => session::work(),
        Command::Internal { role: Role::Runner } => session::run_cells(),
        Command::Internal { role: Role::Compile } => session::compile_cuda(),
        Command::Internal { role: Role::Judge } => checker::judge::serve(),
        Command::Internal { role: Role::Time } => checker::timing::serve(),
        Command::Internal { role: Role::Send } => crate::cli::class::outbox::send_in_background(),
    }?;
    Ok(0)
}
