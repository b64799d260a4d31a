//! The book as web pages, through mdBook.

use super::lesson::parse;
use super::{Catalogue, Course, Inserts, Lesson, Recordings, book, page};
use crate::cli::host::files;
use crate::cli::host::scratch::Scratch;
use anyhow::{Context, Result};
use mdbook_driver::MDBook;
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
use std::collections::BTreeMap;

/// Every file of the site, by path.
pub fn build(course: &Course) -> Result<BTreeMap<String, Vec<u8>>> {
    let scratch = Scratch::new()?;
    let out = scratch.path().join("site");
    let mut book = MDBook::load(&course.root)?;
    book.config.build.build_dir = out.clone();
    book.with_preprocessor(Cells { recordings: course.recordings.clone(), inserts: course.inserts }).build()?;
    let files = walkdir::WalkDir::new(&out).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files
        .map(|file| Ok((file.path().strip_prefix(&out)?.to_string_lossy().into(), std::fs::read(file.path())?)))
        .collect()
}

pub fn preprocess(inserts: Inserts) -> Result<()> {
    let (context, book) = mdbook_preprocessor::parse_input(std::io::stdin().lock())?;
    let book = Cells { recordings: Recordings::load(Some(&context.root))?, inserts }.run(&context, book)?;
    Ok(serde_json::to_writer(std::io::stdout().lock(), &book)?)
}

struct Cells {
    recordings: Recordings,
    inserts: Inserts,
}

impl Preprocessor for Cells {
    fn name(&self) -> &str {
        "warpbook"
    }

    fn run(&self, context: &PreprocessorContext, mut book: Book) -> Result<Book> {
        let (catalogue, mut result) = (Catalogue::load()?, Ok(()));
        book.for_each_chapter_mut(|chapter| {
            let Some(id) = chapter.source_path.as_ref().and_then(|path| path.file_stem()?.to_str()) else { return };
            let render = || {
                let folder = context.root.join("src");
                let lesson = Lesson {
                    id: id.into(),
                    parts: parse(&book::expand(&files::clean(&chapter.content), &folder, self.inserts)?),
                    folder,
                };
                page::render(&lesson, &self.recordings.of(&lesson), &catalogue)
            };
            match render().with_context(|| format!("cannot render the lesson {id}")) {
                Ok(page) => chapter.content = page,
                Err(why) => result = Err(why),
            }
        });
        result.map(|()| book)
    }
}
