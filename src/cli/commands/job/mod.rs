//! `warpbook job`.

mod lab;

use crate::cli::cluster::{Billing, Choice, Job, Options, Request, Site, Task, script};
use crate::cli::course::{Catalogue, Source};
use crate::cli::desk;
use crate::cli::host::{Workspace, embedded, files};
use crate::cli::setup::Setup;
use anyhow::{Result, bail};
use std::io::{stderr, stdout};
use std::path::PathBuf;

const USUAL_MINUTES: u64 = 30;
const MOST_LISTED: usize = 10;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the sites, or choose yours and what to charge
    Site {
        /// A built-in site or a .toml file
        site: Option<String>,
        #[command(flatten)]
        billing: Billing,
    },
    /// Print a job script
    Script(Work),
    /// Submit a job
    Submit {
        /// Show its log, and end with its exit code
        #[arg(long)]
        wait: bool,
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        work: Work,
    },
    /// Show a job's state, or that of your last ten
    Status {
        id: Option<String>,
        #[arg(long)]
        json: bool,
    },
    /// Print a job's log
    Logs {
        /// [default: the newest job]
        id: Option<String>,
        /// Keep printing until the job ends
        #[arg(long, short)]
        follow: bool,
    },
    /// Stop a job
    Cancel {
        /// [default: the newest job]
        id: Option<String>,
    },
    /// Start JupyterLab or the live book in a job, and say how to reach it
    Lab(lab::Arguments),
    /// Copy the CUDA C programs of the cluster lesson into your workspace
    Examples,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Work {
    /// Run this lesson, or a .md or .ipynb file
    #[arg(long, group = "what")]
    lesson: Option<PathBuf>,
    /// Check your answer to this exercise
    #[arg(long, group = "what", value_name = "NAME")]
    check: Option<String>,
    /// A .cu or .py file, or after -- any command, with its arguments
    #[arg(group = "what", value_name = "COMMAND")]
    words: Vec<String>,
    /// The job's name
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    options: Options,
}

impl Work {
    fn plan(&self, workspace: &Workspace) -> Result<(Request, Task)> {
        let request = self.options.request(workspace, USUAL_MINUTES)?;
        let mut task = match (&self.lesson, &self.check, self.words.split_first()) {
            (Some(name), ..) => {
                let id = desk::open_course(&Source::default())?.find(name)?.id;
                let lesson = if name.extension().is_some() { std::path::absolute(name)? } else { id.as_str().into() };
                let mut task = Task::warpbook(&id, &request, ["run".into(), lesson, "--out".into(), ".".into()])?;
                task.with_python = true;
                task
            }
            (_, Some(name), _) => {
                let id = Catalogue::load()?.take(name)?.id;
                Task::warpbook(&id, &request, ["check", &id])?
            }
            (.., Some((first, rest))) => Task::words(first, rest, &request)?,
            _ => bail!("say what to run"),
        };
        task.name = self.name.clone().unwrap_or(task.name);
        Ok((request, task))
    }
}

pub fn command(command: Command) -> Result<u8> {
    let workspace = Workspace::open()?;
    match command {
        Command::Site { site, billing } => choose(&workspace, site.as_deref(), billing)?,
        Command::Script(work) => {
            let (request, task) = work.plan(&workspace)?;
            print!("{}", script::render(&request, &task, &workspace, None));
        }
        Command::Submit { wait, json, work } => return submit(&workspace, &work, wait, json),
        Command::Status { id, json } => status(&workspace, id.as_deref(), json)?,
        Command::Logs { id, follow: true } => drop(Job::find(&workspace, id.as_deref())?.follow(&mut stdout())?),
        Command::Logs { id, .. } => {
            let mut job = Job::find(&workspace, id.as_deref())?;
            job.copy_log(&mut 0, &mut stdout())?;
            if !job.file(".log").exists() {
                eprintln!("There is no log. Job {} {}", job.id.clone(), job.state()?);
            }
        }
        Command::Cancel { id } => {
            let mut job = Job::find(&workspace, id.as_deref())?;
            let news =
                if job.cancel()? { "is cancelled".into() } else { format!("had already ended: it {}", job.state()?) };
            println!("Job {} {news}", job.id);
        }
        Command::Lab(arguments) => lab::command(&arguments, &workspace)?,
        Command::Examples => {
            for file in embedded::PROGRAMS.files() {
                let path = workspace.root.join("programs").join(file.path());
                files::write_new(&path, file.contents())?;
                println!("{}", path.display());
            }
        }
    }
    Ok(0)
}

fn choose(workspace: &Workspace, site: Option<&str>, billing: Billing) -> Result<()> {
    if site.is_some() || billing != Billing::default() {
        let (site, _) = Choice::resolve(workspace, site)?;
        Choice::save(workspace, &site, billing)?;
        println!("Jobs now go to: {}. {}", site.title, site.notes);
        return Ok(());
    }
    Site::built_in()?.iter().for_each(|site| println!("{:10} {:12} {}", site.id, site.scheduler.name(), site.title));
    match Options::default().site_given().or(Choice::load(workspace)?.map(|choice| choice.site)) {
        Some(chosen) => println!("\nYours is {chosen}."),
        None => println!("\nChoose one, or a file of your own, with: warpbook job site SITE"),
    }
    Ok(())
}

fn submit(workspace: &Workspace, work: &Work, wait: bool, json: bool) -> Result<u8> {
    let (request, task) = work.plan(workspace)?;
    if work.words.is_empty() {
        desk::prepare_for_a_job(&Setup::in_terminal(), request.card_name())?;
    }
    let mut job = Job::submit(workspace, &request, &task, &[])?;
    if !json {
        println!("Submitted job {}. To watch it: warpbook job logs --follow {0}", job.id);
    }
    let code = match (wait, json) {
        (false, _) => 0,
        (true, false) => job.follow(&mut stdout())?,
        (true, true) => job.follow(&mut stderr())?,
    };
    if json {
        let state = job.state()?;
        println!("{:#}", job.to_json(&state));
    }
    Ok(code)
}

fn status(workspace: &Workspace, id: Option<&str>, json: bool) -> Result<()> {
    let jobs: Vec<_> = if id.is_some() {
        vec![Job::find(workspace, id)?]
    } else {
        Job::all(workspace).take(MOST_LISTED).collect::<Result<_>>()?
    };
    let states = jobs.into_iter().map(|mut job| Ok((job.state()?, job))).collect::<Result<Vec<_>>>()?;
    if json {
        println!(
            "{:#}",
            serde_json::json!({"jobs": states.iter().map(|(state, job)| job.to_json(state)).collect::<Vec<_>>()})
        );
    } else if states.is_empty() {
        println!("You have submitted no job.");
    }
    for (state, job) in states.iter().filter(|_| !json) {
        println!("Job {} ({}) {state}", job.id, job.name.escape_debug());
        if id.is_some() {
            println!("  log:     {}\n  results: {}", job.file(".log").display(), job.file("").display());
        }
    }
    Ok(())
}
