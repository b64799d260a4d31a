//! `warpbook class`.

mod export;
mod grade;
mod prepare;
mod rehearse;
mod serve;
mod timetable;

use crate::cli::class::{Hand, link, outbox, set_hand};
use crate::cli::host::Workspace;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Join a class, so that its instructor sees your checks
    Join(link::Join),
    /// Ask the instructor for help
    Hand {
        /// Where you are sitting, or what is wrong
        note: Vec<String>,
        /// Put your hand down
        #[arg(long, conflicts_with = "note")]
        lower: bool,
    },
    /// Send any reports that are waiting
    Send,
    /// Stop sharing your checks
    Leave,
    /// Print a timetable for the course
    Timetable(timetable::Arguments),
    /// Do what a learner will do, and report what would break
    Rehearse(rehearse::Arguments),
    /// Start the class server
    Serve(serve::Arguments),
    /// Write the learners' start script and handout
    Prepare(prepare::Arguments),
    /// Check the stored answers again, on fresh inputs
    Grade(grade::Arguments),
    /// Print the results as CSV, a row for each learner
    Export(export::Arguments),
}

pub fn command(command: Command) -> Result<u8> {
    match command {
        Command::Rehearse(arguments) => return rehearse::command(&arguments),
        Command::Join(arguments) => link::join(&arguments, &Workspace::open()?),
        Command::Hand { note, lower } => {
            set_hand(&Workspace::open()?, &Hand { raised: !lower, note: note.join(" ") })?;
            println!(
                "{}",
                if lower { "Your hand is down." } else { "Your hand is up. To lower it: warpbook class hand --lower" }
            );
            Ok(())
        }
        Command::Send => outbox::send_now(&Workspace::open()?),
        Command::Leave => link::leave(&Workspace::open()?),
        Command::Timetable(arguments) => timetable::command(&arguments),
        Command::Serve(arguments) => serve::command(&arguments),
        Command::Prepare(arguments) => prepare::command(&arguments),
        Command::Grade(arguments) => grade::command(&arguments),
        Command::Export(arguments) => export::command(&arguments),
    }?;
    Ok(0)
}

#[derive(Default, clap::Args)]
pub struct Folder {
    /// The folder that the learners read [default: `class` in your workspace]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Folder {
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.folder.as_ref().map_or(Ok(Workspace::open()?.class_folder()), std::path::absolute)?)
    }
}
