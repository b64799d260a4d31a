//! The one line that a learner types, the script that it runs, and the page that tells them to type it.
//!
//! Both files come from templates in pages/, where `@@name@@` marks a blank.

use super::join_address::JoinAddress;
use crate::cli::host::embedded;
use crate::cli::host::shell::quote;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use warpbook::internal::escape;

const GROUP_OR_OTHERS_ENTER: u32 = 0o011;
const GROUP_OR_OTHERS_READ: u32 = 0o044;

/// How a learner gets from a new shell to the book.
pub struct Start {
    /// Where the start script will be.
    pub script: PathBuf,
    /// The folder that holds `warpbook`.
    pub programs: PathBuf,
    pub address: JoinAddress,
    pub variables: Vec<Variable>,
    pub login_host: String,
    pub book: BookRuns,
}

/// An environment variable that the script sets.
pub struct Variable {
    pub name: &'static str,
    pub value: OsString,
}

pub enum BookRuns {
    OnTheLoginHost,
    InAJob,
}

impl Start {
    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.push(Variable { name, value: value.into() });
    }

    pub fn line_to_type(&self) -> String {
        format!("source {} \"Your Name\"", quote(&self.script))
    }

    pub fn script_text(&self) -> String {
        fill("start.sh.in", |blank| match blank {
            "line" => Some(self.line_to_type()),
            "programs" => Some(quote(&self.programs)),
            "exports" => Some(self.variables.iter().map(Variable::export_line).collect()),
            "url" => Some(quote(self.address.as_str())),
            _ => None,
        })
    }

    pub fn handout_html(&self) -> String {
        let book_command = match self.book {
            BookRuns::OnTheLoginHost => "warpbook serve",
            BookRuns::InAJob => "warpbook job lab --book --gpus 0",
        };
        fill("handout.html.in", |blank| match blank {
            "host" => Some(escape(&self.login_host)),
            "line" => Some(escape(&self.line_to_type())),
            "start" => Some(book_command.into()),
            _ => None,
        })
    }
}

impl Variable {
    fn export_line(&self) -> String {
        format!("export {}={}\n", self.name, quote(&self.value))
    }
}

/// It makes one pass, so a value that looks like a blank stays as it is.
fn fill(template_name: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let template = embedded::text(&embedded::BOARD, template_name).unwrap_or_default();
    template.split("@@").map(|piece| value_of(piece).unwrap_or_else(|| piece.into())).collect()
}

/// The files and folders that keep other users from reading these paths.
pub fn obstacles(paths: &[PathBuf]) -> BTreeSet<&Path> {
    paths.iter().filter_map(|path| path.ancestors().find(|ancestor| is_closed(ancestor))).collect()
}

/// To the owner's group, and to everyone else.
fn is_closed(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    let needed = if metadata.is_dir() { GROUP_OR_OTHERS_ENTER } else { GROUP_OR_OTHERS_READ };
    metadata.permissions().mode() & needed == 0
}
