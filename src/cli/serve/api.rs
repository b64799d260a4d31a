//! The requests that the page makes. book/theme/js/types.d.ts has their shapes.

use super::Server;
use super::live::{Job, Live};
use crate::cli::course::{Cell, Exercise, Kind, markdown, solution_html};
use crate::cli::host::files;
use crate::cli::host::web::{Refusal, Reply};
use crate::cli::{class, cluster};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use warpbook::internal::lock;

type Shared = State<Arc<Server>>;

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/status", get(status))
        .route("/hand", post(hand))
        .route(
            "/exercises",
            get(async |server: Shared| Reply::Ok(Json(server.workspace.summary(&server.catalogue.0)?))),
        )
        .route(
            "/exercises/{id}",
            get(async |server: Shared, Path(id): Path<String>| server.saved(server.exercise(&id)?)),
        )
        .route("/exercises/{id}/save", post(save))
        .route("/exercises/{id}/hint", post(hint))
        .route("/exercises/{id}/reset", post(reset))
        .route("/exercises/{id}/solution", post(solution))
        .route("/lessons/{id}/run", post(run))
        .route(
            "/lessons/{id}/stop",
            post(async |server: Shared, Path(id): Path<String>| server.lesson(&id).map(|lesson| lesson.stop())),
        )
        .route(
            "/lessons/{id}/restart",
            post(async |server: Shared, Path(id): Path<String>| server.lesson(&id).map(|lesson| lesson.restart())),
        )
        .route("/lessons/{id}/events", get(events))
}

impl Server {
    fn exercise(&self, id: &str) -> Result<&Exercise, Refusal> {
        self.catalogue.get(id).map_err(|why| Refusal(StatusCode::NOT_FOUND, why.to_string()))
    }

    fn lesson(&self, id: &str) -> Result<&Arc<Live>, Refusal> {
        self.lessons.get(id).ok_or_else(|| Refusal(StatusCode::NOT_FOUND, format!("there is no lesson `{id}`")))
    }

    fn saved(&self, exercise: &Exercise) -> Reply {
        let (entry, hints) = (self.workspace.progress()?.of(exercise), &exercise.about.hints);
        let shown: Vec<_> = hints.iter().take(entry.hints).map(|hint| markdown(hint)).collect();
        Ok(Json(
            json!({"source": self.workspace.answer(exercise)?, "solved": entry.solved, "hints": shown, "hint_count": hints.len()}),
        ))
    }
}

async fn status(server: Shared) -> Json<serde_json::Value> {
    let mut status = lock(&server.status).clone();
    status["can_submit"] = cluster::can_submit(&server.workspace).into();
    status["in_class"] = class::has_joined(&server.workspace).into();
    Json(status)
}

async fn hand(server: Shared, Json(hand): Json<class::Hand>) -> Result<(), Refusal> {
    Ok(tokio::task::spawn_blocking(move || class::set_hand(&server.workspace, &hand)).await??)
}

#[derive(Deserialize)]
struct Save {
    source: String,
    /// The saved answer that the page edited.
    base: String,
}

async fn save(server: Shared, Path(id): Path<String>, Json(asked): Json<Save>) -> Reply {
    let exercise = server.exercise(&id)?;
    if server.workspace.answer(exercise)? != asked.base {
        return Err(Refusal(StatusCode::CONFLICT, "The answer was saved from somewhere else meanwhile.".into()));
    }
    server.workspace.save(exercise, &asked.source)?;
    server.saved(exercise)
}

async fn hint(server: Shared, Path(id): Path<String>) -> Reply {
    let exercise = server.exercise(&id)?;
    server.workspace.reveal_hint(exercise)?;
    server.saved(exercise)
}

async fn reset(server: Shared, Path(id): Path<String>) -> Reply {
    let exercise = server.exercise(&id)?;
    server.workspace.replace(exercise, &exercise.starter)?;
    server.saved(exercise)
}

async fn solution(server: Shared, Path(id): Path<String>) -> Reply {
    let exercise = server.exercise(&id)?;
    server.workspace.update(exercise, |entry| entry.saw_solution = true)?;
    Ok(Json(json!({"html": solution_html(exercise)})))
}

#[derive(Deserialize)]
struct Run {
    cells: Vec<RunCell>,
    #[serde(default)]
    all: bool,
}

#[derive(Deserialize)]
struct RunCell {
    cell: usize,
    kind: String,
    source: String,
    #[serde(default)]
    exercise: String,
    #[serde(default)]
    submit: bool,
}

async fn run(server: Shared, Path(id): Path<String>, Json(asked): Json<Run>) -> Result<(), Refusal> {
    let lesson = server.lesson(&id)?;
    let job = |asked: RunCell| {
        let kind = match asked.kind.as_str() {
            "rust" => Kind::Rust,
            "cuda" => Kind::Cuda,
            "exercise" => {
                server.workspace.replace(server.exercise(&asked.exercise)?, &asked.source)?;
                Kind::Exercise { id: asked.exercise, submit: asked.submit }
            }
            other => return Err(Refusal(StatusCode::BAD_REQUEST, format!("`{other}` is not a kind of cell"))),
        };
        Ok(Job { index: asked.cell, cell: Cell { kind, source: files::clean(&asked.source) } })
    };
    Ok(lesson.run(asked.cells.into_iter().map(job).collect::<Result<_, _>>()?, asked.all)?)
}

#[derive(Deserialize)]
struct Since {
    #[serde(default)]
    after: u64,
    #[serde(default)]
    epoch: String,
}

async fn events(server: Shared, Path(id): Path<String>, Query(since): Query<Since>) -> Reply {
    Ok(Json(server.lesson(&id)?.events(&since.epoch, since.after).await))
}
