//! `warpbook class serve`. It stores what learners report, and runs none of it.

use super::routes;
use super::store::{Database, Store};
use crate::cli::course::Catalogue;
use crate::cli::host::web::Refusal;
use crate::cli::host::{address, files, machine};
use anyhow::{Context, Result, anyhow};
use axum::http::StatusCode;
use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Instant;
use warpbook::internal::lock;

const USUAL_PORT: u16 = 8478;

/// A burst, then so many a second.
const RATE_FOR_A_LEARNER: (f64, f64) = (100.0, 10.0);
const RATE_FOR_JOINING: (f64, f64) = (500.0, 20.0);

/// Does its part of a transaction, and returns what to do once that is committed.
type Errand = Box<dyn FnOnce(&Store) -> Box<dyn FnOnce()> + Send>;

pub struct Server {
    /// By role.
    pub tokens: HashMap<&'static str, String>,
    pub catalogue: Catalogue,
    errands: mpsc::Sender<Errand>,
    /// For each learner, and for joining: how many requests were left, and when.
    allowances: Mutex<HashMap<Option<i64>, (f64, Instant)>>,
}

impl Server {
    /// Returns once `work`'s changes are on the disk.
    pub async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, reply) = tokio::sync::oneshot::channel();
        let _ = self.errands.send(Box::new(|store| {
            let result = work(store);
            Box::new(|| drop(sender.send(result)))
        }));
        reply.await.map_err(|_| anyhow!("the database cannot be written"))?
    }

    pub fn limit_rate(&self, learner: Option<i64>) -> Result<(), Refusal> {
        let (burst, per_second) = if learner.is_some() { RATE_FOR_A_LEARNER } else { RATE_FOR_JOINING };
        let mut allowances = lock(&self.allowances);
        let (left, since) = allowances.entry(learner).or_insert((burst, Instant::now()));
        (*left, *since) = (burst.min(*left + per_second * since.elapsed().as_secs_f64()), Instant::now());
        if *left < 1.0 {
            return Err(Refusal(
                StatusCode::TOO_MANY_REQUESTS,
                format!("That is over the limit of {per_second} requests a second."),
            ));
        }
        *left -= 1.0;
        Ok(())
    }
}

/// Whatever is waiting shares one transaction, so a slow disk is synced once for a crowd.
fn keep_store(store: &Store, errands: &mpsc::Receiver<Errand>) {
    while let Ok(first) = errands.recv() {
        let batch: Vec<_> = [first].into_iter().chain(errands.try_iter()).collect();
        match store.together(|| batch.into_iter().map(|errand| errand(store)).collect::<Vec<_>>()) {
            Ok(replies) => replies.into_iter().for_each(|reply| reply()),
            Err(why) => eprintln!(
                "error: the database cannot be written, so learners will keep their reports and try again: {why:#}"
            ),
        }
    }
}

fn bind(wanted: Option<&str>, store: &Store) -> Result<TcpListener> {
    let last_port = store.setting("port")?.and_then(|port| port.parse().ok());
    let usual = SocketAddr::from((Ipv4Addr::LOCALHOST, last_port.unwrap_or(USUAL_PORT))).to_string();
    let wanted = wanted.unwrap_or(&usual).trim();
    let as_before = wanted
        .strip_suffix(":0")
        .zip(last_port)
        .and_then(|(host, port)| TcpListener::bind(format!("{host}:{port}")).ok());
    let listener = as_before
        .map_or_else(|| TcpListener::bind(wanted), Ok)
        .with_context(|| format!("cannot listen on {wanted}: choose with --listen ADDRESS:PORT"))?;
    store.set("port", listener.local_addr()?.port().to_string())?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

pub struct Settings<'a> {
    pub listen: Option<&'a str>,
    pub database: &'a Database,
    pub public_url: Option<&'a str>,
    /// Write the links to this private file, and print none.
    pub address_file: Option<&'a Path>,
}

pub fn serve(arguments: &Settings) -> Result<()> {
    let (store, catalogue) = (arguments.database.open_or_create()?, Catalogue::load()?);
    let listener = bind(arguments.listen, &store)?;
    let token = |role| anyhow::Ok((role, store.setting(role)?.map_or_else(|| store.set(role, files::token()), Ok)?));
    let tokens: HashMap<_, _> = ["join", "board", "projector"].into_iter().map(token).collect::<Result<_>>()?;
    let socket = listener.local_addr()?;
    let ours = if socket.ip().is_unspecified() {
        format!("http://{}:{}", machine::host_name(), socket.port())
    } else {
        format!("http://{socket}")
    };
    let base = arguments.public_url.unwrap_or(&ours).trim_end_matches('/');
    let links = ["join", "board", "projector"].map(|role| format!("{role}: {base}/{role}/{}\n", tokens[role])).concat();
    store.set("join_url", format!("{base}/join/{}", tokens["join"]))?;
    match &arguments.address_file {
        Some(file) => files::write_secret(file, serde_json::to_vec(&(socket, links))?)?,
        None => print!("{links}"),
    }
    eprintln!(
        "The class is kept in {}. Give learners only the join link. Press Ctrl-C to stop.",
        arguments.database.path()?.display()
    );

    let (errands, waiting) = mpsc::channel();
    std::thread::Builder::new().spawn(move || keep_store(&store, &waiting))?;
    let routes = routes::routes(Arc::new(Server { tokens, catalogue, errands, allowances: Mutex::default() }));
    address::block_on(async {
        tokio::select! {
            result = axum::serve(tokio::net::TcpListener::from_std(listener)?, routes) => Ok(result?),
            result = address::told_to_stop() => result,
        }
    })
}
