//! What a job asks for.
//!
//! [`Options`] are what the person typed. A [`Request`] has every gap filled and is within the site's
//! limits, so a mistake is explained here and not by the scheduler.

use super::billing::{Billing, Key};
use super::choice::Choice;
use super::memory::Memory;
use super::scheduler::Needs;
use super::site::{Card, Site};
use super::time::Time;
use crate::cli::host::Workspace;
use crate::cli::host::shell::quote;
use crate::cli::setup::nvidia;
use anyhow::{Result, ensure};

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
    /// How many CPU cores, in all [default: the site's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub cpus: Option<u32>,
    /// How much of the node's memory, in all, such as 16G [default: the site's]
    #[arg(long, value_name = "SIZE")]
    pub mem: Option<Memory>,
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
    /// `None` leaves it to the scheduler, as for memory.
    cpus: Option<u32>,
    memory: Option<Memory>,
    pub time: Time,
    pub billing: Billing,
    pub modules: Vec<String>,
}

impl Options {
    pub fn site_given(&self) -> Option<String> {
        let name = self.site.clone().or_else(|| std::env::var("WARPBOOK_SITE").ok())?;
        if name.is_empty() { None } else { Some(name) }
    }

    /// The site given, or else the remembered one.
    pub fn find_site(&self, workspace: &Workspace) -> Result<Site> {
        Choice::find_site(workspace, self.site_given().as_deref())
    }

    pub fn request(&self, workspace: &Workspace, usual_minutes: u64) -> Result<Request> {
        let site = self.find_site(workspace)?;
        let choice = Choice::load(workspace)?;
        let mut billing = self.billing.or(&Billing::from_environment());
        if let Some(choice) = &choice
            && choice.site == site.id
        {
            billing = billing.or(&choice.billing);
        }
        let request = Request::new(site, &Options { billing, ..self.clone() }, usual_minutes)?;
        // The first site is remembered. Only `job site` replaces it.
        if self.site.is_some() && choice.is_none() {
            Choice::save(workspace, &request.site, Billing::default())?;
        }
        Ok(request)
    }
}

impl Request {
    pub(super) fn new(site: Site, options: &Options, usual_minutes: u64) -> Result<Request> {
        let gpus = options.gpus.unwrap_or(1);
        let time = match options.time {
            Some(time) => time,
            None => default_time(&site, options.billing.partition.as_deref(), Time::minutes(usual_minutes)),
        };
        let billing = options.billing.or(&default_billing(&site, gpus, time)).trimmed();
        let card = if gpus == 0 { None } else { site.card(options.gpu_type.as_deref())? };
        let for_the_gpus = |each: Option<u32>| each.filter(|_| gpus > 0).map(|each| each.saturating_mul(gpus));
        let cpus = options.cpus.or(for_the_gpus(site.cpus_per_gpu));
        let memory = options.mem.or(for_the_gpus(site.memory_gb_per_gpu).map(Memory::gib));
        check_words_for_cpus_and_memory(&site, options)?;
        let request = Request { site, gpus, card, cpus, memory, time, billing, modules: options.module.clone() };
        request.check_gpus()?;
        request.check_time()?;
        request.check_billing()?;
        request.check_names()?;
        Ok(request)
    }

    fn check_gpus(&self) -> Result<()> {
        let card_limit = self.card.as_ref().and_then(|card| card.most);
        let Some(most) = card_limit.or(self.site.most_gpus) else { return Ok(()) };
        let noun = if most == 1 { "GPU" } else { "GPUs" };
        let limit = match &self.card {
            Some(card) => format!("{most} {} {noun}", card.name),
            None => format!("{most} {noun}"),
        };
        let title = &self.site.title;
        ensure!(self.gpus <= most, "{title} has a limit of {limit} for a job, and you asked for {}", self.gpus);
        Ok(())
    }

    fn check_time(&self) -> Result<()> {
        let partition = self.billing.partition.as_deref();
        let partition_limit = partition.and_then(|name| self.site.partition_limit(name));
        let Some(most) = partition_limit.or(self.site.most_time) else { return Ok(()) };
        let limit = match partition {
            Some(name) => format!("{most} in the partition {name}"),
            None => most.to_string(),
        };
        ensure!(self.time <= most, "{} has a time limit of {limit}, and you asked for {}", self.site.title, self.time);
        Ok(())
    }

    fn check_billing(&self) -> Result<()> {
        let site = &self.site;
        ensure!(
            self.billing.account.is_some() || !site.needs_account,
            "{} needs an account: add --account NAME, or have it remembered with `warpbook job site {} --account NAME`",
            site.title,
            site.id
        );
        let has_qos = site.scheduler.dialect().billing_flag(Key::Qos).is_some();
        ensure!(has_qos || self.billing.qos.is_none(), "{} has no QOS: leave out --qos", site.scheduler.name());
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        for key in Key::ALL {
            if let Some(name) = self.billing.get(key) {
                require_plain(name)?;
            }
        }
        if let Some(card) = &self.card {
            require_plain(&card.name)?;
        }
        Ok(())
    }

    /// The scheduler's options, one for each line of a script.
    pub(super) fn directives(&self) -> Vec<String> {
        let site = &self.site;
        let mut needs = Needs {
            time: self.time,
            billing: &self.billing,
            site_directives: site.request.clone(),
            cpus: self.cpus,
            memory: self.memory,
            whole_node: false,
        };
        if self.gpus > 0 {
            needs.site_directives.extend(site.gpu_directives(self.gpus, self.card.as_ref()));
            needs.whole_node = site.exclusive_from_gpus.is_some_and(|least| self.gpus >= least);
        }
        needs.site_directives.extend(site.cpu_and_memory_directives(self.cpus, self.memory));
        site.scheduler.dialect().request_directives(&needs)
    }

    /// The `module` lines: the site's, then those that the task needs, then the person's own.
    pub(super) fn module_lines(&self, for_the_task: &[String]) -> Vec<String> {
        let mut actions = self.site.modules.clone();
        if self.gpus > 0 {
            actions.extend_from_slice(&self.site.gpu_modules);
        }
        actions.extend_from_slice(for_the_task);
        for name in &self.modules {
            actions.push(format!("load {}", quote(name)));
        }
        actions.iter().map(|action| format!("module {action}")).collect()
    }

    /// The cores that come with the cards, where the scheduler will not tell the job.
    pub(super) fn cpus_with_the_cards(&self) -> Option<u32> {
        let each = self.card.as_ref()?.cpus.filter(|_| self.cpus.is_none())?;
        Some(each.saturating_mul(self.gpus))
    }

    /// The GPU that the job will meet. `None` if it has none.
    pub fn node_gpu(&self) -> Option<nvidia::NodeGpu<'_>> {
        (self.gpus > 0).then(|| nvidia::NodeGpu { card: self.card_name(), driver_major: self.site.cuda_driver })
    }

    /// As `setup --card` takes it.
    fn card_name(&self) -> Option<&str> {
        let card = self.card.as_ref()?;
        Some(card.architecture.as_deref().unwrap_or(&card.name))
    }

    /// As `nvcc -arch` takes it.
    pub(super) fn nvcc_architecture(&self) -> String {
        match self.card_name().and_then(nvidia::capability_of) {
            Some(capability) => format!("sm_{capability}"),
            None => "native".into(),
        }
    }
}

fn check_words_for_cpus_and_memory(site: &Site, options: &Options) -> Result<()> {
    if site.scheduler.dialect().asks_for_cpus_and_memory() {
        return Ok(());
    }
    let refusal = |flag: &str, key: &str| {
        format!(
            "{} has no way to ask for that: leave out {flag}, or use a site file with `{key}`. {}",
            site.title, site.notes
        )
    };
    ensure!(options.cpus.is_none() || !site.cpus_request.is_empty(), refusal("--cpus", "cpus_request"));
    ensure!(options.mem.is_none() || !site.memory_request.is_empty(), refusal("--mem", "memory_request"));
    Ok(())
}

/// The usual time for the work, or less where the site allows less.
fn default_time(site: &Site, partition: Option<&str>, usual: Time) -> Time {
    let partition_limit = match partition {
        Some(name) => site.partition_limit(name),
        None => site.partitions.first().and_then(|first| first.most_time),
    };
    match site.most_time.or(partition_limit) {
        Some(most) if most < usual => most,
        _ => usual,
    }
}

fn default_billing(site: &Site, gpus: u32, time: Time) -> Billing {
    let partition = match gpus {
        0 => site.cpu_partition.clone(),
        _ => site.gpu_partition_for(time).map(|partition| partition.name.clone()),
    };
    Billing { account: site.account.clone(), partition, reservation: site.reservation.clone(), qos: site.qos.clone() }
}

/// A directive is not shell text, and each scheduler quotes differently. So no name may need quotes.
fn require_plain(name: &str) -> Result<()> {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "._-+:,@/".contains(character);
    ensure!(
        name.chars().all(is_allowed) && !name.starts_with('-'),
        "{name:?} cannot be the name of an account, partition, reservation, QOS or GPU type. \
         Those hold only letters, digits and . _ - + : , @ /"
    );
    Ok(())
}
