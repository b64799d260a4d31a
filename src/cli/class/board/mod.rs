//! What the instructor's board and the room's projector show, worked out afresh from the roster for each request.
//!
//! These types are sent as JSON. pages/types.d.ts describes the same shapes to the pages, so change both together.

mod attention;
mod failures;
mod timings;

use super::attempt::UnixSeconds;
use super::protocol::LearnerId;
use super::roster::{self, Learner, Removed, Work};
use crate::cli::course::Catalogue;
use attention::{Room, Stuck};
use failures::Failure;
use serde::Serialize;
use std::collections::BTreeMap;
use timings::CardTimes;

#[derive(Serialize)]
pub struct Board {
    now: UnixSeconds,
    exercises: Vec<Progress>,
    timings: Vec<CardTimes>,
    learners: Vec<Row>,
    removed: Vec<Removed>,
    failures: Vec<Failure>,
    /// The projector's address, relative to the board's.
    projector: String,
}

/// The whole room sees it, so it holds no names and no code, and only the course's own exercises.
#[derive(Serialize)]
pub struct Projection {
    learners: usize,
    exercises: Vec<Progress>,
    timings: Vec<CardTimes>,
}

/// A learner's latest check of one exercise, which the instructor opens from the board.
#[derive(Serialize)]
pub struct LatestAnswer {
    pub at: UnixSeconds,
    pub diagnosis: Option<String>,
    pub source: String,
    pub message: String,
    pub before_joining: bool,
}

/// How far the class is with one exercise.
#[derive(Serialize)]
struct Progress {
    id: String,
    title: String,
    lesson: String,
    solved: usize,
    trying: usize,
}

/// One learner.
#[derive(Serialize)]
struct Row {
    id: LearnerId,
    name: String,
    own_name: String,
    has_left: bool,
    current_exercise: Option<String>,
    last_check_at: Option<UnixSeconds>,
    hand: Option<Hand>,
    stuck: Option<Stuck>,
    idle_since: Option<UnixSeconds>,
    /// By exercise.
    work: BTreeMap<String, Square>,
}

#[derive(Serialize)]
struct Hand {
    since: UnixSeconds,
    note: String,
}

/// One learner's work on one exercise.
#[derive(Serialize)]
struct Square {
    solved: bool,
    checks: usize,
    /// Of the latest check.
    diagnosis: Option<String>,
}

impl Board {
    pub fn new(
        catalogue: &Catalogue,
        learners: &[Learner],
        removed: Vec<Removed>,
        now: UnixSeconds,
        projector: String,
    ) -> Board {
        let room = Room::of(learners, now);
        let ids = roster::exercise_ids(catalogue, learners);
        Board {
            now,
            exercises: ids.iter().map(|id| Progress::of(id, catalogue, learners)).collect(),
            timings: ids.iter().flat_map(|id| timings::by_card(id, learners)).collect(),
            learners: learners.iter().map(|learner| Row::of(learner, &room, now)).collect(),
            removed,
            failures: failures::shared(learners, now),
            projector,
        }
    }
}

impl Projection {
    pub fn new(catalogue: &Catalogue, learners: &[Learner]) -> Projection {
        let ids: Vec<&str> = catalogue.0.iter().map(|exercise| exercise.id.as_str()).collect();
        Projection {
            learners: learners.len(),
            exercises: ids.iter().map(|id| Progress::of(id, catalogue, learners)).collect(),
            timings: ids.iter().flat_map(|id| timings::by_card(id, learners)).collect(),
        }
    }
}

impl Progress {
    fn of(id: &str, catalogue: &Catalogue, learners: &[Learner]) -> Progress {
        let known = catalogue.0.iter().find(|exercise| exercise.id == id);
        let begun: Vec<&Work> = learners.iter().filter_map(|learner| learner.work.get(id)).collect();
        let solved = begun.iter().filter(|work| work.is_solved()).count();
        Progress {
            id: id.into(),
            title: known.map_or(id, |exercise| &exercise.about.title).into(),
            lesson: known.map_or("", |exercise| &exercise.about.lesson).into(),
            solved,
            trying: begun.len() - solved,
        }
    }
}

impl Row {
    fn of(learner: &Learner, room: &Room, now: UnixSeconds) -> Row {
        Row {
            id: learner.id,
            name: learner.name.clone(),
            own_name: learner.own_name.clone(),
            has_left: learner.has_left,
            current_exercise: learner.current_work().map(|work| work.exercise.clone()),
            last_check_at: learner.last_check_at(),
            hand: learner.hand.as_ref().map(|hand| Hand { since: hand.since, note: hand.note.clone() }),
            stuck: attention::stuck(learner, now),
            idle_since: room.idle_since(learner),
            work: learner.work.values().map(|work| (work.exercise.clone(), Square::of(work))).collect(),
        }
    }
}

impl Square {
    fn of(work: &Work) -> Square {
        Square {
            solved: work.is_solved(),
            checks: work.attempts().len(),
            diagnosis: work.latest_word().reported.diagnosis().map(String::from),
        }
    }
}
