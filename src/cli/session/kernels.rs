//! Decides what each kernel's name stands for, as CUDA cells are run, edited and run again.
//!
//! Only a cell's latest run counts, so a kernel that was renamed, or whose cell no longer compiles,
//! cannot run in place of the code that the learner sees. When two cells define one name, the later
//! run wins. Some Jupyter clients do not say which cell they run. Then a run replaces the names
//! that it mentions, and any run from which it differs only in its kernels' names.

use std::collections::BTreeSet;
use warpbook::internal::{Definition, Definitions};

/// Tells one of a notebook's or a lesson's cells from the others, whatever its text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CellId(pub String);

/// One run of a CUDA cell.
#[derive(Clone)]
pub struct Run {
    pub cell: Option<CellId>,
    pub names: Vec<String>,
    /// `None` if it did not compile.
    pub source: Option<String>,
}

impl Run {
    fn is_of_the_same_cell_as(&self, earlier: &Run) -> bool {
        self.cell == earlier.cell && (self.cell.is_some() || self.only_renames(earlier))
    }

    fn only_renames(&self, earlier: &Run) -> bool {
        let Some(old_text) = &earlier.source else { return false };
        let Some(new_text) = &self.source else { return false };
        let is_kept_or_renamed = |(old, new): (&str, &str)| old == new || (earlier.defines(old) && self.defines(new));
        let marks = |text: &str| text.replace(|next: char| is_in_a_word(next) || next.is_whitespace(), "");
        marks(old_text) == marks(new_text)
            && words(old_text).count() == words(new_text).count()
            && words(old_text).zip(words(new_text)).all(is_kept_or_renamed)
    }

    fn defines(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }
}

fn is_in_a_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next| !is_in_a_word(next)).filter(|word| !word.is_empty())
}

#[derive(Clone, Default)]
pub struct Kernels {
    /// Oldest first, and one at most for each cell.
    runs: Vec<Run>,
    /// The names that cells have stopped defining.
    gone: Definitions,
}

impl Kernels {
    pub fn add(&mut self, mut run: Run) {
        let same_cell = self.runs.iter().rposition(|earlier| run.is_of_the_same_cell_as(earlier));
        let earlier_names = same_cell.map(|place| self.runs.remove(place).names).unwrap_or_default();
        for name in earlier_names {
            if run.names.contains(&name) {
                continue;
            }
            if run.source.is_some() {
                self.gone.insert(name, Definition::Gone { instead: run.names.clone() });
            } else {
                // The mistake may be what hides the name.
                run.names.push(name);
            }
        }
        // A run with no cell cannot be run again, so it has no later claim to these names.
        for earlier in self.runs.iter_mut().filter(|earlier| earlier.cell.is_none()) {
            earlier.names.retain(|name| !run.defines(name));
        }
        self.runs.retain(|earlier| !earlier.names.is_empty());
        self.runs.push(run);
    }

    pub fn definitions(&self) -> Definitions {
        let mut definitions = self.gone.clone();
        for run in &self.runs {
            let definition = run.source.clone().map_or(Definition::Failed, Definition::Source);
            for name in &run.names {
                definitions.insert(name.clone(), definition.clone());
            }
        }
        definitions
    }
}

/// The kernels that a text was meant to define. Its braces need not match, and one keyword may be misspelt.
pub fn intended_names(text: &str) -> Vec<String> {
    let name_in = |declaration: &str| {
        let mut before_brackets = declaration.split('(').map(|part| {
            let mut words = part.trim_end().rsplit(|next| !is_in_a_word(next));
            words.next().unwrap_or_default()
        });
        // One such as `__launch_bounds__` may come first.
        before_brackets.find(|word| !word.is_empty() && !word.starts_with("__")).map(String::from)
    };
    let declarations = ["__global__", "void "].into_iter().flat_map(|keyword| text.split(keyword).skip(1));
    let names: BTreeSet<String> = declarations.filter_map(name_in).collect();
    names.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(cell: &str, names: &[&str], source: Option<&str>) -> Run {
        let names = names.iter().map(ToString::to_string).collect();
        Run { cell: Some(CellId(cell.into())), names, source: source.map(String::from) }
    }

    #[test]
    fn a_name_that_a_copied_cell_gives_up_goes_back_to_the_first_cell() {
        let mut kernels = Kernels::default();
        kernels.add(run("first", &["add"], Some("original")));
        kernels.add(run("copy", &["add"], Some("copied")));
        assert_eq!(kernels.definitions()["add"], Definition::Source("copied".into()));
        kernels.add(run("copy", &["add2"], Some("renamed")));
        assert_eq!(kernels.definitions()["add"], Definition::Source("original".into()));
    }

    #[test]
    fn a_rename_is_seen_across_a_failed_run() {
        let mut kernels = Kernels::default();
        kernels.add(run("only", &["add"], Some("original")));
        kernels.add(run("only", &[], None));
        assert_eq!(kernels.definitions()["add"], Definition::Failed);
        kernels.add(run("only", &["sum"], Some("renamed")));
        assert_eq!(kernels.definitions()["add"], Definition::Gone { instead: vec!["sum".into()] });
    }

    #[test]
    fn names_are_found_in_text_that_does_not_compile() {
        let text = "__global__ void one (int* x) { if (x {\n__global__ void __launch_bounds__(64) two(";
        assert_eq!(intended_names(text), ["one", "two"]);
    }
}
