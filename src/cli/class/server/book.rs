//! The runnable site, for learners who have only a browser. It is the folder `book` under the join address.
//!
//! Its pages find the server from their own address, and then make the same requests as a learner's warpbook.

use crate::cli::course::site::Files;
use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use std::collections::BTreeMap;

/// The pages' scripts look for this.
const MARK: &str = "<meta name=\"warpbook-class\">";
/// The board's policy would stop the compiler and mdBook's inline scripts. No page here shows another person's work.
const SECURITY_POLICY: &str = "frame-ancestors 'self'";

/// It is held in memory, so no path can lead to a file on the disk.
pub struct Book(BTreeMap<String, Bytes>);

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

    pub fn file(&self, name: &str) -> Response {
        let name = if name.is_empty() { "index.html" } else { name };
        let Some(contents) = self.0.get(name) else {
            return (StatusCode::NOT_FOUND, "There is no such page.").into_response();
        };
        let content_type = mime_guess::from_path(name).first_or_octet_stream();
        let headers =
            [(header::CONTENT_TYPE, content_type.as_ref()), (header::CONTENT_SECURITY_POLICY, SECURITY_POLICY)];
        (headers, contents.clone()).into_response()
    }
}
