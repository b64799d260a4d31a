//! The book's folder: the built-in one, or a checkout's.

use super::{Lesson, Recordings};
use super::{lesson, notebook};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{embedded, files};
use anyhow::{Context, Result, bail, ensure};
use pulldown_cmark::{Event, Parser, Tag};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
pub struct Source {
    /// A book folder to use in place of the built-in one
    #[arg(long, value_name = "DIR")]
    pub source: Option<PathBuf>,
}

/// Passages that a lesson asks for with a comment, and that a higher layer writes.
#[derive(Clone, Copy)]
pub struct Inserts {
    /// For `<!-- sites -->`.
    pub sites: fn() -> Result<String>,
}

pub struct Course {
    pub root: PathBuf,
    pub recordings: Recordings,
    pub inserts: Inserts,
    _unpacked: Option<Scratch>,
}

impl Source {
    pub fn open(&self, inserts: Inserts) -> Result<Course> {
        if let Some(root) = &self.source {
            ensure!(root.join("book.toml").is_file(), "{} is not a book folder: it has no book.toml", root.display());
            return Ok(Course {
                root: std::path::absolute(root)?,
                recordings: Recordings::load(Some(root))?,
                inserts,
                _unpacked: None,
            });
        }
        let scratch = Scratch::new()?;
        for (name, folder) in [("book", &embedded::BOOK), ("kernels", &embedded::KERNELS)] {
            embedded::unpack(embedded::files(folder), &scratch.path().join(name))?;
        }
        Ok(Course {
            root: scratch.path().join("book"),
            recordings: Recordings::load(None)?,
            inserts,
            _unpacked: Some(scratch),
        })
    }
}

impl Course {
    /// Every page, in order, whether or not it has cells.
    pub fn pages(&self) -> Result<Vec<Lesson>> {
        let summary = files::read_text(&self.root.join("src/SUMMARY.md"), files::MAX_SOURCE_BYTES)?;
        let links = Parser::new(&summary).filter_map(|event| {
            if let Event::Start(Tag::Link { dest_url, .. }) = event { Some(dest_url) } else { None }
        });
        links
            .filter(|link| !link.is_empty())
            .map(|link| read(&self.root.join("src").join(&*link), self.inserts))
            .collect()
    }

    /// The pages that have cells.
    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        Ok(self.pages()?.into_iter().filter(|page| page.cells().next().is_some()).collect())
    }

    /// A lesson by its id, or else a file.
    pub fn find(&self, name: &Path) -> Result<Lesson> {
        let mut lessons = self.lessons()?;
        let position = lessons.iter().position(|lesson| name.as_os_str().eq_ignore_ascii_case(&lesson.id));
        if position.is_none() && name.extension().is_some() {
            return read(name, self.inserts);
        }
        let known = lessons.iter().map(|lesson| lesson.id.as_str()).collect::<Vec<_>>().join(", ");
        Ok(lessons.swap_remove(
            position.with_context(|| format!("there is no lesson `{}`. There are: {known}", name.display()))?,
        ))
    }
}

/// A .md or .ipynb file.
pub fn read(path: &Path, inserts: Inserts) -> Result<Lesson> {
    let text = files::read_text(path, files::MAX_DOCUMENT_BYTES)?;
    let folder = path.parent().unwrap_or(path);
    let parts = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("ipynb") => notebook::parse(&text),
        Some("md" | "markdown") => expand(&text, folder, inserts).map(|text| lesson::parse(&text)),
        _ => bail!("{} is neither a .md nor an .ipynb file", path.display()),
    };
    let parts = parts.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Lesson { id: path.file_stem().unwrap_or_default().to_string_lossy().into(), parts, folder: folder.into() })
}

/// Fills in the lines `{{#include FILE}}`, as mdBook does, and `<!-- sites -->`.
pub fn expand(text: &str, folder: &Path, inserts: Inserts) -> Result<String> {
    let expand_line =
        |line: &str| match line.trim().strip_prefix("{{#include ").and_then(|rest| rest.strip_suffix("}}")) {
            Some(path) => {
                Ok(files::read_text(&folder.join(path.trim()), files::MAX_SOURCE_BYTES)?.trim_end().to_owned() + "\n")
            }
            None if line.trim() == "<!-- sites -->" => (inserts.sites)(),
            None => Ok(line.into()),
        };
    text.split_inclusive('\n').map(expand_line).collect()
}
