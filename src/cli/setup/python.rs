//! What pip installs: NVIDIA's wheels, and JupyterLab.

use super::Setup;
use crate::cli::host::process;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use warpbook::internal::{Wheels, home};

pub const JUPYTERLAB: &str = "jupyterlab>=4.2,<5";
const OLDEST_MINOR_FOR_JUPYTER: u32 = 9;

pub fn pip(python: impl AsRef<Path>, verb: &str) -> Result<Command> {
    let mut command = Command::new(python.as_ref());
    command.args(["-m", "pip"]);
    let fix = "set-up needs Python 3 with pip. Install python3-pip and python3-venv, or load a Python module";
    process::output(Command::new(python.as_ref()).args(["-m", "pip", "--version"])).context(fix)?;
    command.args([verb, "--quiet", "--disable-pip-version-check", "--retries=2", "--only-binary=:all:"]);
    command.env("PIP_USER", "0").env("PIP_REQUIRE_VIRTUALENV", "0");
    Ok(command)
}

pub fn jupyter_folder() -> PathBuf {
    home().join("jupyterlab-4")
}

/// Where a bundle has JupyterLab's wheels.
pub fn bundled_wheels(home: &Path) -> PathBuf {
    home.join("wheels")
}

impl Setup<'_> {
    pub(super) fn wheels(&self, wheels: &Wheels) -> Result<()> {
        self.once(&wheels.folder(), || {
            ensure!(
                !self.offline,
                "{} is not installed, and set-up is offline. Run `warpbook setup` where there is a network",
                wheels.name
            );
            self.step(&format!("downloading NVIDIA's {}", wheels.name));
            let mut install = pip("python3", "install")?;
            process::output(
                install.args(["--no-deps", "--no-compile", "--target"]).arg(wheels.folder()).args(wheels.requirements),
            )?;
            // A second build of each library, which nothing loads.
            let files = walkdir::WalkDir::new(wheels.folder()).into_iter().flatten();
            let mut spare = files.filter(|file| file.file_name().to_string_lossy().contains(".alt.so"));
            Ok(spare.try_for_each(|file| std::fs::remove_file(file.path()))?)
        })
    }

    /// Returns the Python that has JupyterLab.
    pub fn jupyter(&self) -> Result<PathBuf> {
        let (folder, bundled) = (jupyter_folder(), bundled_wheels(&home()));
        let python = folder.join("bin/python");
        self.once(&folder, || {
            ensure!(!self.offline || bundled.is_dir(), "JupyterLab is not installed, and set-up is offline. Run `warpbook setup --lab` where there is a network");
            let minor = process::output(Command::new("python3").args(["-c", "import sys; print(sys.version_info[1])"]));
            let minor: u32 = minor.context("JupyterLab needs python3 on PATH")?.parse()?;
            ensure!(minor >= OLDEST_MINOR_FOR_JUPYTER, "JupyterLab needs Python 3.{OLDEST_MINOR_FOR_JUPYTER} or later, and python3 is 3.{minor}. Load a newer Python module");
            self.step("installing JupyterLab");
            process::output(Command::new("python3").args(["-m", "venv"]).arg(&folder)).context("cannot make a Python environment: install python3-venv")?;
            let mut install = pip(&python, "install")?;
            if bundled.is_dir() {
                install.args(["--no-index", "--find-links"]).arg(&bundled);
            }
            process::output(install.arg(JUPYTERLAB)).map(drop)
        })?;
        Ok(python)
    }
}
