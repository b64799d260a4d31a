//! The process that loads and runs cells, in place of evcxr's own.
//!
//! evcxr reads its control lines from the cells' stdout, a whole line at a time. Here that stream
//! goes to the worker instead, which picks out the control lines and hands them back for evcxr.

use super::stream::{Answer, BEGIN, END};
use crate::cli::host::process;
use crate::cli::setup::Cache;
use anyhow::{Context, Result};
use libloading::Library;
use std::ffi::c_void;
use std::fs::File;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The worker's ends.
pub struct Pipes {
    pub printed: PipeReader,
    /// For the worker's own marks among what is printed.
    pub marks: PipeWriter,
    pub answers: PipeWriter,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Settings {
    printed: i32,
    answers: i32,
    library: PathBuf,
}

const SETTINGS: &str = "WARPBOOK_RUNNER";

/// It gets the environment as it is now, before the worker changes it for cargo.
pub fn command(cache: &Cache, target: &Path) -> Result<(Command, Pipes)> {
    let ((printed, marks), (their_answers, answers)) = (std::io::pipe()?, std::io::pipe()?);
    let settings = Settings {
        printed: marks.as_raw_fd(),
        answers: their_answers.as_raw_fd(),
        library: cache.built(target).join("libwarpbook.so"),
    };
    let mut command = process::ourselves(process::Role::Runner)?;
    command.env_clear().envs(std::env::vars_os()).current_dir(std::env::current_dir()?);
    command.env("LD_LIBRARY_PATH", cache.library_path(target)?).env(SETTINGS, serde_json::to_string(&settings)?);
    // SAFETY: `fcntl` is safe between fork and exec, and both descriptors stay open in the worker.
    unsafe {
        process::tied(&mut command).pre_exec(move || {
            libc::fcntl(settings.printed, libc::F_SETFD, 0);
            libc::fcntl(their_answers.as_raw_fd(), libc::F_SETFD, 0);
            Ok(())
        });
    }
    Ok((command, Pipes { printed, marks, answers }))
}

pub fn serve() -> Result<()> {
    let settings: Settings = serde_json::from_str(&std::env::var(SETTINGS)?)?;
    let orders = BufReader::new(File::from(std::io::stdin().as_fd().try_clone_to_owned()?));
    let mut to_evcxr = File::from(std::io::stdout().as_fd().try_clone_to_owned()?);
    let nothing = File::open("/dev/null")?;
    // SAFETY: the worker passed the two descriptors, and no other thread has started.
    let (mut printed, answers) = unsafe {
        std::env::remove_var("EVCXR_IS_RUNTIME");
        libc::signal(libc::SIGINT, libc::SIG_IGN);
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        libc::dup2(nothing.as_raw_fd(), 0);
        libc::dup2(settings.printed, 1);
        libc::dup2(settings.printed, 2);
        (File::from_raw_fd(settings.printed), File::from_raw_fd(settings.answers))
    };
    let mut answers = BufReader::new(answers)
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| serde_json::from_str::<Answer>(&line).ok());
    let (mut variables, mut between_cells) = (std::ptr::null_mut(), None);
    for order in orders.lines() {
        let order = order?;
        let (path, function) = order
            .strip_prefix("LOAD_AND_RUN ")
            .and_then(|rest| rest.rsplit_once(' '))
            .context("evcxr gave an unknown order")?;
        // It is missing only while set-up builds it.
        if between_cells.is_none() && settings.library.exists() {
            symbol::<extern "C" fn()>(&settings.library, "warpbook_begin_session")?();
            between_cells = Some(symbol::<extern "C" fn()>(&settings.library, "warpbook_between_cells")?);
        }
        let cell = symbol::<extern "C" fn(*mut c_void) -> *mut c_void>(path.as_ref(), function)?;
        between_cells.inspect(|hook| hook());
        printed.write_all(format!("{BEGIN}\n").as_bytes())?;
        variables = cell(variables);
        between_cells.inspect(|hook| hook());
        let _ = std::io::stdout().flush();
        // SAFETY: a null argument means every open C stream.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        printed.write_all(format!("{END}{}\n", std::process::id()).as_bytes())?;
        // An earlier runner may have been killed before it read its answer.
        let answer = answers.find(|answer| answer.runner == std::process::id()).context("the worker has gone")?;
        if answer.restart {
            rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL)?;
        }
        to_evcxr.write_all(format!("{}EVCXR_EXECUTION_COMPLETE\n", answer.control_lines).as_bytes())?;
    }
    Ok(())
}

/// The shared object is never unloaded, as variables may point into it.
fn symbol<F: Copy>(path: &Path, name: &str) -> Result<F> {
    // SAFETY: we built the object with this toolchain, and each caller gives the function's type.
    unsafe { Ok(*Box::leak(Box::new(Library::new(path)?)).get::<F>(name.as_bytes())?) }
}
