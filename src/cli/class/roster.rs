//! The class as plain data: each learner, their work on each exercise, and each check of it.
//!
//! The store reads it from the database. The board, the export and grading are all worked out from it.

use super::attempt::{Attempt, UnixSeconds};
use super::protocol::LearnerId;
use crate::cli::course::Catalogue;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

pub struct Learner {
    pub id: LearnerId,
    /// The instructor's choice, or else their own.
    pub name: String,
    pub own_name: String,
    pub joined_at: UnixSeconds,
    /// When they last joined, which the start script does at every login.
    pub arrived_at: UnixSeconds,
    pub has_left: bool,
    pub hand: Option<RaisedHand>,
    /// By exercise. One that they never checked is absent.
    pub work: BTreeMap<String, Work>,
}

/// Someone whom the instructor took off the roster, and can put back.
#[derive(Serialize)]
pub struct Removed {
    pub id: LearnerId,
    pub name: String,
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

impl Learner {
    /// Attempts must be added oldest first.
    pub fn add_attempt(&mut self, exercise: String, attempt: Attempt) {
        let work = self.work.entry(exercise.clone()).or_insert(Work { exercise, attempts: Vec::new() });
        work.attempts.push(attempt);
    }

    /// The exercise that they checked last in this class.
    pub fn current_work(&self) -> Option<&Work> {
        let in_class = self.work.values().filter(|work| !work.latest().before_joining);
        in_class.max_by(|one, other| one.latest().compare_times(other.latest()))
    }

    pub fn last_check_at(&self) -> Option<UnixSeconds> {
        self.current_work().map(|work| work.latest().at)
    }

    pub fn count_solved(&self) -> usize {
        self.work.values().filter(|work| work.is_solved()).count()
    }
}

impl Work {
    /// Oldest first.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    pub fn latest(&self) -> &Attempt {
        &self.attempts[self.attempts.len() - 1]
    }

    /// The attempt that says most about their latest code.
    pub fn latest_word(&self) -> &Attempt {
        self.overruled_by(self.latest()).unwrap_or(self.latest())
    }

    /// By any report so far, so that trying things out after a pass costs nothing.
    pub fn is_solved(&self) -> bool {
        self.last_pass().is_some()
    }

    /// The attempt that is graded and exported: the last pass, or else the last.
    pub fn decisive(&self) -> &Attempt {
        self.last_pass().unwrap_or_else(|| self.latest_word())
    }

    fn last_pass(&self) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.reported.is_pass() && self.overruled_by(attempt).is_none())
    }

    /// A pass does not stand if the same code failed when a GPU last ran it, whether that was before or after.
    fn overruled_by(&self, attempt: &Attempt) -> Option<&Attempt> {
        let on_gpu = self.attempts.iter().rfind(|other| other.on_gpu && other.has_the_code_of(attempt))?;
        (attempt.reported.is_pass() && !on_gpu.reported.is_pass()).then_some(on_gpu)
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
