//! The learner's source files, told apart from the headers of the compiler and the system.

use crate::cli::host::files;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use warpbook::internal::{Listing, decode, home};

/// A path with one of these in it is a library's header, or a file that nvcc made.
const NOT_THE_LEARNERS: [&str; 7] =
    ["/usr/include/", "/include/c++/", "/lib/gcc/", "/sysroot/", ".cudafe1.", ".fatbin.c", "<built-in>"];
/// Stands for a file whose text is not known, so that findings still have their line numbers.
const BLANK_LINES: usize = 100_000;

pub struct Files {
    built: SystemTime,
    known: RefCell<HashMap<PathBuf, Option<Listing>>>,
    changed: RefCell<BTreeSet<String>>,
}

impl Files {
    pub fn as_of(built: SystemTime) -> Files {
        Files { built, known: RefCell::default(), changed: RefCell::default() }
    }

    pub fn learners(&self, path: &Path) -> Option<Listing> {
        self.known.borrow_mut().entry(path.into()).or_insert_with(|| self.read(path)).clone()
    }

    /// The names of those that have changed or gone since the build. Their text is not shown.
    pub fn changed(&self) -> Vec<String> {
        self.changed.borrow().iter().cloned().collect()
    }

    fn read(&self, path: &Path) -> Option<Listing> {
        let is_a_librarys = NOT_THE_LEARNERS.iter().any(|part| path.to_string_lossy().contains(part));
        if is_a_librarys || path.starts_with(home()) || unescaped(path).starts_with(home()) {
            return None;
        }
        let path = path.canonicalize().or_else(|_| unescaped(path).canonicalize()).unwrap_or(path.into());
        let here = std::env::current_dir().unwrap_or_default();
        let name = path.strip_prefix(here).unwrap_or(&path).display().to_string();
        let is_unchanged = path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time <= self.built);
        let text = match files::read_bytes(&path, files::MAX_DOCUMENT_BYTES) {
            Ok(bytes) if is_unchanged => decode(&bytes),
            _ => {
                self.changed.borrow_mut().insert(name.clone());
                "\n".repeat(BLANK_LINES)
            }
        };
        Some(Listing { name, text: files::clean(&text).into() })
    }
}

/// nvcc writes each byte beyond ASCII as three octal digits: after a `\` in PTX, and with none in host code.
fn unescaped(path: &Path) -> PathBuf {
    let text = path.to_string_lossy().replace('\\', "");
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some(next) = rest.chars().next() {
        let escaped = |length: usize| {
            let bytes = (0..length).map(|index| u8::from_str_radix(rest.get(3 * index..3 * index + 3)?, 8).ok());
            String::from_utf8(bytes.collect::<Option<_>>()?).ok()?.parse::<char>().ok()
        };
        let wide = (2..=4).find_map(escaped);
        plain.push(wide.unwrap_or(next));
        rest = &rest[wide.map_or(next.len_utf8(), |wide| 3 * wide.len_utf8())..];
    }
    plain.into()
}
