//! Judges a kernel on the simulator, in a process of its own.

use super::Verdict;
use super::case::{self, Case, Spec};
use super::reference::{self, Reference};
use crate::cli::course::Exercise;
use crate::cli::host::{machine, process};
use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
};
use serde::{Deserialize, Serialize};
use warpbook::internal::{Source, nvrtc_folders, raw, significant};
use warpbook::{Error, Gpu, Kernel, Show};

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub exercise: Exercise,
    pub source: String,
    pub seed: u64,
    /// For someone else's answer: the compiler may then read only its own headers.
    pub confined: bool,
}

pub fn serve() -> Result<()> {
    process::answer(|question: Question| {
        let spec = question.exercise.about.kernel.as_ref().context("it is not a kernel exercise")?;
        let reference = Reference::build(spec, &question.exercise.judge)?;
        if question.confined {
            confine()?;
        }
        machine::with_threads(|| judge(spec, &reference, &question.source, question.seed))
    })
}

/// NVRTC echoes any file that is `#include`d into its errors. This binds the threads that start later too.
fn confine() -> Result<()> {
    let folders = nvrtc_folders()?;
    let rules =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::from_all(ABI::V1));
    let confined = rules
        .and_then(Ruleset::create)
        .and_then(|rules| rules.add_rules(path_beneath_rules(folders, AccessFs::from_read(ABI::V1)))?.restrict_self());
    confined.map(drop).context("the compiler cannot be confined here, so an answer could read your files. This needs Landlock, in Linux 5.13 or later")
}

/// The kernel, or why the answer does not get as far as running.
pub fn compile(gpu: &Gpu, spec: &Spec, text: &str) -> Result<Result<(Kernel, String), Verdict>> {
    let wanted = format!(
        "__global__ void {}({})",
        spec.name,
        spec.args.iter().map(case::Argument::declaration).collect::<Vec<_>>().join(", ")
    );
    let misfit = |why: String| Ok(Err(Verdict::fail("signature", format!("{why}\nThe task needs: {wanted}"))));
    let (kernel, warnings) = match raw::compile(gpu, &Source::new("kernel.cu", text, None)?, &spec.name, false) {
        Err(Error::Compile(log)) => {
            return Ok(Err(Verdict::fail("compile-error", "The answer does not compile.").with_detail(log)));
        }
        Err(Error::Arguments(why)) => return misfit(why),
        other => other?,
    };
    let parameters = raw::parameters(&kernel);
    if parameters.len() != spec.args.len()
        || !spec.args.iter().zip(parameters).all(|(argument, parameter)| argument.suits(parameter))
    {
        return misfit(format!("The kernel's parameters are ({}).", case::signature(&kernel)));
    }
    Ok(Ok((kernel, warnings)))
}

fn judge(spec: &Spec, reference: &Reference, text: &str, seed: u64) -> Result<Verdict> {
    let gpu = Gpu::simulator();
    let (kernel, warnings) = match compile(&gpu, spec, text)? {
        Ok(compiled) => compiled,
        Err(verdict) => return Ok(verdict),
    };
    let mut first_large = true;
    for (index, variables) in (0..).zip(&spec.cases) {
        let case = Case::new(spec, variables, seed.wrapping_add(index))?;
        let wrong = match run(&gpu, &kernel, &case, reference)? {
            // All the threads of a block may well store its one result.
            None if case.output_bytes() >= 256 && case.threads() >= 64 && std::mem::take(&mut first_large) => {
                repeats_the_job(&gpu, &kernel, &case)?
            }
            other => other,
        };
        if let Some(verdict) = wrong {
            return Ok(Verdict {
                notes: Some(warnings).filter(|text| !text.is_empty()).into_iter().collect(),
                ..verdict
            });
        }
    }
    let mut message = format!("It is right in all {} cases, and the simulator found no fault.", spec.cases.len());
    let mut counted = None;
    for budget in &spec.budgets {
        let case = Case::new(spec, &budget.case, seed)?;
        let counters = match counted {
            Some((variables, counters)) if variables == &budget.case => counters,
            // An answer must not meet a budget by skipping the work at this size.
            _ => match run(&gpu, &kernel.fast(), &case, reference)? {
                Some(verdict) => return Ok(verdict),
                None => case.launch(raw::count, &kernel, &case.upload(&gpu)?)?.counters,
            },
        };
        counted = Some((&budget.case, counters));
        let value = budget.measure(counters)?;
        let limits = [
            budget.at_least.map(|limit| (value >= limit, "at least", limit)),
            budget.at_most.map(|limit| (value <= limit, "at most", limit)),
        ];
        for (is_kept, words, limit) in limits.into_iter().flatten() {
            let figures = format!("{}: {} (budget: {words} {})", budget.what, significant(value), significant(limit));
            if !is_kept {
                return Ok(Verdict::fail(
                    &budget.code,
                    format!(
                        "The result is right, but it misses a budget. With {}:\n  {figures}\n{}",
                        case.describe(),
                        budget.advice
                    ),
                ));
            }
            message += &format!("\n  {figures}");
        }
    }
    Ok(Verdict::pass(message))
}

/// A kernel that keeps the CPU's loop is right, since its threads store equal values. At a budget's size it would run for minutes.
fn repeats_the_job(gpu: &Gpu, kernel: &Kernel, case: &Case) -> Result<Option<Verdict>> {
    let times = case.launch(raw::count, kernel, &case.upload(gpu)?)?.counters.global_store_bytes / case.output_bytes();
    Ok((2 * times >= case.threads()).then(|| {
        let advice =
            "Every thread does the whole job. The launch takes the place of the loop: give each thread its own share.";
        Verdict::fail("serial", format!("With {}, each element is written {times} times.\n{advice}", case.describe()))
    }))
}

/// `None` if all is well.
fn run(gpu: &Gpu, kernel: &Kernel, case: &Case, reference: &Reference) -> Result<Option<Verdict>> {
    let buffers = case.upload(gpu)?;
    let simulated = match case.launch(raw::launch_quietly, kernel, &buffers) {
        Err(Error::Arguments(why)) => {
            return Ok(Some(Verdict::fail(
                "signature",
                format!("It cannot be launched with {}: {why}", case.describe()),
            )));
        }
        other => other?,
    };
    let verdict = match simulated.report {
        Some(report) => Verdict {
            detail: report.outputs().pop(),
            ..Verdict::fail(
                report.findings[0].kind.name(),
                format!("With {}, the simulator found a fault.", case.describe()),
            )
        },
        None => match reference::compare(case, &buffers, &reference.expected(case)?)? {
            Some((code, how)) => Verdict::fail(code, format!("With {}, {how}", case.describe())),
            None => return Ok(None),
        },
    };
    Ok(Some(verdict.with_printed(&simulated.printed)))
}
