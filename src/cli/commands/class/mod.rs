//! `warpbook class`: a learner's few commands, and the instructor's for before, during and after a class.

mod export;
mod grade;
mod learner;
mod places;
mod prepare;
mod rehearse;
mod serve;
mod timetable;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Join a class, so that its instructor sees your checks
    Join(learner::JoinArguments),
    /// Show your name and your hand as the board has them
    Status,
    /// Ask the instructor for help
    Hand(learner::HandArguments),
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

/// Returns the exit status.
pub fn command(command: Command) -> Result<u8> {
    match command {
        Command::Join(arguments) => learner::join(&arguments)?,
        Command::Status => learner::status()?,
        Command::Hand(arguments) => learner::hand(&arguments)?,
        Command::Send => learner::send()?,
        Command::Leave => learner::leave()?,
        Command::Timetable(arguments) => timetable::command(&arguments)?,
        Command::Rehearse(arguments) => return rehearse::command(&arguments),
        Command::Serve(arguments) => serve::command(&arguments)?,
        Command::Prepare(arguments) => prepare::command(&arguments)?,
        Command::Grade(arguments) => grade::command(&arguments)?,
        Command::Export(arguments) => export::command(&arguments)?,
    }
    Ok(0)
}
