//! Private folders on node-local storage.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const PREFIX: &str = "warpbook-";
const LOCK: &str = "in-use";

/// Removed when dropped. If its process is killed first, the next one to be made sweeps it up.
pub struct Scratch {
    // Closed first: NFS cannot remove a folder that holds an open file.
    _lock: File,
    folder: tempfile::TempDir,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        Scratch::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> Result<Scratch> {
        let parent = std::path::absolute(parent)?;
        sweep(&parent);
        let make = || -> std::io::Result<Scratch> {
            let folder = tempfile::Builder::new()
                .prefix(PREFIX)
                .permissions(fs::Permissions::from_mode(0o700))
                .tempdir_in(&parent)?;
            let lock = File::create(folder.path().join("new"))?;
            // It gets its name only once it is locked, or another process might sweep it away.
            if lock.try_lock().is_ok() {
                fs::rename(folder.path().join("new"), folder.path().join(LOCK))?;
            }
            Ok(Scratch { _lock: lock, folder })
        };
        make().with_context(|| {
            format!("cannot make a scratch folder in {}: set TMPDIR to a writable one", parent.display())
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn sweep(parent: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        if File::options().write(true).open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
