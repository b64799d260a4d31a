//! Writes a notebook where there may be one already.
//!
//! A notebook that we write carries a [`Seal`], a digest of its own text. While that fits, the file holds
//! nobody's work and can be written again. Any other file counts as edited, even if only its outputs changed.

use super::history::Asking;
use crate::cli::host::history::{Reason, is_same};
use crate::cli::host::{Workspace, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Seal {
    format: u64,
    /// Of the whole notebook, with this left empty.
    digest: String,
}

impl Seal {
    pub fn blank() -> Seal {
        Seal { format: FORMAT, digest: String::new() }
    }
}

/// All that is read here of a notebook.
#[derive(Deserialize)]
struct Sealed {
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Metadata {
    warpbook: Seal,
}

#[derive(Clone, Copy)]
pub enum IfEdited {
    Leave,
    /// The edited notebook goes into its history.
    Replace,
}

/// `notebook` has a blank seal. Returns a note for the person, if an edited notebook was in the way.
pub fn write(path: &Path, notebook: &str, if_edited: IfEdited) -> Result<Option<String>> {
    let sealed = swap_digest(notebook, "", &files::fingerprint([notebook]));
    let is_ours = |old: String| is_sealed(&old) || is_same(old.as_bytes(), sealed.as_bytes());
    if !path.exists() || files::read_text(path, files::MAX_DOCUMENT_BYTES).is_ok_and(is_ours) {
        files::write(path, sealed)?;
        return Ok(None);
    }
    let edited = format!("{} was edited, or this warpbook did not write it", path.display());
    match if_edited {
        IfEdited::Leave => Ok(Some(format!(
            "{edited}, so it is kept as it is. --replace moves it to its history, and writes a new one."
        ))),
        IfEdited::Replace => {
            let document = Workspace::open()?.notebook_document(path)?;
            let kept = document.replace(sealed, Reason::Renewal)?;
            let undo = kept.map(|kept| Asking::Terminal.restore(&document.name, kept.number));
            Ok(undo.map(|undo| format!("{edited}, so it is kept in its history. `{undo}` brings it back.")))
        }
    }
}

fn is_sealed(notebook: &str) -> bool {
    let Ok(sealed) = serde_json::from_str::<Sealed>(notebook) else { return false };
    let digest = sealed.metadata.warpbook.digest;
    files::fingerprint([swap_digest(notebook, &digest, "")]) == digest
}

/// The metadata comes after the cells, so the last such key is the seal's.
fn swap_digest(notebook: &str, old: &str, new: &str) -> String {
    let key = |digest| format!("\"digest\": \"{digest}\"");
    match notebook.rsplit_once(&key(old)) {
        Some((before, after)) => format!("{before}{}{after}", key(new)),
        None => notebook.into(),
    }
}
