//! The book's folder, and the lessons in it.
//!
//! mdBook reads only folders, so the built-in book is unpacked into a scratch folder. From there
//! on, it is treated like a checkout's. mdBook says which pages there are, and in which order.

use super::includes::{self, Inserts};
use super::lesson::Lesson;
use super::recording::Recordings;
use super::{fences, ipynb};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{embedded, files};
use anyhow::{Context, Result, bail, ensure};
use mdbook_driver::MDBook;
use mdbook_driver::config::Config;
use std::path::{Path, PathBuf};
use warpbook::internal::Recorded;

#[derive(clap::Args, Default)]
pub struct Source {
    /// A book folder to use in place of the built-in one
    #[arg(long, value_name = "DIR")]
    pub source: Option<PathBuf>,
}

pub struct Course {
    pub root: PathBuf,
    pub recordings: Recordings,
    pub inserts: Inserts,
    _unpacked: Option<Scratch>,
}

impl Source {
    pub fn open(&self, inserts: Inserts) -> Result<Course> {
        match &self.source {
            Some(root) => Course::in_folder(root, inserts),
            None => Course::built_in(inserts),
        }
    }
}

impl Course {
    fn in_folder(root: &Path, inserts: Inserts) -> Result<Course> {
        ensure!(root.join("book.toml").is_file(), "{} is not a book folder: it has no book.toml", root.display());
        let recordings = Recordings::load(Some(root))?;
        Ok(Course { root: std::path::absolute(root)?, recordings, inserts, _unpacked: None })
    }

    fn built_in(inserts: Inserts) -> Result<Course> {
        let scratch = Scratch::new()?;
        let root = scratch.path().join("book");
        embedded::unpack(embedded::files(&embedded::BOOK), &root)?;
        // The lessons include these.
        embedded::unpack(embedded::files(&embedded::KERNELS), &scratch.path().join("kernels"))?;
        Ok(Course { root, recordings: Recordings::load(None)?, inserts, _unpacked: Some(scratch) })
    }

    /// Every page, in order, whether or not it has cells.
    pub fn pages(&self) -> Result<Vec<Lesson>> {
        let mut config = Config::from_disk(self.root.join("book.toml"))?;
        // Or mdBook would write an empty page for a misspelt name.
        config.build.create_missing = false;
        let folder = self.root.join(&config.book.src);
        let book = MDBook::load_with_config(&self.root, config)?.book;
        // A draft chapter has no file.
        let paths = book.chapters().filter_map(|chapter| chapter.source_path.as_ref());
        paths.map(|path| read(&folder.join(path), self.inserts)).collect()
    }

    /// The pages that have cells.
    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        let mut pages = self.pages()?;
        pages.retain(Lesson::has_cells);
        Ok(pages)
    }

    /// What a session may show beside the simulator's counts, and the kernels for which it holds.
    pub fn recorded(&self) -> Result<Recorded> {
        let mut recorded = self.recordings.for_library();
        for lesson in self.lessons()? {
            recorded.sources.extend(self.recordings.kernels_in(&lesson));
        }
        Ok(recorded)
    }

    /// A lesson by its id, or else a file.
    pub fn find(&self, name: &Path) -> Result<Lesson> {
        let mut known = Vec::new();
        for lesson in self.lessons()? {
            if name.as_os_str().eq_ignore_ascii_case(&lesson.id) {
                return Ok(lesson);
            }
            known.push(lesson.id);
        }
        let is_file_name = name.extension().is_some();
        ensure!(is_file_name, "there is no lesson `{}`. There are: {}", name.display(), known.join(", "));
        read(name, self.inserts)
    }
}

/// A .md or .ipynb file.
fn read(path: &Path, inserts: Inserts) -> Result<Lesson> {
    let text = files::read_text(path, files::MAX_DOCUMENT_BYTES)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let parts = match extension.to_str() {
        Some("ipynb") => ipynb::parse(&text),
        Some("md" | "markdown") => includes::expand(&text, path, inserts).map(|text| fences::parse(&text)),
        _ => bail!("{} is neither a .md nor an .ipynb file", path.display()),
    };
    let parts = parts.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Lesson::new(path, parts))
}
