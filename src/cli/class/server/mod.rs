//! The class server. It stores what learners report, and runs none of it.
//!
//! A request must carry the token of its role (`access`). `routes` then hands it to a handler in `for_learners` or
//! `for_instructor`, which asks the `keeper` to read or write the database. `for_browsers` serves the `book`.

mod access;
mod book;
mod for_browsers;
mod for_instructor;
mod for_learners;
mod keeper;
mod listen;
mod rate;
mod routes;
mod state;

pub use listen::Announcement;

use super::store::{Setting, Store};
use crate::cli::course::{Catalogue, site};
use crate::cli::host::address;
use access::{Role, Tokens};
use anyhow::Result;
use book::Book;
use keeper::Keeper;
use state::Class;
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;

pub struct Settings<'a> {
    pub database: &'a Path,
    /// `ADDRESS:PORT`. Without it, the server listens on loopback.
    pub listen: Option<&'a str>,
    /// What links start with, if learners come through a proxy.
    pub public_url: Option<&'a str>,
}

/// A server that has its port and its links, and does not answer yet.
pub struct Server {
    pub announcement: Announcement,
    listener: TcpListener,
    store: Store,
    tokens: Tokens,
    catalogue: Catalogue,
}

impl Server {
    pub fn open(settings: &Settings) -> Result<Server> {
        let store = Store::open_or_create(settings.database)?;
        let catalogue = Catalogue::load()?;
        let listener = listen::bind(settings.listen, &store)?;
        let opening = describe_opening(&store, settings.database)?;
        let tokens = Tokens::load_or_make(&store)?;

        let socket = listener.local_addr()?;
        let base_url = listen::base_url(socket, settings.public_url);
        store.set(Setting::JoinUrl, &tokens.link(&base_url, Role::Join))?;
        let lines = Role::ALL.map(|role| format!("{}: {}\n", role.name(), tokens.link(&base_url, role)));
        let announcement = Announcement { socket, links: lines.concat(), opening };
        Ok(Server { announcement, listener, store, tokens, catalogue })
    }

    /// Answers requests until the process is told to stop. `book` is the runnable site, if learners are to have it.
    pub fn run(self, book: Option<site::Files>) -> Result<()> {
        let class = Class {
            tokens: self.tokens,
            catalogue: self.catalogue,
            book: book.map(Book::new),
            keeper: Keeper::start(self.store)?,
            limiter: rate::Limiter::default(),
        };
        let router = routes::router(Arc::new(class));
        address::block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::select! {
                result = axum::serve(listener, router) => Ok(result?),
                result = address::told_to_stop() => result,
            }
        })
    }
}

/// A mistyped `--db` begins a second class, with other links. The instructor must see that before the learners do.
fn describe_opening(store: &Store, database: &Path) -> Result<String> {
    let file = database.display();
    if store.setting(Setting::JoinToken)?.is_none() {
        return Ok(format!("Began a new class in {file}, with new links. To resume another, give its file with --db."));
    }
    let learners = match store.learners()?.len() {
        1 => "1 learner".into(),
        count => format!("{count} learners"),
    };
    Ok(format!("Resumed the class in {file}, with {learners}."))
}
