//! What the board and the projector show, worked out from the reports. pages/types.d.ts has the shapes.

use super::store::{Attempt, Learner};
use crate::cli::course::Catalogue;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

fn is_solved(attempts: &[Attempt]) -> bool {
    attempts.iter().any(|attempt| attempt.diagnosis.is_none())
}

/// The course's exercises, then any others that were reported.
pub fn exercise_ids<'a>(catalogue: &'a Catalogue, learners: &'a [Learner]) -> Vec<&'a str> {
    let mut others: BTreeSet<_> =
        learners.iter().flat_map(|learner| learner.attempts.keys()).map(String::as_str).collect();
    let known: Vec<_> =
        catalogue.0.iter().map(|exercise| exercise.id.as_str()).inspect(|id| _ = others.remove(id)).collect();
    known.into_iter().chain(others).collect()
}

fn progress(id: &str, catalogue: &Catalogue, learners: &[Learner]) -> Value {
    let about = catalogue.0.iter().find(|exercise| exercise.id == id).map(|exercise| &exercise.about);
    let (solved, trying): (Vec<_>, Vec<_>) =
        learners.iter().filter_map(|learner| learner.attempts.get(id)).partition(|attempts| is_solved(attempts));
    json!({"id": id, "title": about.map_or(id, |about| &about.title), "lesson": about.map_or("", |about| &about.lesson), "solved": solved.len(), "trying": trying.len()})
}

/// Of each learner's best time.
fn timings(id: &str, learners: &[Learner]) -> Vec<Value> {
    let mut by_card = BTreeMap::<&str, BTreeMap<i64, (f64, f64)>>::new();
    for learner in learners {
        for timing in learner.attempts.get(id).into_iter().flatten().filter_map(|attempt| attempt.timing.as_ref()) {
            let best = by_card
                .entry(&timing.card)
                .or_default()
                .entry(learner.id)
                .or_insert((f64::INFINITY, timing.solution_ms));
            best.0 = best.0.min(timing.answer_ms);
        }
    }
    let row = |(card, bests): (&str, BTreeMap<i64, (f64, f64)>)| {
        let (mut answers, mut solutions): (Vec<_>, Vec<_>) = bests.into_values().unzip();
        answers.sort_by(f64::total_cmp);
        solutions.sort_by(f64::total_cmp);
        let median = |times: &[f64]| f64::midpoint(times[(times.len() - 1) / 2], times[times.len() / 2]);
        json!({"exercise": id, "card": card, "learners": answers.len(), "best_ms": answers[0], "median_ms": median(&answers), "solution_ms": median(&solutions)})
    };
    by_card.into_iter().map(row).collect()
}

/// It holds no names and no code.
pub fn projector(catalogue: &Catalogue, learners: &[Learner]) -> Value {
    let ids = || catalogue.0.iter().map(|exercise| exercise.id.as_str());
    json!({"learners": learners.len(), "exercises": ids().map(|id| progress(id, catalogue, learners)).collect::<Value>(), "timings": ids().flat_map(|id| timings(id, learners)).collect::<Value>()})
}

pub fn board(catalogue: &Catalogue, learners: &[Learner]) -> Value {
    let mut failures = BTreeMap::<(&str, &str), Vec<i64>>::new();
    let mut rows = Vec::new();
    for learner in learners {
        let latest = || learner.attempts.iter().filter_map(|(id, attempts)| Some((id, attempts, attempts.last()?)));
        for (id, diagnosis) in latest()
            .filter(|(_, attempts, _)| !is_solved(attempts))
            .filter_map(|(id, _, last)| Some((id, last.diagnosis.as_ref()?)))
        {
            failures.entry((id, diagnosis)).or_default().push(learner.id);
        }
        // Someone who has moved on to another exercise is not stuck.
        let current =
            latest().max_by_key(|(.., last)| (last.at, last.number)).filter(|(_, attempts, _)| !is_solved(attempts));
        let stuck = current.map(|(id, attempts, last)| json!({"exercise": id, "since": attempts[0].at, "checks": attempts.len(), "diagnosis": last.diagnosis}));
        let work: BTreeMap<_, _> = latest()
            .map(|(id, attempts, last)| {
                (id, json!({"solved": is_solved(attempts), "checks": attempts.len(), "diagnosis": last.diagnosis}))
            })
            .collect();
        let hand = learner.hand.as_ref().map(|(since, note)| json!({"since": since, "note": note}));
        rows.push(json!({"id": learner.id, "name": learner.name, "hand": hand, "stuck": stuck, "work": work}));
    }
    let mut failures: Vec<_> = failures.into_iter().collect();
    failures.sort_by_key(|(_, who)| std::cmp::Reverse(who.len()));
    let failures: Value = failures
        .into_iter()
        .map(|((exercise, diagnosis), who)| json!({"exercise": exercise, "diagnosis": diagnosis, "learners": who}))
        .collect();
    let ids = exercise_ids(catalogue, learners);
    let mut board = json!({"now": chrono::Utc::now().timestamp(), "exercises": ids.iter().map(|id| progress(id, catalogue, learners)).collect::<Value>(),
        "timings": ids.iter().flat_map(|id| timings(id, learners)).collect::<Value>()});
    (board["learners"], board["failures"]) = (rows.into(), failures);
    board
}
