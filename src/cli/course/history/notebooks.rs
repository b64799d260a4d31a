//! The history of notebooks. A notebook can be anywhere, so its folder here has a note of where.

use super::paths_in;
use crate::cli::host::history::Document;
use crate::cli::host::{Workspace, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FORMAT: u64 = 1;
const FOLDER: &str = "history/notebooks";
const PLACE_FILE: &str = "place.json";

#[derive(Serialize, Deserialize)]
struct Place {
    format: u64,
    path: PathBuf,
}

impl Workspace {
    /// Starts a history for a notebook that exists, unless it has one.
    pub fn notebook_document(&self, path: &Path) -> Result<Document> {
        let place = Place { format: FORMAT, path: path.canonicalize()? };
        let folder = self.root.join(FOLDER).join(files::fingerprint([place.path.as_os_str().as_encoded_bytes()]));
        files::write(&folder.join(PLACE_FILE), serde_json::to_string_pretty(&place)? + "\n")?;
        Ok(self.notebook_at(place.path, &folder))
    }

    pub(super) fn stored_notebooks(&self) -> Vec<Document> {
        let mut documents = Vec::new();
        for folder in paths_in(&self.root.join(FOLDER)).into_iter().filter(|path| path.is_dir()) {
            // Without its note, a history can still be read, and restored to its own folder.
            let place = files::read_versioned::<Place>(&folder.join(PLACE_FILE), FORMAT);
            let path = place.map_or_else(|_| folder.join("notebook.ipynb"), |place| place.path);
            documents.push(self.notebook_at(path, &folder));
        }
        documents
    }

    fn notebook_at(&self, path: PathBuf, folder: &Path) -> Document {
        self.document(path.display().to_string(), path, "", folder)
    }
}
