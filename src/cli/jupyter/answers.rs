//! What an `%%exercise` cell does to the saved answer.
//!
//! A notebook has its own copy of an answer, and does not see changes that are made in the book or a terminal.
//! So the kernel remembers each answer as it last left it. If the saved one has changed since then, the
//! cell is either an old version, which replaces nothing, or new work, which replaces it with a notice.

use crate::cli::course::history::Asking;
use crate::cli::course::{Catalogue, Exercise, Output};
use crate::cli::host::Workspace;
use crate::cli::host::history::{Reason, is_same, require_source};
use crate::cli::session::Sink;
use anyhow::Result;
use std::collections::HashMap;

#[derive(Default)]
pub struct Answers {
    /// By the exercise's id.
    as_we_left_them: HashMap<String, String>,
}

impl Answers {
    /// Saves a cell as the answer if that is safe, and returns the source to check.
    pub fn share(&mut self, id: &str, source: &str, sink: Sink) -> Result<String> {
        let exercise = Catalogue::load()?.take(id)?;
        let workspace = Workspace::open()?;
        if exercise.is_untouched(source) {
            return saved_answer(&exercise, &workspace, sink);
        }
        require_source(source)?;
        let id = &exercise.id;
        let document = workspace.answer_document(&exercise);
        let is_known = |saved: String| {
            let is_saved = |text: &str| is_same(text.as_bytes(), saved.as_bytes());
            exercise.is_untouched(&saved)
                || is_saved(source)
                || self.as_we_left_them.get(id).is_some_and(|ours| is_saved(ours))
        };
        let has_changed_elsewhere = !document.text().is_ok_and(is_known);

        if has_changed_elsewhere && let Some(older) = document.version_with(source)? {
            sink(Output::Notice(format!(
                "This cell holds an older version of your answer. It is checked, but the newer saved answer is not \
                 replaced.\nTo work on the newer one here, run `:load {id}`. To go back to this one, run `{}`.",
                Asking::Notebook.restore(id, older.number)
            )));
            return Ok(source.into());
        }
        let kept = document.replace(format!("{}\n", source.trim_end()), Reason::Notebook)?;
        self.as_we_left_them.insert(id.clone(), source.into());
        if has_changed_elsewhere && let Some(kept) = kept {
            sink(Output::Notice(format!(
                "This cell replaced a different saved answer, which may be newer. That one is kept in the history: \
                 `{}` brings it back.",
                Asking::Notebook.restore(id, kept.number)
            )));
        }
        Ok(source.into())
    }
}

/// A notebook's untouched starter must not replace work done elsewhere, so that work is checked.
fn saved_answer(exercise: &Exercise, workspace: &Workspace, sink: Sink) -> Result<String> {
    let saved = workspace.answer(exercise)?;
    if !exercise.is_untouched(&saved) {
        sink(Output::Notice(format!(
            "This cell holds no answer of yours, so the saved one is checked. To work on it here, run `:load {}`.\n\n{saved}",
            exercise.id
        )));
    }
    Ok(saved)
}
