//! The work that `job script` and `job submit` are given: a lesson, an exercise, or a person's own command.

use crate::cli::cluster::{Options, Request, Task};
use crate::cli::course::{Catalogue, Sort, Source};
use crate::cli::desk;
use crate::cli::host::Workspace;
use crate::cli::setup::Setup;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

const USUAL_MINUTES: u64 = 30;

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

pub struct Plan {
    pub request: Request,
    pub task: Task,
    needs: Needs,
}

/// What must be in `WARPBOOK_HOME` before the job starts.
enum Needs {
    Nothing,
    Nvrtc,
    Nvcc,
    RustCells,
}

impl Work {
    pub fn plan(&self, workspace: &Workspace) -> Result<Plan> {
        let request = self.options.request(workspace, USUAL_MINUTES)?;
        let mut plan = if let Some(lesson) = &self.lesson {
            Plan::lesson(request, lesson)?
        } else if let Some(exercise) = &self.check {
            Plan::check(request, exercise)?
        } else {
            Plan::command(request, &self.words)?
        };
        if let Some(name) = &self.name {
            plan.task.name = name.clone();
        }
        Ok(plan)
    }
}

impl Plan {
    fn lesson(request: Request, name: &Path) -> Result<Plan> {
        let id = desk::open_course(&Source::default())?.find(name)?.id;
        let is_file = name.extension().is_some();
        let lesson = if is_file { std::path::absolute(name)? } else { PathBuf::from(&id) };
        let mut task = Task::warpbook(&id, &request, ["run".into(), lesson, "--out".into(), ".".into()])?;
        task.with_python = true;
        Ok(Plan { request, task, needs: Needs::RustCells })
    }

    fn check(request: Request, name: &str) -> Result<Plan> {
        let exercise = Catalogue::load()?.take(name)?;
        let task = Task::warpbook(&exercise.id, &request, ["check", &exercise.id])?;
        let needs = match exercise.sort() {
            Sort::Kernel => Needs::Nvrtc,
            Sort::Host => Needs::RustCells,
            Sort::Program => Needs::Nvcc,
        };
        Ok(Plan { request, task, needs })
    }

    fn command(request: Request, words: &[String]) -> Result<Plan> {
        let (first, arguments) = words.split_first().context("say what to run")?;
        let task = Task::words(first, arguments, &request)?;
        Ok(Plan { request, task, needs: Needs::Nothing })
    }

    /// Compute nodes may have no network, so this is done before the job is submitted.
    pub fn prepare(&self, setup: &Setup) -> Result<()> {
        let gpu = self.request.node_gpu();
        match self.needs {
            Needs::Nothing => Ok(()),
            Needs::Nvrtc => {
                setup.for_a_node(gpu)?;
                setup.nvidia()
            }
            Needs::Nvcc => setup.nvcc(),
            Needs::RustCells => desk::prepare_for_a_job(setup, gpu),
        }
    }
}
