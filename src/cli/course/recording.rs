//! What each lesson's cells gave on a real GPU.

use super::{Lesson, Output};
use crate::cli::host::workspace::{RECORDINGS, Workspace};
use crate::cli::host::{embedded, files};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use warpbook::Card;
use warpbook::internal::{Recorded, Rich};

const FORMAT: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    format: u64,
    card: Card,
    date: String,
    /// The Rust and CUDA cells.
    cells: Vec<RecordedCell>,
}

#[derive(Clone, Serialize, Deserialize)]
struct RecordedCell {
    key: String,
    outputs: Vec<Output>,
}

/// One cell's outputs, with their origin.
#[derive(Clone, Default)]
pub struct Shown {
    pub outputs: Vec<Output>,
    /// Empty for a run that has just happened.
    pub label: String,
    pub is_stale: bool,
}

/// By lesson.
#[derive(Clone)]
pub struct Recordings(BTreeMap<String, Recording>);

/// For each Rust and CUDA cell, a digest of it, of all before it, and of the kernels and scripts that they name.
fn keys(lesson: &Lesson) -> Vec<String> {
    let named = |source: &str| {
        let files = [("kernels", &embedded::KERNELS), ("peers", &embedded::PEERS)]
            .into_iter()
            .flat_map(|(module, folder)| folder.files().map(move |file| (module, file)));
        let constant =
            |module, path: &Path| format!("{module}::{}", path.with_extension("").display().to_string().to_uppercase());
        let words: Vec<_> = source.split(|next: char| !next.is_alphanumeric() && !"_:".contains(next)).collect();
        files
            .filter(|(module, file)| words.contains(&constant(*module, file.path()).as_str()))
            .filter_map(|(_, file)| file.contents_utf8())
            .map(files::clean)
            .collect::<Vec<_>>()
    };
    let chain = |key: &mut String, cell: &super::Cell| {
        *key = files::fingerprint([key.clone(), cell.source.clone()].into_iter().chain(named(&cell.source)));
        Some(key.clone())
    };
    lesson.cells().filter(|cell| !cell.is_exercise()).scan(String::new(), chain).collect()
}

impl Recording {
    /// `shown` has an entry for every cell.
    pub fn save(lesson: &Lesson, shown: &[Shown], card: Card, folder: &Path) -> Result<()> {
        let outputs =
            lesson.cells().zip(shown).filter(|(cell, _)| !cell.is_exercise()).map(|(_, shown)| shown.outputs.clone());
        let cells = keys(lesson).into_iter().zip(outputs).map(|(key, outputs)| RecordedCell { key, outputs }).collect();
        let recording = Recording { format: FORMAT, card, date: chrono::Utc::now().date_naive().to_string(), cells };
        files::write(&folder.join(format!("{}.json", lesson.id)), serde_json::to_string_pretty(&recording)? + "\n")
    }
}

impl Recordings {
    /// Those of a book folder, or the built-in ones. Any in `WARPBOOK_RECORDINGS`, or else from a rehearsal, take their place.
    pub fn load(book: Option<&Path>) -> Result<Recordings> {
        let id = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let rehearsed = || Some(Workspace::open().ok().filter(|_| book.is_none())?.class_folder().join(RECORDINGS));
        let mut all = BTreeMap::new();
        for file in embedded::BOOK
            .get_dir("recordings")
            .filter(|_| book.is_none())
            .into_iter()
            .flat_map(|folder| folder.files())
        {
            all.insert(
                id(file.path()),
                serde_json::from_slice(file.contents()).context("a built-in recording is damaged")?,
            );
        }
        let folders = book
            .map(|book| book.join("recordings"))
            .into_iter()
            .chain(files::folder_in("WARPBOOK_RECORDINGS").or_else(rehearsed));
        for path in folders
            .flat_map(|folder| std::fs::read_dir(folder).into_iter().flatten().flatten())
            .map(|entry| entry.path())
        {
            if path.extension().is_some_and(|extension| extension == "json") {
                all.insert(id(&path), files::read_versioned(&path, FORMAT)?);
            }
        }
        Ok(Recordings(all))
    }

    /// An entry for every cell. One with no recording counts as stale.
    pub fn of(&self, lesson: &Lesson) -> Vec<Shown> {
        let mut keys = keys(lesson).into_iter().enumerate();
        let recorded = |(index, key): (usize, String)| {
            let Some((recording, cell)) =
                self.0.get(&lesson.id).and_then(|recording| Some((recording, recording.cells.get(index)?)))
            else {
                return Shown { is_stale: true, ..Shown::default() };
            };
            let (card, is_stale) = (&recording.card, cell.key != key);
            let warning = if is_stale { ". Stale: the code has changed since" } else { "" };
            Shown {
                outputs: cell.outputs.clone(),
                label: format!("Recorded on {} (driver {}), {}{warning}", card.name, card.driver, recording.date),
                is_stale,
            }
        };
        lesson
            .cells()
            .map(|cell| if cell.is_exercise() { None } else { keys.next() }.map(recorded).unwrap_or_default())
            .collect()
    }

    /// What the simulator shows beside its counts.
    pub fn for_library(&self) -> Recorded {
        let mut recorded = Recorded::default();
        for recording in self.0.values() {
            let mut card = recording.card.clone();
            card.recorded = Some(recording.date.clone());
            recorded.card.get_or_insert(card);
            for output in recording.cells.iter().flat_map(|cell| &cell.outputs) {
                if let Output::Display(Rich { other, .. }) = output {
                    other
                        .get(Rich::TIMINGS)
                        .into_iter()
                        .for_each(|timings| recorded.add(timings.clone(), &recording.date));
                }
            }
        }
        recorded
    }
}
