//! Finds where a path leads, through `use` lines, re-exports and globs, much as the compiler does.

use super::read::{Kind, Mention, Modules, Segments, joined};

pub enum Target {
    Module(Segments),
    /// Something that this module of ours defines.
    ItemIn(Segments),
    /// In another crate, or not an item at all, such as a variable.
    Elsewhere(Segments),
}

pub struct Resolved {
    pub target: Target,
    /// Our modules that the path depends on: the one where it ends, and those that re-export it.
    pub modules: Vec<Segments>,
}

pub fn resolve(modules: &Modules, from: &[String], mention: &Mention) -> Resolved {
    let mut search = Search { modules, open: Vec::new(), passed: Vec::new() };
    // A word alone, outside a `use`, never means a module. It may well be a variable with a module's name.
    let is_a_word = mention.path.len() == 1 && !matches!(mention.kind, Kind::Use | Kind::Glob);
    let wanted = if is_a_word { Wanted::Item } else { Wanted::Anything };
    let target = search.path(from, &mention.path, wanted);
    let mut modules = search.passed;
    if let Target::Module(module) | Target::ItemIn(module) = &target {
        modules.push(module.clone());
    }
    Resolved { target, modules }
}

/// A module and a function may have the same name, and the name's place in the path says which is meant.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// More of the path follows.
    Container,
    Item,
    Anything,
}

struct Search<'a> {
    modules: &'a Modules,
    /// The names that are being looked for, each after its module's path. Globs can lead in circles.
    open: Vec<Segments>,
    /// The modules whose `use` lines were followed.
    passed: Vec<Segments>,
}

impl Search<'_> {
    fn path(&mut self, from: &[String], path: &[String], last_wanted: Wanted) -> Target {
        let mut target = Target::Module(from.to_vec());
        for (index, name) in path.iter().enumerate() {
            let wanted = if index + 1 == path.len() { last_wanted } else { Wanted::Container };
            target = match target {
                Target::Module(module) => match self.step(&module, name, wanted) {
                    Some(next) => next,
                    None if index == 0 => Target::Elsewhere(vec![name.clone()]),
                    // A macro made it.
                    None => Target::ItemIn(module),
                },
                Target::ItemIn(module) => Target::ItemIn(module),
                Target::Elsewhere(start) => Target::Elsewhere(joined(&start, name)),
            };
        }
        target
    }

    fn step(&mut self, module: &[String], name: &str, wanted: Wanted) -> Option<Target> {
        match name {
            "crate" => return Some(Target::Module(module[..1].to_vec())),
            "self" => return Some(Target::Module(module.to_vec())),
            "super" if module.len() > 1 => return Some(Target::Module(module[..module.len() - 1].to_vec())),
            _ => {}
        }
        let full_name = joined(module, name);
        let child = (wanted != Wanted::Item && self.modules.contains_key(&full_name)).then(|| full_name.clone());
        if wanted == Wanted::Container && child.is_some() {
            return child.map(Target::Module);
        }
        if self.open.contains(&full_name) {
            return child.map(Target::Module);
        }
        self.open.push(full_name);
        let found = self.named_in(module, name, wanted).or(child.map(Target::Module));
        let found = found.or_else(|| self.through_globs(module, name, wanted));
        self.open.pop();
        found
    }

    fn named_in(&mut self, module: &[String], name: &str, wanted: Wanted) -> Option<Target> {
        let contents = &self.modules[module];
        if let Some(path) = contents.imported.get(name) {
            let passed_before = self.passed.len();
            let target = self.path(module, path, wanted);
            if wanted == Wanted::Item && matches!(target, Target::ItemIn(_)) && self.is_module(module, path) {
                self.passed.truncate(passed_before);
                return None;
            }
            self.passed.push(module.to_vec());
            return Some(target);
        }
        contents.defined.contains(name).then(|| Target::ItemIn(module.to_vec()))
    }

    fn is_module(&mut self, from: &[String], path: &[String]) -> bool {
        matches!(self.path(from, path, Wanted::Anything), Target::Module(_))
    }

    fn through_globs(&mut self, module: &[String], name: &str, wanted: Wanted) -> Option<Target> {
        for glob in &self.modules[module].globs {
            let passed_before = self.passed.len();
            if let Target::Module(source) = self.path(module, glob, Wanted::Container)
                && let Some(target) = self.step(&source, name, wanted)
            {
                return Some(target);
            }
            self.passed.truncate(passed_before);
        }
        None
    }
}
