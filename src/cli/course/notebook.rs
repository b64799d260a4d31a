//! Lessons as Jupyter notebooks, and notebooks as lessons.

use super::lesson::with_minutes;
use super::nbformat;
use super::recording::Shown;
use super::{Catalogue, Cell, Course, Kind, Lesson, Output, Part};
use crate::cli::host::files;
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;
use warpbook::internal::Rich;

pub fn write_all(
    course: &Course,
    folder: &Path,
    images: Option<&str>,
    write: impl Fn(&Path, &str) -> Result<()>,
) -> Result<()> {
    let catalogue = Catalogue::load()?;
    for lesson in course.pages()? {
        let text = render(&lesson, &course.recordings.of(&lesson), &catalogue)?;
        let text = match images {
            Some(images) => text.replace("](img/", &format!("]({images}/")),
            None => lesson.copy_images(folder).map(|()| text)?,
        };
        write(&folder.join(format!("{}.ipynb", lesson.id)), &text)?;
    }
    Ok(())
}

/// Lines, as Jupyter stores them, which keeps diffs small.
fn lines(text: &str) -> Value {
    text.trim().split_inclusive('\n').collect()
}

fn prose(text: &str) -> Value {
    let text = with_minutes(text, |minutes| format!("*About {minutes} minutes*"));
    let mut pieces = text.split("](");
    let relink = |piece: &str| {
        let (target, rest) = piece.split_at(piece.find([')', '#']).unwrap_or(0));
        target
            .strip_suffix(".md")
            .filter(|page| !page.contains('/'))
            .map_or(format!("]({piece}"), |page| format!("]({page}.ipynb{rest}"))
    };
    let text: String = pieces.next().map(String::from).into_iter().chain(pieces.map(relink)).collect();
    json!({"cell_type": "markdown", "metadata": {}, "source": lines(&text)})
}

fn code(source: &str, metadata: Value, shown: &Shown) -> Value {
    let label =
        (!shown.label.is_empty() && !shown.outputs.is_empty()).then(|| Output::Display(Rich::note(&shown.label)));
    let outputs = label.iter().chain(&shown.outputs).map(|output| {
        let (kind, mut content) = nbformat::content(output, None);
        content["output_type"] = kind.into();
        content
    });
    json!({"cell_type": "code", "execution_count": null, "metadata": metadata, "outputs": outputs.collect::<Value>(), "source": lines(source)})
}

/// `shown` has an entry for every cell.
pub fn render(lesson: &Lesson, shown: &[Shown], catalogue: &Catalogue) -> Result<String> {
    let (mut cells, mut shown) = (Vec::new(), shown.iter());
    for part in &lesson.parts {
        let (cell, shown) = match part {
            Part::Text(text) => {
                cells.extend((!text.trim().is_empty()).then(|| prose(text)));
                continue;
            }
            Part::Cell(cell) => (cell, shown.next().context("a cell has no outputs")?),
        };
        match &cell.kind {
            Kind::Rust => cells.push(code(&cell.source, json!({}), shown)),
            Kind::Cuda => cells.push(code(&format!("%%cuda\n{}", cell.source), json!({}), shown)),
            Kind::Exercise { id, .. } => {
                let (exercise, is_starter) = (catalogue.get(id)?, cell.source.is_empty());
                let help = format!(
                    "Run the cell to check your answer. For help, run `warpbook hint {id}` or `warpbook solution {id}` in a terminal."
                );
                cells.extend(
                    is_starter.then(|| {
                        prose(&format!("### Exercise: {}\n\n{}\n{help}", exercise.about.title, exercise.task))
                    }),
                );
                let source = if is_starter { &exercise.starter } else { &cell.source };
                cells.push(code(&format!("%%exercise {id}\n{source}"), json!({"tags": ["raises-exception"]}), shown));
            }
        }
    }
    cells.iter_mut().enumerate().for_each(|(index, cell)| cell["id"] = format!("cell-{index}").into());
    let metadata = json!({"kernelspec": {"name": "warpbook", "display_name": "warpbook", "language": "rust"}, "language_info": nbformat::language()});
    Ok(serde_json::to_string_pretty(
        &json!({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}),
    )? + "\n")
}

pub fn parse(text: &str) -> Result<Vec<Part>> {
    #[derive(Deserialize)]
    struct Notebook {
        cells: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        cell_type: String,
        source: Text,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Text {
        Whole(String),
        Lines(Vec<String>),
    }
    let notebook: Notebook = serde_json::from_str(text).context("it is not a notebook in format 4")?;
    let part = |entry: Entry| {
        let source = match entry.source {
            Text::Whole(text) => text,
            Text::Lines(lines) => lines.concat(),
        };
        match entry.cell_type.as_str() {
            "code" => Ok(Part::Cell(Cell::from_jupyter(&source)?)),
            "markdown" | "raw" => Ok(Part::Text(files::clean(&source) + "\n\n")),
            other => anyhow::bail!("`{other}` is not a cell type: a notebook has code, markdown and raw"),
        }
    };
    notebook.cells.into_iter().map(part).collect()
}
