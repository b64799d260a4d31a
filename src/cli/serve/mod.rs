//! `warpbook serve`: the book's pages, and behind a token the API that runs their cells.

mod api;
mod guard;
mod live;

use crate::cli::course::{Catalogue, Source, site};
use crate::cli::desk;
use crate::cli::host::address::{self, Listening};
use crate::cli::host::{Workspace, files};
use crate::cli::setup::Setup;
use anyhow::{Result, ensure};
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Router, middleware};
use live::Live;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use warpbook::internal::lock;

#[derive(clap::Parser)]
pub struct Arguments {
    #[command(flatten)]
    listening: Listening,
    /// Serve under this path, as a portal's proxy expects
    #[arg(long, value_name = "/PATH", default_value = "")]
    prefix: String,
    /// Accept this host name, such as a proxy's, as well as loopback's
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,
    /// Close a session that has run nothing for this long
    #[arg(long, value_name = "N", default_value_t = 1800)]
    idle_seconds: u64,
    #[command(flatten)]
    source: Source,
}

struct Server {
    token: String,
    prefix: String,
    hosts: Vec<String>,
    pages: BTreeMap<String, Vec<u8>>,
    lessons: HashMap<String, Arc<Live>>,
    catalogue: Catalogue,
    workspace: Workspace,
    status: Mutex<Value>,
}

pub fn command(arguments: Arguments) -> Result<()> {
    let prefix: String =
        arguments.prefix.split('/').filter(|part| !part.is_empty()).map(|part| format!("/{part}")).collect();
    ensure!(
        prefix.chars().all(|next| next.is_ascii_alphanumeric() || "/._-~@%".contains(next)),
        "--prefix may hold only letters, digits and / . _ - ~ @ %"
    );
    let (listener, course) = (arguments.listening.bind(8477)?, desk::open_course(&arguments.source)?);
    let mut pages = site::build(&course)?;
    for (_, page) in pages.iter_mut().filter(|(name, _)| name.ends_with(".html")) {
        *page = String::from_utf8_lossy(page).replacen("</head>", "<meta name=\"warpbook-live\"></head>", 1).into();
    }
    let (recordings, idle) =
        (Arc::new(course.recordings.clone()), Duration::from_secs(arguments.idle_seconds.clamp(1, 1 << 30)));
    let lessons =
        course.lessons()?.into_iter().map(|lesson| (lesson.id, Live::new(recordings.clone(), idle))).collect();
    drop(course);
    let hosts = arguments.allow_host.into_iter().chain([listener.local_addr()?.ip().to_string()]).collect();
    let status = Mutex::new(json!({"setup": "working", "message": "", "device": null}));
    let server = Arc::new(Server {
        token: files::token(),
        prefix,
        hosts,
        pages,
        lessons,
        catalogue: Catalogue::load()?,
        workspace: Workspace::open()?,
        status,
    });

    // Some proxies strip the prefix and some do not.
    let api = api::routes().route_layer(middleware::from_fn_with_state(server.clone(), guard::token));
    let routes = Router::new().nest("/api", api.clone());
    let routes = if server.prefix.is_empty() { routes } else { routes.nest(&format!("{}/api", server.prefix), api) };
    let routes = routes
        .fallback(page)
        .layer(middleware::from_fn_with_state(server.clone(), guard::host_and_origin))
        .with_state(server.clone());
    arguments.listening.announce(
        "The book",
        listener.local_addr()?,
        format!("{}/?token={}", server.prefix, server.token),
    )?;
    let preparing = server.clone();
    std::thread::Builder::new().spawn(move || preparing.prepare())?;
    listener.set_nonblocking(true)?;
    let result = address::block_on(async {
        tokio::select! {
            result = axum::serve(tokio::net::TcpListener::from_std(listener)?, routes) => Ok(result?),
            result = address::told_to_stop() => result,
        }
    });
    server.lessons.values().for_each(|lesson| lesson.restart());
    server.lessons.values().for_each(|lesson| lesson.wait_until_closed());
    result
}

impl Server {
    fn prepare(&self) {
        let progress = |step: &str| {
            eprintln!("{step}");
            lock(&self.status)["message"] = step.trim_start_matches("Setting up: ").into();
        };
        *lock(&self.status) = match desk::prepare(&Setup::new(&progress)).and_then(|_| Ok(warpbook::devices()?)) {
            Ok(devices) => {
                let device = devices.gpus.first().map_or("Simulator", |card| &card.name);
                json!({"setup": "ready", "device": device, "message": devices.why_none.as_deref().unwrap_or_default()})
            }
            Err(why) => {
                eprintln!("error: {why:#}");
                json!({"setup": "failed", "device": null, "message": format!("{why:#}")})
            }
        };
    }
}

async fn page(State(server): State<Arc<Server>>, uri: Uri) -> Response {
    if uri.path() == server.prefix {
        return Redirect::temporary(&format!("{}/?{}", server.prefix, uri.query().unwrap_or_default())).into_response();
    }
    let path =
        uri.path().strip_prefix(&format!("{}/", server.prefix)).unwrap_or(uri.path().get(1..).unwrap_or_default());
    let path = if path.is_empty() { "index.html" } else { path };
    let Some(contents) = server.pages.get(path) else {
        return (StatusCode::NOT_FOUND, "There is no such page.").into_response();
    };
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    // Another site must not frame the page and borrow the learner's clicks.
    let headers = [
        (header::CONTENT_TYPE, kind.as_ref()),
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_FRAME_OPTIONS, "SAMEORIGIN"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, contents.clone()).into_response()
}
