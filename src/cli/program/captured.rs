//! Builds and runs a program in a process of its own, and brings back all that it gave. Cells and checks use this.

use super::build::Target;
use super::runtime::{Note, Progress, Started};
use crate::cli::host::process::{self, Role};
use crate::cli::host::scratch::Scratch;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::thread::JoinHandle;
use warpbook::FindingKind;
use warpbook::internal::Rich;

const FILE: &str = "program.cu";
/// Of each stream. A program that prints more loses its pipe, which ends it.
const MOST_PRINTED_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub source: String,
    pub target: Target,
    /// The arguments of each run. The runs end at the first finding.
    pub runs: Vec<Vec<String>>,
    /// Where it reads and writes its files. With none, it gets an empty folder.
    pub folder: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    DoesNotCompile(String),
    Ran { warnings: String, runs: Vec<Captured> },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Captured {
    pub stdout: String,
    pub stderr: String,
    /// Such as `exit status: 3`, unless it succeeded or we stopped it.
    pub failure: Option<String>,
    pub first_finding: Option<FindingKind>,
    pub findings: Vec<Rich>,
    pub notes: Vec<Note>,
    pub launches: usize,
}

impl Question {
    /// An error is never the program's fault.
    pub fn ask(&self, seconds: u64, cancel: &AtomicBool) -> Result<Reply> {
        process::ask(Role::Program, self, seconds, cancel)
    }

    fn answer(self) -> Result<Reply> {
        let scratch = Scratch::new()?;
        // Messages name the file as it is seen from here.
        std::env::set_current_dir(scratch.path())?;
        std::fs::write(FILE, &self.source)?;
        match self.build_and_run(&scratch) {
            Err(why) if why.downcast_ref().is_some_and(warpbook::Error::is_mistake) => {
                Ok(Reply::DoesNotCompile(why.to_string()))
            }
            reply => reply,
        }
    }

    fn build_and_run(&self, scratch: &Scratch) -> Result<Reply> {
        let built = self.target.build(&[FILE.into()], &[], scratch)?;
        let mut runs: Vec<Captured> = Vec::new();
        for arguments in &self.runs {
            if runs.last().is_none_or(|run| run.first_finding.is_none()) {
                runs.push(self.run(&built.executable, arguments)?);
            }
        }
        Ok(Reply::Ran { warnings: built.warnings, runs })
    }

    fn run(&self, executable: &Path, arguments: &[String]) -> Result<Captured> {
        let mut command = Command::new(executable);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.current_dir(self.folder.as_deref().unwrap_or(".".as_ref()));
        let mut captured = Captured::default();
        let (printed, status) = if let Target::Card { .. } = self.target {
            let mut child = process::tied(&mut command).spawn()?;
            (Printed::of(&mut child), Some(child.wait()?))
        } else {
            let mut started = Started::new(&mut command, Progress::default())?;
            let printed = Printed::of(&mut started.child);
            let ended = started.run_to_the_end()?;
            if let Some(why) = ended.error.filter(|_| ended.findings.is_empty()) {
                return Err(why.into());
            }
            captured.first_finding = ended.findings.first().map(|fault| fault.finding.kind);
            captured.findings = ended.findings.iter().flat_map(|fault| fault.rich()).collect();
            captured.notes = ended.notes;
            captured.launches = ended.costs.launches;
            (printed, ended.status)
        };
        captured.failure = status.filter(|status| !status.success()).map(|status| status.to_string());
        Ok(Captured {
            stdout: printed.stdout.join().unwrap_or_default(),
            stderr: printed.stderr.join().unwrap_or_default(),
            ..captured
        })
    }
}

struct Printed {
    stdout: JoinHandle<String>,
    stderr: JoinHandle<String>,
}

impl Printed {
    fn of(child: &mut Child) -> Printed {
        Printed { stdout: read_aside(child.stdout.take()), stderr: read_aside(child.stderr.take()) }
    }
}

fn read_aside(pipe: Option<impl Read + Send + 'static>) -> JoinHandle<String> {
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        // What came before an error is still worth showing.
        let _ = pipe.map(|pipe| pipe.take(MOST_PRINTED_BYTES).read_to_end(&mut bytes));
        let cut = if bytes.len() as u64 == MOST_PRINTED_BYTES {
            "\n(the limit of 1 MiB of output was reached)\n"
        } else {
            ""
        };
        String::from_utf8_lossy(&bytes).into_owned() + cut
    })
}

pub fn serve() -> Result<()> {
    process::answer(Question::answer)
}
