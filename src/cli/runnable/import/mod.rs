//! Brings a reader's work from a browser into a workspace.
//!
//! The site saves it as one `file`. Each of its texts has a name, which leads to one of the workspace's
//! documents, and `merge` joins the two histories. Importing a file twice changes nothing more.

mod file;
mod merge;

pub use file::WorkFile;
pub use merge::{Fate, Merged};

use super::launches::cell_name;
use crate::cli::course::{Catalogue, Entry, Exercise, Kind, Lesson};
use crate::cli::host::Workspace;
use crate::cli::host::history::Document;
use anyhow::Result;
use std::collections::BTreeMap;
use warpbook::internal::ir::Unit;

#[derive(Default)]
pub struct Imported {
    pub texts: Vec<Merged>,
    pub newly_solved: usize,
    /// The file has progress for these, and the workspace has no place for it.
    pub unknown_exercises: Vec<String>,
}

pub fn import(file: &WorkFile, workspace: &Workspace, catalogue: &Catalogue, lessons: &[Lesson]) -> Result<Imported> {
    // First, so that a damaged progress.json stops the import before anything is written.
    let before = workspace.progress()?;
    let documents = documents_by_name(workspace, catalogue, lessons)?;
    let mut imported = Imported::default();
    for theirs in &file.documents {
        let ours = documents.get(&theirs.name).cloned().unwrap_or_else(|| workspace.imported_document(&theirs.name));
        imported.texts.push(merge::merge(ours, theirs)?);
    }
    for (id, theirs) in &file.progress {
        let Ok(exercise) = catalogue.get(id) else {
            imported.unknown_exercises.push(id.clone());
            continue;
        };
        workspace.update(exercise, |ours| take_the_further(ours, theirs, exercise))?;
        if theirs.solved && !before.of(exercise).solved {
            imported.newly_solved += 1;
        }
    }
    Ok(imported)
}

/// By the names that page/work.js gives them.
fn documents_by_name(
    workspace: &Workspace,
    catalogue: &Catalogue,
    lessons: &[Lesson],
) -> Result<BTreeMap<String, Document>> {
    let mut documents = BTreeMap::new();
    for exercise in &catalogue.0 {
        documents.insert(format!("exercise/{}", exercise.id), workspace.answer_document(exercise));
    }
    for lesson in lessons {
        let cells = lesson.cells().filter(|cell| !cell.is_exercise());
        for (cell, editable) in cells.zip(workspace.cell_documents(lesson)) {
            if cell.kind == Kind::Cuda
                && let Some(name) = cell_name(lesson, &Unit::new("kernel.cu", &cell.source)?)
            {
                documents.entry(format!("cell/{name}")).or_insert(editable.document);
            }
        }
    }
    Ok(documents)
}

/// Counts are not added up, or they would grow with every import.
fn take_the_further(ours: &mut Entry, theirs: &Entry, exercise: &Exercise) {
    ours.solved |= theirs.solved;
    ours.saw_solution |= theirs.saw_solution;
    ours.checks = ours.checks.max(theirs.checks);
    ours.hints = ours.hints.max(theirs.hints.min(exercise.about.hints.len()));
}
