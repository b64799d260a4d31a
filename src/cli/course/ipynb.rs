//! Reads a notebook as a lesson, so that `warpbook run` can run what a learner wrote in Jupyter.
//!
//! Only the cells' sources are read. Old outputs and metadata are left behind.

use super::lesson::{Cell, Part};
use crate::cli::host::files;
use anyhow::{Context, Result, bail};
use serde::Deserialize;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    cell_type: String,
    source: Text,
}

/// The format allows both.
#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

pub fn parse(text: &str) -> Result<Vec<Part>> {
    let notebook: Notebook = serde_json::from_str(text).context("it is not a notebook in format 4")?;
    notebook.cells.into_iter().map(part).collect()
}

fn part(entry: Entry) -> Result<Part> {
    let source = match entry.source {
        Text::Whole(text) => text,
        Text::Lines(lines) => lines.concat(),
    };
    match entry.cell_type.as_str() {
        "code" => Ok(Part::Cell(Cell::from_jupyter(&source)?)),
        "markdown" | "raw" => Ok(Part::Text(files::clean(&source) + "\n\n")),
        other => bail!("`{other}` is not a cell type: a notebook has code, markdown and raw"),
    }
}
