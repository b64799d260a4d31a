//! The learner's own folder: their answers and their progress.

use super::Exercise;
use crate::cli::host::Workspace;
use crate::cli::host::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

const FORMAT: u64 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub solved: bool,
    pub checks: u32,
    /// How many have been revealed.
    pub hints: usize,
    pub saw_solution: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    format: u64,
    exercises: BTreeMap<String, Entry>,
}

impl Progress {
    pub fn of(&self, exercise: &Exercise) -> Entry {
        self.exercises.get(&exercise.id).cloned().unwrap_or_default()
    }
}

impl Workspace {
    /// The answer's file, which starts as the starter.
    pub fn answer_file(&self, exercise: &Exercise) -> Result<PathBuf> {
        let path = self.root.join("exercises").join(&exercise.id).join(exercise.file_name());
        files::write_new(&path, &exercise.starter).map(|()| path)
    }

    pub fn answer(&self, exercise: &Exercise) -> Result<String> {
        files::read_text(&self.answer_file(exercise)?, files::MAX_SOURCE_BYTES)
    }

    pub fn save(&self, exercise: &Exercise, source: &str) -> Result<()> {
        anyhow::ensure!(source.len() as u64 <= files::MAX_SOURCE_BYTES, "the answer is over the limit of 1 MiB");
        files::write(&self.answer_file(exercise)?, source)
    }

    /// Saves over an answer that its author may not have been looking at. Returns the backup, if one was needed.
    pub fn replace(&self, exercise: &Exercise, source: &str) -> Result<Option<PathBuf>> {
        let path = self.answer_file(exercise)?;
        let old = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_worth_keeping =
            ![source, &exercise.starter].iter().any(|text| text.as_bytes().trim_ascii() == old.trim_ascii());
        let name = format!(
            "{}-{}-{}",
            chrono::Local::now().format("%Y%m%d-%H%M%S"),
            &files::fingerprint([&old])[..6],
            exercise.file_name()
        );
        let backup = is_worth_keeping.then(|| path.with_file_name("backups").join(name));
        backup.iter().try_for_each(|backup| files::write_new(backup, &old))?;
        self.save(exercise, source).map(|()| backup)
    }

    pub fn progress(&self) -> Result<Progress> {
        let path = self.root.join("progress.json");
        if path.exists() {
            files::read_versioned(&path, FORMAT)
        } else {
            Ok(Progress { format: FORMAT, exercises: BTreeMap::new() })
        }
    }

    /// Safe while another process does the same.
    pub fn update(&self, exercise: &Exercise, change: impl FnOnce(&mut Entry)) -> Result<Entry> {
        let _lock = files::lock(&self.root.join(".progress.lock"), || ())?;
        let mut progress = self.progress()?;
        change(progress.exercises.entry(exercise.id.clone()).or_default());
        files::write(&self.root.join("progress.json"), serde_json::to_string_pretty(&progress)? + "\n")?;
        Ok(progress.of(exercise))
    }

    pub fn reveal_hint(&self, exercise: &Exercise) -> Result<Entry> {
        self.update(exercise, |entry| entry.hints = exercise.about.hints.len().min(entry.hints + 1))
    }

    /// As `list --json` and the book's sidebar have it.
    pub fn summary(&self, exercises: &[Exercise]) -> Result<serde_json::Value> {
        let progress = self.progress()?;
        let entry = |exercise: &Exercise| {
            let (about, entry) = (&exercise.about, progress.of(exercise));
            let (kind, path) = (
                if exercise.is_kernel() { "kernel" } else { "host" },
                self.root.join("exercises").join(&exercise.id).join(exercise.file_name()),
            );
            serde_json::json!({"id": exercise.id, "title": about.title, "lesson": about.lesson, "minutes": about.minutes, "kind": kind,
                "solved": entry.solved, "checks": entry.checks, "file": path.to_string_lossy()})
        };
        Ok(serde_json::json!({"exercises": exercises.iter().map(entry).collect::<Vec<_>>()}))
    }
}
