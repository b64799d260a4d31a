//! `warpbook launch`: one kernel from any .cu file.

mod argument;
mod npy;

use crate::cli::host::status::{WRONG, status_of};
use crate::cli::host::streams::TakenStdout;
use crate::cli::host::{files, machine};
use crate::cli::setup::Setup;
use anyhow::{Context, Result, ensure};
use argument::Given;
use serde_json::{Value, json};
use std::path::PathBuf;
use warpbook::internal::{Source, raw};
use warpbook::{Analysis, Gpu};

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

fn sizes(text: &str) -> Result<[u64; 3], String> {
    let given = text
        .split(',')
        .map(|size| size.trim().parse())
        .collect::<Result<Vec<u64>, _>>()
        .ok()
        .filter(|sizes| sizes.len() <= 3);
    let given = given.ok_or("give one to three whole numbers, as in 16,16")?;
    Ok([0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(1)))
}

struct Launched {
    device: String,
    simulated: raw::Simulated,
    analysis: Option<Analysis>,
}

pub fn command(arguments: Arguments) -> Result<u8> {
    let Launched { device, simulated, analysis } = match machine::with_threads(|| launch(&arguments)) {
        Err(why) if arguments.json => {
            println!("{:#}", json!({"findings": [], "counters": {}, "error": format!("{why:#}")}));
            eprintln!("error: {why:#}");
            return Ok(status_of(&why));
        }
        other => other?,
    };
    let status = if simulated.report.is_some() { WRONG } else { 0 };
    if arguments.json {
        let findings = simulated.report.map(|report| report.findings).unwrap_or_default();
        let mut report = json!({"findings": findings, "counters": {}, "device": device, "printed": simulated.printed, "notes": simulated.notes});
        if let Some(analysis) = analysis {
            (report["counters"], report["lines"]) = (json!(analysis.counters), json!(analysis.lines()));
            (report["resources"], report["occupancy"]) = analysis
                .resources()
                .map_or((Value::Null, Value::Null), |(used, occupancy)| (json!(used), json!(occupancy)));
        }
        println!("{report:#}");
        return Ok(status);
    }
    simulated.notes.iter().for_each(|note| eprintln!("note: {note}"));
    print!(
        "{}{}",
        simulated.printed,
        if simulated.printed.is_empty() || simulated.printed.ends_with('\n') { "" } else { "\n" }
    );
    println!(
        "{}",
        simulated
            .report
            .map_or(format!("{} ran on {device}, and no fault was found.", arguments.kernel), |report| report
                .to_string())
    );
    if let Some(analysis) = analysis {
        println!("\n{analysis}");
        if arguments.lines {
            println!("\n{}", analysis.source());
        }
    }
    Ok(status)
}

fn launch(arguments: &Arguments) -> Result<Launched> {
    let Arguments { file, kernel: name, grid, block, .. } = arguments;
    let text = files::read_text(file, files::MAX_SOURCE_BYTES)?;
    let folder = std::path::absolute(file)?.parent().map(PathBuf::from);
    let source_of =
        |text: &str| Source::new(&file.file_name().unwrap_or_default().to_string_lossy(), text, folder.as_deref());
    let source = source_of(&text)?;
    Setup::in_terminal().nvidia()?;
    let gpu = Gpu::open()?;
    let (kernel, warnings) = raw::compile(&gpu, &source, name, arguments.fast)?;
    let parameters = raw::parameters(&kernel);
    let signature = parameters.iter().map(|parameter| parameter.declaration.as_str()).collect::<Vec<_>>().join(", ");
    let count = format!(
        "{name}({signature}) takes {} arguments, but was given {} after --",
        parameters.len(),
        arguments.arguments.len()
    );
    ensure!(parameters.len() == arguments.arguments.len(), warpbook::Error::Arguments(count));
    // A struct's layout is the compiler's business, so a small kernel writes it out.
    let pack = |index: usize, fields: &str| {
        let packer = format!(
            "{text}\n__global__ void __warpbook_pack(void* out) {{ decltype(__warpbook::argument<{index}>(&{name})) value = {fields}; memcpy(out, &value, sizeof value); }}"
        );
        argument::packed(&source_of(&packer)?, parameters[index].bytes)
    };
    let prepare = |gpu: &Gpu| -> Result<Vec<Given>> {
        let read = |(index, word): (usize, &String)| {
            let given = Given::read(gpu, word.trim(), &parameters[index], index as u64, |fields| pack(index, fields));
            given.with_context(|| format!("argument {} of {name}, `{}`", index + 1, parameters[index].declaration))
        };
        arguments.arguments.iter().enumerate().map(read).collect()
    };
    let given = prepare(&gpu)?;
    // On a real GPU, printf goes straight to our stdout, which must hold only the JSON.
    let stdout = (arguments.json && !gpu.is_simulator()).then(TakenStdout::take).transpose()?;
    let launched = raw::launch_quietly(&kernel.with_shared(arguments.shared), *grid, *block, &argument::values(&given));
    stdout.map(TakenStdout::restore).transpose()?;
    let mut simulated = launched?;
    if let Some(folder) = &arguments.save {
        given.iter().enumerate().try_for_each(|(index, given)| {
            if let Given::Buffer(buffer) = given {
                npy::write(&folder.join(format!("arg{index}.npy")), buffer)
            } else {
                Ok(())
            }
        })?;
    }
    drop(given);
    let mut analysis = None;
    if !gpu.is_simulator() {
        simulated.notes.push("a GPU reports few faults, and gives no counters. For both, use --device sim".into());
    } else if !simulated.notes.is_empty() {
        simulated.notes.push("nothing was counted: use a smaller launch for that".into());
    } else if !arguments.fast && simulated.report.is_none() {
        // From the same start, with the `__device__` variables fresh too.
        let gpu = Gpu::simulator();
        let kernel = raw::compile(&gpu, &source, name, true)?.0.with_shared(arguments.shared);
        match raw::count(&kernel, *grid, *block, &argument::values(&prepare(&gpu)?)) {
            Ok(counted) => analysis = Some(counted),
            Err(why) => simulated.notes.push(format!("nothing was counted: {why}")),
        }
    }
    simulated.notes.extend(source.host_code_note().into_iter().chain(Some(warnings).filter(|text| !text.is_empty())));
    Ok(Launched { device: gpu.name(), simulated, analysis })
}
