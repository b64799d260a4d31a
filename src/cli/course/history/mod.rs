//! The kinds of document that have a history, and how a person names each.
//!
//! | Kind | Name | Its folder in the workspace |
//! |---|---|---|
//! | An answer | `stencil` | `exercises/stencil` |
//! | A cell of the book | `matmul:3` | `cells/matmul/KEY` |
//! | A notebook | `matmul.ipynb`, or its path | `history/notebooks/KEY` |
//! | A browser's text that is none of these | `imported:playground` | `imported/playground` |
//!
//! The terminal and notebooks ask in the same way, with a [`Request`].

mod cells;
mod imported;
mod listing;
mod notebooks;
mod request;

pub use cells::EditableCell;
pub use listing::{Asking, Listing};
pub use request::{Request, Shelf};

use std::path::{Path, PathBuf};

/// In order. A folder that is missing has none.
fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
