//! Notices when a Rust cell uses a name that only an earlier version of some cell defined.
//!
//! evcxr keeps every variable and function. So after a rename, code that still has the old name runs
//! on the old value, and its result belongs to no code that the learner can see.

use super::kernels::CellId;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeSet, HashMap};
use syn::visit::{self, Visit};

type Names = BTreeSet<String>;

#[derive(Default)]
pub struct OldNames {
    /// What each cell's latest run defined. Cells with no id are never replaced.
    current: HashMap<Option<CellId>, Names>,
    ever: Names,
}

impl OldNames {
    /// Takes a cell that has run, and returns the old names that it used.
    pub fn after_run(&mut self, cell: Option<&CellId>, source: &str) -> Vec<String> {
        // evcxr's own commands are not Rust.
        let Ok(block) = syn::parse_str::<syn::Block>(&format!("{{{source}\n}}")) else { return Vec::new() };
        let defined = defined_by(&block);
        self.ever.extend(defined.iter().cloned());
        let current = self.current.entry(cell.cloned()).or_default();
        if cell.is_some() {
            current.clear();
        }
        current.extend(defined);

        let mut seen = Seen::default();
        seen.visit_block(&block);
        let is_old =
            |name: &&String| self.ever.contains(*name) && !self.current.values().any(|all| all.contains(*name));
        seen.used.difference(&seen.bound).filter(is_old).cloned().collect()
    }
}

/// The names that outlast the cell.
fn defined_by(block: &syn::Block) -> Names {
    let mut seen = Seen::default();
    for statement in &block.stmts {
        match statement {
            syn::Stmt::Local(local) => seen.visit_pat(&local.pat),
            syn::Stmt::Item(item) => seen.bound.extend(name_of(item)),
            _ => {}
        }
    }
    seen.bound
}

fn name_of(item: &syn::Item) -> Option<String> {
    let name = match item {
        syn::Item::Const(item) => &item.ident,
        syn::Item::Enum(item) => &item.ident,
        syn::Item::Fn(item) => &item.sig.ident,
        syn::Item::Static(item) => &item.ident,
        syn::Item::Struct(item) => &item.ident,
        syn::Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

/// Scopes are not followed. A name that is bound anywhere in the cell is taken to be the cell's own.
#[derive(Default)]
struct Seen {
    used: Names,
    bound: Names,
}

impl Seen {
    /// A macro's arguments are only tokens.
    fn visit_tokens(&mut self, tokens: TokenStream) {
        let mut is_after_dot = false;
        for token in tokens {
            match &token {
                TokenTree::Ident(name) if !is_after_dot => self.used.extend([name.to_string()]),
                TokenTree::Group(group) => self.visit_tokens(group.stream()),
                TokenTree::Literal(text) => self.used.extend(placeholders(&text.to_string())),
                _ => {}
            }
            is_after_dot = matches!(token, TokenTree::Punct(mark) if mark.as_char() == '.');
        }
    }
}

/// The `n` of `"{n}"` and `"{n:5}"`.
fn placeholders(text: &str) -> impl Iterator<Item = String> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once(['}', ':'])?.0.to_owned()))
}

impl Visit<'_> for Seen {
    fn visit_path(&mut self, path: &syn::Path) {
        self.used.extend(path.segments.first().map(|first| first.ident.to_string()));
        visit::visit_path(self, path);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.insert(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_item(&mut self, item: &syn::Item) {
        self.bound.extend(name_of(item));
        visit::visit_item(self, item);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_tokens(call.tokens.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_no_cell_defines_any_more_is_old() {
        let mut names = OldNames::default();
        let mut run = |cell: &str, source: &str| names.after_run(Some(&CellId(cell.into())), source);
        run("first", "let (a, b) = (1, 2); fn twice(x: i32) -> i32 { 2 * x }");
        assert!(run("second", "twice(a + b)").is_empty());
        run("first", "let (a, c) = (1, 2);");
        assert_eq!(run("second", "twice(a + b)"), ["b", "twice"]);
        assert_eq!(run("second", "println!(\"{b:3} {}\", c);"), ["b"]);
        assert!(run("second", "[1].map(|b| b + a); println!(\"b {}\", point.b);").is_empty());
    }
}
