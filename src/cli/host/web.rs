//! What the book's server and the class server share.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

/// A request that was refused, with words for the person who sent it.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    /// For a request that would be refused again, and so should not be repeated.
    pub fn bad_request(why: impl std::fmt::Display) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, why.to_string())
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("{:#}", error.into()))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
