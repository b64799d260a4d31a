//! `warpbook class grade`: learners' own reports can be forged, so their answers are checked again.

use super::export::result;
use crate::cli::class::store::{Database, decisive};
use crate::cli::course::Catalogue;
use crate::cli::desk::Check;
use crate::cli::host::process;
use crate::cli::setup::Setup;
use anyhow::{Context, Result};
use serde_json::json;
use std::collections::HashMap;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    database: Database,
    /// Also build and run the Rust answers. They can do anything that you can
    #[arg(long)]
    run_rust: bool,
    #[arg(long)]
    json: bool,
}

pub fn command(arguments: &Arguments) -> Result<()> {
    let (store, catalogue, setup) = (arguments.database.open()?, Catalogue::load()?, Setup::in_terminal());
    let seed = uuid::Uuid::new_v4().as_u64_pair().1;
    let judge = |exercise, source: &str| {
        Check { exercise, source, setup: &setup, cancel: &process::NEVER }.on_simulator(seed, true)
    };
    // What stops a right answer is a fault of this machine, and would stop them all.
    for exercise in catalogue.0.iter().filter(|exercise| exercise.is_kernel()).take(1) {
        let verdict = judge(exercise, &exercise.solution).context("answers cannot be graded here")?;
        anyhow::ensure!(
            verdict.passed(),
            "answers cannot be graded here, as a solution fails: {}",
            verdict.rich().text
        );
    }
    let (mut judged, mut rows) = (HashMap::new(), Vec::new());
    for learner in store.learners(None)? {
        for (id, mut attempts) in learner.attempts {
            let Some(number) = decisive(&attempts).map(|attempt| attempt.number) else { continue };
            let Some(attempt) = attempts.iter_mut().find(|attempt| attempt.number == number) else { continue };
            let source = store.answer(attempt)?.0;
            let outcome = match catalogue.get(&id) {
                Err(_) => Err("this exercise is not known here: set WARPBOOK_EXERCISES".to_owned()),
                Ok(exercise) if !exercise.is_kernel() && !arguments.run_rust => {
                    Err("Rust answers run only with --run-rust".into())
                }
                Ok(exercise) => {
                    let judge =
                        || judge(exercise, &source).map(|verdict| verdict.diagnosis).map_err(|why| format!("{why:#}"));
                    judged.entry((id.clone(), source.clone())).or_insert_with(judge).clone()
                }
            };
            if let Ok(diagnosis) = &outcome {
                store.set_grade(attempt, diagnosis.as_deref())?;
                attempt.grade = Some(diagnosis.clone());
            }
            if !arguments.json {
                let why = outcome.as_ref().err().map_or(String::new(), |why| {
                    format!(". Not graded: {}", why.lines().next().unwrap_or_default().escape_debug())
                });
                println!("{} (learner {}), {id}: {}{why}", learner.name, learner.id, result(attempt));
            }
            rows.push(json!({"learner": learner.id, "name": learner.name, "exercise": id, "result": result(attempt), "not_graded": outcome.err()}));
        }
    }
    let graded = rows.iter().filter(|row| row["not_graded"].is_null()).count();
    println!(
        "{}",
        if arguments.json {
            format!("{:#}", json!({"grades": rows}))
        } else {
            format!("{graded} of {} answers were graded. `warpbook class export` has the results.", rows.len())
        }
    );
    Ok(())
}
