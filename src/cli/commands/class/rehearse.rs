//! `warpbook class rehearse`: what a learner will do tomorrow.

use super::Folder;
use crate::cli::cluster::{Job, Options, Task};
use crate::cli::commands::doctor;
use crate::cli::commands::run::Run;
use crate::cli::course::{Catalogue, Source};
use crate::cli::desk::Check;
use crate::cli::host::status::FAILED;
use crate::cli::host::workspace::RECORDINGS;
use crate::cli::host::{Workspace, process};
use crate::cli::setup::Setup;
use anyhow::{Result, ensure};
use std::ffi::OsString;
use std::time::Instant;

const JOB_MINUTES: u64 = 60;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only these lessons, with their exercises [default: all]
    #[arg(value_name = "LESSON")]
    lessons: Vec<String>,
    #[command(flatten)]
    folder: Folder,
    #[command(flatten)]
    options: Options,
}

pub fn command(arguments: &Arguments) -> Result<u8> {
    if arguments.options.site.is_some() {
        return in_a_job(arguments);
    }
    let (course, catalogue, setup, folder) = (
        crate::cli::desk::open_course(&Source::default())?,
        Catalogue::load()?,
        Setup::in_terminal(),
        arguments.folder.path()?,
    );
    let lessons = if arguments.lessons.is_empty() {
        course.lessons()
    } else {
        arguments.lessons.iter().map(|id| course.find(id.as_ref())).collect()
    }?;
    let mut problems = Vec::new();
    let mut step = |what: String, work: &dyn Fn() -> Result<()>| {
        let (start, result) = (Instant::now(), work());
        println!("{:6} {:4.0} s  {what}", if result.is_ok() { "ok" } else { "FAILED" }, start.elapsed().as_secs_f64());
        problems.extend(result.map_err(|why| format!("{what}: {why:#}")).err());
    };
    step("set-up".into(), &|| crate::cli::desk::prepare(&setup).map(drop));
    step("doctor".into(), &doctor::require_health);
    let has_gpu = warpbook::devices().is_ok_and(|devices| !devices.gpus.is_empty());
    let (reports, recordings) = (folder.join("rehearsal"), folder.join(RECORDINGS));
    if let Ok(run) = Run::new(&course, &reports, has_gpu.then_some(&recordings)) {
        for lesson in &lessons {
            step(format!("lesson {}", lesson.id), &|| {
                run.lesson(lesson, &mut std::io::sink())?.map_or(Ok(()), |why| Err(anyhow::Error::msg(why)))
            });
        }
        let is_wanted =
            |lesson: &String| arguments.lessons.is_empty() || lessons.iter().any(|wanted| wanted.id == *lesson);
        for exercise in catalogue.0.iter().filter(|exercise| is_wanted(&exercise.about.lesson)) {
            step(format!("solution of {}", exercise.id), &|| {
                let verdict = Check { exercise, source: &exercise.solution, setup: &setup, cancel: &process::NEVER }
                    .verdict(false)?;
                ensure!(
                    verdict.passed() && verdict.notes.is_empty(),
                    "{}\n{}",
                    verdict.rich().text,
                    verdict.notes.join("\n")
                );
                Ok(())
            });
        }
        let timings = if has_gpu {
            format!("Its timings are in {}, and the class's book shows them", recordings.display())
        } else {
            "No GPU was used, so the book keeps its own timings".into()
        };
        println!(
            "\nThe rehearsal ran on {}. {timings}. The lessons' reports are in {}",
            run.device(),
            reports.display()
        );
    }
    println!(
        "\n{}",
        if problems.is_empty() {
            "Nothing broke.".into()
        } else {
            format!("These would break:\n\n{}", problems.join("\n\n"))
        }
    );
    Ok(if problems.is_empty() { 0 } else { FAILED })
}

fn in_a_job(arguments: &Arguments) -> Result<u8> {
    let workspace = Workspace::open()?;
    let mut request = arguments.options.request(&workspace, JOB_MINUTES)?;
    let mut missing = None;
    // A job in the reservation would wait until it opens. An event's QOS belongs with it.
    if let Some(name) = request.billing.reservation.take() {
        request.billing.qos = None;
        missing = request
            .site
            .scheduler
            .find_reservation(&name)
            .err()
            .map(|why| format!("The reservation {name} would break the class: {why:#}"));
        println!("The rehearsal runs outside the reservation {name}, and without its QOS.");
    }
    crate::cli::desk::prepare_for_a_job(&Setup::in_terminal(), request.card_name())?;
    let words = ["class", "rehearse", "--folder"]
        .map(OsString::from)
        .into_iter()
        .chain([arguments.folder.path()?.into()])
        .chain(arguments.lessons.iter().map(Into::into));
    let mut task = Task::warpbook("rehearsal", &request, words)?;
    task.with_python = true;
    let code = Job::submit(&workspace, &request, &task, &[])?.follow(&mut std::io::stdout())?;
    missing.iter().for_each(|why| println!("{why}"));
    Ok(if code == 0 && missing.is_none() { 0 } else { FAILED })
}
