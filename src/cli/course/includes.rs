//! Fills in what a lesson's text asks for: other files, and passages that warpbook writes.
//!
//! mdBook expands `{{#include FILE}}`, so that it means the same in a page, a notebook and a run.
//! When it cannot read the file, it only logs that, and leaves the request in the text. A cell
//! would then fail to compile, far from the cause. So a request that is left over is an error here.

use crate::cli::host::files;
use anyhow::{Context, Result, ensure};
use mdbook_driver::builtin_preprocessors::LinkPreprocessor;
use mdbook_preprocessor::book::{Book, Chapter};
use mdbook_preprocessor::config::Config;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
use std::path::{Path, PathBuf};

const SITES: &str = "<!-- sites -->";
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Passages that a lesson asks for with a comment, and that a higher layer writes.
#[derive(Clone, Copy)]
pub struct Inserts {
    /// For `<!-- sites -->`.
    pub sites: fn() -> Result<String>,
}

/// The whole text of the lesson at `path`, which need not be part of a book.
pub fn expand(written: &str, path: &Path, inserts: Inserts) -> Result<String> {
    let mut config = Config::default();
    config.book.src = PathBuf::new();
    let context = PreprocessorContext::new(PathBuf::new(), config, "html".into());
    let mut book = Book::new();
    book.push_item(Chapter::new("", written.into(), path, Vec::new()));
    let book = LinkPreprocessor::new().run(&context, book)?;
    let chapter = book.chapters().next().context("mdBook gave no page back")?;
    finish(written, &chapter.content, inserts)
}

/// The rest of [`expand`], for a text that mdBook has already turned from `written` into `included`.
pub fn finish(written: &str, included: &str, inserts: Inserts) -> Result<String> {
    require_included(written, included)?;
    // Each included file may bring a mark of its own.
    let text = files::clean(included).replace(BYTE_ORDER_MARK, "");
    let mut whole = String::new();
    for line in text.split_inclusive('\n') {
        if line.trim() == SITES {
            whole += &(inserts.sites)()?;
        } else {
            whole += line;
        }
    }
    Ok(whole)
}

fn require_included(written: &str, included: &str) -> Result<()> {
    for after_braces in included.split("{{").skip(1) {
        let Some((request, _)) = after_braces.split_once("}}") else { continue };
        let mut words = request.split_whitespace();
        let (Some("#include"), Some(file)) = (words.next(), words.next()) else { continue };
        // With a backslash in front, the author wants the request itself to be shown.
        let is_escaped = written.contains(&["\\{{", request, "}}"].concat());
        ensure!(is_escaped, "cannot include {file}: it is missing, or is not UTF-8 text");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Expands a lesson that has one file beside it, kernel.cu, as a Windows editor saves it.
    fn expanded(written: &str) -> Result<String> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("kernel.cu"), "\u{feff}one\r\ntwo\r\n")?;
        expand(written, &folder.path().join("lesson.md"), Inserts { sites: || Ok("the sites\n".into()) })
    }

    #[test]
    fn files_and_passages_are_filled_in_as_plain_text() {
        let text = expanded("{{#include kernel.cu}}\r\n<!-- sites -->\r\n{{#include kernel.cu:2}}\r\n");
        assert_eq!(text.unwrap(), "one\ntwo\nthe sites\ntwo\n");
    }

    #[test]
    fn a_missing_file_is_named() {
        let error = expanded("{{#include kernel.cu}}\n{{ #include gone.cu }}\n").unwrap_err();
        assert_eq!(error.to_string(), "cannot include gone.cu: it is missing, or is not UTF-8 text");
    }

    #[test]
    fn an_escaped_request_is_shown() {
        assert_eq!(expanded("\\{{#include gone.cu}}").unwrap(), "{{#include gone.cu}}");
    }
}
