//! Mistakes that learners share, so that the instructor can explain one to the whole room.

use super::attention::AWAY_AFTER;
use crate::cli::class::attempt::UnixSeconds;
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
    #[serde(flatten)]
    group: Group,
}

#[derive(Default, Serialize)]
struct Group {
    learners: Vec<LearnerId>,
    /// How many of them made it in the last hour.
    recent: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Mistake {
    exercise: String,
    diagnosis: String,
}

/// The commonest in the last hour first, so that yesterday's mistakes do not hide today's.
pub fn shared(learners: &[Learner], now: UnixSeconds) -> Vec<Failure> {
    let mut groups = BTreeMap::<Mistake, Group>::new();
    for learner in learners.iter().filter(|learner| !learner.has_left) {
        for work in learner.work.values() {
            let Some(mistake) = open_mistake(work) else { continue };
            let group = groups.entry(mistake).or_default();
            group.learners.push(learner.id);
            group.recent += usize::from(now - work.latest().at < AWAY_AFTER);
        }
    }
    let mut failures: Vec<Failure> = groups.into_iter().map(|(mistake, group)| Failure { mistake, group }).collect();
    failures.sort_by_key(|failure| Reverse((failure.group.recent, failure.group.learners.len())));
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
