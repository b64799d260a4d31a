//! Answers to the instructor's two pages, the board and the projector, which ask for their data again and again.

use super::access::Role;
use super::state::{Class, Shared};
use crate::cli::class::board::{Board, LatestAnswer, Projection};
use crate::cli::class::protocol::{self, Hand, LearnerId, Stored};
use crate::cli::class::store::Store;
use crate::cli::host::web::Refusal;
use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct WhichLearner {
    learner: LearnerId,
}

#[derive(Deserialize)]
pub struct WhichAnswer {
    learner: LearnerId,
    exercise: String,
}

#[derive(Deserialize)]
pub struct NewName {
    name: String,
}

pub async fn board(class: Shared) -> Result<Json<Board>, Refusal> {
    let (learners, removed) = class.keeper.run(|store| Ok((store.learners()?, store.removed()?))).await?;
    // A relative link still works under a proxy's prefix.
    let projector = class.tokens.link("..", Role::Projector);
    Ok(Json(Board::new(&class.catalogue, &learners, removed, chrono::Utc::now().timestamp(), projector)))
}

pub async fn projection(class: Shared) -> Result<Json<Projection>, Refusal> {
    let learners = class.keeper.run(|store| Ok(store.learners()?)).await?;
    Ok(Json(Projection::new(&class.catalogue, &learners)))
}

pub async fn answer(class: Shared, Path(which): Path<WhichAnswer>) -> Result<Json<LatestAnswer>, Refusal> {
    let answer = class.keeper.run(move |store| latest_answer(store, &which)).await?;
    Ok(Json(answer))
}

pub async fn lower_hand(class: Shared, Path(which): Path<WhichLearner>) -> Result<Json<Stored>, Refusal> {
    class.keeper.run(move |store| Ok(store.set_hand(which.learner, &Hand::lowered())?)).await?;
    Ok(Json(Stored {}))
}

pub async fn rename(
    class: Shared,
    Path(which): Path<WhichLearner>,
    Json(new): Json<NewName>,
) -> Result<Json<Stored>, Refusal> {
    protocol::require_name(new.name.trim()).map_err(Refusal::bad_request)?;
    change_learner(&class, move |store| store.rename(which.learner, new.name.trim())).await
}

pub async fn remove(class: Shared, Path(which): Path<WhichLearner>) -> Result<Json<Stored>, Refusal> {
    change_learner(&class, move |store| store.set_removed(which.learner, true)).await
}

pub async fn restore(class: Shared, Path(which): Path<WhichLearner>) -> Result<Json<Stored>, Refusal> {
    change_learner(&class, move |store| store.set_removed(which.learner, false)).await
}

/// `change` returns whether it found the learner.
async fn change_learner(
    class: &Class,
    change: impl FnOnce(&Store) -> anyhow::Result<bool> + Send + 'static,
) -> Result<Json<Stored>, Refusal> {
    if class.keeper.run(|store| Ok(change(store)?)).await? {
        Ok(Json(Stored {}))
    } else {
        Err(Refusal(StatusCode::NOT_FOUND, "No learner has that number.".into()))
    }
}

fn latest_answer(store: &Store, which: &WhichAnswer) -> Result<LatestAnswer, Refusal> {
    let learner = store.learner(which.learner)?;
    let Some(work) = learner.as_ref().and_then(|learner| learner.work.get(&which.exercise)) else {
        return Err(Refusal(StatusCode::NOT_FOUND, "That learner has not checked this exercise.".into()));
    };
    let attempt = work.latest_word();
    let texts = store.texts(attempt)?;
    Ok(LatestAnswer {
        at: attempt.at,
        diagnosis: attempt.reported.diagnosis().map(String::from),
        source: texts.source,
        message: texts.message,
        before_joining: attempt.before_joining,
    })
}
