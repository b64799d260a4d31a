//! Answers to the instructor's two pages, the board and the projector, which ask for their data again and again.

use super::access::Role;
use super::state::{Class, Shared};
use crate::cli::class::board::{Board, LatestAnswer, Projection};
use crate::cli::class::protocol::{Hand, LearnerId, Stored};
use crate::cli::class::roster::Learner;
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

pub async fn board(class: Shared) -> Result<Json<Board>, Refusal> {
    let learners = everyone(&class).await?;
    // A relative link still works under a proxy's prefix.
    let projector = class.tokens.link("..", Role::Projector);
    Ok(Json(Board::new(&class.catalogue, &learners, chrono::Utc::now().timestamp(), projector)))
}

pub async fn projection(class: Shared) -> Result<Json<Projection>, Refusal> {
    let learners = everyone(&class).await?;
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

async fn everyone(class: &Class) -> Result<Vec<Learner>, Refusal> {
    class.keeper.run(|store| Ok(store.learners()?)).await
}

fn latest_answer(store: &Store, which: &WhichAnswer) -> Result<LatestAnswer, Refusal> {
    let learner = store.learner(which.learner)?;
    let Some(work) = learner.as_ref().and_then(|learner| learner.work.get(&which.exercise)) else {
        return Err(Refusal(StatusCode::NOT_FOUND, "That learner has not checked this exercise.".into()));
    };
    let attempt = work.latest();
    let texts = store.texts(attempt)?;
    Ok(LatestAnswer {
        at: attempt.at,
        diagnosis: attempt.reported.diagnosis().map(String::from),
        source: texts.source,
        message: texts.message,
    })
}
