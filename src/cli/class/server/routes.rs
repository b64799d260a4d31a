//! The class server's addresses. One guard stands before them all, so a new route cannot forget its token.

use super::state::{Class, Shared};
use super::{for_browsers, for_instructor, for_learners};
use crate::cli::class::protocol::MOST_REQUEST_BYTES;
use crate::cli::host::embedded;
use axum::Router;
use axum::extract::{DefaultBodyLimit, Path, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use std::sync::Arc;

const WRONG_LINK: &str = "This address is not one of the class's links. Check that it was copied whole.";
const SECURITY_POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";

pub fn router(class: Arc<Class>) -> Router {
    Router::new()
        .route("/join/{token}", post(for_learners::join).get(for_browsers::entrance))
        .route("/join/{token}/", get(async || Redirect::temporary("book/")))
        .route("/join/{token}/book", get(async || Redirect::temporary("book/")))
        .route("/join/{token}/book/", get(for_browsers::file))
        .route("/join/{token}/book/{*name}", get(for_browsers::file))
        .route("/join/{token}/reports", post(for_learners::report))
        .route("/join/{token}/hand", post(for_learners::hand))
        .route("/join/{token}/standing", get(for_learners::standing))
        .route("/join/{token}/leave", post(for_learners::leave))
        .route("/board/{token}", get(async || file("board.html")))
        .route("/board/{token}/data", get(for_instructor::board))
        .route("/board/{token}/learners/{learner}/exercises/{exercise}", get(for_instructor::answer))
        .route("/board/{token}/learners/{learner}/lower", post(for_instructor::lower_hand))
        .route("/board/{token}/learners/{learner}/rename", post(for_instructor::rename))
        .route("/board/{token}/learners/{learner}/remove", post(for_instructor::remove))
        .route("/board/{token}/learners/{learner}/restore", post(for_instructor::restore))
        .route("/projector/{token}", get(async || file("projector.html")))
        .route("/projector/{token}/data", get(for_instructor::projection))
        .route("/static/{name}", get(async |Path(name): Path<String>| file(&name)))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(class.clone(), guard))
        .with_state(class)
}

async fn guard(class: Shared, request: Request, next: Next) -> Response {
    if !class.tokens.admit(request.uri().path()) {
        return (StatusCode::FORBIDDEN, WRONG_LINK).into_response();
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    // The pages show text that learners wrote, and their addresses hold tokens.
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(SECURITY_POLICY));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn file(name: &str) -> Response {
    let Some(text) = embedded::text(&embedded::BOARD, name) else { return StatusCode::NOT_FOUND.into_response() };
    let content_type = mime_guess::from_path(name).first_or_text_plain();
    ([(header::CONTENT_TYPE, content_type.as_ref())], text).into_response()
}
