//! One history for everything that a person writes.
//!
//! A [`Document`] is a file, and a folder of the versions that it has had. Every write goes through it,
//! and first keeps the text that would be lost. A version is a plain file that never changes and is never
//! removed. Its name says all that is known about it, so there is no index to damage, and two
//! histories are merged by copying their files together.

mod version;

pub use version::{Reason, Version};

use super::{Workspace, files};
use anyhow::{Context, Result, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A text that is left alone for longer than this is no longer being typed.
const PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Document {
    /// What a person calls it.
    pub name: String,
    /// Its present text. The file may not exist yet.
    pub file: PathBuf,
    /// The text that it starts with. That is nobody's work, so it is never kept.
    pub original: String,
    backups: PathBuf,
    lock: PathBuf,
}

/// What became of an edit.
#[derive(PartialEq)]
pub enum Edit {
    Saved,
    /// The text that was edited is no longer the present one, so nothing was written.
    Overtaken,
}

impl Workspace {
    /// A document whose versions are kept in `folder`, under `backups`.
    pub fn document(&self, name: String, file: PathBuf, original: &str, folder: &Path) -> Document {
        let lock = self.root.join(".history.lock");
        Document { name, file, original: original.into(), backups: folder.join("backups"), lock }
    }
}

impl Document {
    pub fn text(&self) -> Result<String> {
        if !self.file.exists() {
            return Ok(self.original.clone());
        }
        files::read_text(&self.file, files::MAX_SOURCE_BYTES)
    }

    pub fn is_original(&self, text: &str) -> bool {
        is_same(text.as_bytes(), self.original.as_bytes())
    }

    /// Whether there is anything of a person's here.
    pub fn holds_work(&self) -> Result<bool> {
        let is_edited = self.bytes()?.is_some_and(|bytes| !is_same(&bytes, self.original.as_bytes()));
        Ok(is_edited || !self.versions()?.is_empty())
    }

    /// Oldest first.
    pub fn versions(&self) -> Result<Vec<Version>> {
        version::all_in(&self.backups).with_context(|| format!("cannot read {}", self.backups.display()))
    }

    pub fn version(&self, number: usize) -> Result<Version> {
        let versions = self.versions()?;
        let count = versions.len();
        let found = versions.into_iter().find(|version| version.number == number);
        found.with_context(|| format!("{} has no version {number}: its history holds {count}", self.name))
    }

    /// The newest version that has this text.
    pub fn version_with(&self, text: &str) -> Result<Option<Version>> {
        Ok(self.versions()?.into_iter().rfind(|version| version.holds(text.as_bytes())))
    }

    /// Writes any text. Returns the version that keeps the old one, unless nothing was lost.
    pub fn replace(&self, text: impl AsRef<[u8]>, reason: Reason) -> Result<Option<Version>> {
        let _lock = files::lock(&self.lock, || ())?;
        self.keep_and_write(text.as_ref(), reason)
    }

    pub fn reset(&self) -> Result<Option<Version>> {
        self.replace(&self.original, Reason::Reset)
    }

    pub fn restore(&self, version: &Version) -> Result<Option<Version>> {
        self.replace(version.bytes()?, Reason::Restore)
    }

    /// Writes `text`, which its author made from `base`.
    ///
    /// An editor saves at every pause in the typing. A step that only adds text loses nothing, so it
    /// makes no version.
    pub fn edit(&self, base: &str, text: &str, reason: Reason) -> Result<Edit> {
        let _lock = files::lock(&self.lock, || ())?;
        if self.text()? != base {
            return Ok(Edit::Overtaken);
        }
        if reason == Reason::Edit && only_adds(base, text) && self.is_being_typed() {
            files::write(&self.file, text)?;
        } else {
            self.keep_and_write(text.as_bytes(), reason)?;
        }
        Ok(Edit::Saved)
    }

    /// Adds a text to the history, and leaves the present one alone.
    pub fn keep(&self, text: impl AsRef<[u8]>, reason: Reason) -> Result<Option<Version>> {
        let text = text.as_ref();
        if is_same(text, self.original.as_bytes()) || text.trim_ascii().is_empty() {
            return Ok(None);
        }
        let mut time = Utc::now();
        if let Some(newest) = self.versions()?.pop() {
            // These are looked for later: to undo a reset, and to recover lost progress.
            let is_news = matches!(reason, Reason::Reset | Reason::Passed) && newest.reason != reason;
            if newest.holds(text) && !is_news {
                return Ok(Some(newest));
            }
            // The machines that share a workspace may disagree about the time.
            time = time.max(newest.time + TimeDelta::microseconds(1));
        }
        let path = self.add_version(text, reason, time)?;
        let kept = self.versions()?.into_iter().find(|version| version.path == path);
        kept.with_context(|| format!("{} has gone", path.display())).map(Some)
    }

    /// The same text, reason and time always give the same version, however often it is added. Returns its file.
    pub fn add_version(&self, text: impl AsRef<[u8]>, reason: Reason, time: DateTime<Utc>) -> Result<PathBuf> {
        let file_name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let path = self.backups.join(version::file_name(time, text.as_ref(), reason, &file_name));
        files::write_new(&path, text)?;
        Ok(path)
    }

    fn keep_and_write(&self, text: &[u8], reason: Reason) -> Result<Option<Version>> {
        let kept = match self.bytes()? {
            Some(old) if !is_same(&old, text) => self.keep(old, reason)?,
            _ => None,
        };
        files::write(&self.file, text)?;
        Ok(kept)
    }

    /// As bytes, so that a file which is not text is kept too.
    fn bytes(&self) -> Result<Option<Vec<u8>>> {
        match std::fs::read(&self.file) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(why) if why.kind() == ErrorKind::NotFound => Ok(None),
            Err(why) => Err(why).with_context(|| format!("cannot read {}", self.file.display())),
        }
    }

    fn is_being_typed(&self) -> bool {
        let written = std::fs::metadata(&self.file).and_then(|file| file.modified());
        written.is_ok_and(|time| time.elapsed().unwrap_or_default() < PAUSE)
    }
}

/// Refuses a text that could not be read back.
pub fn require_source(text: &str) -> Result<()> {
    ensure!(text.len() as u64 <= files::MAX_SOURCE_BYTES, "the text is over the limit of 1 MiB");
    ensure!(!text.contains('\0'), "the text holds a zero byte, so it cannot be source code");
    Ok(())
}

/// Line endings, a byte-order mark and space at the two ends make no difference.
pub fn is_same(one: &[u8], other: &[u8]) -> bool {
    match (str::from_utf8(one), str::from_utf8(other)) {
        (Ok(one), Ok(other)) => files::clean(one).trim() == files::clean(other).trim(),
        _ => one == other,
    }
}

/// Whether `new` is `old` with something put in at one place.
fn only_adds(old: &str, new: &str) -> bool {
    let same_at_start = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    new.as_bytes()[same_at_start..].ends_with(&old.as_bytes()[same_at_start..])
}

#[cfg(test)]
mod tests;
