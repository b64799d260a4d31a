//! A cluster, as its TOML file describes it. docs/clusters.md lists the keys.
//!
//! All that differs between centres is data, so a new cluster needs a file and no code.

use super::memory::Memory;
use super::scheduler::Scheduler;
use super::time::Time;
use crate::cli::host::{embedded, files};
use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use std::path::Path;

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
    #[serde(default)]
    pub cpus_request: Vec<String>,
    #[serde(default)]
    pub memory_request: Vec<String>,
    pub cuda_driver: Option<i32>,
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
        Site::built_in_names().iter().map(|name| Site::named(name)).collect()
    }

    pub(super) fn built_in_names() -> Vec<String> {
        embedded::SITES.files().map(|file| file.path().with_extension("").display().to_string()).collect()
    }

    /// A built-in site, or else a file.
    pub(super) fn named(name: &str) -> Result<Site> {
        let plain = name.trim().to_lowercase();
        if let Some(text) = embedded::text(&embedded::SITES, format!("{plain}.toml")) {
            return Site::parse(plain, text);
        }
        let looks_like_a_path = name.contains(['/', '.']);
        ensure!(
            looks_like_a_path,
            "there is no site `{name}`. Give a .toml file, or one of: {}",
            Site::built_in_names().join(", ")
        );
        let id = std::path::absolute(name)?.display().to_string();
        Site::parse(id, &files::read_text(Path::new(name), files::MAX_SOURCE_BYTES)?)
    }

    fn parse(id: String, text: &str) -> Result<Site> {
        let site = files::parse_toml(text, id.clone())?;
        Ok(Site { id, ..site })
    }

    /// Shell text that gives a compute node's internal address.
    pub fn node_address(&self) -> String {
        format!("$({})", self.node_address.as_deref().unwrap_or("hostname -I | cut -d' ' -f1"))
    }

    /// `None` if the partition has no limit, or the file does not list it.
    pub(super) fn partition_limit(&self, name: &str) -> Option<Time> {
        self.partitions.iter().find(|partition| partition.name == name)?.most_time
    }

    /// The first partition that allows this long, or else the last.
    pub(super) fn gpu_partition_for(&self, time: Time) -> Option<&Partition> {
        let allows = |partition: &&Partition| partition.most_time.is_none_or(|most| time <= most);
        self.partitions.iter().find(allows).or(self.partitions.last())
    }

    /// The card of this type, or with no type the site's first.
    pub(super) fn card(&self, gpu_type: Option<&str>) -> Result<Option<Card>> {
        let Some(wanted) = gpu_type.map(str::trim) else { return Ok(self.cards.first().cloned()) };
        if self.cards.is_empty() {
            ensure!(self.can_ask_for_a_type(), "{} has no way to ask for a GPU type: leave out --gpu-type", self.title);
            return Ok(Some(Card { name: wanted.into(), most: None, architecture: None, cpus: None }));
        }
        if let Some(card) = self.cards.iter().find(|card| card.name.eq_ignore_ascii_case(wanted)) {
            return Ok(Some(card.clone()));
        }
        let known: Vec<&str> = self.cards.iter().map(|card| card.name.as_str()).collect();
        bail!("{} has no GPU type `{wanted}`. It has: {}", self.title, known.join(", "))
    }

    fn can_ask_for_a_type(&self) -> bool {
        self.typed_gpu_request.is_some() || self.gpu_request.iter().any(|template| template.contains("{type}"))
    }

    /// The file's request for GPUs, with `{gpus}` and `{type}` filled in.
    pub(super) fn gpu_directives(&self, gpus: u32, card: Option<&Card>) -> Vec<String> {
        let templates = match &self.typed_gpu_request {
            Some(typed) if card.is_some() => typed,
            _ => &self.gpu_request,
        };
        let gpu_type = card.map_or("", |card| &card.name);
        let fill = |template: &String| template.replace("{gpus}", &gpus.to_string()).replace("{type}", gpu_type);
        templates.iter().map(fill).collect()
    }

    /// The file's requests for these, for a scheduler that has no words of its own.
    pub(super) fn cpu_and_memory_directives(&self, cpus: Option<u32>, memory: Option<Memory>) -> Vec<String> {
        let mut directives = Vec::new();
        if let Some(cpus) = cpus {
            directives.extend(self.cpus_request.iter().map(|template| template.replace("{cpus}", &cpus.to_string())));
        }
        if let Some(memory) = memory {
            let per_cpu = memory.shared_among(cpus.unwrap_or(1).max(1)).to_string();
            let fill =
                |template: &String| template.replace("{mem}", &memory.to_string()).replace("{mem_per_cpu}", &per_cpu);
            directives.extend(self.memory_request.iter().map(fill));
        }
        directives
    }
}
