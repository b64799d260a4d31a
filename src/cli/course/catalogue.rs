//! An exercise is a folder of data. docs/exercises.md describes it.

use crate::cli::host::{embedded, files};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;
use warpbook::internal::judge::Spec;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    format: u64,
    pub title: String,
    #[serde(default)]
    pub lesson: String,
    pub minutes: u32,
    starter_fails: Option<String>,
    #[serde(default)]
    pub hints: Vec<String>,
    /// `None` for a host exercise.
    pub kernel: Option<Spec>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Exercise {
    pub id: String,
    pub about: About,
    pub task: String,
    pub starter: String,
    pub solution: String,
    pub explanation: String,
    /// reference.c or check.rs.
    pub judge: String,
}

impl Exercise {
    fn load(id: &str, folder: &Path, read: &dyn Fn(&Path) -> Result<String>) -> Result<Exercise> {
        ensure!(
            id.chars().all(|next| next.is_ascii_alphanumeric() || "-_".contains(next)),
            "the exercise name `{id}` may hold only letters, digits, - and _"
        );
        let folder = folder.join(id);
        let file = |name: &str| read(&folder.join(name));
        let about: About = files::parse_toml(&file("exercise.toml")?, folder.join("exercise.toml").display())?;
        about
            .kernel
            .iter()
            .try_for_each(Spec::validate)
            .with_context(|| format!("cannot use {}", folder.join("exercise.toml").display()))?;
        let (extension, judge) = if about.kernel.is_some() { ("cu", "reference.c") } else { ("rs", "check.rs") };
        let (starter, solution) = (file(&format!("starter.{extension}"))?, file(&format!("solution.{extension}"))?);
        Ok(Exercise {
            id: id.to_lowercase(),
            about,
            task: file("task.md")?,
            starter,
            solution,
            explanation: file("explanation.md")?,
            judge: file(judge)?,
        })
    }

    pub fn is_kernel(&self) -> bool {
        self.about.kernel.is_some()
    }

    pub fn file_name(&self) -> &'static str {
        if self.is_kernel() { "kernel.cu" } else { "answer.rs" }
    }

    /// As a highlighter knows it.
    pub fn language(&self) -> &'static str {
        if self.is_kernel() { "cpp" } else { "rust" }
    }
}

/// In course order.
pub struct Catalogue(pub Vec<Exercise>);

impl Catalogue {
    /// The exercises that come with warpbook, whatever `WARPBOOK_EXERCISES` says.
    pub fn built_in() -> Result<Catalogue> {
        let mut catalogue = Catalogue(Vec::new());
        catalogue.add(Path::new(""), &|path| {
            embedded::text(&embedded::EXERCISES, path)
                .map(files::clean)
                .with_context(|| format!("{} is missing", path.display()))
        })?;
        Ok(catalogue)
    }

    /// The built-in exercises, then those in `WARPBOOK_EXERCISES`. One with the same name takes the other's place.
    pub fn load() -> Result<Catalogue> {
        let mut catalogue = Catalogue::built_in()?;
        if let Some(folder) = files::folder_in("WARPBOOK_EXERCISES") {
            catalogue.add(&folder, &|path| files::read_text(path, files::MAX_SOURCE_BYTES))?;
        }
        Ok(catalogue)
    }

    fn add(&mut self, folder: &Path, read: &dyn Fn(&Path) -> Result<String>) -> Result<()> {
        for id in read(&folder.join("order.txt"))?
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let exercise = Exercise::load(id, folder, read)?;
            match self.0.iter_mut().find(|known| known.id == exercise.id) {
                Some(known) => *known = exercise,
                None => {
                    let last_of_lesson = self.0.iter().rposition(|known| known.about.lesson == exercise.about.lesson);
                    self.0.insert(last_of_lesson.map_or(self.0.len(), |last| last + 1), exercise)
                }
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Result<&Exercise> {
        let plain = |name: &str| name.trim().to_lowercase().replace('_', "-");
        let found = self.0.iter().find(|exercise| plain(&exercise.id) == plain(name));
        found.with_context(|| {
            format!(
                "there is no exercise `{name}`. There are: {}",
                self.0.iter().map(|exercise| exercise.id.as_str()).collect::<Vec<_>>().join(", ")
            )
        })
    }

    pub fn take(self, name: &str) -> Result<Exercise> {
        self.get(name).cloned()
    }
}
