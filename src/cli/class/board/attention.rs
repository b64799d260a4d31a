//! Where the instructor should go next: to one learner who is stuck, or to a mistake that many share.

use crate::cli::class::protocol::LearnerId;
use crate::cli::class::roster::{Learner, UnixSeconds, Work};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Stuck {
    exercise: String,
    /// Their first check of it.
    since: UnixSeconds,
    checks: usize,
    diagnosis: String,
}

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

/// A learner is stuck if they have never passed the exercise that they checked last.
/// So someone who has moved on is not stuck on what they left.
pub fn stuck(learner: &Learner) -> Option<Stuck> {
    let work = learner.current_work()?;
    let mistake = open_mistake(work)?;
    Some(Stuck {
        exercise: mistake.exercise,
        since: work.first().at,
        checks: work.attempts().len(),
        diagnosis: mistake.diagnosis,
    })
}

/// The largest group first.
pub fn failures(learners: &[Learner]) -> Vec<Failure> {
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
    let diagnosis = work.latest().reported.diagnosis()?;
    Some(Mistake { exercise: work.exercise.clone(), diagnosis: diagnosis.into() })
}
