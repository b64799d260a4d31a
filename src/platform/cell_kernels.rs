//! The kernels that a session's CUDA cells define, by name.
//!
//! The session writes them to a file after each CUDA cell. That never happens while a Rust cell
//! runs, so each Rust cell reads the file once at most, and a launch does not wait for the disk.

use super::lock;
use super::session::protocol::KERNELS_VARIABLE;
use crate::report::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// What a name stands for now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Definition {
    /// The text of its cell.
    Source(String),
    /// Its cell did not compile, the last time that it ran.
    Failed,
    /// Its cell has run again without it, and has these kernels.
    Gone { instead: Vec<String> },
}

pub type Definitions = BTreeMap<String, Definition>;

static READ: Mutex<Option<Definitions>> = Mutex::new(None);

/// A CUDA cell may run before the next look.
pub fn forget() {
    *lock(&READ) = None;
}

/// The text of the cell that defines this kernel.
pub fn source_of(name: &str) -> Result<String> {
    let mut read_before = lock(&READ);
    let definitions = match &mut *read_before {
        Some(definitions) => definitions,
        unread => unread.insert(read()?),
    };
    let why = match definitions.get(name) {
        Some(Definition::Source(text)) => return Ok(text.clone()),
        Some(Definition::Failed) => format!(
            "the CUDA cell that defines `{name}` failed to compile, so there is no kernel to run. \
             Correct that cell, and run it again"
        ),
        Some(Definition::Gone { instead }) if instead.is_empty() => {
            format!("`{name}` was removed: its CUDA cell no longer defines it, nor any other kernel")
        }
        Some(Definition::Gone { instead }) => format!(
            "`{name}` was renamed or removed: its CUDA cell no longer defines it. That cell now has: {}",
            instead.join(", ")
        ),
        None => format!("no CUDA cell has defined `{name}`: run that cell first.{}", list(definitions)),
    };
    Err(Error::Arguments(why))
}

fn read() -> Result<Definitions> {
    let path = std::env::var_os(KERNELS_VARIABLE)
        .ok_or_else(|| Error::other("there are no CUDA cells here: use gpu.compile(source)"))?;
    serde_json::from_slice(&std::fs::read(path)?).map_err(Error::other)
}

fn list(definitions: &Definitions) -> String {
    let usable = definitions.iter().filter(|(_, definition)| matches!(definition, Definition::Source(_)));
    let names: Vec<_> = usable.map(|(name, _)| name.as_str()).collect();
    if names.is_empty() { String::new() } else { format!(" So far there are: {}", names.join(", ")) }
}
