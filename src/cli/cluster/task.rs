//! What a job runs: this program, a CUDA file, a Python file, or any command.

use super::request::Request;
use crate::cli::host::files;
use crate::cli::host::shell::quote;
use anyhow::{Result, ensure};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use warpbook::internal::DeviceChoice;

/// Shell text for where a CUDA file is compiled to.
const COMPILED_PROGRAM: &str = "\"$warpbook_scratch/program\"";

pub struct Task {
    pub name: String,
    /// Shell text. `$warpbook_job` is the path that the job's own files start with.
    pub command: String,
    /// Whether the site's Python modules are loaded.
    pub with_python: bool,
    pub(super) program: Program,
    /// The folder whose files the command may name.
    pub(super) inputs: Option<PathBuf>,
}

/// What kind of thing the command starts.
pub enum Program {
    Warpbook,
    Cuda { compile_line: String },
    Python,
    Other,
}

impl Program {
    /// We cannot see inside a person's own command or script, so any of those may.
    pub fn may_start_warpbook(&self) -> bool {
        match self {
            Program::Warpbook | Program::Python | Program::Other => true,
            Program::Cuda { .. } => false,
        }
    }
}

impl Task {
    /// This program. A job that waited for a GPU must not fall back to the simulator.
    pub fn warpbook<S: AsRef<OsStr>>(
        name: &str,
        request: &Request,
        words: impl IntoIterator<Item = S>,
    ) -> Result<Task> {
        let simulates = request.gpus == 0 || DeviceChoice::from_environment()? == DeviceChoice::Sim;
        let device = if simulates { DeviceChoice::Sim } else { DeviceChoice::Gpu };
        Task::warpbook_on(device, name, words)
    }

    pub fn warpbook_on<S: AsRef<OsStr>>(
        device: DeviceChoice,
        name: &str,
        words: impl IntoIterator<Item = S>,
    ) -> Result<Task> {
        let start = format!("{} --device {}", quote(std::env::current_exe()?), device.name());
        let command = with_arguments(start, words);
        Ok(Task { name: name.into(), command, with_python: false, program: Program::Warpbook, inputs: None })
    }

    /// A .cu file or a Python file with its arguments, or else any command.
    pub fn words(first: &str, arguments: &[String], request: &Request) -> Result<Task> {
        let path = Path::new(first);
        let program = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cu") => Program::Cuda { compile_line: compile_line(path, request)? },
            Some("py") => Program::Python,
            _ => Program::Other,
        };
        let start = match program {
            Program::Cuda { .. } => COMPILED_PROGRAM.into(),
            // Unbuffered, so that the log can be followed.
            Program::Python => format!("{} -u {}", active_python(), existing_file(path)?),
            Program::Warpbook | Program::Other => quote(first),
        };
        Ok(Task {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            command: with_arguments(start, arguments),
            with_python: matches!(program, Program::Python),
            program,
            inputs: Some(std::env::current_dir()?),
        })
    }

    /// The name, in a form that every scheduler accepts.
    pub(super) fn plain_name(&self) -> String {
        let mut plain = String::new();
        for character in self.name.chars().take(40) {
            let is_allowed = character.is_ascii_alphanumeric() || "_.".contains(character);
            plain.push(if is_allowed { character } else { '-' });
        }
        if plain.starts_with(|first: char| first.is_ascii_alphabetic()) { plain } else { format!("job-{plain}") }
    }
}

fn with_arguments<S: AsRef<OsStr>>(mut command: String, arguments: impl IntoIterator<Item = S>) -> String {
    for argument in arguments {
        command.push(' ');
        command.push_str(&quote(argument));
    }
    command
}

fn compile_line(source: &Path, request: &Request) -> Result<String> {
    let architecture = request.nvcc_architecture();
    Ok(format!("nvcc -O3 -arch={architecture} -x cu -o {COMPILED_PROGRAM} {}", existing_file(source)?))
}

/// A shell word that names the file from any folder.
fn existing_file(path: &Path) -> Result<String> {
    ensure!(path.is_file(), "there is no file {}", path.display());
    Ok(quote(std::path::absolute(path)?))
}

/// A shell word for the Python of the environment that the person has activated, if any.
fn active_python() -> String {
    for variable in ["VIRTUAL_ENV", "CONDA_PREFIX"] {
        let Some(environment) = files::folder_in(variable) else { continue };
        let python = environment.join("bin/python");
        if python.exists() {
            return quote(python);
        }
    }
    "python3".into()
}
