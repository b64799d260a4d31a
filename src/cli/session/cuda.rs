//! CUDA cells. They are compiled for their messages, and kept as source for `gpu.kernel("name")`.

use super::kernels::{self, CellId, Run};
use super::{Outcome, Session, Sink, failed, with_setup};
use crate::cli::course::Output;
use crate::cli::host::process;
use anyhow::{Context, Result, bail};
use std::sync::atomic::AtomicBool;
use warpbook::internal::Source;

const NAME: &str = "cell.cu";
const MOST_SECONDS: u64 = 120;

impl Session {
    pub(super) fn define_kernels(&mut self, cell: Option<&CellId>, text: &str, sink: Sink) -> Outcome {
        let compiled = with_setup(sink, |setup| setup.nvrtc()).and_then(|()| compile(text, &self.interrupt, sink));
        let cell = cell.cloned();
        self.kernels.add(match &compiled {
            Ok(source) => {
                let names = source.kernel_names().into_iter().map(String::from).collect();
                Run { cell, names, source: Some(source.text.to_string()) }
            }
            Err(_) => Run { cell, names: kernels::intended_names(text), source: None },
        });
        let published = self.publish_kernels();
        compiled.and(published).map_or_else(failed, |()| Outcome::default())
    }

    pub(super) fn publish_kernels(&self) -> Result<()> {
        let json = serde_json::to_vec(&self.kernels.definitions())?;
        std::fs::write(self.folders().kernels(), json).context("cannot keep the kernels")
    }
}

fn compile(text: &str, interrupt: &AtomicBool, sink: Sink) -> Result<Source> {
    let source = Source::new(NAME, text, None)?;
    let warnings: String = process::ask(process::Role::Compile, &text, MOST_SECONDS, interrupt)?;
    if !warnings.is_empty() {
        sink(Output::Notice(warnings));
    }
    let skipped = source.host_code_note();
    if source.kernel_names().is_empty() {
        let complaint =
            "This cell defines no kernel. A kernel starts with __global__ void, and sees only its own cell.";
        // A misspelt keyword makes a kernel host code. Its earlier version must not run in its place.
        if let Some(skipped) = skipped {
            bail!("{complaint}\nnote: {skipped}");
        }
        sink(Output::Notice(complaint.into()));
    } else if let Some(skipped) = skipped {
        sink(Output::Notice(skipped));
    }
    Ok(source)
}

/// NVRTC cannot be interrupted, so it gets a process of its own.
pub fn serve() -> Result<()> {
    process::answer(|text: String| Ok(Source::new(NAME, &text, None)?.check()?))
}
