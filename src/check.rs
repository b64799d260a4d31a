//! The inside of a Rust exercise's check, which is a program of its own.
//!
//! The answer may print anything, so the outcome travels to the command in a file.

use crate::gpu::Gpu;
use crate::platform::lock;
use crate::report::error::Result;
use crate::report::remark::{Remark, Remarks};
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::panic::PanicHookInfo;
use std::sync::{Mutex, OnceLock};

static REMARKS: Mutex<Remarks> = Mutex::new(Remarks::NONE);

/// What a check.rs has in scope, beside the prelude.
pub mod tools {
    use super::{REMARKS, Remark, lock};
    use crate::gpu::{Gpu, Kernel};

    /// Tells the learner of a better way, if the answer goes on to pass.
    pub fn remark(code: &str, text: impl ToString) {
        lock(&REMARKS).add(Remark { code: code.into(), text: text.to_string() });
    }

    /// How many buffers were made, cleared or freed, and streams made, between two positions in `gpu.trace()`.
    pub fn allocations_between(gpu: &Gpu, first: usize, last: usize) -> usize {
        gpu.chores_between(first, last)
    }

    /// The same kernel, whose launches appear in the trace but do not run. It is for sizes that would take too long.
    pub fn only_traced(kernel: &Kernel) -> Kernel {
        kernel.only_traced()
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckOutcome {
    /// `device` is the name of the one that it ran on.
    Passed { device: String, remarks: Vec<Remark> },
    /// The answer is wrong.
    Failed { diagnosis: String, message: String },
    /// The check could not be made, which says nothing about the answer.
    Broken { message: String },
}

/// Runs the check, and writes its [`CheckOutcome`] to `file` as JSON. Returns the program's exit code.
pub fn run_check(check: fn(&Gpu) -> Result<()>, file: &str) -> i32 {
    let outcome = outcome_of(check);
    let _ = std::io::stdout().flush();
    match write(&outcome, file) {
        Ok(()) => 0,
        Err(_) => 1,
    }
}

fn outcome_of(check: fn(&Gpu) -> Result<()>) -> CheckOutcome {
    static FIRST_PANIC: OnceLock<String> = OnceLock::new();
    std::panic::set_hook(Box::new(|panic| {
        FIRST_PANIC.get_or_init(|| describe(panic));
    }));
    let run = || -> Result<String> {
        let gpu = Gpu::open()?;
        check(&gpu)?;
        Ok(gpu.name())
    };
    match std::panic::catch_unwind(run) {
        Ok(Ok(device)) => CheckOutcome::Passed { device, remarks: std::mem::take(&mut *lock(&REMARKS)).into_list() },
        Ok(Err(error)) => match error.diagnosis() {
            Some(diagnosis) => CheckOutcome::Failed { diagnosis: diagnosis.into(), message: error.to_string() },
            None => CheckOutcome::Broken { message: error.to_string() },
        },
        Err(_) => {
            let message = FIRST_PANIC.get().cloned().unwrap_or_default();
            CheckOutcome::Failed { diagnosis: "panic".into(), message }
        }
    }
}

fn describe(panic: &PanicHookInfo) -> String {
    let message = panic.payload_as_str().unwrap_or("no message");
    match panic.location() {
        Some(place) if place.file().ends_with("answer.rs") => {
            format!("The answer panicked on line {}: {message}", place.line())
        }
        _ => format!("The answer panicked: {message}"),
    }
}

fn write(outcome: &CheckOutcome, file: &str) -> std::io::Result<()> {
    std::fs::write(file, serde_json::to_vec(outcome)?)
}
