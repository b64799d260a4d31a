//! `warpbook class export`.

use crate::cli::class::board::exercise_ids;
use crate::cli::class::store::{Attempt, Database, Learner, decisive};
use crate::cli::course::Catalogue;
use anyhow::Result;
use serde_json::{Value, json};
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    database: Database,
    /// Print JSON, with each learner's answers
    #[arg(long)]
    json: bool,
}

fn time(seconds: i64) -> String {
    chrono::DateTime::from_timestamp(seconds, 0).unwrap_or_default().format("%Y-%m-%d %H:%M:%S").to_string()
}

/// Grading has the last word.
fn diagnosis(attempt: &Attempt) -> Option<&String> {
    attempt.grade.as_ref().unwrap_or(&attempt.diagnosis).as_ref()
}

pub fn result(attempt: &Attempt) -> String {
    match (diagnosis(attempt), &attempt.grade, &attempt.diagnosis) {
        (None, Some(_), _) => "passed (verified)".into(),
        (None, ..) => "passed (self-reported)".into(),
        (Some(code), _, None) => format!("failed ({code}), but reported as passed"),
        (Some(code), ..) => format!("failed ({code})"),
    }
}

/// How many are solved, how many of those are verified, and the number of checks.
fn totals(learner: &Learner) -> [usize; 3] {
    let solved: Vec<_> = learner
        .attempts
        .values()
        .filter_map(|attempts| decisive(attempts))
        .filter(|attempt| diagnosis(attempt).is_none())
        .collect();
    [
        solved.len(),
        solved.iter().filter(|attempt| attempt.grade.is_some()).count(),
        learner.attempts.values().map(Vec::len).sum(),
    ]
}

/// A spreadsheet would take it for a formula otherwise.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

pub fn command(arguments: &Arguments) -> Result<()> {
    let (store, catalogue) = (arguments.database.open()?, Catalogue::load()?);
    let (learners, mut out) = (store.learners(None)?, std::io::stdout().lock());
    if arguments.json {
        let entry = |learner: &Learner| {
            let mut exercises = json!({});
            for (id, attempts, attempt) in
                learner.attempts.iter().filter_map(|(id, attempts)| Some((id, attempts, decisive(attempts)?)))
            {
                exercises[id] = json!({"solved": diagnosis(attempt).is_none(), "verified": attempt.grade.is_some(), "result": result(attempt), "diagnosis": diagnosis(attempt),
                    "checks": attempts.len(), "at_utc": time(attempt.at), "timing": attempt.timing, "source": store.answer(attempt)?.0});
            }
            let [solved, verified, checks] = totals(learner);
            Ok(
                json!({"id": learner.id, "name": learner.name, "joined_utc": time(learner.joined_at), "solved": solved, "verified": verified, "checks": checks, "exercises": exercises}),
            )
        };
        return Ok(writeln!(out, "{:#}", json!({"learners": learners.iter().map(entry).collect::<Result<Value>>()?}))?);
    }
    // Excel needs the byte-order mark to read UTF-8. Quotes keep a name whole where the separator is a semicolon.
    out.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(out);
    let ids = exercise_ids(&catalogue, &learners);
    csv.write_record(
        ["id", "name", "joined_utc", "solved", "verified", "checks"].iter().chain(&ids).map(|heading| as_text(heading)),
    )?;
    for learner in &learners {
        let results = ids.iter().map(|&id| {
            learner.attempts.get(id).and_then(|attempts| decisive(attempts)).map(result).unwrap_or_default()
        });
        let first = [learner.id.to_string(), as_text(&learner.name), time(learner.joined_at)];
        csv.write_record(first.into_iter().chain(totals(learner).map(|total| total.to_string())).chain(results))?;
    }
    Ok(csv.flush()?)
}
