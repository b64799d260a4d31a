//! The class server's addresses. Each starts with its role and that role's token.

use super::board;
use super::protocol::{Hand, Joining, MOST_REQUEST_BYTES, Report, Welcome};
use super::server::Server;
use super::store::Store;
use crate::cli::host::web::{Refusal, Reply};
use crate::cli::host::{embedded, files};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;
use std::sync::Arc;

const MOST_LEARNERS: u32 = 2000;
const MOST_REPORTS_EACH: u32 = 2000;

type Shared = State<Arc<Server>>;

pub fn routes(server: Arc<Server>) -> Router {
    let how_to_join = "This address is for a terminal: warpbook class join THIS_ADDRESS --name \"Your Name\"\n";
    Router::new()
        .route("/join/{token}", post(join).get(async move || how_to_join))
        .route("/join/{token}/reports", post(report))
        .route("/join/{token}/hand", post(hand))
        .route("/board/{token}", get(async || file("board.html")))
        .route("/board/{token}/data", get(board))
        .route("/board/{token}/learners/{learner}/exercises/{exercise}", get(answer))
        .route("/board/{token}/learners/{learner}/lower", post(lower))
        .route("/projector/{token}", get(async || file("projector.html")))
        .route("/projector/{token}/data", get(projector))
        .route("/static/{name}", get(async |Path(name): Path<String>| file(&name)))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(server.clone(), guard))
        .with_state(server)
}

async fn guard(server: Shared, request: Request, next: Next) -> Response {
    let mut parts = request.uri().path().split('/').skip(1);
    let (role, given) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    if role != "static" && !server.tokens.get(role).is_some_and(|token| files::is_token(given, token)) {
        return (
            StatusCode::FORBIDDEN,
            "This address is not one of the class's links. Check that it was copied whole.",
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    let policy = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn file(name: &str) -> Response {
    let Some(text) = embedded::text(&embedded::BOARD, name) else { return StatusCode::NOT_FOUND.into_response() };
    ([(header::CONTENT_TYPE, mime_guess::from_path(name).first_or_text_plain().as_ref())], text).into_response()
}

fn bad(why: impl std::fmt::Display) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, why.to_string())
}

fn known(store: &Store, key: &str) -> Result<(i64, String), Refusal> {
    store.learner_with(key)?.ok_or(Refusal(StatusCode::UNAUTHORIZED, "No learner in this class has that key.".into()))
}

/// Runs `work` for the learner whose key the request carries.
async fn as_learner(
    server: &Arc<Server>,
    headers: &HeaderMap,
    work: impl FnOnce(&Store, i64) -> Result<(), Refusal> + Send + 'static,
) -> Reply {
    let key = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
        .unwrap_or_default()
        .to_owned();
    let limiter = server.clone();
    let work = move |store: &Store| {
        let (learner, _) = known(store, &key)?;
        limiter.limit_rate(Some(learner))?;
        work(store, learner)
    };
    server.with_store(work).await.map(|()| Json(json!({})))
}

async fn join(server: Shared, Json(joining): Json<Joining>) -> Result<Json<Welcome>, Refusal> {
    joining.validate().map_err(bad)?;
    server.limit_rate(None)?;
    let enrol = move |store: &Store| {
        if let Some(name) = &joining.name {
            if store.count_learners()? >= MOST_LEARNERS && store.learner_with(&joining.key)?.is_none() {
                return Err(bad(format!("the class is at its limit of {MOST_LEARNERS} learners")));
            }
            store.enrol(&joining.key, name)?;
        }
        let (learner, name) = known(store, &joining.key)?;
        Ok(Json(Welcome { id: learner, name, answers: store.latest_answers(learner)? }))
    };
    server.with_store(enrol).await
}

async fn report(server: Shared, headers: HeaderMap, Json(report): Json<Report>) -> Reply {
    report.validate().map_err(bad)?;
    let add = move |store: &Store, learner| match store.count_reports(learner)? {
        ..MOST_REPORTS_EACH => Ok(store.add(learner, &report)?),
        _ => Err(bad(format!("you are at the limit of {MOST_REPORTS_EACH} reports"))),
    };
    as_learner(&server, &headers, add).await
}

async fn hand(server: Shared, headers: HeaderMap, Json(hand): Json<Hand>) -> Reply {
    hand.validate().map_err(bad)?;
    as_learner(&server, &headers, move |store, learner| Ok(store.set_hand(learner, &hand)?)).await
}

async fn board(server: Shared) -> Reply {
    let mut board = board::board(&server.catalogue, &server.with_store(|store| Ok(store.learners(None)?)).await?);
    board["projector"] = format!("../projector/{}", server.tokens["projector"]).into();
    Ok(Json(board))
}

async fn projector(server: Shared) -> Reply {
    Ok(Json(board::projector(&server.catalogue, &server.with_store(|store| Ok(store.learners(None)?)).await?)))
}

async fn answer(server: Shared, Path((_, learner, exercise)): Path<(String, i64, String)>) -> Reply {
    let find = move |store: &Store| {
        let last =
            store.learners(Some(learner))?.pop().and_then(|mut learner| learner.attempts.remove(&exercise)?.pop());
        let last = last.ok_or(Refusal(StatusCode::NOT_FOUND, "That learner has not checked this exercise.".into()))?;
        let (source, message) = store.answer(&last)?;
        Ok(Json(json!({"at": last.at, "diagnosis": last.diagnosis, "source": source, "message": message})))
    };
    server.with_store(find).await
}

async fn lower(server: Shared, Path((_, learner)): Path<(String, i64)>) -> Reply {
    server
        .with_store(move |store| Ok(store.set_hand(learner, &Hand { raised: false, note: String::new() })?))
        .await
        .map(|()| Json(json!({})))
}
