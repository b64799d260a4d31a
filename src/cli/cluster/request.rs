//! What a job asks for, checked against the site's limits.

use super::site::{Card, Choice};
use super::time::Time;
use super::{Scheduler, Site};
use crate::cli::host::Workspace;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// Where a job queues, and who pays for it.
#[derive(Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct Billing {
    /// The account or project to charge
    #[arg(long)]
    pub account: Option<String>,
    /// The partition, or Grid Engine's queue
    #[arg(long)]
    pub partition: Option<String>,
    #[arg(long)]
    pub reservation: Option<String>,
    #[arg(long)]
    pub qos: Option<String>,
}

impl Billing {
    /// Each with the variable that a class's start script sets.
    pub fn fields(&mut self) -> [(&'static str, &mut Option<String>); 4] {
        [
            ("WARPBOOK_ACCOUNT", &mut self.account),
            ("WARPBOOK_PARTITION", &mut self.partition),
            ("WARPBOOK_RESERVATION", &mut self.reservation),
            ("WARPBOOK_QOS", &mut self.qos),
        ]
    }

    fn or(mut self, mut other: Billing) -> Billing {
        for ((variable, ours), (_, theirs)) in self.fields().into_iter().zip(other.fields()) {
            *ours = ours.take().or_else(|| std::env::var(variable).ok()).or(theirs.take());
        }
        self
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "The job's request")]
pub struct Options {
    /// A built-in site or a .toml file. It is remembered
    #[arg(long)]
    pub site: Option<String>,
    /// How many GPUs; 0 asks for a CPU node [default: 1]
    #[arg(long, value_name = "N")]
    pub gpus: Option<u32>,
    /// Which kind of GPU, such as v100
    #[arg(long, value_name = "TYPE")]
    pub gpu_type: Option<String>,
    /// The time limit, such as 30m, 2h or 01:30:00
    #[arg(long)]
    pub time: Option<Time>,
    #[command(flatten)]
    pub billing: Billing,
    /// Also load this module
    #[arg(long, value_name = "NAME")]
    pub module: Vec<String>,
}

#[derive(Clone)]
pub struct Request {
    pub site: Site,
    pub gpus: u32,
    pub card: Option<Card>,
    pub time: Time,
    pub billing: Billing,
    pub modules: Vec<String>,
}

impl Options {
    pub fn site_given(&self) -> Option<String> {
        self.site.clone().or_else(|| std::env::var("WARPBOOK_SITE").ok()).filter(|name| !name.is_empty())
    }

    pub fn request(&self, workspace: &Workspace, usual_minutes: u64) -> Result<Request> {
        let (site, remembered) = Choice::resolve(workspace, self.site_given().as_deref())?;
        let options = Options { billing: self.billing.clone().or(remembered.unwrap_or_default()), ..self.clone() };
        let request = Request::new(site, &options, usual_minutes)?;
        // The first site is remembered. Only `job site` replaces it.
        if self.site.is_some() && Choice::load(workspace)?.is_none() {
            Choice::save(workspace, &request.site, Billing::default())?;
        }
        Ok(request)
    }
}

impl Request {
    pub fn new(site: Site, options: &Options, usual_minutes: u64) -> Result<Request> {
        let (gpus, usual) = (options.gpus.unwrap_or(1), Time::minutes(usual_minutes));
        let partition_limit = |name: &str| site.partitions.iter().find(|known| known.name == name)?.most_time;
        let first_limit = options
            .billing
            .partition
            .as_deref()
            .or(site.partitions.first().map(|first| &*first.name))
            .and_then(partition_limit);
        let time = options.time.or(site.most_time.or(first_limit).filter(|&most| most < usual)).unwrap_or(usual);
        let fitting = site
            .partitions
            .iter()
            .find(|partition| partition.most_time.is_none_or(|most| time <= most))
            .or(site.partitions.last());
        let partition =
            if gpus == 0 { site.cpu_partition.clone() } else { fitting.map(|partition| partition.name.clone()) };
        let mut billing = options.billing.clone();
        let mut defaults = Billing {
            account: site.account.clone(),
            partition,
            reservation: site.reservation.clone(),
            qos: site.qos.clone(),
        };
        // An empty value turns a default off.
        for ((_, value), (_, default)) in billing.fields().into_iter().zip(defaults.fields()) {
            *value = value.take().or(default.take()).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        }
        let card = if gpus == 0 { None } else { card(&site, options.gpu_type.as_deref())? };

        let title = &site.title;
        if let Some(most) = card.as_ref().and_then(|card| card.most).or(site.most_gpus) {
            let name = card.as_ref().map_or(String::new(), |card| card.name.clone() + " ");
            ensure!(
                gpus <= most,
                "{title} has a limit of {most} {name}GPU{} for a job, and you asked for {gpus}",
                if most == 1 { "" } else { "s" }
            );
        }
        if let Some(most) = billing.partition.as_deref().and_then(partition_limit).or(site.most_time) {
            let place = billing.partition.as_ref().map_or(String::new(), |name| format!(" in the partition {name}"));
            ensure!(time <= most, "{title} has a time limit of {most}{place}, and you asked for {time}");
        }
        ensure!(
            billing.account.is_some() || !site.needs_account,
            "{title} needs an account: add --account NAME, or have it remembered with `warpbook job site {} --account NAME`",
            site.id
        );
        ensure!(site.scheduler == Scheduler::Slurm || billing.qos.is_none(), "Grid Engine has no QOS: leave out --qos");
        // A directive is not shell text, and the two schedulers quote differently.
        for name in billing
            .clone()
            .fields()
            .into_iter()
            .filter_map(|(_, value)| value.as_ref())
            .chain(card.iter().map(|card| &card.name))
        {
            let is_plain = name.chars().all(|next| next.is_ascii_alphanumeric() || "._-+:,@/".contains(next))
                && !name.starts_with('-');
            ensure!(
                is_plain,
                "{name:?} cannot be the name of an account, partition, reservation, QOS or GPU type. Those hold only letters, digits and . _ - + : , @ /"
            );
        }
        Ok(Request { site, gpus, card, time, billing, modules: options.module.clone() })
    }

    /// The scheduler's options, one for each line of a script.
    pub fn directives(&self) -> Vec<String> {
        let Request { site, gpus, billing, .. } = self;
        let (time, names) = match site.scheduler {
            Scheduler::Slurm => ("--time=", ["--account=", "--partition=", "--reservation=", "--qos="]),
            Scheduler::Sge => ("-l h_rt=", ["-P ", "-q ", "-ar ", ""]),
        };
        let mut lines = vec![format!("{time}{}", self.time)];
        lines.extend(
            names
                .iter()
                .zip(billing.clone().fields())
                .filter_map(|(name, (_, value))| Some(format!("{name}{}", value.as_ref()?))),
        );
        lines.extend(site.request.iter().cloned());
        if *gpus > 0 {
            let request = self.card.as_ref().and(site.typed_gpu_request.as_ref()).unwrap_or(&site.gpu_request);
            let name = self.card.as_ref().map_or("", |card| &card.name);
            lines.extend(request.iter().map(|line| line.replace("{gpus}", &gpus.to_string()).replace("{type}", name)));
        }
        if site.scheduler == Scheduler::Slurm && *gpus > 0 {
            lines.extend(site.cpus_per_gpu.map(|cpus| format!("--cpus-per-task={}", cpus.saturating_mul(*gpus))));
            lines.extend(site.memory_gb_per_gpu.map(|gb| format!("--mem={}G", gb.saturating_mul(*gpus))));
            lines.extend(site.exclusive_from_gpus.filter(|from| gpus >= from).map(|_| "--exclusive".into()));
        }
        lines
    }

    /// The words after each `module`.
    pub fn modules(&self, with_python: bool) -> Vec<String> {
        let site = &self.site;
        let ours = [(true, &site.modules), (self.gpus > 0, &site.gpu_modules), (with_python, &site.python_modules)];
        let ours = ours.into_iter().filter(|(wanted, _)| *wanted).flat_map(|(_, lines)| lines.clone());
        ours.chain(self.modules.iter().map(|name| format!("load {}", crate::cli::host::shell::quote(name)))).collect()
    }

    /// As `setup --card` takes it.
    pub fn card_name(&self) -> Option<&str> {
        self.card.as_ref().map(|card| card.architecture.as_deref().unwrap_or(&card.name))
    }
}

fn card(site: &Site, wanted: Option<&str>) -> Result<Option<Card>> {
    let Some(wanted) = wanted.map(str::trim) else { return Ok(site.cards.first().cloned()) };
    if site.cards.is_empty() {
        let can_choose =
            site.typed_gpu_request.is_some() || site.gpu_request.iter().any(|line| line.contains("{type}"));
        ensure!(can_choose, "{} has no way to ask for a GPU type: leave out --gpu-type", site.title);
        return Ok(Some(Card { name: wanted.into(), most: None, architecture: None, cpus: None }));
    }
    let known = site.cards.iter().map(|card| card.name.as_str()).collect::<Vec<_>>().join(", ");
    let found = site.cards.iter().find(|card| card.name.eq_ignore_ascii_case(wanted)).cloned();
    found.map(Some).with_context(|| format!("{} has no GPU type `{wanted}`. It has: {known}", site.title))
}
