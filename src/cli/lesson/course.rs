//! The book's folder: the built-in one, or a checkout's.

use super::{Lesson, Recordings};
use crate::cli::scratch::Scratch;
use crate::cli::{cluster, embedded, files};
use anyhow::{Context, Result, ensure};
use pulldown_cmark::{Event, Parser, Tag};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
pub struct Source {
    /// A book folder to use in place of the built-in one
    #[arg(long, value_name = "DIR")]
    pub source: Option<PathBuf>,
}

pub struct Course {
    pub root: PathBuf,
    pub recordings: Recordings,
    _unpacked: Option<Scratch>,
}

impl Source {
    pub fn open(&self) -> Result<Course> {
        if let Some(root) = &self.source {
            ensure!(root.join("book.toml").is_file(), "{} is not a book folder: it has no book.toml", root.display());
            return Ok(Course {
                root: std::path::absolute(root)?,
                recordings: Recordings::load(Some(root))?,
                _unpacked: None,
            });
        }
        let scratch = Scratch::new()?;
        for (name, folder) in [("book", &embedded::BOOK), ("kernels", &embedded::KERNELS)] {
            embedded::unpack(embedded::files(folder), &scratch.path().join(name))?;
        }
        Ok(Course { root: scratch.path().join("book"), recordings: Recordings::load(None)?, _unpacked: Some(scratch) })
    }
}

impl Course {
    /// Every page, in order, whether or not it has cells.
    pub fn pages(&self) -> Result<Vec<Lesson>> {
        let summary = files::read_text(&self.root.join("src/SUMMARY.md"), files::MAX_SOURCE_BYTES)?;
        let links = Parser::new(&summary).filter_map(|event| {
            if let Event::Start(Tag::Link { dest_url, .. }) = event { Some(dest_url) } else { None }
        });
        links.filter(|link| !link.is_empty()).map(|link| Lesson::read(&self.root.join("src").join(&*link))).collect()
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
            return Lesson::read(name);
        }
        let known = lessons.iter().map(|lesson| lesson.id.as_str()).collect::<Vec<_>>().join(", ");
        Ok(lessons.swap_remove(
            position.with_context(|| format!("there is no lesson `{}`. There are: {known}", name.display()))?,
        ))
    }
}

/// Fills in the lines `{{#include FILE}}`, as mdBook does, and `<!-- sites -->`.
pub fn expand(text: &str, folder: &Path) -> Result<String> {
    let expand_line =
        |line: &str| match line.trim().strip_prefix("{{#include ").and_then(|rest| rest.strip_suffix("}}")) {
            Some(path) => {
                Ok(files::read_text(&folder.join(path.trim()), files::MAX_SOURCE_BYTES)?.trim_end().to_owned() + "\n")
            }
            None if line.trim() == "<!-- sites -->" => cluster::picker(),
            None => Ok(line.into()),
        };
    text.split_inclusive('\n').map(expand_line).collect()
}
