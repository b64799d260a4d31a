//! Runs the pytest suites, which drive Jupyter, the browsers and the schedulers.
//!
//! Each spends much of its time waiting, so they run side by side, and each prints its report when it ends.
//! pytest names each test that it skips, and why. With `WARPBOOK_REQUIRE_ALL=1` a skip is a failure.

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::OnceLock;

const BINARY: &str = env!("CARGO_BIN_EXE_warpbook");
/// Each waits for a third of its time or more, so even two cores have room for this many.
const AT_ONCE: usize = 3;

struct Suite {
    name: &'static str,
    folder: &'static str,
    /// Whether it has those of the folder's tests that start a Jupyter kernel by themselves, or the others.
    with_jupyter: Option<bool>,
}

/// The longest first, so that they end at about the same time.
const SUITES: [Suite; 5] = [
    Suite { name: "browser", folder: "browser", with_jupyter: None },
    Suite { name: "frontends::jupyter", folder: "frontends", with_jupyter: Some(true) },
    Suite { name: "frontends::book", folder: "frontends", with_jupyter: Some(false) },
    Suite { name: "clusters", folder: "clusters", with_jupyter: None },
    Suite { name: "class", folder: "class", with_jupyter: None },
];
const JUPYTER_FILES: [&str; 3] = ["test_kernel", "test_notebooks", "test_protocol"];

impl Suite {
    fn files(&self) -> Result<Vec<PathBuf>, Failed> {
        let mut files = Vec::new();
        for entry in std::fs::read_dir(Path::new("tests").join(self.folder))? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            let is_for_jupyter = JUPYTER_FILES.iter().any(|start| name.starts_with(start));
            if name.starts_with("test_") && self.with_jupyter.is_none_or(|wanted| wanted == is_for_jupyter) {
                files.push(entry.path());
            }
        }
        files.sort();
        Ok(files)
    }
}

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

fn pytest(suite: &Suite) -> Result<(), Failed> {
    static PYTHON: OnceLock<Result<PathBuf, Failed>> = OnceLock::new();
    let mut pytest = Command::new(PYTHON.get_or_init(install).clone()?);
    pytest.args(["-m", "pytest"]).args(suite.files()?);
    succeed(pytest.env("WARPBOOK_BIN", BINARY).env("WARPBOOK_HOME", warpbook::internal::home()))
}

fn main() -> ExitCode {
    let suites = SUITES.map(|suite| Trial::test(format!("python::{}", suite.name), move || pytest(&suite)));
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(AT_ONCE);
    libtest_mimic::run(&arguments, suites.into()).exit_code()
}
