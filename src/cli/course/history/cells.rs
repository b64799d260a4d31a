//! A learner's edits to the book's Rust and CUDA cells.
//!
//! An edit is filed under its cell's first text, so it follows the cell when a lesson gains another.
//! If a later book changes that text, the edit stays where it is, and is still listed.

use super::paths_in;
use crate::cli::course::{Kind, Lesson};
use crate::cli::host::history::Document;
use crate::cli::host::{Workspace, files};

const RUST_FILE: &str = "cell.rs";
const CUDA_FILE: &str = "cell.cu";

pub struct EditableCell {
    /// `LESSON:KEY-TWIN`, which the page works out too. TWIN counts the earlier cells that have the same key.
    pub id: String,
    pub document: Document,
}

impl Workspace {
    pub fn cell_documents(&self, lesson: &Lesson) -> Vec<EditableCell> {
        let mut keys = Vec::new();
        let mut cells = Vec::new();
        for (number, cell) in (1..).zip(lesson.cells()) {
            let file_name = match cell.kind {
                Kind::Rust => RUST_FILE,
                Kind::Cuda | Kind::Program(_) => CUDA_FILE,
                Kind::Exercise { .. } => continue,
            };
            let key = files::fingerprint([&cell.source]);
            let twin = keys.iter().filter(|earlier| **earlier == key).count();
            let folder = self.root.join("cells").join(&lesson.id).join(format!("{key}-{twin}"));
            let name = format!("{}:{number}", lesson.id);
            let original = format!("{}\n", cell.source.trim_end());
            let document = self.document(name, folder.join(file_name), &original, &folder);
            cells.push(EditableCell { id: format!("{}:{key}-{twin}", lesson.id), document });
            keys.push(key);
        }
        cells
    }

    /// Every cell that was ever edited, named by its id, whether or not a lesson still has it.
    pub(super) fn stored_cells(&self) -> Vec<Document> {
        let mut documents = Vec::new();
        for lesson in paths_in(&self.root.join("cells")) {
            for folder in paths_in(&lesson) {
                let [lesson, key] = [&lesson, &folder].map(|path| path.file_name().unwrap_or_default().display());
                let file_name = if folder.join(CUDA_FILE).exists() { CUDA_FILE } else { RUST_FILE };
                if folder.is_dir() {
                    documents.push(self.document(format!("{lesson}:{key}"), folder.join(file_name), "", &folder));
                }
            }
        }
        documents
    }
}
