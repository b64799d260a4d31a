//! The class as plain data: each learner, their work on each exercise, and each check of it.
//!
//! The store reads it from the database. The board, the export and grading are all worked out from it.

use super::protocol::{LearnerId, Timing};
use crate::cli::course::Catalogue;
use std::collections::{BTreeMap, BTreeSet};

/// By the server's clock.
pub type UnixSeconds = i64;

pub struct Learner {
    pub id: LearnerId,
    pub name: String,
    pub joined_at: UnixSeconds,
    pub hand: Option<RaisedHand>,
    /// By exercise. One that they never checked is absent.
    pub work: BTreeMap<String, Work>,
}

pub struct RaisedHand {
    pub since: UnixSeconds,
    pub note: String,
}

/// One learner's checks of one exercise.
pub struct Work {
    pub exercise: String,
    /// Oldest first, and never empty.
    attempts: Vec<Attempt>,
}

/// One check.
#[derive(Clone)]
pub struct Attempt {
    /// Its row in the database. Numbers rise in the order that reports arrived.
    pub number: i64,
    pub at: UnixSeconds,
    /// What the learner's machine said. It can be forged.
    pub reported: Outcome,
    /// What the instructor's machine said, if this attempt was graded.
    pub graded: Option<Outcome>,
    pub timing: Option<Timing>,
}

#[derive(Clone)]
pub enum Outcome {
    Passed,
    Failed { diagnosis: String },
}

impl Learner {
    /// Attempts must be added oldest first.
    pub fn add_attempt(&mut self, exercise: String, attempt: Attempt) {
        let work = self.work.entry(exercise.clone()).or_insert(Work { exercise, attempts: Vec::new() });
        work.attempts.push(attempt);
    }

    /// The exercise that they checked last.
    pub fn current_work(&self) -> Option<&Work> {
        self.work.values().max_by(|one, other| one.latest().compare_times(other.latest()))
    }
}

impl Work {
    /// Oldest first.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    pub fn first(&self) -> &Attempt {
        &self.attempts[0]
    }

    pub fn latest(&self) -> &Attempt {
        &self.attempts[self.attempts.len() - 1]
    }

    /// By any report so far, so that trying things out after a pass costs nothing.
    pub fn is_solved(&self) -> bool {
        self.last_pass().is_some()
    }

    /// The attempt that is graded and exported: the last pass, or else the last.
    pub fn decisive(&self) -> &Attempt {
        self.last_pass().unwrap_or(self.latest())
    }

    fn last_pass(&self) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.reported.is_pass())
    }
}

impl Attempt {
    /// Grading has the last word.
    pub fn outcome(&self) -> &Outcome {
        self.graded.as_ref().unwrap_or(&self.reported)
    }

    /// The outcome in words, with how far it can be trusted.
    pub fn describe(&self) -> String {
        match self.outcome() {
            Outcome::Passed if self.graded.is_some() => "passed (verified)".into(),
            Outcome::Passed => "passed (self-reported)".into(),
            Outcome::Failed { diagnosis } if self.reported.is_pass() => {
                format!("failed ({diagnosis}), but reported as passed")
            }
            Outcome::Failed { diagnosis } => format!("failed ({diagnosis})"),
        }
    }

    /// Within one second, the order of arrival decides.
    fn compare_times(&self, other: &Attempt) -> std::cmp::Ordering {
        self.at.cmp(&other.at).then(self.number.cmp(&other.number))
    }
}

impl Outcome {
    /// Verdicts, reports and the database all write a pass as no diagnosis.
    pub fn from_diagnosis(diagnosis: Option<String>) -> Outcome {
        match diagnosis {
            None => Outcome::Passed,
            Some(diagnosis) => Outcome::Failed { diagnosis },
        }
    }

    pub fn diagnosis(&self) -> Option<&str> {
        match self {
            Outcome::Passed => None,
            Outcome::Failed { diagnosis } => Some(diagnosis),
        }
    }

    pub fn is_pass(&self) -> bool {
        matches!(self, Outcome::Passed)
    }
}

/// The course's exercises in its order, then any others that were reported.
pub fn exercise_ids<'a>(catalogue: &'a Catalogue, learners: &'a [Learner]) -> Vec<&'a str> {
    let mut ids: Vec<&str> = catalogue.0.iter().map(|exercise| exercise.id.as_str()).collect();
    let reported: BTreeSet<&str> =
        learners.iter().flat_map(|learner| learner.work.keys()).map(String::as_str).collect();
    let others: Vec<&str> = reported.into_iter().filter(|id| !ids.contains(id)).collect();
    ids.extend(others);
    ids
}
