//! Finds documents by name, and answers what a person can ask of their history.

use super::listing::{Asking, Listing};
use crate::cli::course::{Catalogue, Lesson};
use crate::cli::host::Workspace;
use crate::cli::host::history::Document;
use anyhow::{Result, bail, ensure};
use std::path::Path;

/// Every document that there is, whether or not the person has written in it.
pub struct Shelf {
    documents: Vec<Document>,
}

pub enum Request<'a> {
    Overview,
    List { name: &'a str },
    Show { name: &'a str, number: usize },
    Restore { name: &'a str, number: usize },
}

impl Shelf {
    pub fn new(workspace: &Workspace, catalogue: &Catalogue, lessons: &[Lesson]) -> Shelf {
        let mut documents: Vec<_> = catalogue.0.iter().map(|exercise| workspace.answer_document(exercise)).collect();
        documents.extend(lessons.iter().flat_map(|lesson| workspace.cell_documents(lesson)).map(|cell| cell.document));
        for stored in workspace.stored_cells() {
            if !documents.iter().any(|known| known.file.parent() == stored.file.parent()) {
                documents.push(stored);
            }
        }
        documents.extend(workspace.stored_notebooks());
        documents.extend(workspace.stored_imports());
        Shelf { documents }
    }

    pub fn answer(&self, request: &Request, asking: Asking) -> Result<String> {
        match *request {
            Request::Overview => self.overview(asking),
            Request::List { name } => {
                let texts: Vec<_> = self.listings(Some(name))?.iter().map(|listing| listing.describe(asking)).collect();
                Ok(texts.join("\n"))
            }
            Request::Show { name, number } => self.one(name)?.version(number)?.text(),
            Request::Restore { name, number } => restore(self.one(name)?, number, asking),
        }
    }

    /// With no name, all that hold some work.
    pub fn listings(&self, name: Option<&str>) -> Result<Vec<Listing>> {
        let documents = match name {
            Some(name) => self.find(name)?,
            None => self.with_work()?,
        };
        documents.into_iter().map(Listing::of).collect()
    }

    pub fn one(&self, name: &str) -> Result<&Document> {
        match self.find(name)?[..] {
            [only] => Ok(only),
            ref several => bail!("`{name}` could mean any of these, so name one: {}", names(several)),
        }
    }

    fn with_work(&self) -> Result<Vec<&Document>> {
        let mut found = Vec::new();
        for document in &self.documents {
            if document.holds_work()? {
                found.push(document);
            }
        }
        Ok(found)
    }

    /// A lesson's name stands for its edited cells, and a file's name for the notebooks that have it.
    fn find(&self, name: &str) -> Result<Vec<&Document>> {
        let path = Path::new(name).canonicalize().or_else(|_| std::path::absolute(name)).unwrap_or_default();
        let is_named = |document: &&Document| document.name == name || document.file == path;
        let is_nearly_named = |document: &&Document| plain(&document.name) == plain(name);
        let documents = || self.documents.iter();
        if let Some(named) = documents().find(is_named).or_else(|| documents().find(is_nearly_named)) {
            return Ok(vec![named]);
        }
        let with_work = self.with_work()?;
        let as_lesson = format!("{}:", plain(name));
        let as_file = format!("/{}", plain(name));
        let mut found = with_work.clone();
        found.retain(|document| {
            plain(&document.name).starts_with(&as_lesson) || plain(&document.name).ends_with(&as_file)
        });
        ensure!(
            !found.is_empty(),
            "`{name}` has no history. Name an exercise, a cell such as matmul:3, or a notebook's file. \
             Those that you have written in are: {}",
            names(&with_work)
        );
        Ok(found)
    }

    fn overview(&self, asking: Asking) -> Result<String> {
        let documents = self.with_work()?;
        let Some(first) = documents.first() else { return Ok("You have not changed any answer or cell yet.\n".into()) };
        let mut text = String::from("Versions  Name\n");
        for document in &documents {
            text += &format!("{:8}  {}\n", document.versions()?.len(), document.name);
        }
        Ok(text + &format!("\nName one to list its versions, as in `{}`.\n", asking.list(&first.name)))
    }
}

fn restore(document: &Document, number: usize, asking: Asking) -> Result<String> {
    let kept = document.restore(&document.version(number)?)?;
    let mut text = format!("Version {number} of {} is restored, in {}\n", document.name, document.file.display());
    if let Some(kept) = kept {
        text += &format!("To undo this, run `{}`.\n", asking.restore(&document.name, kept.number));
    }
    Ok(text)
}

/// Capitals, and `_` for `-`, make no difference.
fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

fn names(documents: &[&Document]) -> String {
    let names: Vec<_> = documents.iter().map(|document| document.name.as_str()).collect();
    if names.is_empty() { "none yet".into() } else { names.join(", ") }
}
