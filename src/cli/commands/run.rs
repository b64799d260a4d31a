//! `warpbook run`: lessons from top to bottom, with no browser.

use crate::cli::course::recording::{Recording, Shown};
use crate::cli::course::{Catalogue, Course, Kind, Lesson, Output, Source, notebook, page};
use crate::cli::desk::{self, Desk};
use crate::cli::host::files;
use crate::cli::host::status::WRONG;
use crate::cli::setup::Setup;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;
use warpbook::internal::Rich;

#[derive(clap::Args)]
pub struct Arguments {
    /// Lesson ids, or .md or .ipynb files [default: every lesson]
    #[arg(value_name = "LESSON")]
    lessons: Vec<PathBuf>,
    /// Where to put the notebooks, reports, plots and timings
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Keep the outputs as the book's recordings. Needs a real GPU
    #[arg(long, value_name = "DIR", num_args = 0..=1, require_equals = true, default_missing_value = "book/recordings")]
    record: Option<PathBuf>,
    /// Print a summary as JSON, and the cells' output on stderr
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

pub fn command(arguments: Arguments) -> Result<u8> {
    let course = desk::open_course(&arguments.source)?;
    let lessons = if arguments.lessons.is_empty() {
        course.lessons()
    } else {
        arguments.lessons.iter().map(|name| course.find(name)).collect()
    }?;
    for (index, lesson) in lessons.iter().enumerate() {
        let result = arguments.out.join(format!("{}.ipynb", lesson.id));
        let is_input = |input: &PathBuf| {
            input.canonicalize().is_ok_and(|input| result.canonicalize().is_ok_and(|result| result == input))
        };
        ensure!(
            !arguments.lessons.iter().any(is_input),
            "the result would replace {}: choose another folder with --out",
            result.display()
        );
        ensure!(
            lessons[..index].iter().all(|earlier| earlier.id != lesson.id),
            "two lessons would both be written to {}",
            result.display()
        );
    }
    std::fs::create_dir_all(&arguments.out)
        .with_context(|| format!("cannot make the folder {}", arguments.out.display()))?;
    let run = Run::new(&course, &arguments.out, arguments.record.as_deref())?;
    let mut terminal: Box<dyn Write> =
        if arguments.json { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) };
    let mut summary = Vec::new();
    for lesson in &lessons {
        let start = Instant::now();
        writeln!(terminal, "\n=== {} ({}) ===\n", lesson.title(), lesson.id)?;
        if lesson.cells().next().is_none() {
            writeln!(terminal, "warning: it has no cells to run. A cell is a `rust`, `cuda` or `exercise` fence")?;
        }
        let failure = run.lesson(lesson, &mut terminal)?;
        summary.push(json!({"id": lesson.id, "passed": failure.is_none(), "error": failure, "seconds": start.elapsed().as_secs_f64()}));
    }
    writeln!(terminal)?;
    for (lesson, entry) in lessons.iter().zip(&summary) {
        let (word, seconds) =
            (if entry["passed"] == true { "ok" } else { "FAILED" }, entry["seconds"].as_f64().unwrap_or_default());
        writeln!(
            terminal,
            "{word:6} {seconds:4.0} s  {}",
            arguments.out.join(format!("{}.html", lesson.id)).display()
        )?;
    }
    if arguments.json {
        println!("{:#}", json!({"device": run.device(), "lessons": summary}));
    }
    Ok(if summary.iter().all(|entry| entry["passed"] == true) { 0 } else { WRONG })
}

pub struct Run<'a> {
    course: &'a Course,
    catalogue: Catalogue,
    card: Option<warpbook::Card>,
    out: &'a Path,
    record: Option<&'a Path>,
}

impl<'a> Run<'a> {
    pub fn new(course: &'a Course, out: &'a Path, record: Option<&'a Path>) -> Result<Run<'a>> {
        let devices = warpbook::devices()?;
        ensure!(
            record.is_none() || !devices.gpus.is_empty(),
            "a recording needs a real GPU, but {}",
            devices.why_none.unwrap_or_default()
        );
        desk::prepare(&Setup::in_terminal())?;
        Ok(Run { course, catalogue: Catalogue::load()?, card: devices.gpus.into_iter().next(), out, record })
    }

    pub fn device(&self) -> &str {
        self.card.as_ref().map_or("the simulator", |card| &card.name)
    }

    /// Stops at the first cell that fails, and returns why it did. The results so far are still written.
    pub fn lesson(&self, lesson: &Lesson, terminal: &mut dyn Write) -> Result<Option<String>> {
        let mut desk = Desk::new(&self.course.recordings, Default::default())?;
        let (mut shown, mut failure) = (vec![Shown::default(); lesson.cells().count()], None);
        for (index, cell) in lesson.cells().enumerate() {
            if let Kind::Exercise { id, .. } = &cell.kind
                && ["", self.catalogue.get(id)?.starter.trim()].contains(&cell.source.trim())
            {
                continue;
            }
            let mut sink = |output: Output| {
                // The files matter more than a terminal that has gone.
                let _ = terminal.write_all(output.to_text().as_bytes()).and_then(|()| terminal.flush());
                output.append_to(&mut shown[index].outputs);
            };
            if let Some(why) = desk.run(cell, &mut sink).failure {
                failure = Some(format!("cell {}: {}", index + 1, why.text));
                sink(Output::Notice(format!("cell {} failed", index + 1)));
                sink(Output::Error(why));
                break;
            }
        }
        self.write(lesson, &shown)?;
        if let (None, Some(folder), Some(card)) = (&failure, self.record, &self.card) {
            Recording::save(lesson, &shown, card.clone(), folder)?;
        }
        Ok(failure)
    }

    fn write(&self, lesson: &Lesson, shown: &[Shown]) -> Result<()> {
        let write = |suffix: &str, text: &str| files::write(&self.out.join(format!("{}{suffix}", lesson.id)), text);
        let origin = format!("Run on {}, {}", self.device(), chrono::Local::now().format("%Y-%m-%d %H:%M"));
        write(".ipynb", &notebook::render(lesson, shown, &self.catalogue)?)?;
        write(".html", &page::report(lesson, shown, &self.catalogue, &origin)?)?;
        lesson.copy_images(self.out)?;
        let displays = || {
            shown
                .iter()
                .flat_map(|cell| &cell.outputs)
                .filter_map(|output| if let Output::Display(rich) = output { Some(rich) } else { None })
        };
        (1..)
            .zip(displays().filter_map(|rich| rich.svg.as_ref()))
            .try_for_each(|(number, svg)| write(&format!("-{number}.svg"), svg))?;
        // A table that grows is shown several times. Its last form is the fullest.
        let timings: BTreeMap<_, &Value> = displays()
            .filter_map(|rich| rich.other.get(Rich::TIMINGS))
            .map(|timings| (timings["title"].as_str(), timings))
            .collect();
        let driver = self.card.as_ref().map(|card| &card.driver);
        write(
            ".json",
            &format!(
                "{:#}\n",
                json!({"format": 1, "device": self.device(), "driver": driver, "timings": timings.into_values().collect::<Vec<_>>()})
            ),
        )
    }
}
