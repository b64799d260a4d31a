//! The job script: one that a learner could have written.

use super::{Request, Scheduler};
use crate::cli::host::device::Device;
use crate::cli::host::shell::quote;
use crate::cli::host::{Workspace, files};
use crate::cli::setup::nvidia;
use anyhow::{Result, ensure};
use std::path::Path;

pub struct Task {
    pub name: String,
    /// Shell lines that come before the command.
    before: Vec<String>,
    /// Shell text. `$job` is the path that the job's own files start with.
    pub command: String,
    pub with_python: bool,
    /// The folder whose files the command may name.
    inputs: Option<std::path::PathBuf>,
}

fn join<S: AsRef<std::ffi::OsStr>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

impl Task {
    /// This program. A job that waited for a GPU must not fall back to the simulator.
    pub fn warpbook<S: AsRef<std::ffi::OsStr>>(
        name: &str,
        request: &Request,
        words: impl IntoIterator<Item = S>,
    ) -> Result<Task> {
        let device = if request.gpus == 0 || Device::chosen() == Device::Sim { "sim" } else { "gpu" };
        Task::warpbook_on(device, name, words)
    }

    pub fn warpbook_on<S: AsRef<std::ffi::OsStr>>(
        device: &str,
        name: &str,
        words: impl IntoIterator<Item = S>,
    ) -> Result<Task> {
        let command = format!("{} --device {device} {}", quote(std::env::current_exe()?), join(words));
        Ok(Task { name: name.into(), before: Vec::new(), command, with_python: false, inputs: None })
    }

    /// A .cu file or a Python file with its arguments, or else any command.
    pub fn words(first: &str, rest: &[String], request: &Request) -> Result<Task> {
        let (path, mut before) = (Path::new(first), Vec::new());
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let file = || -> Result<String> {
            ensure!(path.is_file(), "there is no file {first}");
            Ok(quote(std::path::absolute(path)?))
        };
        let program = match extension.to_str() {
            Some("cu") => {
                let architecture = request
                    .card_name()
                    .and_then(nvidia::capability_of)
                    .map_or("native".into(), |number| format!("sm_{number}"));
                before.push(format!("nvcc -O3 -arch={architecture} -x cu -o \"$scratch/program\" {}", file()?));
                "\"$scratch/program\"".into()
            }
            Some("py") => {
                let environments = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(files::folder_in);
                let python = environments.map(|folder| folder.join("bin/python")).find(|python| python.exists());
                // Unbuffered, so that the log can be followed.
                format!("{} -u {}", python.map_or("python3".into(), quote), file()?)
            }
            _ => quote(first),
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let command = format!("{program} {}", join(rest)).trim_end().into();
        Ok(Task { name, before, command, with_python: extension == "py", inputs: Some(std::env::current_dir()?) })
    }
}

/// What both schedulers accept as a job's name.
pub fn plain_name(name: &str) -> String {
    let plain: String = name
        .chars()
        .take(40)
        .map(|next| if next.is_ascii_alphanumeric() || "_.".contains(next) { next } else { '-' })
        .collect();
    if plain.starts_with(|first: char| first.is_ascii_alphabetic()) { plain } else { format!("job-{plain}") }
}

/// The job's files go where it is submitted from, or to `folder`, which the scheduler then never sees.
pub fn render(request: &Request, task: &Task, workspace: &Workspace, folder: Option<&Path>) -> String {
    let (site, name) = (&request.site, plain_name(&task.name));
    let log = |pattern: &'static str| if folder.is_some() { "/dev/null" } else { pattern };
    let (prefix, submitted_from, id, exit, first): (&str, &str, &str, &str, Vec<String>) = match site.scheduler {
        Scheduler::Slurm => (
            "#SBATCH",
            "$SLURM_SUBMIT_DIR",
            "$SLURM_JOB_ID",
            "    exit \"$status\"",
            vec![format!("--job-name={name}"), format!("--output={}", log("job-%j.log"))],
        ),
        Scheduler::Sge => (
            "#$",
            "$SGE_O_WORKDIR",
            "$JOB_ID",
            "    exit $((status < 99 ? status : 1)) # Grid Engine reruns a job after 99, and holds it after 100",
            [&format!("-N {name}"), "-S /bin/bash", "-cwd", "-j y", &format!("-o {}", log("job-$JOB_ID.log")), "-w e"]
                .map(String::from)
                .into(),
        ),
    };
    let job = match folder {
        Some(folder) => format!("job={}/job-{id}\nexec > \"$job.log\" 2>&1", quote(folder)),
        None => format!("job=\"{submitted_from}/job-{id}\""),
    };
    let submit = site.scheduler.submitter();
    let mut lines =
        vec!["#!/bin/bash -l".to_owned(), format!("# Submit this with {submit}. The -l above makes `module` work.")];
    lines.extend(first.into_iter().chain(request.directives()).map(|directive| format!("{prefix} {directive}")));
    let mut section = |comment: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.extend([format!("\n# {comment}")].into_iter().chain(body));
        }
    };
    let finish = [
        "set -e",
        job.as_str(),
        "finish() {",
        "    status=$?",
        "    if [ -n \"$scratch\" ]; then",
        "        find \"$scratch/work\" -maxdepth 1 -type l -delete",
        "        cp -rT \"$scratch/work\" \"$job\" && rm -rf \"$scratch\" || status=2",
        "    fi",
        "    echo \"$status\" > \"$job.exit\"",
        exit,
        "}",
        "scratch=",
        "trap finish EXIT",
        "trap 'exit 143' TERM",
    ];
    section(
        "Stop at the first failure. However the job ends, copy its results back and note its exit code.",
        finish.map(String::from).into(),
    );
    section("The software.", request.modules(task.with_python).iter().map(|words| format!("module {words}")).collect());

    let folders =
        [("WARPBOOK_HOME", Some(warpbook::internal::home())), ("WARPBOOK_WORKSPACE", Some(workspace.root.clone()))];
    let folders = folders
        .into_iter()
        .chain(["WARPBOOK_EXERCISES", "WARPBOOK_RECORDINGS"].map(|name| (name, files::folder_in(name))));
    let exports = folders.filter_map(|(name, folder)| Some(format!("export {name}={}", quote(folder?))));
    section(
        "Where warpbook keeps things.",
        if task.command.contains("warpbook") { exports.collect() } else { Vec::new() },
    );
    let cores = request
        .card
        .as_ref()
        .and_then(|card| card.cpus)
        .map(|cpus| format!("export NSLOTS={}", cpus.saturating_mul(request.gpus)));
    section("The cores that come with the cards.", cores.into_iter().collect());
    match request.gpus {
        0 => section("This job has no GPU, even if its node does.", vec!["export CUDA_VISIBLE_DEVICES=".into()]),
        _ => section("Log which GPUs this job got.", vec!["nvidia-smi -L || echo 'warning: no GPU is visible'".into()]),
    }

    let mut work: Vec<_> = site
        .scratch
        .iter()
        .map(|folder| format!("if [ -d \"{folder}\" ]; then export TMPDIR=\"{folder}\"; fi"))
        .collect();
    work.extend(["scratch=$(mktemp -d)", "mkdir \"$scratch/work\"", "cd \"$scratch/work\""].map(String::from));
    section("Work on the node's own disk, which is faster than the shared one.", work);
    let links = task
        .inputs
        .iter()
        .map(|folder| format!("find {} -mindepth 1 -maxdepth 1 -exec ln -s -t . {{}} +", quote(folder)));
    section("Link your files in, so that relative paths still find them.", links.collect());
    let command = site.launcher.iter().chain([&task.command]).cloned().collect::<Vec<_>>().join(" ");
    section("The work itself.", task.before.iter().cloned().chain([command]).collect());
    lines.join("\n") + "\n"
}
