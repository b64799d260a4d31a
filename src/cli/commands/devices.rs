//! `warpbook devices` and `warpbook monitor`.

use crate::cli::course::Recordings;
use crate::cli::host::files;
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::time::Duration;
use warpbook::Show;
use warpbook::internal::Monitor;

#[derive(clap::Args)]
pub struct List {
    #[arg(long)]
    json: bool,
}

pub fn list(arguments: List) -> Result<()> {
    Recordings::load(None)?.for_library().install();
    let devices = warpbook::devices()?;
    println!("{}", if arguments.json { serde_json::to_string_pretty(&devices)? } else { devices.to_string() });
    Ok(())
}

#[derive(clap::Args)]
pub struct Watch {
    /// How long to watch
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,
    /// Seconds between samples
    #[arg(long, default_value_t = 0.5)]
    interval: f64,
    /// Which of the visible GPUs
    #[arg(long, default_value_t = 0)]
    index: usize,
    /// Write the plots here, as SVG
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

pub fn watch(arguments: Watch) -> Result<()> {
    ensure!(
        (0.01..=3600.0).contains(&arguments.interval) && arguments.seconds > 0.0,
        "--interval must be from 0.01 to 3600, and --seconds above 0"
    );
    let devices = warpbook::devices()?;
    let why = devices.why_none.unwrap_or(format!("{} are visible, numbered from 0", devices.gpus.len()));
    let card = devices
        .gpus
        .get(arguments.index)
        .with_context(|| format!("there is no GPU {} to watch: {why}", arguments.index))?;
    let mut monitor = Monitor::new(card)?;
    if !arguments.json {
        println!("{}\n{:>8} {:>8} {:>8} {:>8} {:>8}", card.name, "seconds", "use %", "MiB", "W", "°C");
    }
    loop {
        let sample = monitor.sample();
        let figures = [sample.utilisation_percent, sample.memory_mib, sample.power_w, sample.temperature_c];
        if !arguments.json {
            println!(
                "{:8.1} {}",
                sample.seconds,
                figures.map(|figure| figure.map_or(format!("{:>8}", "-"), |figure| format!("{figure:8.0}"))).join(" ")
            );
        }
        if sample.seconds >= arguments.seconds {
            break;
        }
        std::thread::sleep(Duration::from_secs_f64(arguments.interval));
    }
    let outputs = monitor.usage.outputs();
    for (folder, (number, svg)) in
        arguments.out.iter().cycle().zip((1..).zip(outputs.iter().filter_map(|rich| rich.svg.as_ref())))
    {
        files::write(&folder.join(format!("monitor-{number}.svg")), svg)?;
    }
    let processes = outputs.last().map_or("", |rich| &rich.text);
    println!(
        "{}",
        if arguments.json { serde_json::to_string_pretty(&monitor.usage)? } else { format!("\n{processes}") }
    );
    Ok(())
}
