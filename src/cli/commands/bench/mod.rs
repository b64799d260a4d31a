//! `warpbook bench`: our best kernels beside their peers, in one run and on the same data.

mod problems;
mod results;

use crate::cli::setup::Setup;
use anyhow::{Context, Result};
use problems::BENCHMARKS;
use results::Results;
use warpbook::Gpu;

#[derive(clap::Args)]
pub struct Arguments {
    /// Which to run [default: all]
    #[arg(value_parser = BENCHMARKS.map(|benchmark| benchmark.name))]
    names: Vec<String>,
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn wants(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|wanted| wanted == name)
    }
}

pub fn command(arguments: Arguments) -> Result<()> {
    Setup::in_terminal().nvidia()?;
    let gpu = Gpu::open()?;
    let mut results = Results::new(gpu.name());
    for benchmark in BENCHMARKS {
        let name = benchmark.name;
        if !arguments.wants(name) {
            continue;
        }
        if benchmark.needs_a_gpu && gpu.is_simulator() {
            results.skip(name, "it needs a real GPU");
            continue;
        }
        (benchmark.run)(&gpu, name, &mut results).with_context(|| format!("the benchmark {name} failed"))?;
    }
    if arguments.json {
        println!("{}", serde_json::to_string_pretty(&results)?);
    } else {
        println!("{}", results.table());
    }
    Ok(())
}
