//! A kept version, and the name of its file.
//!
//! | Format | Name | Its time is |
//! |---|---|---|
//! | 2 | `v2-20270131T090500.250000Z-3d37ab-reset-kernel.cu` | UTC |
//! | 1, only read | `20270131-090500-3d37ab-kernel.cu` | local |
//!
//! A file with any other name is a version too, from the time when it was last written.

use crate::cli::host::files;
use anyhow::{Context, Result};
use chrono::{DateTime, Local, NaiveDateTime, Utc};
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const TIME_IN_FORMAT_2: &str = "v2-%Y%m%dT%H%M%S%.6fZ-";
const TIME_IN_FORMAT_1: &str = "%Y%m%d-%H%M%S-";

/// Why a version was kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Edit,
    Reset,
    Conflict,
    Notebook,
    Restore,
    Renewal,
    Import,
    Passed,
    Failed,
    /// The file's name does not say.
    Backup,
}

impl Reason {
    pub fn description(self) -> &'static str {
        match self {
            Reason::Edit => "before an edit",
            Reason::Reset => "before a reset",
            Reason::Conflict => "not chosen in a conflict",
            Reason::Notebook => "before a notebook's cell replaced it",
            Reason::Restore => "before another version was restored",
            Reason::Renewal => "before the notebook was written again",
            Reason::Import => "from a browser",
            Reason::Passed => "passed its check",
            Reason::Failed => "failed its check",
            Reason::Backup => "a backup",
        }
    }

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn from_word(word: &str) -> Reason {
        Reason::deserialize(StrDeserializer::<Error>::new(word)).unwrap_or(Reason::Backup)
    }
}

pub struct Version {
    /// The oldest is 1.
    pub number: usize,
    /// Unlike the number, it stays the same when older versions are added.
    pub id: String,
    pub time: DateTime<Utc>,
    pub reason: Reason,
    pub path: PathBuf,
}

impl Version {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.path).with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// For showing. Bytes that are not text become a replacement character.
    pub fn text(&self) -> Result<String> {
        Ok(files::clean(&String::from_utf8_lossy(&self.bytes()?)))
    }

    pub(super) fn holds(&self, text: &[u8]) -> bool {
        self.bytes().is_ok_and(|kept| super::is_same(&kept, text))
    }

    fn of(path: PathBuf, id: String) -> std::io::Result<Version> {
        let mut reason = Reason::Backup;
        let time = if let Ok((time, rest)) = NaiveDateTime::parse_and_remainder(&id, TIME_IN_FORMAT_2) {
            let after_the_digest = rest.split('-').nth(1);
            reason = Reason::from_word(after_the_digest.unwrap_or_default());
            time.and_utc()
        } else if let Ok((time, _)) = NaiveDateTime::parse_and_remainder(&id, TIME_IN_FORMAT_1)
            && let Some(local) = time.and_local_timezone(Local).earliest()
        {
            local.to_utc()
        } else {
            std::fs::metadata(&path)?.modified()?.into()
        };
        Ok(Version { number: 0, id, time, reason, path })
    }
}

/// It ends with the document's own file name, so that an editor knows the language.
pub fn file_name(time: DateTime<Utc>, text: &[u8], reason: Reason, document: &str) -> String {
    // It keeps apart two versions of the same moment.
    let digest = files::fingerprint([text]);
    format!("{}{}-{}-{document}", time.format(TIME_IN_FORMAT_2), &digest[..6], reason.word())
}

/// Oldest first.
pub fn all_in(folder: &Path) -> std::io::Result<Vec<Version>> {
    let entries = match std::fs::read_dir(folder) {
        Err(why) if why.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut versions = Vec::new();
    for entry in entries {
        let entry = entry?;
        let id = entry.file_name().to_string_lossy().into_owned();
        // A hidden file is still being written, or is an editor's.
        if !id.starts_with('.') && entry.path().is_file() {
            versions.push(Version::of(entry.path(), id)?);
        }
    }
    versions.sort_by(|one, other| one.time.cmp(&other.time).then_with(|| one.id.cmp(&other.id)));
    for (number, version) in (1..).zip(&mut versions) {
        version.number = number;
    }
    Ok(versions)
}
