//! `warpbook setup`.

use crate::cli::setup::{Setup, nvidia};
use crate::cli::{desk, jupyter};
use anyhow::Result;
use warpbook::internal::home;

#[derive(clap::Args)]
pub struct Arguments {
    /// Use no network: crates come from cargo's vendor folder or cache, and CUDA from the system
    #[arg(long)]
    offline: bool,
    /// Register the `warpbook` kernel with your own Jupyter, JupyterHub or VS Code
    #[arg(long)]
    register_kernel: bool,
    /// Also install JupyterLab
    #[arg(long)]
    lab: bool,
    /// Also fetch and build what `book --runnable` needs
    #[arg(long)]
    runnable: bool,
    /// Also fetch nvcc, for whole programs
    #[arg(long)]
    programs: bool,
    #[command(flatten)]
    card: nvidia::Wanted,
}

pub fn command(arguments: Arguments) -> Result<()> {
    let setup = Setup::in_terminal().offline(arguments.offline);
    setup.card(&arguments.card)?;
    desk::prepare(&setup)?;
    setup.tensor_headers()?;
    if arguments.lab {
        setup.jupyter()?;
    }
    if arguments.runnable {
        setup.clang()?;
        setup.wasm()?;
    }
    if arguments.programs {
        setup.programs()?;
    }
    setup.remember_network()?;
    if arguments.register_kernel {
        println!("The kernel `warpbook` is registered in {}", jupyter::register(&jupyter::data_folder()?)?.display());
    }
    println!("warpbook is set up in {}", home().display());
    Ok(())
}
