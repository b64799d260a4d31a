//! A learner's link to their class: where the server is, and the secret key that says who they are.
//!
//! Links are kept in the workspace's class.json. Every request to the server goes through one.

use super::join_address::JoinAddress;
use super::protocol::{Hand, Joining, Report, Standing, Stored, Welcome};
use crate::cli::host::{Workspace, files, settings};
use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use ureq::http::{Response, StatusCode};

const FORMAT: u64 = 1;
const TIME_LIMIT: Duration = Duration::from_secs(10);
const MOST_REASON_CHARACTERS: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    #[serde(rename = "url")]
    pub address: JoinAddress,
    pub key: String,
    pub name: String,
}

/// class.json. Keys to earlier classes are kept, so that joining one again makes no second learner.
#[derive(Serialize, Deserialize)]
pub struct Classes {
    format: u64,
    /// The id of the class that checks are reported to.
    pub current: Option<String>,
    /// By the class's id.
    links: BTreeMap<String, Link>,
}

impl Classes {
    fn path(workspace: &Workspace) -> PathBuf {
        workspace.root.join("class.json")
    }

    pub fn load(workspace: &Workspace) -> Result<Classes> {
        let path = Classes::path(workspace);
        if !path.exists() {
            return Ok(Classes { format: FORMAT, current: None, links: BTreeMap::new() });
        }
        settings::read(&path, FORMAT)
    }

    pub fn save(&self, workspace: &Workspace) -> Result<()> {
        files::write_secret(&Classes::path(workspace), serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn link_to(&self, class_id: &str) -> Option<&Link> {
        self.links.get(class_id)
    }

    pub fn remember(&mut self, link: &Link) {
        self.links.insert(link.address.class_id(), link.clone());
    }
}

/// Why the server did not take a request.
#[derive(Debug, thiserror::Error)]
pub enum NotSent {
    /// The server answered, and would give the same answer again.
    #[error("the class server refused: {0}")]
    Refused(String),
    /// The same request may work later.
    #[error(transparent)]
    Failed(#[from] anyhow::Error),
}

impl Link {
    pub fn current(workspace: &Workspace) -> Result<Option<Link>> {
        let classes = Classes::load(workspace)?;
        let Some(class_id) = &classes.current else { return Ok(None) };
        Ok(classes.link_to(class_id).cloned())
    }

    pub fn require(workspace: &Workspace) -> Result<Link> {
        Link::current(workspace)?.context("you are in no class: run `warpbook class join URL --name NAME`")
    }

    pub fn join(&self, joining: &Joining) -> Result<Welcome, NotSent> {
        self.post("", joining)
    }

    pub fn send_report(&self, report: &Report) -> Result<Stored, NotSent> {
        self.post("/reports", report)
    }

    fn send_hand(&self, hand: &Hand) -> Result<Stored, NotSent> {
        self.post("/hand", hand)
    }

    pub fn leave(&self) -> Result<Stored, NotSent> {
        self.post("/leave", &())
    }

    fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T, NotSent> {
        read_reply(self.signed(self.client().post(self.url(path))).send_json(body))
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, NotSent> {
        read_reply(self.signed(self.client().get(self.url(path))).call())
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.address.as_str())
    }

    fn signed<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        request.header("Authorization", format!("Bearer {}", self.key))
    }

    fn client(&self) -> ureq::Agent {
        let mut config =
            ureq::Agent::config_builder().timeout_global(Some(TIME_LIMIT)).http_status_as_error(false).max_redirects(0);
        // A cluster's web proxy cannot reach its internal addresses.
        if !self.address.is_encrypted() {
            config = config.proxy(None);
        }
        config.build().new_agent()
    }
}

fn read_reply<T: DeserializeOwned>(sent: Result<Response<ureq::Body>, ureq::Error>) -> Result<T, NotSent> {
    let mut response = sent.context("the class server cannot be reached")?;
    let text = response.body_mut().read_to_string().map_err(anyhow::Error::from)?;
    match response.status() {
        status if status.is_success() => {
            Ok(serde_json::from_str(&text).context("that address is not a class server's")?)
        }
        StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE | StatusCode::UNPROCESSABLE_ENTITY => {
            Err(NotSent::Refused(printable(&text)))
        }
        StatusCode::NOT_FOUND => Err(NotSent::Failed(anyhow!("the class server has no such page: it may be older"))),
        status => Err(NotSent::Failed(anyhow!("the class server answered {status}: {}", printable(&text)))),
    }
}

/// A reply can come from any server, and is shown in the learner's terminal.
fn printable(reply: &str) -> String {
    reply.chars().filter(|next| !next.is_control()).take(MOST_REASON_CHARACTERS).collect()
}

pub fn has_joined(workspace: &Workspace) -> bool {
    matches!(Link::current(workspace), Ok(Some(_)))
}

/// Asks the server every time. `None` for someone who is in no class.
pub fn standing(workspace: &Workspace) -> Result<Option<Standing>> {
    let Some(link) = Link::current(workspace)? else { return Ok(None) };
    Ok(Some(link.get("/standing")?))
}

/// A hand is never queued: the learner must know at once if the instructor cannot see it.
pub fn set_hand(workspace: &Workspace, hand: &Hand) -> Result<()> {
    hand.validate()?;
    Link::require(workspace)?.send_hand(hand)?;
    Ok(())
}
