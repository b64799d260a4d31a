//! A learner's answers: one file for each exercise, which the terminal, the book and Jupyter share.
//!
//! There are two ways to write one. [`Workspace::save`] is for an edit of the text that is there.
//! [`Workspace::replace`] is for any other text, and first keeps a backup.

use super::catalogue::Exercise;
use crate::cli::host::{Workspace, files};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;

impl Workspace {
    /// Where the answer belongs. The file may not exist yet.
    pub(super) fn answer_path(&self, exercise: &Exercise) -> PathBuf {
        self.root.join("exercises").join(&exercise.id).join(exercise.file_name())
    }

    /// The answer's file, which starts as the starter.
    pub fn answer_file(&self, exercise: &Exercise) -> Result<PathBuf> {
        let path = self.answer_path(exercise);
        files::write_new(&path, &exercise.starter)?;
        Ok(path)
    }

    pub fn answer(&self, exercise: &Exercise) -> Result<String> {
        files::read_text(&self.answer_file(exercise)?, files::MAX_SOURCE_BYTES)
    }

    pub fn save(&self, exercise: &Exercise, source: &str) -> Result<()> {
        ensure!(source.len() as u64 <= files::MAX_SOURCE_BYTES, "the answer is over the limit of 1 MiB");
        files::write(&self.answer_file(exercise)?, source)
    }

    /// Saves over an answer that its author may not have been looking at. Returns the backup, if one was needed.
    pub fn replace(&self, exercise: &Exercise, source: &str) -> Result<Option<PathBuf>> {
        let path = self.answer_file(exercise)?;
        // As bytes, so that a file which is not text is kept too.
        let old = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_old = |text: &str| text.as_bytes().trim_ascii() == old.trim_ascii();
        let loses_nothing = is_old(source) || is_old(&exercise.starter);
        let backup = if loses_nothing { None } else { Some(self.back_up(exercise, &old)?) };
        self.save(exercise, source)?;
        Ok(backup)
    }

    fn back_up(&self, exercise: &Exercise, answer: &[u8]) -> Result<PathBuf> {
        let time = chrono::Local::now().format("%Y%m%d-%H%M%S");
        // It keeps apart two backups that are made in the same second.
        let digest = files::fingerprint([answer]);
        let name = format!("{time}-{}-{}", &digest[..6], exercise.file_name());
        let path = self.answer_path(exercise).with_file_name("backups").join(name);
        files::write_new(&path, answer)?;
        Ok(path)
    }
}
