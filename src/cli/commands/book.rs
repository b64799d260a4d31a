//! `warpbook book`, and the preprocessor for stock mdBook.

use crate::cli::course::{Source, site};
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
    // mdBook empties its destination, which here may hold other things.
    for (name, contents) in site::build(&course)? {
        files::write(&arguments.out.join(name), contents)?;
    }
    println!("The book is in {}", arguments.out.join("index.html").display());
    let lessons = course.lessons()?;
    let stale: Vec<_> = lessons
        .iter()
        .filter(|lesson| course.recordings.of(lesson).iter().any(|cell| cell.is_stale))
        .map(|lesson| lesson.id.as_str())
        .collect();
    if !stale.is_empty() {
        let level = if arguments.strict { "error" } else { "warning" };
        eprintln!(
            "{level}: recordings are stale or missing. On a GPU, run: warpbook run --source book --record {}",
            stale.join(" ")
        );
    }
    Ok(if arguments.strict && !stale.is_empty() { WRONG } else { 0 })
}

pub fn preprocess() -> Result<()> {
    site::preprocess(desk::INSERTS)
}
