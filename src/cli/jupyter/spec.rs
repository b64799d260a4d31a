//! Tells Jupyter how to start the kernel.

use crate::cli::host::files;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

pub fn data_folder() -> Result<PathBuf> {
    let shared = || files::folder_in("XDG_DATA_HOME").or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    files::folder_in("JUPYTER_DATA_DIR")
        .or_else(|| Some(shared()?.join("jupyter")))
        .context("there is no home folder: set JUPYTER_DATA_DIR")
}

/// Returns the kernel's folder. The workspace is left out, as one registration may serve a whole JupyterHub.
pub fn register(data_folder: &Path) -> Result<PathBuf> {
    let folder = data_folder.join("kernels/warpbook");
    let spec = serde_json::json!({
        "argv": [std::env::current_exe()?.to_string_lossy(), "kernel", "{connection_file}"],
        "display_name": "warpbook",
        "language": "rust",
        "interrupt_mode": "message",
        "env": {"WARPBOOK_HOME": warpbook::internal::home().to_string_lossy().replace('$', "$$")},
    });
    files::write(&folder.join("kernel.json"), format!("{spec:#}\n")).map(|()| folder)
}
