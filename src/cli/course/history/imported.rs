//! Texts from a browser that have no other place in a workspace: the playground's, and those of another book.

use super::paths_in;
use crate::cli::host::Workspace;
use crate::cli::host::history::Document;

const FOLDER: &str = "imported";
const MOST_NAME_CHARACTERS: usize = 100;

impl Workspace {
    /// `name` may come from anyone's file, so only its letters and digits go into the path.
    pub fn imported_document(&self, name: &str) -> Document {
        let plain = |next: char| if next.is_ascii_alphanumeric() || next == '_' { next } else { '-' };
        let mut name: String = name.chars().map(plain).take(MOST_NAME_CHARACTERS).collect();
        if name.is_empty() {
            name = "unnamed".into();
        }
        let folder = self.root.join(FOLDER).join(&name);
        self.document(format!("{FOLDER}:{name}"), folder.join("kernel.cu"), "", &folder)
    }

    pub(super) fn stored_imports(&self) -> Vec<Document> {
        let folders = paths_in(&self.root.join(FOLDER));
        let names = folders.iter().filter(|path| path.is_dir()).filter_map(|folder| folder.file_name()?.to_str());
        names.map(|name| self.imported_document(name)).collect()
    }
}
