//! `warpbook cuda` and `warpbook nvcc`: whole programs.

use crate::cli::host::scratch::Scratch;
use crate::cli::host::status::{FAILED, WRONG, describe, status_of};
use crate::cli::host::{files, process};
use crate::cli::program::{self, Ended, Fault, Listed, Progress, Published, Started, Target};
use crate::cli::setup::Setup;
use anyhow::{Context, Result};
use serde::Serialize;
use std::ffi::OsString;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use warpbook::internal::DeviceChoice;
use warpbook::internal::runtime::interrupt;

/// A shell adds this to the number of the signal that ended a program.
const KILLED: i32 = 128;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program's .cu files, and any .cpp or .c files
    #[arg(required_unless_present = "built", value_name = "FILE.cu")]
    files: Vec<PathBuf>,
    /// Write the findings, and each launch's counters, as JSON
    #[arg(long, value_name = "FILE.json", env = "WARPBOOK_REPORT")]
    report: Option<PathBuf>,
    /// Also show what each kernel cost, line by line
    #[arg(long, env = "WARPBOOK_LINES", value_parser = clap::builder::FalseyValueParser::new())]
    lines: bool,
    /// Look for headers here too
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<OsString>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<OsString>,
    /// Link a library
    #[arg(short = 'l', value_name = "NAME")]
    library: Vec<OsString>,
    /// A program from `warpbook nvcc` comes here when it is started. Its first argument is its own name.
    #[arg(long, hide = true, conflicts_with = "files")]
    built: Option<PathBuf>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<OsString>,
}

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct NvccArguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

#[derive(Default, Serialize)]
struct Report {
    findings: Vec<Published>,
    launches: Vec<Listed>,
    notes: Vec<String>,
    device: Option<String>,
    /// The program's own, unless it was stopped or never ran.
    status: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub fn command(arguments: Arguments) -> Result<u8> {
    let mut report = Report::default();
    let ran = run(&arguments, &mut report);
    for note in &report.notes {
        eprintln!("note: {note}");
    }
    if let Err(why) = &ran {
        eprintln!("{}", describe(why));
        report.error = Some(format!("{why:#}"));
    }
    if let Some(path) = &arguments.report {
        files::write(path, serde_json::to_string_pretty(&report)? + "\n")?;
    }
    Ok(match ran {
        _ if !report.findings.is_empty() => WRONG,
        Err(why) => status_of(&why),
        Ok(()) => report.status.unwrap_or(FAILED),
    })
}

fn run(arguments: &Arguments, report: &mut Report) -> Result<()> {
    if let Some(built) = &arguments.built {
        let (name, rest) = arguments.arguments.split_first().context("the program has no name")?;
        return simulate(Command::new(built).arg0(name).args(rest), arguments, report);
    }
    for file in &arguments.files {
        files::read_bytes(file, files::MAX_DOCUMENT_BYTES)?;
    }
    let target = Target::choose(DeviceChoice::from_environment()?, &Setup::in_terminal())?;
    let scratch = Scratch::new()?;
    let built = target.build(&arguments.files, &arguments.flags(), &scratch)?;
    if !built.warnings.is_empty() {
        eprintln!("{}", built.warnings);
    }
    let mut command = Command::new(&built.executable);
    // A program may look for its data beside itself.
    command.arg0(Path::new(".").join(arguments.files[0].with_extension(""))).args(&arguments.arguments);
    if let Target::Simulator = target {
        return simulate(&mut command, arguments, report);
    }
    interrupt::catch();
    report.status = Some(number_of(process::tied(&mut command).status()?));
    report.device = Some(target.name().into());
    report.notes.push(format!(
        "it ran on {}, which reports few faults and no counters. For both, use --device sim",
        target.name()
    ));
    Ok(())
}

fn simulate(command: &mut Command, arguments: &Arguments, report: &mut Report) -> Result<()> {
    // Ctrl-C ends the program, and we still say what was found.
    interrupt::catch();
    let Ended { findings, notes, costs, status, error } =
        Started::new(command, Progress::on_stderr())?.run_to_the_end()?;
    let tables = if arguments.lines { costs.tables() } else { Vec::new() };
    for output in tables.into_iter().chain(findings.iter().flat_map(Fault::rich)) {
        eprintln!("\n{}", output.text);
    }
    report.findings = findings.iter().map(Fault::published).collect();
    report.launches = costs.listed;
    report.notes = notes.into_iter().map(|note| note.text).collect();
    report.device = Some(Target::Simulator.name().into());
    report.status = status.map(number_of);
    error.map_or(Ok(()), |why| Err(why.into()))
}

fn number_of(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| KILLED + signal)).map_or(FAILED, |number| number as u8)
}

impl Arguments {
    fn flags(&self) -> Vec<OsString> {
        let mut flags = Vec::new();
        for (flag, values) in [("-I", &self.include), ("-D", &self.define), ("-l", &self.library)] {
            flags.extend(values.iter().flat_map(|value| [flag.into(), value.clone()]));
        }
        flags
    }
}

pub fn nvcc(arguments: NvccArguments) -> Result<u8> {
    Setup::in_terminal().programs()?;
    let scratch = Scratch::new()?;
    let status = process::tied(&mut program::for_the_simulator(&arguments.words, &scratch)?).status()?;
    Ok(if status.success() { 0 } else { WRONG })
}
