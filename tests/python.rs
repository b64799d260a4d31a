//! Runs the pytest suites, which drive Jupyter, Chromium and the schedulers, one after another.
//!
//! pytest names each test that it skips, and why. With `WARPBOOK_REQUIRE_ALL=1` a skip is a failure.

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;
use std::process::{Command, ExitCode};

const BINARY: &str = env!("CARGO_BIN_EXE_warpbook");

fn succeed(command: &mut Command) -> Result<(), Failed> {
    if command.status()?.success() { Ok(()) } else { Err(format!("this failed: {command:?}").into()) }
}

fn pytest(suite: &str) -> Result<(), Failed> {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let python = environment.join("bin/python");
    succeed(Command::new(BINARY).args(["setup", "--lab"]))?;
    succeed(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", "tests/requirements.txt"];
    succeed(Command::new(&python).args(pip))?;
    let mut pytest = Command::new(&python);
    pytest.args(["-m", "pytest"]).arg(Path::new("tests").join(suite));
    succeed(pytest.env("WARPBOOK_BIN", BINARY).env("WARPBOOK_HOME", warpbook::internal::home()))
}

fn main() -> ExitCode {
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let suites = ["frontends", "browser", "class", "clusters"]
        .map(|suite| Trial::test(format!("python::{suite}"), move || pytest(suite)));
    libtest_mimic::run(&arguments, suites.into()).exit_code()
}
