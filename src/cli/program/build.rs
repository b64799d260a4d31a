//! Runs nvcc: NVIDIA's pinned one for the simulator, or the machine's own for a card.

use super::{flags, log};
use crate::cli::host::process::{self, Finished};
use crate::cli::host::scratch::Scratch;
use crate::cli::setup::nvcc::{c_string, stand_in, toolkit};
use crate::cli::setup::{Setup, nvidia};
use anyhow::{Result, bail, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use warpbook::internal::{DeviceChoice, SIMULATED_ARCHITECTURE, driver_version};

const MOST_SECONDS: u64 = 600;
/// Of the pinned nvcc.
const CUDA_MAJOR: i32 = 13;
const OLDEST_ARCHITECTURE: u32 = 75;

/// Where a program will run.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub enum Target {
    Simulator,
    Card { name: String, nvcc: PathBuf, architecture: u32 },
}

impl Target {
    /// Sets up what it needs. `tell` hears why the simulator stands in for a card.
    pub fn choose(choice: DeviceChoice, setup: &Setup) -> Result<Target> {
        if choice != DeviceChoice::Sim {
            match Target::card(setup) {
                Ok(card) => return Ok(card),
                Err(why) if choice == DeviceChoice::Gpu => return Err(why),
                Err(why) => setup.tell(&format!("using the simulator, because {why:#}")),
            }
        }
        setup.programs()?;
        Ok(Target::Simulator)
    }

    /// A toolkit that is installed suits its driver, and has every library. So it comes first.
    fn card(setup: &Setup) -> Result<Target> {
        let card = warpbook::Gpu::open_index(0)?.card()?;
        let architecture = nvidia::architecture(&card);
        let nvcc = match which::which("nvcc") {
            Ok(own) => own,
            Err(_) => {
                let suits = driver_version()?.major >= CUDA_MAJOR && architecture >= OLDEST_ARCHITECTURE;
                ensure!(
                    suits,
                    "there is no nvcc on PATH, and ours is too new for this {} or its driver. Load a CUDA module",
                    card.name
                );
                setup.nvcc()?;
                toolkit().join("bin/nvcc")
            }
        };
        Ok(Target::Card { name: card.name, nvcc, architecture })
    }

    pub fn name(&self) -> &str {
        match self {
            Target::Simulator => "the simulator",
            Target::Card { name, .. } => name,
        }
    }

    /// Builds an executable in `scratch`. Compile errors are [`warpbook::Error::Compile`].
    pub fn build(&self, files: &[PathBuf], flags: &[OsString], scratch: &Scratch) -> Result<Built> {
        let executable = scratch.path().join("program");
        let mut words: Vec<OsString> =
            ["--extended-lambda", "--expt-relaxed-constexpr", "-o"].map(OsString::from).into();
        words.push(executable.clone().into());
        let is_cuda = |file: &&PathBuf| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cu"));
        let cuda_files = files.iter().filter(is_cuda).count();
        // nvcc knows only the ending in small letters. Files may call each other's device functions.
        words.extend((cuda_files == files.len()).then_some(["-x", "cu"]).into_iter().flatten().map(OsString::from));
        words.push(if cuda_files > 1 { "-rdc=true" } else { "--no-device-link" }.into());
        words.extend(files.iter().map(|file| {
            if file.to_string_lossy().starts_with('-') { Path::new(".").join(file) } else { file.clone() }.into()
        }));
        words.extend_from_slice(flags);

        let mut nvcc = match self {
            Target::Simulator => for_the_simulator(&words, scratch)?,
            Target::Card { nvcc, architecture, .. } => {
                let mut nvcc = Command::new(nvcc);
                nvcc.arg(format!("-arch=sm_{architecture}")).args(words).args(uses_cublas(files).then_some("-lcublas"));
                nvcc
            }
        };
        nvcc.env("TMPDIR", scratch.path()).env("LC_ALL", "C");
        let Finished { status, stdout, stderr } = process::run_limited(&mut nvcc, b"", MOST_SECONDS, &process::NEVER)?;
        let log = stdout + &stderr;
        if !status.success() {
            let gap = log::gap_in_the_simulator(&log).filter(|_| matches!(self, Target::Simulator));
            bail!(gap.unwrap_or_else(|| log::compile_error(&log)));
        }
        Ok(Built { executable, warnings: log.trim().into() })
    }
}

pub struct Built {
    pub executable: PathBuf,
    pub warnings: String,
}

/// Linking a library that is not used does no harm, where it exists.
fn uses_cublas(files: &[PathBuf]) -> bool {
    files
        .iter()
        .any(|file| std::fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("cublas_v2.h")))
}

/// The pinned nvcc with these words, set to build for the simulator. It needs `scratch` while it runs.
pub fn for_the_simulator(words: &[OsString], scratch: &Scratch) -> Result<Command> {
    let toolkit = toolkit();
    let mut nvcc = Command::new(toolkit.join("bin/nvcc"));
    let Some(kept) = flags::for_the_simulator(words) else {
        nvcc.args(words);
        return Ok(nvcc);
    };
    write_our_path(scratch.path())?;
    // The profile would choose the real cicc and fatbinary, so all that it says is said here.
    nvcc.args(["--dont-use-profile", "--libdevice-directory"]).arg(toolkit.join("nvvm/libdevice"));
    nvcc.env("CICC_PATH", stand_in()).env("WARPBOOK_TOOLKIT", &toolkit);
    let path = std::env::var_os("PATH").unwrap_or_default();
    nvcc.env(
        "PATH",
        std::env::join_paths([stand_in(), toolkit.join("bin")].into_iter().chain(std::env::split_paths(&path)))?,
    );
    // Ours come before any that a Makefile names, such as those of a toolkit that is installed.
    for (flag, folder) in [
        ("-I", stand_in().join("include")),
        ("-I", toolkit.join("include")),
        ("-isystem", toolkit.join("include/cccl")),
        ("-L", stand_in()),
        ("-L", scratch.path().into()),
        ("-L", toolkit.join("lib")),
    ] {
        nvcc.arg(flag).arg(folder);
    }
    nvcc.arg(format!("--generate-code=arch=compute_{SIMULATED_ARCHITECTURE},code=compute_{SIMULATED_ARCHITECTURE}"));
    nvcc.args(["--no-compress", "--device-debug", "--debug", "--allow-unsupported-compiler"])
        .args(kept)
        .arg("-lwarpbook_command");
    Ok(nvcc)
}

/// A library with one string: where this command is, for the program to start it.
fn write_our_path(folder: &Path) -> Result<()> {
    let source = format!("const char warpbook_command[] = {};\n", c_string(&std::env::current_exe()?));
    std::fs::write(folder.join("command.c"), source)?;
    process::output(Command::new("gcc").current_dir(folder).args(["-c", "command.c"]))?;
    process::output(Command::new("ar").current_dir(folder).args(["rcs", "libwarpbook_command.a", "command.o"]))
        .map(drop)
}
