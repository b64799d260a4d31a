//! Who may ask. This server runs code as its owner, on machines that other people share.
//!
//! The token keeps out the machine's other users. The checks of `Host` and `Origin` keep out other
//! sites that are open in the owner's own browser.

use super::server::Server;
use crate::cli::host::files;
use crate::cli::host::web::Refusal;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, Uri};
use axum::middleware::Next;
use axum::response::Response;
use std::sync::Arc;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub async fn token(State(server): State<Arc<Server>>, request: Request, next: Next) -> Result<Response, Refusal> {
    let is_right = header(&request, "x-warpbook-token").is_some_and(|given| files::is_token(given, &server.token));
    if !is_right {
        return Err(Refusal(StatusCode::UNAUTHORIZED, "The token is missing or wrong.".into()));
    }
    Ok(next.run(request).await)
}

/// Stops other sites' pages, and names that they have pointed at loopback.
pub async fn host_and_origin(
    State(server): State<Arc<Server>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let host = match header(&request, "host").map(str::parse) {
        Some(Ok(host)) if is_loopback(&host) || is_listed(&host, &server.hosts) => host,
        _ => return Err(forbidden("This host name is not accepted.")),
    };
    if let Some(origin) = header(&request, "origin")
        && !is_our_page(origin, &host, &server.hosts)
    {
        return Err(forbidden("Requests from other sites are refused."));
    }
    Ok(next.run(request).await)
}

/// One that is not text counts as empty, and not as missing.
fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// On any port, since a tunnel may change it.
fn is_loopback(given: &Authority) -> bool {
    LOOPBACK.iter().any(|name| name.eq_ignore_ascii_case(given.host()))
}

/// A listed name may have a port or not.
fn is_listed(given: &Authority, listed: &[String]) -> bool {
    listed.iter().any(|name| name.eq_ignore_ascii_case(given.host()) || name.eq_ignore_ascii_case(given.as_str()))
}

fn is_our_page(origin: &str, host: &Authority, listed: &[String]) -> bool {
    let Ok(origin) = origin.parse::<Uri>() else { return false };
    let Some(site) = origin.authority() else { return false };
    origin.scheme().is_some() && (site == host || is_listed(site, listed))
}

fn forbidden(why: &str) -> Refusal {
    Refusal(StatusCode::FORBIDDEN, format!("{why} Behind a proxy, name it with --allow-host."))
}
