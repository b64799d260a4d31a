//! `warpbook launch`: one kernel from any .cu file, with no host code to write.
//!
//! The words after `--` become its arguments (`argument`), it is run (`run`), and what happened is printed (`report`).

mod argument;
mod npy;
mod report;
mod run;
mod source;

use crate::cli::host::machine;
use crate::cli::host::status::{WRONG, status_of};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    /// Its name, or a template's instance such as 'transpose<32>'
    kernel: String,
    #[arg(long, value_name = "X[,Y,Z]", value_parser = sizes)]
    grid: [u64; 3],
    #[arg(long, value_name = "X[,Y,Z]", value_parser = sizes)]
    block: [u64; 3],
    /// Dynamic shared memory for each block
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    shared: usize,
    /// Check only bounds, count nothing, and use every core
    #[arg(long)]
    fast: bool,
    /// Also show the cost of each line
    #[arg(long, conflicts_with = "fast")]
    lines: bool,
    /// Write each buffer to DIR/argI.npy
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[arg(long)]
    json: bool,
    /// A number; a buffer, as iota:N, zeros:N, rand:N, empty:N or FILE.npy; or a struct, as '{1.5,3}'
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
}

/// A size that is left out is 1.
fn sizes(text: &str) -> Result<[u64; 3], &'static str> {
    const HELP: &str = "give one to three whole numbers, as in 16,16";
    let mut sizes = [1; 3];
    for (axis, size) in text.split(',').enumerate() {
        let slot = sizes.get_mut(axis).ok_or(HELP)?;
        *slot = size.trim().parse().map_err(|_| HELP)?;
    }
    Ok(sizes)
}

pub fn command(arguments: Arguments) -> Result<u8> {
    let launched = match machine::with_threads(|| run::launch(&arguments)) {
        Ok(launched) => launched,
        Err(why) if arguments.json => {
            println!("{}", report::error_as_json(&why)?);
            eprintln!("error: {why:#}");
            return Ok(status_of(&why));
        }
        Err(why) => return Err(why),
    };
    if arguments.json {
        println!("{}", report::as_json(&launched)?);
    } else {
        report::print(&launched, &arguments);
    }
    Ok(if launched.simulated.report.is_some() { WRONG } else { 0 })
}
