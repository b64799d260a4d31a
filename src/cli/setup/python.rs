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

fn require_python_for_jupyter() -> Result<()> {
    let minor = process::output(Command::new("python3").args(["-c", "import sys; print(sys.version_info[1])"]));
    let minor: u32 = minor.context("JupyterLab needs python3 on PATH")?.parse()?;
    ensure!(
        minor >= OLDEST_MINOR_FOR_JUPYTER,
        "JupyterLab needs Python 3.{OLDEST_MINOR_FOR_JUPYTER} or later, and python3 is 3.{minor}. Load a newer Python module"
    );
    Ok(())
}

impl Setup<'_> {
    pub(super) fn wheels(&self, wheels: &Wheels) -> Result<()> {
        self.once(&wheels.folder(), || self.install_wheels(wheels))
    }

    fn install_wheels(&self, wheels: &Wheels) -> Result<()> {
        let name = wheels.name;
        ensure!(
            !self.offline,
            "{name} is not installed, and set-up is offline. Run `warpbook setup` where there is a network"
        );
        let mut install = pip("python3", "install")?;
        install.args(["--no-deps", "--no-compile", "--target"]).arg(wheels.folder()).args(wheels.requirements);
        self.run_slowly(&format!("downloading NVIDIA's {name}"), &mut install, |_| None)?;
        for file in walkdir::WalkDir::new(wheels.folder()).into_iter().flatten() {
            // A second build of each library, which nothing loads.
            if file.file_name().to_string_lossy().contains(".alt.so") {
                std::fs::remove_file(file.path())?;
            }
        }
        // Of nvcc's wheel, only the headers are used.
        for tools in ["bin", "nvvm"].map(|name| wheels.folder().join("nvidia/cuda_nvcc").join(name)) {
            if tools.is_dir() {
                std::fs::remove_dir_all(tools)?;
            }
        }
        Ok(())
    }

    /// Returns the Python that has JupyterLab.
    pub fn jupyter(&self) -> Result<PathBuf> {
        let folder = jupyter_folder();
        let python = folder.join("bin/python");
        self.once(&folder, || self.install_jupyter(&folder, &python))?;
        Ok(python)
    }

    fn install_jupyter(&self, folder: &Path, python: &Path) -> Result<()> {
        let bundled = bundled_wheels(&home());
        ensure!(
            !self.offline || bundled.is_dir(),
            "JupyterLab is not installed, and set-up is offline. Run `warpbook setup --lab` where there is a network"
        );
        require_python_for_jupyter()?;
        process::output(Command::new("python3").args(["-m", "venv"]).arg(folder))
            .context("cannot make a Python environment: install python3-venv")?;
        let mut install = pip(python, "install")?;
        if bundled.is_dir() {
            install.args(["--no-index", "--find-links"]).arg(&bundled);
        }
        self.run_slowly("installing JupyterLab", install.arg(JUPYTERLAB), |_| None).map(drop)
    }
}
