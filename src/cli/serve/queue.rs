//! Decides which of a lesson's cells run, and in which order. It runs nothing itself.
//!
//! With a cell, the page sends all the code cells above it. Those that the session has already run
//! in that form, after the same cells, are left out. When a code cell fails, the code cells behind it are skipped.
//!
//! Rust is held back until the cells' library is built, which takes minutes the first time. Other
//! cells need not wait, so they overtake it. A CUDA cell that does so only has a *trial*, outside the
//! session, and keeps its place too. Otherwise a Rust cell would see kernels from further down.

use super::events::{Ending, Event, Log};
use crate::cli::course::{Cell, Output};
use crate::cli::session::Outcome;
use std::collections::{HashMap, VecDeque};

#[derive(Clone)]
pub struct Job {
    /// The cell's place in its lesson.
    pub index: usize,
    pub cell: Cell,
    pub needs_library: bool,
}

/// Which of the cells above the last one run again.
pub enum Rerun {
    All,
    /// The first that has not run in this form, and those after it.
    Changed,
}

/// A job that has started.
pub struct Turn {
    pub job: Job,
    pub is_trial: bool,
}

struct Waiting {
    job: Job,
    /// The text of each code cell that it depends on.
    above: Vec<String>,
    had_trial: bool,
}

pub struct Queue {
    pub log: Log,
    pub holds_rust: bool,
    waiting: VecDeque<Waiting>,
    /// The code cells that the session has run or will run, by their place.
    planned: HashMap<usize, Cell>,
}

impl Queue {
    pub fn new() -> Queue {
        Queue { log: Log::new(), holds_rust: true, waiting: VecDeque::new(), planned: HashMap::new() }
    }

    /// Forgets the session, and starts a new log.
    pub fn reset(&mut self) {
        *self = Queue { holds_rust: self.holds_rust, ..Queue::new() };
    }

    /// The last job always runs.
    pub fn add(&mut self, jobs: Vec<Job>, rerun: Rerun) {
        let has_changed = |job: &Job| self.planned.get(&job.index) != Some(&job.cell);
        let first = match rerun {
            Rerun::All => 0,
            Rerun::Changed => jobs.iter().position(has_changed).unwrap_or(jobs.len().saturating_sub(1)),
        };
        for (place, job) in jobs.iter().enumerate().skip(first) {
            self.log.add(Event::Queued { cell: job.index });
            let mut above = Vec::new();
            if !job.cell.stands_alone() {
                self.plan(job);
                let code = jobs[..place].iter().filter(|earlier| !earlier.cell.stands_alone());
                above = code.map(|earlier| earlier.cell.source.clone()).collect();
            }
            self.waiting.push_back(Waiting { job: job.clone(), above, had_trial: false });
        }
    }

    fn plan(&mut self, job: &Job) {
        let before = self.planned.insert(job.index, job.cell.clone());
        if before.as_ref() != Some(&job.cell) {
            // What the cells below left in the session came from the old code.
            self.planned.retain(|&index, _| index <= job.index);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn can_start(&self) -> bool {
        self.next_position().is_some()
    }

    fn next_position(&self) -> Option<usize> {
        let need_not_wait = |waiting: &Waiting| !waiting.job.needs_library && !waiting.had_trial;
        self.waiting.iter().position(|waiting| !self.holds_rust || need_not_wait(waiting))
    }

    pub fn start_next(&mut self) -> Option<Turn> {
        let position = self.next_position()?;
        let job = self.waiting[position].job.clone();
        let above = self.waiting[position].above.clone();
        // An exercise or a program runs outside the session, so its place does not matter.
        let is_trial = position > 0 && !job.cell.stands_alone();
        if is_trial {
            self.waiting[position].had_trial = true;
        } else {
            self.waiting.remove(position);
        }
        self.log.add(Event::Start { cell: job.index, source: job.cell.source.clone(), above });
        Some(Turn { job, is_trial })
    }

    pub fn finish(&mut self, turn: &Turn, outcome: &Outcome) {
        let cell = turn.job.index;
        if let Some(why) = &outcome.failure {
            self.log.add(Event::output(cell, Output::Error(why.clone())));
            self.log.add(Event::Done { cell, status: Ending::Error });
            self.skip_dependants(turn);
        } else {
            self.log.add(Event::Done { cell, status: Ending::Ok });
        }
        if let Some(message) = outcome.loss_message() {
            self.lose_variables(Some(cell), message);
        }
    }

    fn skip_dependants(&mut self, failed: &Turn) {
        if failed.job.cell.stands_alone() {
            return;
        }
        self.planned.remove(&failed.job.index);
        if failed.is_trial {
            // The cells that it overtook do not depend on it.
            self.waiting.retain(|waiting| waiting.job.index != failed.job.index || !waiting.had_trial);
            self.skip(|job| !job.cell.stands_alone() && job.index > failed.job.index);
        } else {
            self.skip(|job| !job.cell.stands_alone());
        }
    }

    pub fn skip(&mut self, which: impl Fn(&Job) -> bool) {
        for waiting in std::mem::take(&mut self.waiting) {
            if which(&waiting.job) {
                self.planned.remove(&waiting.job.index);
                self.log.add(Event::Done { cell: waiting.job.index, status: Ending::Skipped });
            } else {
                self.waiting.push_back(waiting);
            }
        }
    }

    pub fn lose_variables(&mut self, cell: Option<usize>, message: String) {
        self.planned.clear();
        self.log.add(Event::Restarted { cell, message });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::course::Kind;

    /// Cells of these kinds, from the top of a lesson. A source of "bad" fails.
    fn jobs(kinds: &[Kind]) -> Vec<Job> {
        let job = |(index, kind): (usize, &Kind)| Job {
            index,
            cell: Cell { kind: kind.clone(), source: "good".into() },
            needs_library: *kind == Kind::Rust,
        };
        kinds.iter().enumerate().map(job).collect()
    }

    fn exercise() -> Kind {
        Kind::Exercise { id: "vector-add".into(), submit: false }
    }

    /// Runs all that can start, and names each turn.
    fn drain(queue: &mut Queue) -> Vec<String> {
        let mut turns = Vec::new();
        while let Some(turn) = queue.start_next() {
            let outcome = if turn.job.cell.source == "bad" { Outcome::failed("bad") } else { Outcome::default() };
            queue.finish(&turn, &outcome);
            turns.push(format!("{} {}", if turn.is_trial { "try" } else { "run" }, turn.job.index));
        }
        turns
    }

    #[test]
    fn cells_run_from_the_first_that_has_changed() {
        let mut queue = Queue { holds_rust: false, ..Queue::new() };
        let mut lesson = jobs(&[Kind::Rust, Kind::Cuda, Kind::Rust]);
        queue.add(lesson.clone(), Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 0", "run 1", "run 2"]);
        queue.add(lesson.clone(), Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 2"]);
        lesson[1].cell.source = "better".into();
        queue.add(lesson.clone(), Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 1", "run 2"]);
        queue.add(lesson, Rerun::All);
        assert_eq!(drain(&mut queue), ["run 0", "run 1", "run 2"]);
    }

    #[test]
    fn a_change_that_ran_by_itself_still_makes_the_cells_below_run_again() {
        let mut queue = Queue { holds_rust: false, ..Queue::new() };
        let mut lesson = jobs(&[Kind::Cuda, Kind::Rust, Kind::Rust]);
        queue.add(lesson.clone(), Rerun::Changed);
        drain(&mut queue);
        lesson[0].cell.source = "better".into();
        queue.add(lesson[..1].to_vec(), Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 0"]);
        queue.add(lesson, Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 1", "run 2"]);
    }

    #[test]
    fn a_failure_skips_code_but_not_exercises() {
        let mut queue = Queue { holds_rust: false, ..Queue::new() };
        let mut lesson = jobs(&[Kind::Rust, Kind::Rust, exercise()]);
        lesson[0].cell.source = "bad".into();
        queue.add(lesson.clone(), Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 0", "run 2"]);
        assert!(queue.log.since("", 0).events.contains(&Event::Done { cell: 1, status: Ending::Skipped }));
        queue.add(lesson, Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 0", "run 2"]);
    }

    #[test]
    fn kernels_do_not_wait_for_the_library_and_the_session_keeps_its_order() {
        let mut queue = Queue::new();
        queue.add(jobs(&[Kind::Cuda, Kind::Rust, Kind::Cuda, exercise(), Kind::Rust]), Rerun::Changed);
        assert_eq!(drain(&mut queue), ["run 0", "try 2", "run 3"]);
        queue.holds_rust = false;
        assert_eq!(drain(&mut queue), ["run 1", "run 2", "run 4"]);
    }

    #[test]
    fn a_failed_trial_skips_only_the_cells_below_it() {
        let mut queue = Queue::new();
        let mut lesson = jobs(&[Kind::Rust, Kind::Cuda, Kind::Rust]);
        lesson[1].cell.source = "bad".into();
        queue.add(lesson, Rerun::Changed);
        assert_eq!(drain(&mut queue), ["try 1"]);
        queue.holds_rust = false;
        assert_eq!(drain(&mut queue), ["run 0"]);
    }
}
