//! One check of one answer. The terminal, the book and Jupyter all come here.
//!
//! The simulator decides. A GPU, when there is one, then runs the answer at full size and times it.

use super::prepare::prepare;
use super::submit;
use crate::cli::checker::judge::Question;
use crate::cli::checker::{Verdict, rust};
use crate::cli::class::{Timing, outbox};
use crate::cli::course::{Exercise, Sort};
use crate::cli::host::history::Reason;
use crate::cli::host::process::Role;
use crate::cli::host::{Workspace, files, process};
use crate::cli::program;
use crate::cli::setup::Setup;
use anyhow::{Context, Result, ensure};
use std::sync::atomic::AtomicBool;
use warpbook::internal::DeviceChoice;

pub const SEED: u64 = 1;
const MOST_SECONDS: u64 = 120;

#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub exercise: &'a Exercise,
    pub source: &'a str,
    pub setup: &'a Setup<'a>,
    pub cancel: &'a AtomicBool,
}

/// A verdict, and whether a GPU gave it.
struct Judged {
    verdict: Verdict,
    on_gpu: bool,
}

impl Check<'_> {
    fn ask(&self, role: Role, seed: u64, confined: bool) -> Result<Verdict> {
        process::ask(
            role,
            &Question { exercise: self.exercise.clone(), source: self.source.into(), seed, confined },
            MOST_SECONDS,
            self.cancel,
        )
    }

    fn judge_rust(&self, device: DeviceChoice) -> Result<Verdict> {
        let cache = &prepare(self.setup)?;
        rust::Answer { exercise: self.exercise, source: self.source, cache, cancel: self.cancel }.judge(device)
    }

    /// An error is never the answer's fault: it is a gap in the simulator, a limit, or a broken machine.
    pub fn on_simulator(&self, seed: u64, confined: bool) -> Result<Verdict> {
        ensure!(self.source.len() as u64 <= files::MAX_SOURCE_BYTES, "the answer is over the limit of 1 MiB");
        if let Some(spec) = &self.exercise.about.program {
            self.setup.programs()?;
            return program::judge::verdict(spec, self.source, self.cancel).context("the answer could not be judged");
        }
        if !self.exercise.is_kernel() {
            return self.judge_rust(DeviceChoice::Sim);
        }
        self.setup.nvrtc()?;
        self.ask(Role::Judge, seed, confined).context("the answer could not be judged")
    }

    pub fn on_gpu(&self) -> Result<Verdict> {
        if !self.exercise.is_kernel() {
            return self.judge_rust(DeviceChoice::Gpu);
        }
        self.setup.nvidia()?;
        self.ask(Role::Time, SEED, false)
    }

    /// On the simulator, and after a pass on a GPU: this machine's, or with `submit` the scheduler's.
    pub fn verdict(&self, submit: bool) -> Result<Verdict> {
        Ok(self.judge(submit)?.verdict)
    }

    fn judge(&self, submit: bool) -> Result<Judged> {
        let has_gpu = !submit && !warpbook::devices()?.gpus.is_empty();
        let mut verdict = self.on_simulator(SEED, false)?;
        // A program has no full size, and nothing to time.
        if !verdict.passed() || !(submit || has_gpu) || self.exercise.sort() == Sort::Program {
            return Ok(Judged { verdict, on_gpu: false });
        }
        let from_gpu = if submit {
            submit::time_answer(self.exercise, self.source, self.setup, self.cancel)
        } else {
            self.on_gpu()
        };
        let on_gpu = from_gpu.is_ok();
        match from_gpu {
            Ok(timed) if timed.passed() => {
                verdict.summary = format!("{}\n{}", verdict.summary, timed.summary).trim_end().into();
                verdict.timing = timed.timing;
            }
            Ok(wrong) => verdict = wrong,
            Err(why) if DeviceChoice::from_environment()? == DeviceChoice::Gpu => return Err(why),
            // A busy GPU or a full queue does not make the answer wrong.
            Err(why) => verdict.notices.push(format!("It was not run on a GPU: {why:#}")),
        }
        Ok(Judged { verdict, on_gpu })
    }

    fn for_the_class(&self, verdict: &Verdict, on_gpu: bool) -> outbox::Checked<'_> {
        let timing = verdict.timing.as_ref().map(|timing| Timing {
            card: timing.card.clone(),
            answer_ms: timing.answer_ms,
            solution_ms: timing.solution_ms,
        });
        outbox::Checked {
            exercise: &self.exercise.id,
            source: self.source,
            diagnosis: verdict.diagnosis.clone(),
            message: verdict.rich().text,
            timing,
            on_gpu,
        }
    }

    /// The verdict, kept in the learner's progress and history, and reported to their class.
    pub fn attempt(&self, workspace: &Workspace, submit: bool) -> Result<Verdict> {
        let Judged { mut verdict, on_gpu } = self.judge(submit)?;
        let kept = workspace.update(self.exercise, |entry| {
            entry.checks += 1;
            entry.solved |= verdict.passed();
        });
        verdict.notices.extend(kept.err().map(|why| format!("Your progress was not saved: {why:#}")));
        let reason = if verdict.passed() { Reason::Passed } else { Reason::Failed };
        let version = workspace.answer_document(self.exercise).keep(self.source, reason);
        verdict.notices.extend(version.err().map(|why| format!("This answer was not added to its history: {why:#}")));
        verdict.notices.extend(outbox::report(workspace, self.for_the_class(&verdict, on_gpu)));
        Ok(verdict)
    }
}
