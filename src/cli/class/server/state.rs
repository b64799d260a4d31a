//! What every handler is given. Whatever must outlast the process is in the database, behind the keeper.

use super::access::Tokens;
use super::book::Book;
use super::keeper::Keeper;
use super::rate::Limiter;
use crate::cli::course::Catalogue;
use axum::extract::State;
use std::sync::Arc;

pub struct Class {
    pub tokens: Tokens,
    pub catalogue: Catalogue,
    /// `None` without `--book`.
    pub book: Option<Book>,
    pub keeper: Keeper,
    pub limiter: Limiter,
}

pub type Shared = State<Arc<Class>>;
