//! What each lesson's cells gave on a real GPU, for readers and for learners who have none.
//!
//! A recorded cell has a key: a digest of its code and of all the code that ran before it. When the
//! lesson no longer gives that key, the outputs are still shown, but are marked as stale.

use super::lesson::{Kind, Lesson};
use super::output::Output;
use crate::cli::host::workspace::{RECORDINGS, Workspace};
use crate::cli::host::{embedded, files};
use anyhow::{Context, Result};
use include_dir::Dir;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use warpbook::Card;
use warpbook::internal::{Recorded, Rich};

const FORMAT: u64 = 1;
/// If lessons were recorded on several cards, the simulator shows the properties of this one's.
const CARD_LESSON: &str = "device-query";

/// One cell's outputs, with their origin.
#[derive(Clone, Default)]
pub struct Shown {
    pub outputs: Vec<Output>,
    /// Where and when they were recorded. `None` for a run that has just happened.
    pub label: Option<String>,
    pub is_stale: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    format: u64,
    card: Card,
    date: String,
    /// Every cell but the exercises.
    cells: Vec<RecordedCell>,
}

#[derive(Clone, Serialize, Deserialize)]
struct RecordedCell {
    key: String,
    outputs: Vec<Output>,
}

impl Recording {
    /// `shown` has an entry for every cell.
    pub fn save(lesson: &Lesson, shown: &[Shown], card: Card, folder: &Path) -> Result<()> {
        let mut cells = Vec::new();
        for (key, shown) in keys(lesson).into_iter().zip(shown) {
            if let Some(key) = key {
                cells.push(RecordedCell { key, outputs: shown.outputs.clone() });
            }
        }
        let recording = Recording { format: FORMAT, card, date: chrono::Utc::now().date_naive().to_string(), cells };
        files::write(&folder.join(format!("{}.json", lesson.id)), serde_json::to_string_pretty(&recording)? + "\n")
    }

    /// `key` is the one that the lesson gives today.
    fn show(&self, index: usize, key: &str) -> Option<Shown> {
        let cell = self.cells.get(index)?;
        let is_stale = cell.key != key;
        let mut label = format!("Recorded on {} (driver {}), {}", self.card.name, self.card.driver, self.date);
        if is_stale {
            label += ". Stale: the code has changed since";
        }
        Some(Shown { outputs: cell.outputs.clone(), label: Some(label), is_stale })
    }
}

/// By lesson.
#[derive(Clone, Default)]
pub struct Recordings(BTreeMap<String, Recording>);

impl Recordings {
    /// Those of a book folder, or the built-in ones. Any in `WARPBOOK_RECORDINGS` take their place.
    /// Without that variable, a rehearsal's take the place of the built-in ones.
    pub fn load(book: Option<&Path>) -> Result<Recordings> {
        let mut recordings = Recordings::default();
        let mut replacements = files::folder_in("WARPBOOK_RECORDINGS");
        match book {
            Some(book) => recordings.add_folder(&book.join("recordings"))?,
            None => {
                recordings.add_built_in()?;
                replacements = replacements.or_else(rehearsal_folder);
            }
        }
        if let Some(folder) = replacements {
            recordings.add_folder(&folder)?;
        }
        Ok(recordings)
    }

    fn add_built_in(&mut self) -> Result<()> {
        let Some(folder) = embedded::BOOK.get_dir("recordings") else { return Ok(()) };
        for file in folder.files() {
            let recording = serde_json::from_slice(file.contents()).context("a built-in recording is damaged")?;
            self.add(file.path(), recording);
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        // The folder is made by the first recording.
        let Ok(entries) = std::fs::read_dir(folder) else { return Ok(()) };
        for entry in entries.flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|extension| extension == "json") {
                self.add(&path, files::read_versioned(&path, FORMAT)?);
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, recording: Recording) {
        let lesson = path.file_stem().unwrap_or_default().to_string_lossy();
        self.0.insert(lesson.into(), recording);
    }

    /// An entry for every cell. One with no recording counts as stale, unless it is an exercise.
    pub fn of(&self, lesson: &Lesson) -> Vec<Shown> {
        let recording = self.0.get(&lesson.id);
        let mut all = Vec::new();
        let mut index = 0;
        for key in keys(lesson) {
            let Some(key) = key else {
                all.push(Shown::default());
                continue;
            };
            let shown = recording.and_then(|recording| recording.show(index, &key));
            all.push(shown.unwrap_or(Shown { is_stale: true, ..Shown::default() }));
            index += 1;
        }
        all
    }

    /// The texts of the lesson's kernels that are still as they were recorded.
    pub fn kernels_in(&self, lesson: &Lesson) -> Vec<String> {
        let mut texts = Vec::new();
        for (cell, _) in lesson.cells().zip(self.of(lesson)).filter(|(_, shown)| !shown.is_stale) {
            match cell.kind {
                Kind::Cuda => texts.push(cell.source.clone()),
                Kind::Rust => {
                    texts.extend(files_named_in(&cell.source, "kernels", &embedded::KERNELS));
                    texts.extend(kernels_in_strings(&cell.source));
                }
                Kind::Program(_) | Kind::Exercise { .. } => {}
            }
        }
        texts.iter().map(|text| text.trim().into()).collect()
    }

    /// What the simulator shows beside its counts.
    pub fn for_library(&self) -> Recorded {
        let mut recorded = Recorded::default();
        for (lesson, recording) in &self.0 {
            if recorded.card.is_none() || lesson == CARD_LESSON {
                let mut card = recording.card.clone();
                card.recorded = Some(recording.date.clone());
                recorded.card = Some(card);
            }
            let outputs = recording.cells.iter().flat_map(|cell| &cell.outputs);
            for rich in outputs.filter_map(Output::display) {
                if let Some(timings) = rich.other.get(Rich::TIMINGS) {
                    recorded.add(timings.clone(), &recording.date);
                }
            }
        }
        recorded
    }
}

fn rehearsal_folder() -> Option<PathBuf> {
    let workspace = Workspace::open().ok()?;
    Some(workspace.class_folder().join(RECORDINGS))
}

/// Each cell's key. An exercise has none, as it is never recorded.
fn keys(lesson: &Lesson) -> Vec<Option<String>> {
    let mut keys = Vec::new();
    let mut previous = String::new();
    for cell in lesson.cells() {
        if cell.is_exercise() {
            keys.push(None);
            continue;
        }
        if cell.stands_alone() {
            keys.push(Some(files::fingerprint([&cell.source])));
            continue;
        }
        let mut parts = vec![previous, cell.source.clone()];
        parts.extend(files_named_in(&cell.source, "kernels", &embedded::KERNELS));
        parts.extend(files_named_in(&cell.source, "peers", &embedded::PEERS));
        previous = files::fingerprint(parts);
        keys.push(Some(previous.clone()));
    }
    keys
}

/// Those that a Rust cell may give to `gpu.compile`.
fn kernels_in_strings(source: &str) -> Vec<String> {
    struct Strings(Vec<String>);
    impl syn::visit::Visit<'_> for Strings {
        fn visit_lit_str(&mut self, string: &syn::LitStr) {
            self.0.push(string.value());
        }
    }

    let mut strings = Strings(Vec::new());
    if source.contains("__global__")
        && let Ok(block) = syn::parse_str(&format!("{{{source}\n}}"))
    {
        syn::visit::visit_block(&mut strings, &block);
    }
    strings.0
}

/// The texts of the files that a cell uses through the library's constants, such as `kernels::VECTOR_ADD`.
fn files_named_in(source: &str, module: &str, folder: &Dir) -> Vec<String> {
    let words: Vec<_> = source.split(|next: char| !next.is_alphanumeric() && !"_:".contains(next)).collect();
    let mut texts = Vec::new();
    for file in folder.files() {
        let name = file.path().with_extension("").to_string_lossy().to_uppercase();
        let constant = format!("{module}::{name}");
        if words.contains(&constant.as_str())
            && let Some(text) = file.contents_utf8()
        {
            texts.push(files::clean(text));
        }
    }
    texts
}
