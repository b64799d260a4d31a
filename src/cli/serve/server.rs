//! What every request can reach. There is one of these, for one learner.

use super::live::Live;
use super::readiness::{self, Readiness};
use crate::cli::course::history::EditableCell;
use crate::cli::course::{Catalogue, Exercise, site};
use crate::cli::host::Workspace;
use crate::cli::host::web::Refusal;
use axum::http::StatusCode;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub struct Server {
    pub token: String,
    /// The path under which the book is served: empty, or like `/a/b`.
    pub prefix: String,
    /// The host names that are accepted, as well as loopback's.
    pub hosts: Vec<String>,
    pub pages: site::Files,
    /// By id.
    pub lessons: HashMap<String, Arc<Live>>,
    pub catalogue: Catalogue,
    pub cells: Vec<EditableCell>,
    pub workspace: Workspace,
    pub readiness: Mutex<Readiness>,
}

impl Server {
    pub fn exercise(&self, id: &str) -> Result<&Exercise, Refusal> {
        self.catalogue.get(id).map_err(|why| Refusal(StatusCode::NOT_FOUND, why.to_string()))
    }

    pub fn lesson(&self, id: &str) -> Result<&Arc<Live>, Refusal> {
        self.lessons.get(id).ok_or_else(|| Refusal(StatusCode::NOT_FOUND, format!("there is no lesson `{id}`")))
    }

    /// Sets the machine up. If that fails, a Rust cell tries again, and shows the cause.
    pub fn prepare(&self) {
        readiness::prepare(&self.readiness);
        for lesson in self.lessons.values() {
            lesson.release_rust();
        }
    }

    pub fn close_sessions(&self) {
        // All are told first, so that they close side by side.
        for lesson in self.lessons.values() {
            lesson.restart();
        }
        for lesson in self.lessons.values() {
            lesson.wait_until_closed();
        }
    }
}
