//! Answers to a learner who opens the join address in a browser.

use super::state::Shared;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

const HOW_TO_JOIN: &str = "This address is for a terminal: warpbook class join THIS_ADDRESS --name \"Your Name\"\n";

#[derive(Deserialize)]
pub struct WhichFile {
    #[serde(default)]
    name: String,
}

/// The way on is relative, so that it works under a proxy's prefix.
pub async fn entrance(class: Shared, Path(token): Path<String>) -> Response {
    match class.book {
        Some(_) => Redirect::temporary(&format!("{token}/book/")).into_response(),
        None => HOW_TO_JOIN.into_response(),
    }
}

pub async fn file(class: Shared, Path(which): Path<WhichFile>) -> Response {
    match &class.book {
        Some(book) => book.file(&which.name),
        None => (StatusCode::NOT_FOUND, "This class server was started without --book.").into_response(),
    }
}
