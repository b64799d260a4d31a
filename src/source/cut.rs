//! The parts of a unit that one attempt gives to the compiler.
//!
//! The first cut lacks the host's code. If the compiler then fails, the fault may be ours: a class
//! may have a method that needs a skipped header. So each further cut lacks what the errors point
//! at, where a kernel can do without it. A file from which nothing was skipped gets no second cut.

use super::part::{Part, Role};
use super::pieces::code_tokens;
use super::unit::{File, MAIN_FILE, Place, Unit};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

#[derive(Clone)]
pub struct Cut<'u> {
    unit: &'u Unit,
    /// The words of the wanted kernel's name and template arguments. `None` if every kernel is wanted.
    wanted: Option<Vec<String>>,
    /// One for each part.
    is_kept: Vec<bool>,
    /// What was left out for its errors, where a person would want to know.
    pub doubts: Vec<Place>,
}

/// The words of some code, outside its comments and strings.
pub struct Vocabulary<'u> {
    used: BTreeSet<&'u str>,
    defined: BTreeSet<&'u str>,
}

impl<'u> Vocabulary<'u> {
    /// Those that the code uses and does not define. `std::*` stands for `using namespace std`.
    pub fn foreign_words(&self) -> impl Iterator<Item = &'u str> {
        self.used.difference(&self.defined).copied()
    }

    pub fn lacks_definition_of(&self, word: &str) -> bool {
        self.used.contains(word) && !self.defined.contains(word)
    }
}

impl<'u> Cut<'u> {
    /// `kernel` is a name such as `transpose<32>`.
    pub fn first(unit: &'u Unit, kernel: Option<&str>) -> Cut<'u> {
        let wanted = kernel.map(|name| code_tokens(name).iter().map(|token| token.text.into()).collect());
        let is_kept = unit.parts.iter().map(|part| !part.is_for_the_host()).collect();
        let mut cut = Cut { unit, wanted, is_kept, doubts: Vec::new() };
        if cut.is_of_a_whole_program() {
            let is_needed = cut.reached(|part| matches!(part.role, Role::Kernel | Role::Device));
            cut.keep_only(&is_needed);
        }
        cut
    }

    fn is_of_a_whole_program(&self) -> bool {
        self.unit.skips_a_library() || self.unit.parts.iter().any(|part| part.role == Role::HostFunction)
    }

    /// A smaller cut, that lacks the parts with these errors. `None` if none of them can be spared.
    pub fn without(&self, errors: &[Place]) -> Option<Cut<'u>> {
        let skips_a_header = self.unit.includes.iter().any(|include| include.kind.is_skipped());
        if !skips_a_header && !self.unit.parts.iter().any(Part::is_for_the_host) {
            return None;
        }
        let is_needed = self.reached_by_the_wanted();
        let mut smaller = self.clone();
        for &error in errors {
            let at_fault = |role| self.kept_parts_at(error).filter(move |&index| self.unit.parts[index].role == role);
            let is_spare = |&index: &usize| !is_needed[index] && !self.unit.parts[index].is_a_member();
            // One line may hold a whole class, so the smallest loss is tried first.
            if at_fault(Role::Method).next().is_some() {
                smaller.leave_out(at_fault(Role::Method));
            } else if self.is_of_a_whole_program() && at_fault(Role::Field).next().is_some() {
                smaller.leave_out(at_fault(Role::Field));
                smaller.doubt(error);
            } else if at_fault(Role::Doubtful).next().is_some() {
                smaller.leave_out(at_fault(Role::Doubtful));
            } else if self.unit.skips_a_library() && self.kept_parts_at(error).any(|index| is_spare(&index)) {
                smaller.keep_only(&is_needed);
                smaller.doubt(error);
            }
        }
        (smaller.is_kept != self.is_kept).then_some(smaller)
    }

    fn kept_parts_at(&self, place: Place) -> impl Iterator<Item = usize> {
        let holds = move |part: &Part| part.file == place.file && part.lines.contains(&place.line);
        let is_code = |part: &Part| part.role != Role::Macro;
        let parts = &self.unit.parts;
        (0..parts.len()).filter(move |&index| self.is_kept[index] && is_code(&parts[index]) && holds(&parts[index]))
    }

    fn leave_out(&mut self, parts: impl Iterator<Item = usize>) {
        for index in parts {
            self.is_kept[index] = false;
        }
    }

    fn doubt(&mut self, place: Place) {
        if !self.doubts.contains(&place) {
            self.doubts.push(place);
        }
    }

    /// A macro costs nothing, and a member goes with its class.
    fn keep_only(&mut self, is_needed: &[bool]) {
        for (index, part) in self.unit.parts.iter().enumerate() {
            self.is_kept[index] &= is_needed[index] || part.role == Role::Macro || part.is_a_member();
        }
    }

    fn reached_by_the_wanted(&self) -> Vec<bool> {
        self.reached(|part| self.wanted.is_none() && part.role == Role::Kernel)
    }

    /// For each part, whether names lead to it: from the wanted kernel, from a root, or from a part with no name.
    fn reached(&self, is_a_root: impl Fn(&Part) -> bool) -> Vec<bool> {
        let parts = &self.unit.parts;
        let mut unreached_by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut pending = Vec::new();
        for (index, part) in
            parts.iter().enumerate().filter(|&(index, part)| self.is_kept[index] && !part.is_a_member())
        {
            if is_a_root(part) || part.defines.is_empty() {
                pending.push(index);
            }
            for name in &part.defines {
                unreached_by_name.entry(name).or_default().push(index);
            }
        }
        for name in self.wanted.iter().flatten() {
            pending.extend(unreached_by_name.remove(name.as_str()).unwrap_or_default());
        }
        let mut is_reached = vec![false; parts.len()];
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut is_reached[index], true) {
                continue;
            }
            if parts[index].makes_names {
                return self.is_kept.clone();
            }
            for name in &parts[index].uses {
                pending.extend(unreached_by_name.remove(name.as_str()).unwrap_or_default());
            }
        }
        is_reached
    }

    /// Of all the code that the compiler will see.
    pub fn vocabulary(&self) -> Vocabulary<'_> {
        self.vocabulary_of(&self.reached(|part| part.role != Role::Macro))
    }

    /// Of the wanted kernel, and all that it uses.
    pub fn vocabulary_of_the_kernel(&self) -> Vocabulary<'_> {
        self.vocabulary_of(&self.reached_by_the_wanted())
    }

    fn vocabulary_of(&self, is_included: &[bool]) -> Vocabulary<'_> {
        let used = self.wanted.iter().flatten().map(String::as_str).collect();
        let mut vocabulary = Vocabulary { used, defined: BTreeSet::new() };
        for (part, _) in self.unit.parts.iter().zip(is_included).filter(|(_, is_included)| **is_included) {
            vocabulary.used.extend(part.uses.iter().map(String::as_str));
            // `using std::swap;` gives a name, and does not say what it is.
            let is_borrowed = |name: &str| part.uses.contains("using") && part.uses.contains(&format!("std::{name}"));
            vocabulary.defined.extend(part.defines.iter().map(String::as_str).filter(|name| !is_borrowed(name)));
        }
        vocabulary
    }

    /// The first line of the main file where the wanted kernel, or something that it uses, has this word.
    pub fn line_with(&self, word: &str) -> Option<u32> {
        let is_needed = self.reached_by_the_wanted();
        let needed = self.unit.parts.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed).map(|(part, _)| part);
        let user = needed.filter(|part| part.file == MAIN_FILE).find(|part| part.uses.contains(word))?;
        let unqualified = word.rsplit("::").next()?;
        let tokens = code_tokens(&self.unit.files[MAIN_FILE].text);
        tokens
            .iter()
            .find(|token| token.text == unqualified && user.lines.contains(&token.line))
            .map(|token| token.line)
    }

    /// The unit's files, with spaces in place of all that is left out.
    pub fn files(&self) -> Vec<File> {
        let mut texts: Vec<Vec<u8>> = self.unit.files.iter().map(|file| file.text.as_bytes().into()).collect();
        for (part, _) in self.unit.parts.iter().zip(&self.is_kept).filter(|(_, is_kept)| !**is_kept) {
            for span in &part.spans {
                blank(&mut texts[part.file], span);
            }
        }
        for include in &self.unit.includes {
            if include.kind.is_skipped() {
                blank(&mut texts[include.file], &include.span);
            }
        }
        let with_text = |(file, text): (&File, Vec<u8>)| File {
            name: file.name.clone(),
            text: String::from_utf8_lossy(&text).into(),
        };
        self.unit.files.iter().zip(texts).map(with_text).collect()
    }
}

fn blank(text: &mut [u8], span: &Range<usize>) {
    for byte in text[span.clone()].iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}
