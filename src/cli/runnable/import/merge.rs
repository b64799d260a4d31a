//! Joins one editor's texts from a browser to one document, and loses neither side.
//!
//! Every text that comes goes into the history. The browser's present text also becomes the
//! document's, if the document is untouched or the browser's was made from it. Otherwise the person
//! chooses. page/transfer/merge.js has the same rule.

use super::file::{Text, Written};
use crate::cli::host::files;
use crate::cli::host::history::{self, Document, Edit, Reason};
use anyhow::Result;
use std::collections::HashMap;

pub struct Merged {
    pub document: Document,
    pub fate: Fate,
    pub new_versions: usize,
}

/// What became of the browser's present text.
pub enum Fate {
    Taken,
    /// The document has it already, or it is nobody's work.
    Unchanged,
    /// The document has another, and this is the version that holds the browser's.
    InHistory {
        number: usize,
    },
}

/// The texts that a history holds, with the reasons for each.
struct Known(HashMap<String, Vec<Reason>>);

impl Known {
    fn of(document: &Document) -> Result<Known> {
        let mut known = Known(HashMap::new());
        for version in document.versions()? {
            known.add(&version.text()?, version.reason);
        }
        Ok(known)
    }

    fn holds(&self, text: &str) -> bool {
        self.0.contains_key(&plain(text))
    }

    /// Returns whether that is news. A known text is news only with a check's result.
    fn add(&mut self, text: &str, reason: Reason) -> bool {
        let reasons = self.0.entry(plain(text)).or_default();
        let is_verdict = matches!(reason, Reason::Passed | Reason::Failed);
        let is_news = reasons.is_empty() || (is_verdict && !reasons.contains(&reason));
        reasons.push(reason);
        is_news
    }
}

fn plain(text: &str) -> String {
    files::clean(text).trim().into()
}

pub fn merge(document: Document, theirs: &Written) -> Result<Merged> {
    let is_work = |text: &&Text| !document.is_original(&text.source()) && !text.source().trim().is_empty();
    let present = theirs.present.as_ref().filter(is_work);
    let mut known = Known::of(&document)?;
    let was_seen_before = present.is_some_and(|text| known.holds(&text.source()));

    let mut new_versions = 0;
    for text in theirs.versions.iter().filter(is_work).chain(present) {
        if known.add(&text.source(), text.reason()) {
            document.add_version(text.source(), text.reason(), text.time())?;
            new_versions += 1;
        }
    }
    let fate = match present {
        None => Fate::Unchanged,
        Some(text) => settle(&document, &text.source(), &theirs.versions, was_seen_before)?,
    };
    Ok(Merged { document, fate, new_versions })
}

/// Decides which text is the present one. A text that was seen before has been turned down or left behind.
fn settle(document: &Document, theirs: &str, their_versions: &[Text], was_seen_before: bool) -> Result<Fate> {
    // A file that is not text has nothing in common with the browser's, and stays.
    if let Ok(ours) = document.text() {
        let is_ours = |text: &str| history::is_same(text.as_bytes(), ours.as_bytes());
        if is_ours(theirs) {
            return Ok(Fate::Unchanged);
        }
        let follows_ours = document.is_original(&ours) || their_versions.iter().any(|text| is_ours(&text.source()));
        let is_wanted = follows_ours && !was_seen_before && history::require_source(theirs).is_ok();
        if is_wanted && document.edit(&ours, theirs, Reason::Import)? == Edit::Saved {
            return Ok(Fate::Taken);
        }
    }
    let version = document.version_with(theirs)?;
    Ok(version.map_or(Fate::Unchanged, |version| Fate::InHistory { number: version.number }))
}
