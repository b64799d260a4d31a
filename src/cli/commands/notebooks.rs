//! `warpbook notebooks`: every page of the book as a notebook, with its recorded outputs.

use crate::cli::course::notebook_file::IfEdited;
use crate::cli::course::{Source, notebook};
use crate::cli::desk;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to put them. A notebook that was edited there is left as it is
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace edited notebooks too, and keep them in their history
    #[arg(long)]
    replace: bool,
    /// Link to the images in this folder, instead of copying them
    #[arg(long, value_name = "RELATIVE")]
    images: Option<String>,
    #[command(flatten)]
    source: Source,
}

pub fn command(arguments: Arguments) -> Result<()> {
    let course = desk::open_course(&arguments.source)?;
    let images = arguments.images.as_deref();
    let if_edited = if arguments.replace { IfEdited::Replace } else { IfEdited::Leave };
    for note in notebook::write_all(&course, &arguments.out, images, if_edited)? {
        println!("{note}");
    }
    println!("The notebooks are in {}", arguments.out.display());
    Ok(())
}
