//! Runs the pytest suites, which drive Jupyter, the browsers and the schedulers.
//!
//! Each spends much of its time waiting, so they run side by side, and each prints its report when it ends.
//! pytest names each test that it skips, and why. With `WARPBOOK_REQUIRE_ALL=1` a skip is a failure.

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::OnceLock;

const BINARY: &str = env!("CARGO_BIN_EXE_warpbook");
/// The longest first, so that they end at about the same time.
const SUITES: [&str; 4] = ["frontends", "browser", "clusters", "class"];

fn succeed(command: &mut Command) -> Result<(), Failed> {
    let output = command.output()?;
    print!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    if output.status.success() { Ok(()) } else { Err(format!("this failed: {command:?}").into()) }
}

/// Returns the Python that has pytest.
fn install() -> Result<PathBuf, Failed> {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let python = environment.join("bin/python");
    succeed(Command::new(BINARY).args(["setup", "--lab"]))?;
    succeed(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", "tests/requirements.txt"];
    succeed(Command::new(&python).args(pip))?;
    Ok(python)
}

fn pytest(suite: &str) -> Result<(), Failed> {
    static PYTHON: OnceLock<Result<PathBuf, Failed>> = OnceLock::new();
    let mut pytest = Command::new(PYTHON.get_or_init(install).clone()?);
    pytest.args(["-m", "pytest"]).arg(Path::new("tests").join(suite));
    succeed(pytest.env("WARPBOOK_BIN", BINARY).env("WARPBOOK_HOME", warpbook::internal::home()))
}

fn main() -> ExitCode {
    let suites = SUITES.map(|suite| Trial::test(format!("python::{suite}"), move || pytest(suite)));
    libtest_mimic::run(&Arguments::from_args(), suites.into()).exit_code()
}
