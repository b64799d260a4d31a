//! A learner's link to their class.

use super::outbox;
use super::protocol::{Hand, Joining, Welcome};
use crate::cli::course::Catalogue;
use crate::cli::host::{Workspace, files};
use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Join {
    /// The join address that your instructor gave
    url: String,
    /// Your name, as the instructor should see it
    #[arg(long)]
    name: Option<String>,
    /// Carry on from another machine, with the key that joining printed
    #[arg(long)]
    key: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    url: String,
    key: String,
    name: String,
}

/// Keys to earlier classes are kept, so that joining one again makes no second learner.
#[derive(Default, Serialize, Deserialize)]
struct Classes {
    format: u64,
    current: Option<String>,
    links: BTreeMap<String, Link>,
}

impl Classes {
    fn path(workspace: &Workspace) -> PathBuf {
        workspace.root.join("class.json")
    }

    fn load(workspace: &Workspace) -> Result<Classes> {
        let path = Classes::path(workspace);
        if path.exists() { files::read_versioned(&path, 1) } else { Ok(Classes { format: 1, ..Classes::default() }) }
    }

    fn save(&self, workspace: &Workspace) -> Result<()> {
        files::write_secret(&Classes::path(workspace), serde_json::to_string_pretty(self)? + "\n")
    }
}

/// The server answered, and would give the same answer again.
#[derive(Debug, thiserror::Error)]
#[error("the class server refused: {0}")]
pub struct Refused(String);

impl Link {
    pub fn current(workspace: &Workspace) -> Result<Option<Link>> {
        let mut classes = Classes::load(workspace)?;
        Ok(classes.current.and_then(|class| classes.links.remove(&class)))
    }

    pub fn require(workspace: &Workspace) -> Result<Link> {
        Link::current(workspace)?.context("you are in no class: run `warpbook class join URL --name NAME`")
    }

    /// Names the class, even if its server moves.
    pub fn class(&self) -> String {
        files::fingerprint(self.url.rsplit('/').next())
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        let config =
            ureq::Agent::config_builder().timeout_global(Some(TIME_LIMIT)).http_status_as_error(false).max_redirects(0);
        // A cluster's web proxy cannot reach its internal addresses.
        let config = if self.url.starts_with("https:") { config } else { config.proxy(None) };
        let request = config
            .build()
            .new_agent()
            .post(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {}", self.key));
        let mut response = request.send_json(body).context("the class server cannot be reached")?;
        let (status, text) = (response.status(), response.body_mut().read_to_string()?);
        let why = || text.chars().filter(|next| !next.is_control()).take(200).collect::<String>();
        ensure!(![400, 413, 422].contains(&status.as_u16()), Refused(why()));
        ensure!(status.is_success(), "the class server answered {status}: {}", why());
        serde_json::from_str(&text).context("that address is not a class server's")
    }
}

pub fn has_joined(workspace: &Workspace) -> bool {
    Link::current(workspace).is_ok_and(|link| link.is_some())
}

pub fn require_join_address(url: &str) -> Result<String> {
    let url = url.trim().trim_end_matches('/');
    let is_join_address =
        ["http://", "https://"].iter().any(|scheme| url.starts_with(scheme)) && url.rsplit('/').nth(1) == Some("join");
    ensure!(is_join_address, "that is not a join address, which looks like http://HOST:PORT/join/CODE");
    Ok(url.into())
}

pub fn join(arguments: &Join, workspace: &Workspace) -> Result<()> {
    let mut classes = Classes::load(workspace)?;
    let mut link = Link { url: require_join_address(&arguments.url)?, key: files::token(), name: String::new() };
    let known = classes.links.get(&link.class()).cloned();
    let key =
        arguments.key.as_ref().map(|key| key.trim().to_lowercase()).or(known.as_ref().map(|known| known.key.clone()));
    ensure!(
        key.is_some() || arguments.name.is_some(),
        "give your name with --name, or your key from another machine with --key"
    );
    link.key = key.unwrap_or(link.key);
    // A mistyped key must not quietly make a new learner.
    let name = arguments.name.as_ref().filter(|_| arguments.key.is_none()).map(|name| name.trim().into());
    let joining = Joining { key: link.key.clone(), name };
    joining.validate()?;
    // The key is kept first, or a full disk or a lost reply would leave a learner whom nobody can be again.
    if known.is_none() && arguments.key.is_none() {
        classes.links.insert(link.class(), link.clone());
        classes.save(workspace)?;
    }
    let welcome: Welcome = link.post("", &joining)?;
    link.name = welcome.name.clone();
    classes.current = Some(link.class());
    classes.links.insert(link.class(), link.clone());
    classes.save(workspace)?;

    println!("You have joined the class as {} (learner {}).\n", link.name, welcome.id);
    println!(
        "From now on, each check sends your instructor your answer's code, its result, any GPU timing and the time."
    );
    println!("Nothing else is sent, and other learners see none of it. To stop: warpbook class leave\n");
    println!(
        "To carry on from another machine, run this there. Keep it to yourself:\n\n    warpbook class join {} --key {}",
        link.url, link.key
    );
    if arguments.key.is_some() {
        println!("\n{} of your answers came with you.", restore(&welcome, workspace)?);
    }
    outbox::start_sending(&link, workspace)
}

/// Work that is already on this machine is left alone.
fn restore(welcome: &Welcome, workspace: &Workspace) -> Result<usize> {
    let (catalogue, mut count) = (Catalogue::load()?, 0);
    for (answer, exercise) in
        welcome.answers.iter().filter_map(|answer| Some((answer, catalogue.get(&answer.exercise).ok()?)))
    {
        if workspace.answer(exercise)? == exercise.starter {
            workspace.save(exercise, &answer.source)?;
            count += 1;
        }
        workspace.update(exercise, |entry| entry.solved |= answer.solved)?;
    }
    Ok(count)
}

pub fn leave(workspace: &Workspace) -> Result<()> {
    Link::require(workspace)?;
    Classes { current: None, ..Classes::load(workspace)? }.save(workspace)?;
    println!("You have left the class. Nothing more is sent, and the instructor keeps what was.");
    Ok(())
}

pub fn set_hand(workspace: &Workspace, hand: &Hand) -> Result<()> {
    hand.validate()?;
    Link::require(workspace)?.post::<serde_json::Value>("/hand", hand).map(drop)
}
