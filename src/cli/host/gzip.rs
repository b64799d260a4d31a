//! Compression that every browser can undo, by the system's own gzip.

use super::process;
use super::scratch::Scratch;
use anyhow::Result;
use std::process::Command;

/// The same contents always give the same bytes.
pub fn compress(contents: &[u8]) -> Result<Vec<u8>> {
    let scratch = Scratch::new()?;
    let file = scratch.path().join("contents");
    std::fs::write(&file, contents)?;
    process::output(Command::new("gzip").arg("-n").arg(&file))?;
    Ok(std::fs::read(file.with_extension("gz"))?)
}
