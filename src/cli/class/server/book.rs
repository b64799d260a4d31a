//! The runnable site, for learners who have only a browser. It is the folder `book` under the join address.
//!
//! Its pages find the server from their own address, and then make the same requests as a learner's warpbook.

use super::state::Shared;
use crate::cli::course::site::Files;
use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use std::collections::BTreeMap;

/// The pages' scripts look for this.
const MARK: &str = "<meta name=\"warpbook-class\">";
/// The board's policy would stop the compiler and mdBook's inline scripts. No page here shows another person's work.
const SECURITY_POLICY: &str = "frame-ancestors 'self'";
const HOW_TO_JOIN: &str = "This address is for a terminal: warpbook class join THIS_ADDRESS --name \"Your Name\"\n";

/// It is held in memory, so no path can lead to a file on the disk.
pub struct Book(BTreeMap<String, Bytes>);

#[derive(Deserialize)]
pub struct WhichFile {
    #[serde(default)]
    name: String,
}

impl Book {
    pub fn new(files: Files) -> Book {
        let mut book = BTreeMap::new();
        for (name, mut contents) in files {
            if name.ends_with(".html") {
                contents = String::from_utf8_lossy(&contents).replacen("</head>", &format!("{MARK}</head>"), 1).into();
            }
            book.insert(name, contents.into());
        }
        Book(book)
    }
}

/// The join address, opened in a browser. The way on is relative, so that it works under a proxy's prefix.
pub async fn entrance(class: Shared, Path(token): Path<String>) -> Response {
    match class.book {
        Some(_) => Redirect::temporary(&format!("{token}/book/")).into_response(),
        None => HOW_TO_JOIN.into_response(),
    }
}

pub async fn file(class: Shared, Path(which): Path<WhichFile>) -> Response {
    let Some(Book(files)) = &class.book else {
        return (StatusCode::NOT_FOUND, "This class server was started without --book.").into_response();
    };
    let name = if which.name.is_empty() { "index.html" } else { &which.name };
    let Some(contents) = files.get(name) else {
        return (StatusCode::NOT_FOUND, "There is no such page.").into_response();
    };
    let content_type = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [(header::CONTENT_TYPE, content_type.as_ref()), (header::CONTENT_SECURITY_POLICY, SECURITY_POLICY)];
    (headers, contents.clone()).into_response()
}
