//! Judges a Rust answer: builds it with the exercise's check.rs, and runs the two.

use super::Verdict;
use crate::cli::course::Exercise;
use crate::cli::host::process;
use crate::cli::host::scratch::Scratch;
use crate::cli::setup::Cache;
use anyhow::{Context, Result, bail};
use std::process::Command;
use std::sync::atomic::AtomicBool;

const MOST_SECONDS: u64 = 60;

/// The answer is at the crate's root, so that its functions need no `pub`.
const MAIN: &str = r#"#![no_main]
use warpbook::prelude::*;
include!("answer.rs");
mod warpbook_check {
    use crate as answer;
    use warpbook::prelude::*;
    include!("check.rs");
    #[unsafe(no_mangle)]
    extern "C" fn main() -> i32 { warpbook::internal::run_check(check, "verdict") }
}"#;

/// `device` is `sim` or `gpu`.
pub fn judge(exercise: &Exercise, source: &str, cache: &Cache, device: &str, cancel: &AtomicBool) -> Result<Verdict> {
    let scratch = Scratch::new()?;
    for (name, text) in [("main.rs", MAIN), ("answer.rs", source), ("check.rs", &exercise.judge)] {
        std::fs::write(scratch.path().join(name), text)?;
    }
    let built = cache.built(&cache.target);
    let mut rustc = Command::new(cache.toolchain.tool("rustc"));
    rustc.current_dir(scratch.path()).args([
        "main.rs",
        "--edition=2024",
        "-Awarnings",
        "-Cprefer-dynamic",
        "-Cstrip=debuginfo",
        "--color=never",
    ]);
    rustc
        .arg("-L")
        .arg(&built)
        .arg("-L")
        .arg(cache.target.join("debug/deps"))
        .arg(format!("--extern=warpbook={}", built.join("libwarpbook.so").display()));
    let compiled = process::run_limited(&mut rustc, b"", 5 * MOST_SECONDS, cancel)?;
    if !compiled.status.success() {
        let errors: Vec<_> = compiled
            .stderr
            .split("\n\n")
            .filter(|error| error.starts_with("error") && !error.starts_with("error: aborting"))
            // What follows these is about the library's source.
            .map(|error| {
                ["\nnote: required", "\nhelp: the following other types"]
                    .iter()
                    .fold(error, |error, tail| error.split(tail).next().unwrap_or(error))
            })
            .collect();
        let within = |file: &str| {
            errors
                .iter()
                .copied()
                .filter(|error| error.lines().nth(1).is_some_and(|place| place.contains(file)))
                .collect::<Vec<_>>()
                .join("\n\n")
        };
        return Ok(match (within("--> answer.rs"), within("--> check.rs")) {
            (theirs, _) if !theirs.is_empty() => {
                Verdict::fail("compile-error", "The answer does not compile.").with_detail(theirs)
            }
            (_, ours) if !ours.is_empty() => Verdict::fail(
                "signature",
                "The check cannot call your function. Keep the starter's name, parameters and return type.",
            )
            .with_detail(ours),
            _ => bail!("rustc failed: {}", process::last_lines(&compiled.stderr)),
        });
    }
    let mut run = Command::new(scratch.path().join("main"));
    run.current_dir(scratch.path())
        .env("LD_LIBRARY_PATH", cache.library_path(&cache.target)?)
        .env("WARPBOOK_DEVICE", device);
    let done = process::run_limited(&mut run, b"", MOST_SECONDS, cancel).context("the answer did not finish")?;
    let written = std::fs::read(scratch.path().join("verdict"))
        .ok()
        .and_then(|json| serde_json::from_slice::<Result<String, (Option<String>, String)>>(&json).ok());
    let verdict = match written {
        Some(Ok(name)) => {
            return Ok(Verdict::pass(format!("The results and the order of the calls are right on {name}.")));
        }
        Some(Err((Some(code), message))) => Verdict::fail(&code, message),
        Some(Err((None, message))) => bail!(message),
        None => Verdict::fail("panic", format!("The answer ended the check early ({}).", done.status))
            .with_detail(process::last_lines(&done.stderr)),
    };
    Ok(verdict.with_printed(&done.stdout))
}
