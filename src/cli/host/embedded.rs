//! What the binary carries, so that it works with the checkout deleted.

use anyhow::{Context, Result};
use include_dir::{Dir, File, include_dir};
use std::path::Path;

pub static BOARD: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/cli/class/pages");
pub static BOOK: Dir = include_dir!("$CARGO_MANIFEST_DIR/book");
pub static EXERCISES: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises");
pub static KERNELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/kernels");
pub static PEERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/measure/peers");
pub static PROGRAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/book/programs");
pub static SITES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/cli/cluster/sites");
pub static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");
pub static STAND_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/cli/program/stand_in");
pub const MANIFEST: &str = include_str!("../../../Cargo.toml");
pub const LOCK: &str = include_str!("../../../Cargo.lock");

pub fn files(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files)).collect()
}

pub fn text(folder: &'static Dir, path: impl AsRef<Path>) -> Option<&'static str> {
    folder.get_file(path)?.contents_utf8()
}

pub fn unpack(files: impl IntoIterator<Item = &'static File<'static>>, into: &Path) -> Result<()> {
    for file in files {
        let path = into.join(file.path());
        let written = super::files::create_parent(&path).and_then(|()| std::fs::write(&path, file.contents()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
