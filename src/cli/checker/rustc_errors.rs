//! Sorts rustc's errors by the file that they point at, which says whose mistake each is.

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

pub const ANSWER: &str = "answer.rs";
pub const CHECK: &str = "check.rs";

/// rustc's errors, as it renders them.
#[derive(Default)]
pub struct Errors {
    pub in_answer: Vec<String>,
    pub in_check: Vec<String>,
    /// In main.rs or the library.
    pub elsewhere: Vec<String>,
    /// In no file, such as the linker's.
    unplaced: Vec<String>,
}

impl Errors {
    pub fn read(messages: &str) -> Errors {
        let mut errors = Errors::default();
        let diagnostics = messages.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        for error in diagnostics.filter(|diagnostic| diagnostic.level == DiagnosticLevel::Error) {
            let list = match error.spans.iter().find(|span| span.is_primary).map(file_of) {
                Some(ANSWER) => &mut errors.in_answer,
                Some(CHECK) => &mut errors.in_check,
                Some(_) => &mut errors.elsewhere,
                None => &mut errors.unplaced,
            };
            list.push(without_library_notes(error.rendered.as_ref().unwrap_or(&error.message)).into());
        }
        errors
    }

    /// The one nearest to the cause.
    pub fn first(&self) -> Option<&String> {
        self.elsewhere.iter().chain(&self.in_check).chain(&self.in_answer).chain(&self.unplaced).next()
    }
}

/// An error inside a macro such as `println!` belongs to the file that uses the macro.
fn file_of(span: &DiagnosticSpan) -> &str {
    match &span.expansion {
        Some(expansion) if ![ANSWER, CHECK].contains(&span.file_name.as_str()) => file_of(&expansion.span),
        _ => &span.file_name,
    }
}

/// What follows these words is about the library's source.
fn without_library_notes(rendered: &str) -> &str {
    let tails = ["\nnote: required", "\nhelp: the following other types"];
    let end = tails.iter().filter_map(|tail| rendered.find(tail)).min();
    rendered[..end.unwrap_or(rendered.len())].trim_end()
}
