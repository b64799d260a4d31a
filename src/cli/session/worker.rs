//! The process that holds evcxr. It leads a process group, so that nothing it starts can be left behind.

use super::stream::Reader;
use super::{errors, runner, syntax};
use crate::cli::course::Output;
use crate::cli::host::{files, streams::TakenStdout};
use crate::cli::setup::{ANALYSING, Cache};
use anyhow::{Context, Result, anyhow};
use evcxr::{CommandContext, EvalContext};
use rustix::process::{Pid, Signal, getpid, kill_current_process_group, kill_process};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use warpbook::internal::{Rich, protocol};

/// Within the session's scratch folder.
pub const BUILD: &str = "build";
pub const KERNELS: &str = "kernels";
pub const RECORDED: &str = "recorded.json";

const STANDARD_LIBRARY: &str = "build/rust-src";

/// The simulator stops by itself, and keeps the variables. Other code is killed after this long.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub struct Start {
    pub cache: Cache,
    pub scratch: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Execute(String),
    Complete(String, usize),
    Inspect(String),
    Interrupt,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    Output(Output),
    Done { failure: Option<Rich>, variables: Vec<String>, restarted: bool },
    Completions(Option<Completions>),
    Documentation(Option<[String; 2]>),
}

#[derive(Serialize, Deserialize)]
pub struct Completions {
    pub matches: Vec<String>,
    pub range: std::ops::Range<usize>,
}

#[derive(Clone)]
struct Replies(Arc<Mutex<File>>);

impl Replies {
    fn send(&self, reply: &Reply) {
        if let (Ok(mut file), Ok(json)) = (self.0.lock(), serde_json::to_string(reply)) {
            // If the front end has gone, the thread that reads requests ends this process.
            let _ = file.write_all((json + "\n").as_bytes());
        }
    }
}

pub fn serve() -> Result<()> {
    let replies = Replies(Arc::new(Mutex::new(TakenStdout::take()?.file)));
    let mut line = String::new();
    std::io::stdin().read_line(&mut line)?;
    let Start { cache, scratch } = serde_json::from_str(&line)?;
    let (mut command, pipes) = runner::command(&cache, &scratch.join(BUILD).join("target"))?;
    command
        .env(protocol::KERNELS_VARIABLE, scratch.join(KERNELS))
        .env(protocol::RECORDED_VARIABLE, scratch.join(RECORDED));
    configure_cargo(&cache, &scratch)?;

    let (sender, requests) = mpsc::channel();
    let interrupted = Arc::new(AtomicBool::new(false));
    let (flag, folder) = (interrupted.clone(), scratch.clone());
    std::thread::Builder::new().spawn(move || listen(&sender, &flag, &folder))?;
    let outputs = replies.clone();
    let mut reader = Reader::start(pipes, move |output| outputs.send(&Reply::Output(output)))?;
    let mut context = start_evcxr(command, &cache, &scratch)?;
    reader.finish_cell()?;
    replies.send(&Reply::Ready);

    for request in requests {
        replies.send(&match request {
            Request::Execute(code) => execute(&mut context, &mut reader, &code, &interrupted, &replies)?,
            Request::Complete(code, cursor) => {
                Reply::Completions(unless_it_panics(|| context.completions(&code, cursor)).map(|found| Completions {
                    matches: syntax::plain_completions(found.completions.into_iter().map(|completion| completion.code)),
                    range: found.start_offset..found.end_offset,
                }))
            }
            Request::Inspect(name) => Reply::Documentation(
                unless_it_panics(|| context.execute(&format!(":doc {name}"))).and_then(|mut found| {
                    let [text, html] = ["text/plain", "text/html"].map(|form| found.content_by_mime_type.remove(form));
                    Some([text.filter(|text| !text.starts_with("No documentation"))?, html?])
                }),
            ),
            Request::Interrupt => continue,
        });
    }
    Ok(())
}

/// rust-analyzer can panic on half-typed code. That must not cost the learner their variables.
fn unless_it_panics<T, E>(query: impl FnOnce() -> Result<T, E>) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(query)).ok()?.ok()
}

/// Makes every build here the same as the one that filled the cache, whatever the shell has set.
fn configure_cargo(cache: &Cache, scratch: &Path) -> Result<()> {
    let (index, crates) =
        ("sparse+https://warpbook.invalid/", cache.crates.to_str().context("WARPBOOK_HOME must be valid UTF-8")?);
    let config = toml::toml! {
        [registries.warpbook]
        index = index
        [source.warpbook]
        registry = index
        replace-with = "warpbook-crates"
        [source.warpbook-crates]
        directory = crates
        [profile.dev]
        debug-assertions = false
        overflow-checks = false
        [profile.dev.package."*"]
        opt-level = 3
        incremental = false
        [profile.dev.build-override]
        opt-level = 0
    };
    files::write(&scratch.join(".cargo/config.toml"), config.to_string())?;
    std::fs::create_dir_all(scratch.join(BUILD))?;
    let toolchain = &cache.toolchain;
    let path = std::env::join_paths(
        [toolchain.sysroot.join("bin")]
            .into_iter()
            .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())),
    )?;
    // It stays empty while evcxr starts, which spares rust-analyzer from reading it twice.
    std::fs::create_dir_all(scratch.join(STANDARD_LIBRARY).join("core"))?;
    let unwanted = [
        "CUDA",
        "CUTENSOR",
        "CUDNN",
        "CONDA_PREFIX",
        "CARGO_PROFILE_",
        "CARGO_ENCODED_",
        "CARGO_INCREMENTAL",
        "CARGO_BUILD_TARGET",
        "RUSTC_W",
        "EVCXR_",
    ];
    let unwanted: Vec<_> = std::env::vars_os()
        .filter(|(name, _)| unwanted.iter().any(|start| name.to_string_lossy().starts_with(start)))
        .collect();
    let wanted = [
        ("PATH", path.into()),
        ("RUSTUP_TOOLCHAIN", toolchain.sysroot.clone()),
        ("RUST_SRC_PATH", scratch.join(STANDARD_LIBRARY)),
        // Only rust-analyzer sees this, as evcxr sets its own for builds.
        ("RUSTFLAGS", format!("--cfg {ANALYSING}").into()),
        ("CARGO", toolchain.tool("cargo")),
        ("RUSTC", toolchain.tool("rustc")),
        ("CARGO_NET_OFFLINE", "true".into()),
        ("TMPDIR", scratch.into()),
        ("EVCXR_TMPDIR", scratch.join(BUILD)),
        ("EVCXR_CONFIG_DIR", scratch.into()),
    ];
    // SAFETY: no other thread has started yet.
    unsafe {
        unwanted.iter().for_each(|(name, _)| std::env::remove_var(name));
        wanted.iter().for_each(|(name, value)| std::env::set_var(name, value));
    }
    Ok(())
}

fn start_evcxr(runner: std::process::Command, cache: &Cache, scratch: &Path) -> Result<CommandContext> {
    // An evcxr.toml in the learner's folder would override our settings.
    let folder = std::env::current_dir()?;
    std::env::set_current_dir(scratch)?;
    let (context, _) =
        EvalContext::with_subprocess_command(runner).map_err(|error| anyhow!("evcxr did not start: {error}"))?;
    std::env::set_current_dir(folder)?;
    // Its manifest is left out. With that, rust-analyzer wants crates that are not here, and then knows no types.
    std::fs::remove_dir(scratch.join(STANDARD_LIBRARY).join("core"))?;
    for name in ["core", "alloc", "std"] {
        std::os::unix::fs::symlink(cache.toolchain.source().join(name), scratch.join(STANDARD_LIBRARY).join(name))?;
    }
    let mut context = CommandContext::with_eval_context(context);
    // Only rust-analyzer's cargo stays offline. The last line spares the first `?` a second build.
    let prelude = format!(
        ":linker system\n:build_env CARGO_NET_OFFLINE=false\n:dep warpbook = {{ path = {} }}\n\
         use warpbook::prelude::*;\n\
         use warpbook::{{cell_eprint as eprint, cell_eprintln as eprintln, internal::ShowValue}};\n\
         Ok::<(), u8>(())?;",
        serde_json::to_string(&cache.library)?
    );
    context.execute(&prelude).map_err(|error| anyhow!("the library did not build: {error}"))?;
    Ok(context)
}

fn listen(requests: &mpsc::Sender<Request>, interrupted: &AtomicBool, scratch: &Path) {
    for request in std::io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
        interrupted.store(matches!(request, Request::Interrupt), Ordering::Relaxed);
        let _ = requests.send(request);
    }
    // The front end was killed.
    kill_helpers(None);
    let _ = std::fs::remove_dir_all(scratch);
    let _ = kill_current_process_group(Signal::KILL);
}

/// Kills the rest of our process group: cargo, rustc, and whatever a cell started.
fn kill_helpers(except: Option<Pid>) {
    let ours = getpid();
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(pid) = entry.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?)) else { continue };
        // SAFETY: it takes no pointers. rustix's version must not meet a kernel thread, whose group is 0.
        let group = unsafe { libc::getpgid(pid.as_raw_pid()) };
        if pid != ours && Some(pid) != except && group == ours.as_raw_pid() {
            // It fails only when the process has just ended.
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

fn execute(
    context: &mut CommandContext,
    reader: &mut Reader,
    code: &str,
    interrupted: &AtomicBool,
    replies: &Replies,
) -> Result<Reply> {
    if syntax::commands(code).any(|command| [":fmt", ":types"].contains(&command)) {
        // These act on evcxr's own display of values, so ours gives up its name.
        let _ = context.execute("struct ShowValue;");
    }
    let runner = Pid::from_child(&warpbook::internal::lock(&context.process_handle()));
    let (busy, finished) = mpsc::channel::<()>();
    let running = reader.running();
    let result = std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, move || {
            let mut since = None;
            while finished.recv_timeout(Duration::from_millis(20)) == Err(mpsc::RecvTimeoutError::Timeout) {
                if !interrupted.load(Ordering::Relaxed) {
                    continue;
                } else if !running.load(Ordering::Relaxed) {
                    kill_helpers(Some(runner));
                } else if since.get_or_insert_with(Instant::now).elapsed() < GRACE {
                    let _ = kill_process(runner, Signal::INT);
                } else {
                    // What comes next in our group is the new runner.
                    return kill_helpers(None);
                }
            }
        })?;
        let result = context.execute(code);
        drop(busy);
        anyhow::Ok(result)
    })?;
    let ending = reader.finish_cell()?;
    let restarted = matches!(result, Err(evcxr::Error::SubprocessTerminated(_)));
    let failure = match result {
        Err(_) if interrupted.load(Ordering::Relaxed) => Some(Rich::text(errors::INTERRUPTED)),
        Err(error) => Some(errors::explain(&error, &ending, code)),
        Ok(shown) => {
            if !shown.content_by_mime_type.is_empty() {
                replies.send(&Reply::Output(Output::Display(super::stream::bundle(shown.content_by_mime_type))));
            }
            if let Some(time) = shown.timing {
                replies.send(&Reply::Output(Output::Notice(format!("Took {} ms", time.as_millis()))));
            }
            errors::at_run_time(&ending, code, &context.last_source().unwrap_or_default())
        }
    };
    let mut variables: Vec<_> = context.variables_and_types().map(|(name, _)| name.to_owned()).collect();
    variables.sort();
    Ok(Reply::Done { failure, variables, restarted })
}
