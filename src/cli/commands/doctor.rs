//! `warpbook doctor`: looks, changes nothing, and gives a fix for each problem.

use crate::cli::cluster::{Choice, Options, Scheduler};
use crate::cli::host::device::Device;
use crate::cli::host::scratch::Scratch;
use crate::cli::host::status::FAILED;
use crate::cli::host::{Workspace, machine, process};
use crate::cli::setup::toolchain::{Toolchain, require_cc};
use crate::cli::setup::{Cache, is_ready, nvidia, python, require_linux};
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::path::Path;
use std::process::Command;
use warpbook::Card;
use warpbook::internal::{driver_version, has_cublas, home, nvrtc_version, nvrtc_version_for};

const LEAST_SCRATCH_MIB: u64 = 500;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also check NVRTC against a card elsewhere, such as k80 or sm_61
    #[arg(long, value_name = "CARD")]
    card: Option<String>,
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// The course works, with less.
    Note,
    Problem,
}

#[derive(Serialize)]
struct Line {
    name: &'static str,
    status: Status,
    detail: String,
    fix: Option<String>,
}

fn line(name: &'static str, found: Result<String>, otherwise: Status, fix: &str) -> Line {
    match found {
        Ok(detail) => Line { name, status: Status::Ok, detail, fix: None },
        Err(why) => Line { name, status: otherwise, detail: format!("{why:#}"), fix: Some(fix.into()) },
    }
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:8}{:11}{}", ["ok", "note", "PROBLEM"][self.status as usize], self.name, self.detail)?;
        self.fix.iter().try_for_each(|fix| write!(f, "\n{:19}fix: {fix}", ""))
    }
}

pub fn command(arguments: Arguments) -> Result<u8> {
    let lines = examine(arguments.card.as_deref());
    let is_well = lines.iter().all(|line| line.status != Status::Problem);
    if arguments.json {
        println!("{:#}", serde_json::json!({"ok": is_well, "checks": lines}));
    } else {
        lines.iter().for_each(|line| println!("{line}"));
    }
    Ok(if is_well { 0 } else { FAILED })
}

pub fn require_health() -> Result<()> {
    let problems: String =
        examine(None).iter().filter(|line| line.status == Status::Problem).map(|line| format!("\n{line}")).collect();
    ensure!(problems.is_empty(), problems);
    Ok(())
}

fn examine(elsewhere: Option<&str>) -> Vec<Line> {
    let system = require_linux()
        .and_then(|()| require_cc())
        .and_then(|()| Ok(format!("{}, and a C compiler", crate::cli::setup::bundle::glibc()?)));
    let mut lines = vec![line(
        "system",
        system,
        Status::Problem,
        "use Linux with glibc, and install gcc or load a compiler module",
    )];
    let cards = gpus(&mut lines);
    compilers(&mut lines, cards.first(), elsewhere);
    let toolchain =
        Toolchain::find().map(|toolchain| format!("Rust {} in {}", toolchain.release, toolchain.sysroot.display()));
    lines.push(line("toolchain", toolchain, Status::Problem, "install Rust from https://rustup.rs, or use a bundle"));
    let cells = Cache::if_ready()
        .map(|_| format!("prebuilt in {}", home().display()))
        .with_context(|| format!("not built yet in {}", home().display()));
    lines.push(line("cells", cells, Status::Note, "run `warpbook setup`, where there is a network"));
    let has_lab = is_ready(&python::jupyter_folder())
        .then(|| process::output(Command::new(python::jupyter_folder().join("bin/python")).arg("--version")));
    let jupyter =
        has_lab.context("JupyterLab is not installed").flatten().map(|python| format!("JupyterLab, on {python}"));
    lines.push(line(
        "Jupyter",
        jupyter,
        Status::Note,
        "with Python 3.9 or later loaded, run `warpbook setup --lab`. The live book needs no Jupyter",
    ));
    lines.push(line(
        "scratch",
        scratch(),
        Status::Problem,
        "set TMPDIR to a folder on a local disk, with room, where programs may run",
    ));
    lines.push(line(
        "workspace",
        workspace(),
        Status::Problem,
        "free some of your quota, or set WARPBOOK_WORKSPACE to a folder of your own",
    ));
    lines.push(match Scheduler::on_path() {
        None => line("scheduler", Ok("none, so work runs on this machine".into()), Status::Note, ""),
        Some(found) => line(
            "scheduler",
            scheduler(found),
            Status::Note,
            "choose your cluster with `warpbook job site`, on its login node",
        ),
    });
    lines
}

fn gpus(lines: &mut Vec<Line>) -> Vec<Card> {
    let (cards, why) = warpbook::devices().map_or_else(
        |why| (Vec::new(), why.to_string()),
        |devices| (devices.gpus, devices.why_none.unwrap_or_default()),
    );
    let (place, fix) = match () {
        () if machine::job_has_no_gpu() => ("this job asked for no GPU", "submit it again with --gpus 1"),
        () if machine::is_login_node() => (
            "you are on a login node, which has no GPU",
            "reach one with `warpbook job lab`, `job submit` or `check --submit`",
        ),
        () => (why.as_str(), "with an NVIDIA GPU, install its driver, and check that `nvidia-smi` works"),
    };
    let level = if Device::chosen() == Device::Gpu { Status::Problem } else { Status::Note };
    let driver = driver_version()
        .map(|(major, minor)| format!("for CUDA up to {major}.{minor}"))
        .ok()
        .context("no NVIDIA driver was found");
    lines.push(line("driver", driver, level, fix));
    let names: Vec<_> = cards.iter().map(|card| format!("{} (sm_{})", card.name, nvidia::architecture(card))).collect();
    let found = (!names.is_empty())
        .then(|| names.join(", "))
        .with_context(|| format!("{place}. The simulator works without one"));
    lines.push(line("GPUs", found, level, fix));
    if machine::in_job() && cards.len() > 1 && std::env::var_os("CUDA_VISIBLE_DEVICES").is_none() {
        let why = anyhow::anyhow!("the scheduler did not say which GPUs are this job's, so the first is used");
        lines.push(line("GPUs", Err(why), Status::Note, "set CUDA_VISIBLE_DEVICES as your centre's guide says"));
    }
    lines.push(line("CPUs", Ok(format!("{} will be used", machine::cpus())), level, ""));
    cards
}

fn compilers(lines: &mut Vec<Line>, card: Option<&Card>, elsewhere: Option<&str>) {
    let simulator = nvrtc_version().map(|(major, minor)| format!("{major}.{minor} for the simulator"));
    lines.push(line(
        "NVRTC",
        simulator.map_err(Into::into),
        Status::Problem,
        "run `warpbook setup` where there is a network, or load a CUDA module",
    ));
    let driver = driver_version().ok().map(|version| version.0);
    let here = card.map(|card| (card.name.as_str(), Ok(nvidia::architecture(card)), driver));
    for (name, architecture, driver) in
        here.into_iter().chain(elsewhere.map(|name| (name, nvidia::architecture_named(name), None)))
    {
        let flags = format!(
            "--card sm_{}{}",
            architecture.as_ref().unwrap_or(&0),
            driver.map_or(String::new(), |major| format!(" --driver {major}"))
        );
        let fix = if architecture.is_ok() {
            format!("run `warpbook setup {flags}` where there is a network")
        } else {
            "choose another card".into()
        };
        let version = architecture.and_then(|number| {
            nvrtc_version_for(number, driver).with_context(|| format!("this NVRTC cannot target this card, {name}"))
        });
        lines.push(line(
            "NVRTC",
            version.map(|(major, minor)| format!("{major}.{minor} for {name}")),
            Status::Problem,
            &fix,
        ));
    }
    let cublas = match card.map(nvidia::architecture).zip(driver) {
        Some((architecture, driver)) => {
            has_cublas(architecture, driver).then(|| "found".into()).context("none suits this card and driver")
        }
        None => Ok("not needed without a GPU".into()),
    };
    lines.push(line(
        "cuBLAS",
        cublas,
        Status::Problem,
        "load a CUDA module, or run `warpbook setup --cublas --card CARD` where there is a network",
    ));
}

fn free_mib(folder: &Path) -> Result<u64> {
    let report = process::output(Command::new("df").arg("-Pm").arg(folder))?;
    report
        .split_whitespace()
        .collect::<Vec<_>>()
        .windows(2)
        .rev()
        .find(|pair| pair[1].ends_with('%'))
        .and_then(|pair| pair[0].parse().ok())
        .context("df gave no size")
}

fn scratch() -> Result<String> {
    let (scratch, parent) = (Scratch::new()?, std::env::temp_dir());
    let free = free_mib(scratch.path())?;
    ensure!(
        free >= LEAST_SCRATCH_MIB,
        "{} has {free} MiB free, and a session needs {LEAST_SCRATCH_MIB}",
        parent.display()
    );
    let probe = scratch.path().join("true");
    std::fs::copy(which::which("true")?, &probe)?;
    process::output(&mut Command::new(probe))
        .with_context(|| format!("programs cannot run in {}", parent.display()))?;
    Ok(format!("{}, with {free} MiB free", parent.display()))
}

fn workspace() -> Result<String> {
    let root = Workspace::open()?.root;
    let existing = root.ancestors().find(|folder| folder.exists()).unwrap_or(&root);
    let written = tempfile::NamedTempFile::new_in(existing).and_then(|file| std::fs::write(file.path(), "probe"));
    written.with_context(|| format!("cannot write in {}", existing.display()))?;
    Ok(root.display().to_string())
}

fn scheduler(found: Scheduler) -> Result<String> {
    let chosen = Choice::resolve(&Workspace::open()?, Options::default().site_given().as_deref());
    let (site, _) = chosen.with_context(|| format!("{} is here", found.name()))?;
    ensure!(
        which::which(site.scheduler.submitter()).is_ok(),
        "{} uses {}, but this machine has {}",
        site.title,
        site.scheduler.name(),
        found.name()
    );
    site.scheduler.ping()?;
    Ok(format!("{}, for {}", site.scheduler.name(), site.title))
}
