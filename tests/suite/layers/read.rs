//! Follows the `mod` lines from lib.rs and main.rs, and notes what each module defines, imports and names.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

/// The text of each file.
pub type Sources = BTreeMap<PathBuf, String>;

/// The parts of a path. A module's own path starts with [`LIBRARY`] or [`BINARY`].
pub type Segments = Vec<String>;
pub type Modules = BTreeMap<Segments, Module>;

pub const LIBRARY: &str = "warpbook";
pub const BINARY: &str = "main";

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    /// The names of its own items, apart from modules.
    pub defined: BTreeSet<String>,
    /// The path behind each name that a `use` brings in.
    pub imported: BTreeMap<String, Segments>,
    /// The paths before `::*`.
    pub globs: Vec<Segments>,
    pub mentions: Vec<Mention>,
}

pub struct Mention {
    pub kind: Kind,
    /// As it is written.
    pub path: Segments,
    pub line: usize,
    pub is_in_a_test: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Use,
    Glob,
    Inline,
    MacroName,
    /// The keyword, which has no path.
    Unsafe,
}

pub fn modules(sources: &Sources) -> Modules {
    let mut modules = Modules::new();
    let mut start = |name: &str, file: &str| {
        let path = vec![name.to_owned()];
        let place = Place { path, file: file.into(), folder: "src".into(), is_in_a_test: false };
        Reader { sources, modules: &mut modules, place }.read_file();
    };
    start(LIBRARY, "src/lib.rs");
    start(BINARY, "src/main.rs");
    modules
}

#[derive(Clone)]
struct Place {
    path: Segments,
    file: PathBuf,
    /// Where the files of this module's children are.
    folder: PathBuf,
    is_in_a_test: bool,
}

struct Reader<'a> {
    sources: &'a Sources,
    modules: &'a mut Modules,
    place: Place,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        let new = || Module { file: self.place.file.clone(), ..Module::default() };
        self.modules.entry(self.place.path.clone()).or_insert_with(new)
    }

    fn read_file(&mut self) {
        let name = self.place.file.display();
        let text = self.sources.get(&self.place.file).unwrap_or_else(|| panic!("{name} is missing"));
        let file = syn::parse_file(text).unwrap_or_else(|why| panic!("{name}: {why}"));
        self.read_items(&file.items);
    }

    fn read_items(&mut self, items: &[Item]) {
        self.module().defined.extend(items.iter().filter_map(name_of));
        for item in items {
            self.visit_item(item);
        }
    }

    fn mention(&mut self, kind: Kind, path: Segments, span: Span) {
        let mention = Mention { kind, path, line: span.start().line, is_in_a_test: self.place.is_in_a_test };
        self.module().mentions.push(mention);
    }

    fn read_use(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(step) => self.read_use(&joined(prefix, &step.ident.to_string()), &step.tree),
            UseTree::Name(last) => self.import(prefix, &last.ident, None),
            UseTree::Rename(last) => self.import(prefix, &last.ident, Some(last.rename.to_string())),
            UseTree::Glob(glob) => {
                self.module().globs.push(prefix.to_vec());
                self.mention(Kind::Glob, prefix.to_vec(), glob.star_token.span);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.read_use(prefix, tree);
                }
            }
        }
    }

    fn import(&mut self, prefix: &[String], last: &syn::Ident, new_name: Option<String>) {
        let path = if last == "self" { prefix.to_vec() } else { joined(prefix, &last.to_string()) };
        let name = new_name.or(path.last().cloned()).expect("a `use` names something");
        self.module().imported.insert(name, path.clone());
        self.mention(Kind::Use, path, last.span());
    }

    /// A macro's arguments need not be Rust, so this takes anything that looks like a path. `prefix` is the path
    /// before a `::{`.
    fn read_tokens(&mut self, prefix: &[String], tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        while let Some(first) = rest.first() {
            rest = match rest {
                [TokenTree::Ident(word), after @ ..] if word == "unsafe" => {
                    self.mention(Kind::Unsafe, Segments::new(), word.span());
                    after
                }
                [TokenTree::Ident(word), after @ ..] => {
                    self.read_path(joined(prefix, &word.to_string()), first.span(), after)
                }
                [TokenTree::Group(group), after @ ..] => {
                    self.read_tokens(&[], group.stream());
                    after
                }
                _ => &rest[1..],
            };
        }
    }

    /// Reads on to the end of a path that has begun, and returns the tokens after it.
    fn read_path<'t>(&mut self, path: Segments, span: Span, tokens: &'t [TokenTree]) -> &'t [TokenTree] {
        match after_colons(tokens) {
            Some([TokenTree::Ident(next), after @ ..]) => self.read_path(joined(&path, &next.to_string()), span, after),
            Some([TokenTree::Group(group), after @ ..]) if group.delimiter() == Delimiter::Brace => {
                self.read_tokens(&path, group.stream());
                after
            }
            _ => {
                let is_macro = matches!(tokens, [bang, TokenTree::Group(_), ..] if is_mark(bang, '!'));
                self.mention(if is_macro { Kind::MacroName } else { Kind::Inline }, path, span);
                tokens
            }
        }
    }

    fn mention_unsafe(&mut self, keyword: Option<&syn::Token![unsafe]>) {
        if let Some(keyword) = keyword {
            self.mention(Kind::Unsafe, Segments::new(), keyword.span);
        }
    }

    fn mention_path(&mut self, kind: Kind, path: &syn::Path) {
        let segments = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.mention(kind, segments, path.segments[0].ident.span());
    }

    /// Runs `read`, as test code if the attributes say so.
    fn under(&mut self, attributes: &[Attribute], read: impl FnOnce(&mut Self)) {
        let before = self.place.is_in_a_test;
        self.place.is_in_a_test |= attributes.iter().any(marks_a_test);
        read(self);
        self.place.is_in_a_test = before;
    }

    fn file_of_child(&self, folder: &Path) -> PathBuf {
        let plain = folder.with_extension("rs");
        if self.sources.contains_key(&plain) { plain } else { folder.join("mod.rs") }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let name = item.ident.to_string();
        let folder = self.place.folder.join(&name);
        let place = Place {
            path: joined(&self.place.path, &name),
            file: if item.content.is_some() { self.place.file.clone() } else { self.file_of_child(&folder) },
            folder,
            is_in_a_test: self.place.is_in_a_test || item.attrs.iter().any(marks_a_test),
        };
        let mut child = Reader { sources: self.sources, modules: self.modules, place };
        match &item.content {
            Some((_, items)) => child.read_items(items),
            None => child.read_file(),
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.under(&item.attrs, |reader| reader.read_use(&[], &item.tree));
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.under(&item.attrs, |reader| visit::visit_item_fn(reader, item));
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.under(&item.attrs, |reader| visit::visit_impl_item_fn(reader, item));
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        self.under(&item.attrs, |reader| {
            reader.mention_unsafe(item.unsafety.as_ref());
            visit::visit_item_impl(reader, item);
        });
    }

    fn visit_item_trait(&mut self, item: &syn::ItemTrait) {
        self.mention_unsafe(item.unsafety.as_ref());
        visit::visit_item_trait(self, item);
    }

    fn visit_item_foreign_mod(&mut self, item: &syn::ItemForeignMod) {
        self.mention_unsafe(item.unsafety.as_ref());
        visit::visit_item_foreign_mod(self, item);
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.mention_unsafe(signature.unsafety.as_ref());
        visit::visit_signature(self, signature);
    }

    fn visit_expr_unsafe(&mut self, block: &syn::ExprUnsafe) {
        self.mention_unsafe(Some(&block.unsafe_token));
        visit::visit_expr_unsafe(self, block);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention_path(Kind::Inline, path);
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.mention_path(Kind::MacroName, &call.path);
        self.read_tokens(&[], call.tokens.clone());
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.read_tokens(&[], list.tokens.clone());
    }
}

pub fn joined(path: &[String], last: &str) -> Segments {
    [path, &[last.to_owned()]].concat()
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [first, second, after @ ..] if is_mark(first, ':') && is_mark(second, ':') => Some(after),
        _ => None,
    }
}

fn marks_a_test(attribute: &Attribute) -> bool {
    let is_for_tests = || attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test");
    attribute.path().is_ident("test") || (attribute.path().is_ident("cfg") && is_for_tests())
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}
