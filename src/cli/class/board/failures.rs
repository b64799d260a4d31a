//! Mistakes that learners share, so that the instructor can explain one to the whole room.

use crate::cli::class::protocol::LearnerId;
use crate::cli::class::roster::{Learner, Work};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A mistake, and who is making it.
#[derive(Serialize)]
pub struct Failure {
    #[serde(flatten)]
    mistake: Mistake,
    learners: Vec<LearnerId>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Mistake {
    exercise: String,
    diagnosis: String,
}

/// The largest group first.
pub fn shared(learners: &[Learner]) -> Vec<Failure> {
    let mut groups = BTreeMap::<Mistake, Vec<LearnerId>>::new();
    for learner in learners {
        for mistake in learner.work.values().filter_map(open_mistake) {
            groups.entry(mistake).or_default().push(learner.id);
        }
    }
    let mut failures: Vec<Failure> =
        groups.into_iter().map(|(mistake, learners)| Failure { mistake, learners }).collect();
    failures.sort_by_key(|failure| Reverse(failure.learners.len()));
    failures
}

/// What the latest check found, unless some check has passed.
fn open_mistake(work: &Work) -> Option<Mistake> {
    if work.is_solved() {
        return None;
    }
    let diagnosis = work.latest_word().reported.diagnosis()?;
    Some(Mistake { exercise: work.exercise.clone(), diagnosis: diagnosis.into() })
}
