//! The process that loads and runs cells, in place of evcxr's own.
//!
//! evcxr reads its control lines from the cells' stdout, a whole line at a time. Here that stream
//! goes to the worker instead, which picks out the control lines and hands them back for evcxr.

use super::marks::{Answer, Mark};
use super::messages::Folders;
use crate::cli::host::process::{self, Role};
use crate::cli::host::streams;
use crate::cli::setup::Cache;
use anyhow::{Context, Result};
use libloading::Library;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Resource, Rlimit, Signal, getpid, kill_process, setrlimit};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use std::ffi::c_void;
use std::fs::File;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const SETTINGS: &str = "WARPBOOK_RUNNER";

/// Takes the variables so far, and returns them.
type CellFunction = extern "C" fn(*mut c_void) -> *mut c_void;
type Hook = extern "C" fn();

/// The worker's ends.
pub struct Pipes {
    pub printed: PipeReader,
    /// For the worker's own marks among what is printed.
    pub marks: PipeWriter,
    pub answers: PipeWriter,
}

/// evcxr starts the command, and starts it again after a crash.
pub struct Prepared {
    pub command: Command,
    pub pipes: Pipes,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Settings {
    printed: RawFd,
    answers: RawFd,
    library: PathBuf,
}

/// The runner gets the environment as it is now, before the worker changes it for cargo.
pub fn prepare(cache: &Cache, folders: &Folders) -> Result<Prepared> {
    let (printed, marks) = std::io::pipe()?;
    let (their_answers, answers) = std::io::pipe()?;
    let their_printed = marks.try_clone()?;
    let settings = Settings {
        printed: their_printed.as_raw_fd(),
        answers: their_answers.as_raw_fd(),
        library: cache.shared_object(&folders.target()),
    };
    let mut command = process::ourselves(Role::Runner)?;
    command.env_clear().envs(std::env::vars_os()).current_dir(std::env::current_dir()?);
    command.env("LD_LIBRARY_PATH", cache.library_path(&folders.target())?);
    command.env(SETTINGS, serde_json::to_string(&settings)?);
    // SAFETY: these are two system calls, which are safe between fork and exec.
    unsafe {
        process::tied(&mut command).pre_exec(move || {
            fcntl_setfd(&their_printed, FdFlags::empty())?;
            Ok(fcntl_setfd(&their_answers, FdFlags::empty())?)
        });
    }
    Ok(Prepared { command, pipes: Pipes { printed, marks, answers } })
}

struct Runner {
    orders: BufReader<File>,
    to_evcxr: File,
    printed: File,
    answers: BufReader<File>,
}

impl Runner {
    /// Keeps evcxr's stdin and stdout for itself, and gives cells the worker's pipe in their place.
    fn take_over_streams(settings: &Settings) -> Result<Runner> {
        let orders = BufReader::new(File::from(std::io::stdin().as_fd().try_clone_to_owned()?));
        let to_evcxr = File::from(std::io::stdout().as_fd().try_clone_to_owned()?);
        // SAFETY: the worker passed this descriptor, and nothing else owns it.
        let printed = unsafe { File::from_raw_fd(settings.printed) };
        // SAFETY: as above.
        let answers = BufReader::new(unsafe { File::from_raw_fd(settings.answers) });
        dup2_stdin(File::open("/dev/null")?)?;
        dup2_stdout(&printed)?;
        dup2_stderr(&printed)?;
        Ok(Runner { orders, to_evcxr, printed, answers })
    }

    /// An earlier runner may have been killed before it read its own.
    fn answer(&mut self) -> Result<Answer> {
        let lines = (&mut self.answers).lines().map_while(Result::ok);
        let mut answers = lines.filter_map(|line| serde_json::from_str::<Answer>(&line).ok());
        answers.find(|answer| answer.runner == std::process::id()).context("the worker has gone")
    }
}

pub fn serve() -> Result<()> {
    let settings: Settings = serde_json::from_str(&std::env::var(SETTINGS)?)?;
    // SAFETY: no other thread has started, and ignoring a signal runs no code.
    unsafe {
        std::env::remove_var("EVCXR_IS_RUNTIME");
        libc::signal(libc::SIGINT, libc::SIG_IGN);
    }
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let mut runner = Runner::take_over_streams(&settings)?;
    let mut variables = std::ptr::null_mut();
    let mut hook = None;
    while let Some(order) = (&mut runner.orders).lines().next() {
        // Not before the first order, since cargo replaces the library's file as it builds.
        let between_cells = match hook {
            Some(known) => known,
            None => *hook.insert(begin_session(&settings.library)?),
        };
        let cell = load_cell(&order?)?;
        between_cells();
        runner.printed.write_all(Mark::Begin.line("").as_bytes())?;
        variables = cell(variables);
        between_cells();
        let _ = std::io::stdout().flush();
        streams::flush_c_streams();
        runner.printed.write_all(Mark::End.line(std::process::id()).as_bytes())?;
        let answer = runner.answer()?;
        if answer.restart {
            kill_process(getpid(), Signal::KILL)?;
        }
        runner.to_evcxr.write_all(format!("{}EVCXR_EXECUTION_COMPLETE\n", answer.control_lines).as_bytes())?;
    }
    Ok(())
}

/// Returns what to call before and after each cell.
fn begin_session(library: &Path) -> Result<Hook> {
    symbol::<Hook>(library, "warpbook_begin_session")?();
    symbol(library, "warpbook_between_cells")
}

fn load_cell(order: &str) -> Result<CellFunction> {
    let words = order.strip_prefix("LOAD_AND_RUN ").and_then(|rest| rest.rsplit_once(' '));
    let (path, function) = words.context("evcxr gave an unknown order")?;
    symbol(path.as_ref(), function)
}

/// The shared object is never unloaded, as variables may point into it.
fn symbol<F: Copy>(path: &Path, name: &str) -> Result<F> {
    // SAFETY: we built the object with this toolchain, and each caller gives the function's type.
    unsafe { Ok(*Box::leak(Box::new(Library::new(path)?)).get::<F>(name.as_bytes())?) }
}
