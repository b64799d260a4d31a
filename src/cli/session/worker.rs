//! The process that holds evcxr. It leads a process group, so that nothing it starts can be left behind.

use super::interrupt::{self, Watch};
use super::messages::{Completions, Documentation, Reply, Request, Start};
use super::stream::{self, Reader};
use super::{errors, evcxr_setup, evcxr_text, runner, syntax};
use crate::cli::course::Output;
use crate::cli::host::streams::TakenStdout;
use anyhow::Result;
use evcxr::{CommandContext, EvalOutputs};
use rustix::process::{Pid, Signal, kill_current_process_group};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use warpbook::internal::{Rich, lock, protocol};

#[derive(Clone)]
struct Replies(Arc<Mutex<File>>);

impl Replies {
    fn send(&self, reply: &Reply) {
        if let Ok(json) = serde_json::to_string(reply) {
            // If the front end has gone, the thread that reads requests ends this process.
            let _ = lock(&self.0).write_all((json + "\n").as_bytes());
        }
    }
}

struct Worker {
    context: CommandContext,
    reader: Reader,
    replies: Replies,
    interrupted: Arc<AtomicBool>,
}

pub fn serve() -> Result<()> {
    let replies = Replies(Arc::new(Mutex::new(TakenStdout::take()?.file)));
    let mut line = String::new();
    std::io::stdin().read_line(&mut line)?;
    let Start { cache, folders } = serde_json::from_str(&line)?;
    let runner = runner::prepare(&cache, &folders)?;
    let mut command = runner.command;
    command.env(protocol::KERNELS_VARIABLE, folders.kernels()).env(protocol::RECORDED_VARIABLE, folders.recorded());
    evcxr_setup::configure(&cache, &folders)?;

    let (sender, requests) = mpsc::channel();
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    let scratch = folders.scratch.clone();
    std::thread::Builder::new().spawn(move || listen(&sender, &flag, &scratch))?;
    let outputs = replies.clone();
    let mut reader = Reader::start(runner.pipes, move |output| outputs.send(&Reply::Output(output)))?;
    let context = evcxr_setup::start(command, &cache, &folders)?;
    reader.finish_cell()?;
    replies.send(&Reply::Ready);

    let mut worker = Worker { context, reader, replies, interrupted };
    for request in requests {
        let reply = match request {
            Request::Execute(code) => worker.execute(&code)?,
            Request::Complete { code, cursor } => Reply::Completions(worker.complete(&code, cursor)),
            Request::Inspect(name) => Reply::Documentation(worker.inspect(&name)),
            Request::Interrupt => continue,
        };
        worker.replies.send(&reply);
    }
    Ok(())
}

/// Reads requests on a thread of its own, so that an interrupt is seen while a cell runs.
fn listen(requests: &mpsc::Sender<Request>, interrupted: &AtomicBool, scratch: &Path) {
    for request in std::io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
        interrupted.store(matches!(request, Request::Interrupt), Ordering::Relaxed);
        let _ = requests.send(request);
    }
    // The front end was killed.
    interrupt::kill_our_group(None);
    let _ = std::fs::remove_dir_all(scratch);
    let _ = kill_current_process_group(Signal::KILL);
}

/// rust-analyzer can panic on half-typed code. That must not cost the learner their variables.
fn unless_it_panics<T, E>(query: impl FnOnce() -> Result<T, E>) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(query)).ok()?.ok()
}

impl Worker {
    fn complete(&mut self, code: &str, cursor: usize) -> Option<Completions> {
        let found = unless_it_panics(|| self.context.completions(code, cursor))?;
        let matches = syntax::plain_completions(found.completions.into_iter().map(|completion| completion.code));
        Some(Completions { matches, range: found.start_offset..found.end_offset })
    }

    fn inspect(&mut self, name: &str) -> Option<Documentation> {
        let mut forms = unless_it_panics(|| self.context.execute(&format!(":doc {name}")))?.content_by_mime_type;
        let text = forms.remove("text/plain").filter(|text| !evcxr_text::is_missing_documentation(text))?;
        Some(Documentation { text, html: forms.remove("text/html")? })
    }

    fn execute(&mut self, code: &str) -> Result<Reply> {
        if syntax::commands(code).any(|command| [":fmt", ":types"].contains(&command)) {
            // These act on evcxr's own display of values, so ours gives up its name.
            let _ = self.context.execute("struct ShowValue;");
        }
        let result = self.execute_unless_interrupted(code)?;
        let ending = self.reader.finish_cell()?;
        let restarted = matches!(result, Err(evcxr::Error::SubprocessTerminated(_)));
        let failure = match result {
            Err(_) if self.interrupted.load(Ordering::Relaxed) => Some(Rich::text(errors::INTERRUPTED)),
            Err(error) => Some(errors::explain(&error, &ending, code)),
            Ok(outputs) => {
                self.show(outputs);
                errors::at_run_time(&ending, code, &self.context.last_source().unwrap_or_default())
            }
        };
        let mut variables: Vec<_> = self.context.variables_and_types().map(|(name, _)| name.to_owned()).collect();
        variables.sort();
        Ok(Reply::Done { failure, variables, restarted })
    }

    /// The inner result is the cell's own.
    fn execute_unless_interrupted(&mut self, code: &str) -> Result<Result<EvalOutputs, evcxr::Error>> {
        let runner = Pid::from_child(&lock(&self.context.process_handle()));
        let watch = Watch { runner, interrupted: &self.interrupted, is_running: self.reader.is_running() };
        let (busy, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            std::thread::Builder::new().spawn_scoped(scope, move || watch.until(&finished))?;
            let result = self.context.execute(code);
            drop(busy);
            Ok(result)
        })
    }

    /// What evcxr's own commands give.
    fn show(&self, outputs: EvalOutputs) {
        if !outputs.content_by_mime_type.is_empty() {
            self.replies.send(&Reply::Output(Output::Display(stream::bundle(outputs.content_by_mime_type))));
        }
        if let Some(time) = outputs.timing {
            self.replies.send(&Reply::Output(Output::Notice(format!("Took {} ms", time.as_millis()))));
        }
    }
}
