//! The CUDA runtime, as a program on the simulator meets it.
//!
//! The program is a process of its own, so its mistakes cannot damage the simulator. Its stand-in
//! sends each call here (`protocol`, `process`), and `dispatch` hands the call to its subject:
//!
//! | Subject | Modules |
//! |---|---|
//! | Memory | `block`, `allocate`, and `mirror` and `guard` for what the host can touch |
//! | Copies | `copy`, `ends`, `rows`, and `operand` for cuBLAS |
//! | Streams | `streams`, `races` |
//! | Kernels | `module`, `register`, `fit`, `launch`, `repeat`, `explain`, `costs`, `progress` |
//!
//! All work is done when it is queued. `journal` keeps what went wrong until the program has ended.

mod allocate;
mod block;
mod copy;
mod costs;
mod dispatch;
mod ends;
mod explain;
mod fit;
mod guard;
mod journal;
mod launch;
mod mirror;
mod module;
mod operand;
mod process;
mod progress;
mod protocol;
mod races;
mod register;
mod repeat;
mod rows;
mod state;
mod streams;

pub use costs::{Costs, Listed};
pub use journal::{Note, Topic};
pub use progress::Progress;

use super::fault::Fault;
use super::image::Image;
use anyhow::Result;
use process::Process;
use state::{Failure, Outcome, Runtime};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use warpbook::Error;
use warpbook::internal::runtime::Memory;

/// A program that has started, and waits for its first answer.
pub struct Started {
    runtime: Runtime,
    pub child: Child,
}

pub struct Ended {
    pub findings: Vec<Fault>,
    pub notes: Vec<Note>,
    pub costs: Costs,
    /// `None` if we stopped it.
    pub status: Option<ExitStatus>,
    /// Why we stopped it, unless that was a finding.
    pub error: Option<Error>,
}

impl Started {
    /// `command` runs a program that was built for the simulator.
    pub fn new(command: &mut Command, progress: Progress) -> Result<Started> {
        let image = Image::open(Path::new(command.get_program()))?;
        let (process, child) = Process::start(command)?;
        Ok(Started { runtime: Runtime::new(process, image, progress), child })
    }

    pub fn run_to_the_end(mut self) -> Result<Ended> {
        let stopped = match self.runtime.serve() {
            // The program died while we were talking to it.
            Err(Failure::Error(Error::Io(why))) if is_a_hang_up(why.kind()) => None,
            served => served.err(),
        };
        if stopped.is_some() && self.runtime.stop().is_err() {
            let _ = self.child.kill();
        }
        let status = self.child.wait()?;
        Ok(match stopped {
            None => self.runtime.end(Some(status), None),
            Some(Failure::Error(why)) => self.runtime.end(None, Some(why)),
            Some(_) => self.runtime.end(None, None),
        })
    }
}

fn is_a_hang_up(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::BrokenPipe | ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof)
}

impl Runtime {
    fn new(process: Process, image: Image, progress: Progress) -> Runtime {
        Runtime {
            process,
            image,
            page_bytes: 1,
            caller: Default::default(),
            memory: Memory::with_real_addresses(),
            blocks: Default::default(),
            modules: Default::default(),
            order: Default::default(),
            streams: Default::default(),
            events: Default::default(),
            handles_made: 0,
            streams_made: 0,
            guards_to_check: Default::default(),
            harmless_faults: 0,
            last_errors: Default::default(),
            sticky: None,
            printed: String::new(),
            ran_out_of_memory: false,
            journal: Default::default(),
            repeats: Default::default(),
            costs: Costs::default(),
            progress,
        }
    }

    fn serve(&mut self) -> Outcome {
        while let Some(request) = self.process.next_request()? {
            self.answer(request)?;
        }
        Ok(())
    }

    fn stop(&mut self) -> Outcome {
        self.show_printed()?;
        Ok(self.process.stop()?)
    }

    fn end(mut self, status: Option<ExitStatus>, mut error: Option<Error>) -> Ended {
        let has_succeeded = status.is_some_and(|status| status.success());
        let mut findings = self.journal.take_findings(has_succeeded);
        if self.ran_out_of_memory && !(has_succeeded && findings.is_empty()) {
            // On a card the allocation may have worked, and then none of this would have followed.
            findings.clear();
            error = Some(Runtime::memory_limit());
        } else if has_succeeded && findings.is_empty() {
            self.note_leaks();
        } else if status.is_none() && error.is_none() {
            self.journal.note(Topic::Simulator, "the program was stopped at this fault");
        }
        for name in self.image.files.changed() {
            if findings.iter().any(|fault| fault.sites().any(|site| site.file.name == name)) {
                self.journal.note(
                    Topic::Simulator,
                    format!("{name} has changed or gone since the build, so its code is not shown"),
                );
            }
        }
        Ended { findings, notes: self.journal.into_notes(), costs: self.costs, status, error }
    }
}
