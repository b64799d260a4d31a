//! `warpbook notebooks`: every page of the book as a notebook, with its recorded outputs.

use crate::cli::course::{Source, notebook};
use crate::cli::desk;
use crate::cli::host::files;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to put them. Notebooks of the same names are replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Link to the images in this folder, instead of copying them
    #[arg(long, value_name = "RELATIVE")]
    images: Option<String>,
    #[command(flatten)]
    source: Source,
}

pub fn command(arguments: Arguments) -> Result<()> {
    let course = desk::open_course(&arguments.source)?;
    let images = arguments.images.as_deref();
    notebook::write_all(&course, &arguments.out, images, |path, text| files::write(path, text))?;
    println!("The notebooks are in {}", arguments.out.display());
    Ok(())
}
