//! `warpbook book`: the book as a read-only site that needs no server. Also the preprocessor for stock mdBook.

use crate::cli::course::{Course, Source, site};
use crate::cli::desk;
use crate::cli::host::files;
use crate::cli::host::status::WRONG;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to put the site
    #[arg(long, value_name = "DIR", default_value = "site")]
    out: PathBuf,
    /// Fail if a recording is stale or missing
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    source: Source,
}

pub fn command(arguments: Arguments) -> Result<u8> {
    let course = desk::open_course(&arguments.source)?;
    // File by file, since the folder may hold other things.
    for (name, contents) in site::build(&course)? {
        files::write(&arguments.out.join(name), contents)?;
    }
    println!("The book is in {}", arguments.out.join("index.html").display());

    let stale = stale_lessons(&course)?;
    if stale.is_empty() {
        return Ok(0);
    }
    let level = if arguments.strict { "error" } else { "warning" };
    eprintln!(
        "{level}: recordings are stale or missing. On a GPU, run: warpbook run --source book --record {}",
        stale.join(" ")
    );
    Ok(if arguments.strict { WRONG } else { 0 })
}

fn stale_lessons(course: &Course) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    for lesson in course.lessons()? {
        if course.recordings.of(&lesson).iter().any(|cell| cell.is_stale) {
            ids.push(lesson.id);
        }
    }
    Ok(ids)
}

pub fn preprocess() -> Result<()> {
    site::preprocess(desk::INSERTS)
}
