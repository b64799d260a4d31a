//! Judges an answer that is a whole program: it must run on the simulator with no finding, and print what each case says.

use super::build::Target;
use super::captured::{Captured, Question, Reply};
use super::runtime::Topic;
use crate::cli::course::{ProgramCase, ProgramSpec};
use anyhow::Result;
use std::sync::atomic::AtomicBool;
use warpbook::internal::judge::Verdict;
use warpbook::internal::{Remark, Rich};

const MOST_SECONDS: u64 = 120;

pub fn verdict(spec: &ProgramSpec, source: &str, cancel: &AtomicBool) -> Result<Verdict> {
    let runs = spec.cases.iter().map(|case| case.args.clone()).collect();
    let question = Question { source: source.into(), target: Target::Simulator, runs, folder: None };
    let (warnings, runs) = match question.ask(MOST_SECONDS, cancel)? {
        Reply::DoesNotCompile(log) => {
            return Ok(Verdict::fail("compile-error", "The answer does not compile.").with_detail(log));
        }
        Reply::Ran { warnings, runs } => (warnings, runs),
    };
    let failure = spec.cases.iter().zip(&runs).find_map(|(case, run)| {
        let notices = run.notes.iter().map(|note| note.text.clone()).collect();
        Some(Verdict { notices, ..failure(case, run)?.with_printed(&format!("{}{}", run.stdout, run.stderr)) })
    });
    let mut verdict = failure.unwrap_or_else(|| {
        let summary =
            format!("It prints the right result in all {} cases, and the simulator found no fault.", runs.len());
        Verdict { remarks: remarks(&runs), ..Verdict::pass(summary) }
    });
    verdict.notices.extend((!warnings.is_empty()).then_some(warnings));
    Ok(verdict)
}

fn failure(case: &ProgramCase, run: &Captured) -> Option<Verdict> {
    let with = if case.args.is_empty() {
        "With no arguments".into()
    } else {
        format!("With the arguments `{}`", case.args.join(" "))
    };
    if let Some(kind) = run.first_finding {
        return Some(Verdict {
            detail: Rich::joined(&run.findings),
            ..Verdict::fail(kind.name(), format!("{with}, the simulator found a fault."))
        });
    }
    if let Some(status) = &run.failure {
        return Some(Verdict::fail("exit-status", format!("{with}, the program failed ({status}).")));
    }
    if run.launches == 0 {
        return Some(Verdict::fail(
            "no-launch",
            format!("{with}, the program ran no kernel. The work must be done on the device."),
        ));
    }
    // Spaces at the ends of lines cannot be seen, so they do not count.
    let lines = |text: &str| text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
    let wrong = Verdict::fail("wrong-output", format!("{with}, the program prints something else. It should print:"));
    (lines(&run.stdout) != lines(&case.prints)).then(|| wrong.with_detail(case.prints.trim_end()))
}

fn remarks(runs: &[Captured]) -> Vec<Remark> {
    let remark = |(topic, code): (Topic, &str)| {
        let note = runs.iter().flat_map(|run| &run.notes).find(|note| note.topic == topic)?;
        Some(Remark { code: code.into(), text: note.text.clone() })
    };
    [(Topic::Leak, "leak"), (Topic::Unfinished, "unfinished")].into_iter().filter_map(remark).collect()
}
