//! `warpbook repair`: sets aside the workspace's damaged files, so that other commands can carry on.
//!
//! It deletes nothing. A file from a later release, or one that may not be read, is not damaged, and stays.

use crate::cli::class::Classes;
use crate::cli::cluster::Choice;
use crate::cli::course::Catalogue;
use crate::cli::host::Workspace;
use crate::cli::host::settings::{self, Repairable};
use anyhow::{Result, ensure};

/// The files that warpbook keeps for itself in a workspace.
#[derive(Clone, Copy)]
pub enum OwnFile {
    Progress,
    Site,
    Class,
}

impl OwnFile {
    pub const ALL: [OwnFile; 3] = [OwnFile::Progress, OwnFile::Site, OwnFile::Class];

    /// Reads it as the commands that need it do. It need not exist.
    pub fn read(self, workspace: &Workspace) -> Result<()> {
        match self {
            OwnFile::Progress => workspace.progress().map(drop),
            OwnFile::Site => Choice::load(workspace).map(drop),
            OwnFile::Class => Classes::load(workspace).map(drop),
        }
    }

    /// Makes up for the file as far as that can be done, and says what is left for the person to do.
    fn do_without(self, workspace: &Workspace) -> Result<String> {
        Ok(match self {
            OwnFile::Progress => {
                let solved = workspace.recover_progress(&Catalogue::load()?.0)?;
                format!(
                    "Exercises with a pass in their history are marked as solved again: {solved}. \
                     For any other that you had solved, run `warpbook check NAME`."
                )
            }
            OwnFile::Site => "Choose your cluster again with `warpbook job site SITE`.".into(),
            OwnFile::Class => "Join your class again with `warpbook class join URL --key KEY`, with the key that you \
                               were given when you joined. If you have lost it, use --name NAME in place of --key."
                .into(),
        })
    }
}

pub fn command() -> Result<()> {
    let workspace = Workspace::open()?;
    let mut repaired = 0;
    let mut other_problems = Vec::new();
    for file in OwnFile::ALL {
        let Err(why) = file.read(&workspace) else { continue };
        let Some(damaged) = why.downcast_ref::<Repairable>() else {
            other_problems.push(format!("{why:#}"));
            continue;
        };
        let aside = settings::set_aside(&damaged.path)?;
        println!("{} was damaged. It is set aside as {}", damaged.path.display(), aside.display());
        println!("{}\n", file.do_without(&workspace)?);
        repaired += 1;
    }
    ensure!(
        other_problems.is_empty(),
        "this is no damage, so the file was left as it is: {}",
        other_problems.join("; ")
    );
    if repaired == 0 {
        println!("Nothing in {} is damaged.", workspace.root.display());
    } else {
        println!("Your answers and their history are as they were.");
    }
    Ok(())
}
