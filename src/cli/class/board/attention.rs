//! Who needs help now, and has not asked for it.
//!
//! Failing a check or two is how people learn. Help is due when the failures go on, when a failure is followed by
//! silence, or when the room is working and one learner is not. After an hour of silence a learner is taken to be
//! away, and what they did before no longer counts. pages/board.html and docs/instructors.md state these rules too.

use crate::cli::class::attempt::{Attempt, UnixSeconds};
use crate::cli::class::roster::{Learner, Work};
use serde::Serialize;

const MINUTE: i64 = 60;
const SEVERAL_FAILURES: usize = 3;
const SEVERAL_FAILURES_LAST: i64 = 5 * MINUTE;
/// So many count at once, however quickly they came.
const MANY_FAILURES: usize = 5;
const QUIET_AFTER: i64 = 10 * MINUTE;
const IDLE_AFTER: i64 = 15 * MINUTE;
pub const AWAY_AFTER: i64 = 60 * MINUTE;

#[derive(Serialize)]
pub struct Stuck {
    reason: Reason,
    exercise: String,
    /// The first of the checks that are counted.
    since: UnixSeconds,
    checks: usize,
    diagnosis: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reason {
    Failing,
    Quiet,
}

/// Only the exercise that they checked last counts, so someone who has moved on is not stuck on what they left.
pub fn stuck(learner: &Learner, now: UnixSeconds) -> Option<Stuck> {
    let work = learner.current_work().filter(|work| !learner.has_left && !work.is_solved())?;
    let failures = since_last_away(work, now);
    let since = failures.first()?.at;
    let has_lasted = failures.len() >= SEVERAL_FAILURES && now - since >= SEVERAL_FAILURES_LAST;
    let reason = if now - work.latest().at >= QUIET_AFTER {
        Reason::Quiet
    } else if has_lasted || failures.len() >= MANY_FAILURES {
        Reason::Failing
    } else {
        return None;
    };
    let diagnosis = work.latest_word().reported.diagnosis()?.into();
    Some(Stuck { reason, exercise: work.exercise.clone(), since, checks: failures.len(), diagnosis })
}

/// Oldest first. It is empty if they are away now.
fn since_last_away(work: &Work, now: UnixSeconds) -> &[Attempt] {
    let attempts = work.attempts();
    let mut start = attempts.len();
    let mut next_at = now;
    while start > 0 && next_at - attempts[start - 1].at < AWAY_AFTER {
        start -= 1;
        next_at = attempts[start].at;
    }
    &attempts[start..]
}

/// The learners who are here, to measure one learner's silence against.
pub struct Room {
    now: UnixSeconds,
    present: usize,
    /// For each learner who has checked something lately, how many exercises they have solved.
    solved_by_the_busy: Vec<usize>,
}

impl Room {
    pub fn of(learners: &[Learner], now: UnixSeconds) -> Room {
        let present: Vec<&Learner> = learners.iter().filter(|learner| is_present(learner, now)).collect();
        let busy = present.iter().filter(|learner| learner.last_check_at().is_some_and(|at| now - at < IDLE_AFTER));
        Room { now, present: present.len(), solved_by_the_busy: busy.map(|learner| learner.count_solved()).collect() }
    }

    /// Nobody is idle during a talk or a break, and nor is someone who is waiting for the rest to catch up.
    pub fn idle_since(&self, learner: &Learner) -> Option<UnixSeconds> {
        let since = last_seen_at(learner);
        if !is_present(learner, self.now) || self.now - since < IDLE_AFTER {
            return None;
        }
        let solved = learner.count_solved();
        let level_or_ahead = self.solved_by_the_busy.iter().filter(|&&theirs| theirs >= solved).count();
        (2 * level_or_ahead >= self.present).then_some(since)
    }
}

fn is_present(learner: &Learner, now: UnixSeconds) -> bool {
    !learner.has_left && now - last_seen_at(learner) < AWAY_AFTER
}

fn last_seen_at(learner: &Learner) -> UnixSeconds {
    learner.arrived_at.max(learner.last_check_at().unwrap_or_default())
}
