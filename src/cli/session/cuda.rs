//! CUDA cells. They are compiled for their messages, and kept as source for `gpu.kernel("name")`.

use super::{Outcome, Sink};
use crate::cli::course::Output;
use crate::cli::host::process;
use anyhow::{Context, Result};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use warpbook::internal::Source;

const NAME: &str = "cell.cu";
const MOST_SECONDS: u64 = 120;

pub fn run(text: &str, kernels: &Path, interrupt: &AtomicBool, sink: Sink) -> Result<Outcome> {
    let source = Source::new(NAME, text, None)?;
    let warnings: String = process::ask(process::Role::Compile, &text, MOST_SECONDS, interrupt)?;
    let names = source.kernel_names();
    for name in &names {
        std::fs::write(kernels.join(format!("{name}.cu")), text)
            .with_context(|| format!("cannot keep the kernel {name}"))?;
    }
    if !warnings.is_empty() {
        sink(Output::Notice(warnings));
    }
    if let Some(note) = source.host_code_note() {
        sink(Output::Notice(note));
    }
    if names.is_empty() {
        let note = "This cell defines no kernel. A kernel starts with __global__ void, and sees only its own cell.";
        sink(Output::Notice(note.into()));
    }
    Ok(Outcome::default())
}

/// NVRTC cannot be interrupted, so it gets a process of its own.
pub fn serve() -> Result<()> {
    process::answer(|text: String| Ok(Source::new(NAME, &text, None)?.check()?))
}
