//! Runs the real binary in temporary folders. Paths are relative to the checkout, where cargo starts tests.

use libtest_mimic::{Completion, Trial};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use tempfile::TempDir;

/// Makes a test of each function, named after it and its module.
macro_rules! tests {
    ($make:path: $($name:ident),* $(,)?) => {
        vec![$($make(format!("{}::{}", module_path!().rsplit("::").next().unwrap(), stringify!($name)), $name)),*]
    };
}
pub(crate) use tests;

/// The command installs what it needs by itself, so only a test that runs a Rust cell waits for the cells' library.
/// The library installs nothing, and finds NVRTC only after the command has checked a kernel.
pub fn install_nvrtc() {
    static INSTALLED: OnceLock<Ran> = OnceLock::new();
    let check = ["check", "vector-add", "--file", "exercises/vector-add/solution.cu"];
    let ran = INSTALLED.get_or_init(|| Learner::new().run(check));
    assert_eq!(ran.status, 0, "the kernel check that installs NVRTC failed:\n{}", ran.text);
}

/// A test that needs nothing installed.
pub fn plain_test(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        body();
        Ok(())
    })
}

pub fn test(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    plain_test(name, || {
        install_nvrtc();
        body();
    })
}

pub fn gpu_test(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::ignorable_test(name, || {
        let devices = warpbook::devices()?;
        if devices.gpus.is_empty() {
            return Ok(Completion::ignored_with("skipped: it needs a GPU"));
        }
        install_nvrtc();
        body();
        Ok(Completion::Completed)
    })
}

/// `WARPBOOK_BIN` lets tests that were built on one machine run on another.
pub fn binary() -> PathBuf {
    std::env::var_os("WARPBOOK_BIN").unwrap_or(env!("CARGO_BIN_EXE_warpbook").into()).into()
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(&path).unwrap_or_else(|why| panic!("{}: {why}", path.as_ref().display()))
}

/// In order. There must be one, or a test of each would test nothing.
pub fn files_in(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let folder = folder.as_ref();
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    assert!(!paths.is_empty(), "{} has no .{extension} file", folder.display());
    paths.sort();
    paths
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// Someone with a new workspace, on the simulator. The folder's name has a space and an accent.
pub struct Learner {
    folder: TempDir,
    settings: Vec<(&'static str, PathBuf)>,
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    /// With stderr.
    pub text: String,
}

impl Learner {
    pub fn new() -> Learner {
        let folder = TempDir::with_prefix("mes leçons ").unwrap();
        let settings = vec![("WARPBOOK_DEVICE", "sim".into()), ("WARPBOOK_WORKSPACE", folder.path().join("workspace"))];
        Learner { folder, settings }
    }

    pub fn with(mut self, variable: &'static str, value: impl Into<PathBuf>) -> Learner {
        self.settings.push((variable, value.into()));
        self
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().into()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn command(&self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(binary());
        command.args(words).envs(self.settings.iter().cloned()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        Ran::of(&mut self.command(words))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let text = stdout.clone() + &String::from_utf8(output.stderr).unwrap();
        Ran { status: output.status.code().unwrap_or_else(|| panic!("it was killed:\n{text}")), stdout, text }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Ran {
        assert_has(&self.text, parts);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|why| panic!("{why}:\n{}", self.text))
    }
}
