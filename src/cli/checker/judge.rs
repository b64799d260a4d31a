//! Judges a kernel on the simulator, in a process of its own.
//!
//! The judge itself is in the library's core. This gives it what needs an operating system: the
//! answer from NVRTC, and the expected values from the exercise's C.

use super::reference::CReference;
use crate::cli::course::Exercise;
use crate::cli::host::{machine, process};
use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    path_beneath_rules,
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use warpbook::internal::judge::{Answer, Judge, Spec};
use warpbook::internal::{HOST, KernelCode, Source, nvrtc_folders, raw};
use warpbook::{Gpu, Kernel};

/// What the process is asked. It replies with a verdict.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub exercise: Exercise,
    pub source: String,
    pub seed: u64,
    /// For someone else's answer: the compiler may then read only its own headers.
    pub confined: bool,
}

impl Question {
    pub(super) fn spec(&self) -> Result<&Spec> {
        self.exercise.about.kernel.as_ref().context("it is not a kernel exercise")
    }
}

pub fn serve() -> Result<()> {
    process::answer(|question: Question| {
        let spec = question.spec()?;
        let reference = CReference::build(spec, &question.exercise.judge)?;
        if question.confined {
            confine()?;
        }
        machine::with_threads(|| {
            let judge = Judge { spec, reference: &reference, seed: question.seed, host: HOST };
            judge.verdict(Compiled::new(&Gpu::simulator(), spec, &question.source))
        })
    })
}

/// NVRTC echoes any file that is `#include`d into its errors. This binds the threads that start later too.
fn confine() -> Result<()> {
    allow_only_reading(nvrtc_folders()?).context(
        "the compiler cannot be confined here, so an answer could read your files. \
         This needs Landlock, in Linux 5.13 or later",
    )
}

fn allow_only_reading(folders: Vec<PathBuf>) -> Result<(), RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .create()?
        .add_rules(path_beneath_rules(folders, AccessFs::from_read(ABI::V1)))?
        .restrict_self()?;
    Ok(())
}

/// An answer that NVRTC has built for one device.
pub(super) struct Compiled {
    pub kernel: Kernel,
    warnings: String,
}

impl Compiled {
    pub fn new(gpu: &Gpu, spec: &Spec, text: &str) -> warpbook::Result<Compiled> {
        let source = Source::new("kernel.cu", text, None)?;
        let raw::Loaded { kernel, warnings } = raw::compile(gpu, &source, &spec.name, false)?;
        Ok(Compiled { kernel, warnings })
    }
}

impl Answer for Compiled {
    fn code(&self) -> &dyn KernelCode {
        raw::code(&self.kernel)
    }

    fn warnings(&self) -> &str {
        &self.warnings
    }
}
