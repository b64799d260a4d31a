//! Who may ask. This server runs code as its owner, on machines that other people share.

use super::Server;
use crate::cli::host::files;
use axum::extract::{Request, State};
use axum::http::{StatusCode, Uri, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::sync::Arc;

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

pub async fn token(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    if header(&request, "x-warpbook-token").is_some_and(|given| files::is_token(given, &server.token)) {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, "The token is missing or wrong.").into_response()
}

/// Stops other sites' pages, and names that they have pointed at loopback. A tunnel may change the port.
pub async fn host_and_origin(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let is_allowed = |given: &Authority| {
        server
            .hosts
            .iter()
            .any(|host| [given.host(), given.as_str()].iter().any(|name| host.eq_ignore_ascii_case(name)))
    };
    let is_ours = |given: &Authority| {
        is_allowed(given)
            || ["localhost", "127.0.0.1", "[::1]"].iter().any(|name| given.host().eq_ignore_ascii_case(name))
    };
    let Some(host) = header(&request, "host").and_then(|host| host.parse().ok()).filter(is_ours) else {
        return (StatusCode::FORBIDDEN, "This host name is not accepted. Behind a proxy, name it with --allow-host.")
            .into_response();
    };
    let is_same = |origin: &str| {
        origin.parse::<Uri>().is_ok_and(|origin| {
            origin.scheme().and(origin.authority()).is_some_and(|origin| *origin == host || is_allowed(origin))
        })
    };
    if header(&request, "origin").is_none_or(is_same) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "Requests from other sites are refused. Behind a proxy, name it with --allow-host.")
        .into_response()
}
