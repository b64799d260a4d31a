//! A cluster, as its TOML file describes it, and the learner's choice of one. docs/clusters.md lists the keys.

use super::time::Time;
use super::{Billing, Scheduler};
use crate::cli::host::{Workspace, embedded, files};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    /// A built-in site's name, or a file's absolute path.
    #[serde(skip)]
    pub id: String,
    #[serde(default, rename = "format")]
    _format: u64,
    pub title: String,
    pub scheduler: Scheduler,
    #[serde(default)]
    pub notes: String,
    pub login_host: Option<String>,
    #[serde(default)]
    pub connect: Connect,
    node_address: Option<String>,
    #[serde(default)]
    pub needs_account: bool,
    pub account: Option<String>,
    pub reservation: Option<String>,
    pub qos: Option<String>,
    #[serde(default)]
    pub partitions: Vec<Partition>,
    pub cpu_partition: Option<String>,
    #[serde(default)]
    pub cards: Vec<Card>,
    pub most_gpus: Option<u32>,
    pub most_time: Option<Time>,
    #[serde(default)]
    pub request: Vec<String>,
    pub gpu_request: Vec<String>,
    pub typed_gpu_request: Option<Vec<String>>,
    pub cpus_per_gpu: Option<u32>,
    pub memory_gb_per_gpu: Option<u32>,
    pub exclusive_from_gpus: Option<u32>,
    #[serde(default)]
    pub modules: Vec<String>,
    #[serde(default)]
    pub gpu_modules: Vec<String>,
    #[serde(default)]
    pub python_modules: Vec<String>,
    pub scratch: Option<String>,
    pub launcher: Option<String>,
}

/// How a tunnel reaches a server in a job.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Connect {
    /// By SSH to the node, through the login node. The server stays on loopback.
    #[default]
    Jump,
    /// From the login node to the node's internal address.
    Direct,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Partition {
    pub name: String,
    pub most_time: Option<Time>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Card {
    pub name: String,
    pub most: Option<u32>,
    /// Such as `sm_86`, for a card that is not known by name.
    pub architecture: Option<String>,
    /// The cores that come with each card, where the scheduler does not tell the job.
    pub cpus: Option<u32>,
}

impl Site {
    pub fn built_in() -> Result<Vec<Site>> {
        embedded::SITES.files().map(|file| Site::named(&file.path().with_extension("").to_string_lossy())).collect()
    }

    /// A built-in site, or else a file.
    pub fn named(name: &str) -> Result<Site> {
        let plain = name.trim().to_lowercase();
        let (id, text) = match embedded::text(&embedded::SITES, format!("{plain}.toml")) {
            Some(text) => (plain, text.into()),
            None if name.contains(['/', '.']) => (
                std::path::absolute(name)?.display().to_string(),
                files::read_text(Path::new(name), files::MAX_SOURCE_BYTES)?,
            ),
            None => anyhow::bail!("there is no site `{name}`. Give a .toml file, or one of: {}", Site::names()),
        };
        Ok(Site { id: id.clone(), ..files::parse_toml(&text, id)? })
    }

    pub fn names() -> String {
        embedded::SITES
            .files()
            .map(|file| file.path().with_extension("").display().to_string())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Shell text that gives a compute node's internal address.
    pub fn node_address(&self) -> String {
        format!("$({})", self.node_address.as_deref().unwrap_or("hostname -I | cut -d' ' -f1"))
    }
}

/// What is remembered in the workspace.
#[derive(Serialize, Deserialize)]
pub struct Choice {
    format: u64,
    pub site: String,
    #[serde(flatten)]
    pub billing: Billing,
}

impl Choice {
    fn path(workspace: &Workspace) -> PathBuf {
        workspace.root.join("site.json")
    }

    pub fn load(workspace: &Workspace) -> Result<Option<Choice>> {
        let path = Choice::path(workspace);
        path.exists().then(|| files::read_versioned(&path, 1)).transpose()
    }

    pub fn save(workspace: &Workspace, site: &Site, billing: Billing) -> Result<()> {
        files::write(
            &Choice::path(workspace),
            serde_json::to_string_pretty(&Choice { format: 1, site: site.id.clone(), billing })? + "\n",
        )
    }

    /// The site given, or else the remembered one, with what is remembered for it.
    pub fn resolve(workspace: &Workspace, given: Option<&str>) -> Result<(Site, Option<Billing>)> {
        let choice = Choice::load(workspace)?;
        let name = given.or(choice.as_ref().map(|choice| choice.site.as_str()));
        let site = Site::named(name.with_context(|| {
            format!(
                "choose your cluster first, with `warpbook job site SITE`. SITE is a .toml file, or one of: {}",
                Site::names()
            )
        })?)?;
        let billing = choice.filter(|choice| choice.site == site.id).map(|choice| choice.billing);
        Ok((site, billing))
    }
}
