//! The book as web pages, through mdBook.
//!
//! Our part is one preprocessor, which puts HTML in place of each cell. It runs inside this process
//! for `warpbook book` and `warpbook serve`. Stock mdBook starts it as `warpbook preprocess`.

use super::book::Course;
use super::catalogue::Catalogue;
use super::includes::{self, Inserts};
use super::lesson::Lesson;
use super::recording::Recordings;
use super::{fences, page, unindexed};
use crate::cli::host::files;
use crate::cli::host::scratch::Scratch;
use anyhow::{Context, Result, ensure};
use mdbook_driver::MDBook;
use mdbook_preprocessor::book::{Book, BookItem, Chapter};
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
use std::collections::BTreeMap;
use std::path::Path;

/// Every file's contents, by its path within the site.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A page that has no file in the book's folder, and no cells.
pub struct Appendix {
    pub title: &'static str,
    pub file_name: &'static str,
    pub markdown: &'static str,
}

pub fn build(course: &Course) -> Result<Files> {
    build_with(course, &[])
}

pub fn build_with(course: &Course, appendices: &[Appendix]) -> Result<Files> {
    // mdBook empties its destination, so it never gets a folder of the user's.
    let scratch = Scratch::new()?;
    let out = scratch.path().join("site");
    let mut book = MDBook::load(&course.root)?;
    book.config.build.build_dir = out.clone();
    for appendix in appendices {
        append(&mut book.book, appendix)?;
    }
    book.with_preprocessor(Cells { recordings: course.recordings.clone(), inserts: course.inserts });
    book.build()?;

    let mut site = Files::new();
    for entry in walkdir::WalkDir::new(&out) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&out)?.to_string_lossy();
            let mut contents = std::fs::read(entry.path())?;
            if name.ends_with(".html")
                && let Ok(page) = str::from_utf8(&contents)
            {
                contents = unindexed::reveal(page).into();
            }
            site.insert(name.into(), contents);
        }
    }
    Ok(site)
}

fn append(book: &mut Book, appendix: &Appendix) -> Result<()> {
    let Appendix { title, file_name, markdown } = *appendix;
    let is_taken = book.chapters().any(|chapter| chapter.path.as_deref() == Some(Path::new(file_name)));
    ensure!(!is_taken, "this site has a page {file_name} of its own: give the book's page another name");
    let chapter = Chapter { source_path: None, ..Chapter::new(title, markdown.into(), file_name, Vec::new()) };
    book.push_item(BookItem::Chapter(chapter));
    Ok(())
}

/// Reads a book from stock mdBook on stdin, and gives it back on stdout.
pub fn preprocess(inserts: Inserts) -> Result<()> {
    let (context, book) = mdbook_preprocessor::parse_input(std::io::stdin().lock())?;
    let cells = Cells { recordings: Recordings::load(Some(&context.root))?, inserts };
    let book = cells.run(&context, book)?;
    Ok(serde_json::to_writer(std::io::stdout().lock(), &book)?)
}

struct Cells {
    recordings: Recordings,
    inserts: Inserts,
}

impl Cells {
    /// `included` is the text of the file at `path`, after mdBook has filled in its includes.
    fn render(&self, path: &Path, included: &str, catalogue: &Catalogue) -> Result<String> {
        let written = files::read_text(path, files::MAX_DOCUMENT_BYTES)?;
        let text = includes::finish(&written, included, self.inserts)?;
        let lesson = Lesson::new(path, fences::parse(&text));
        page::render(&lesson, &self.recordings.of(&lesson), catalogue)
    }
}

impl Preprocessor for Cells {
    fn name(&self) -> &str {
        "warpbook"
    }

    fn run(&self, context: &PreprocessorContext, mut book: Book) -> Result<Book> {
        let catalogue = Catalogue::load()?;
        let folder = context.root.join(&context.config.book.src);
        let mut result = Ok(());
        book.for_each_chapter_mut(|chapter| {
            let Some(path) = &chapter.source_path else { return };
            match self.render(&folder.join(path), &chapter.content, &catalogue) {
                Ok(page) => chapter.content = page,
                Err(why) => result = Err(why).with_context(|| format!("cannot render the lesson {}", path.display())),
            }
        });
        result?;
        Ok(book)
    }
}
