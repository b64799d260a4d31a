//! `warpbook class export`: the results, on standard output.

use super::places::Database;
use crate::cli::class::export::{self, Results};
use crate::cli::course::Catalogue;
use anyhow::Result;
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    database: Database,
    /// Print JSON, with each learner's answers
    #[arg(long)]
    json: bool,
}

pub fn command(arguments: &Arguments) -> Result<()> {
    let store = arguments.database.open_to_read()?;
    for removed in store.removed()? {
        eprintln!("note: {} (learner {}) was removed on the board, and is left out", removed.name, removed.id);
    }
    let mut out = std::io::stdout().lock();
    if arguments.json {
        let json = serde_json::to_string_pretty(&Results::read(&store)?)?;
        Ok(writeln!(out, "{json}")?)
    } else {
        export::write_csv(&Catalogue::load()?, &store.learners()?, out)
    }
}
