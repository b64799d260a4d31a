//! Reads a file into a [`Unit`], and each of its own headers where it is included.

use super::characters::mend;
use super::headers::{HeaderKind, Include, OwnHeader};
use super::items::{Splitter, members};
use super::kernel::Declared;
use super::macros::Macros;
use super::part::{Declaration, Part, Role};
use super::pieces::{Directive, Piece, pieces};
use super::tokens::{Kind, Token};
use super::unit::{File, MAX_SOURCE_BYTES, Unit};
use crate::report::error::{Error, Result};
use std::collections::HashMap;

const MOST_FILES: usize = 128;

/// Finds a header by its name, and the path of the header that includes it. The main file has no path.
pub type Folder<'f> = &'f dyn Fn(&str, Option<&str>) -> Option<OwnHeader>;

struct Reader<'f> {
    unit: Unit,
    folder: Folder<'f>,
    macros: Macros,
    /// The name by which each path was first included.
    first_names: HashMap<String, String>,
}

/// The file that is being read.
#[derive(Clone, Copy)]
struct Open<'a> {
    index: usize,
    text: &'a str,
    path: Option<&'a str>,
}

impl Unit {
    /// A text that has no folder, and so no headers of its own.
    pub fn alone(name: &str, text: &str) -> Result<Unit> {
        Unit::read(name, text, &|_, _| None)
    }

    pub fn read(name: &str, text: &str, folder: Folder) -> Result<Unit> {
        if text.len() > MAX_SOURCE_BYTES {
            return Err(Error::other(format!("{name} has {} bytes, and the limit is {MAX_SOURCE_BYTES}", text.len())));
        }
        let mut reader = Reader::new(folder);
        reader.read(name, text, None);
        Ok(reader.unit)
    }
}

impl<'f> Reader<'f> {
    fn new(folder: Folder<'f>) -> Reader<'f> {
        Reader { unit: Unit::default(), folder, macros: Macros::default(), first_names: HashMap::new() }
    }

    fn read(&mut self, name: &str, text: &str, path: Option<&str>) {
        let text = mend(text);
        let file = Open { index: self.unit.files.len(), text: &text, path };
        // Listed before it is read, since headers may include each other.
        self.unit.files.push(File { name: name.into(), text: text.as_str().into() });

        let pieces = pieces(&text);
        let mut splitter = Splitter::default();
        for (position, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Directive(directive) => {
                    self.obey(directive, file);
                    if let Some(branch) = directive.branch() {
                        splitter.follow(branch);
                    }
                }
                Piece::Code(token) => {
                    let next = match pieces.get(position + 1) {
                        Some(Piece::Code(next)) => next.text,
                        _ => "",
                    };
                    // `%:` is an old spelling of `#`.
                    self.unit.may_read_other_files |= token.text == "%" && next == ":";
                    if let Some(item) = splitter.push(*token, next, &self.macros) {
                        self.add(&item, file.index, &splitter.prefix());
                    }
                }
            }
        }
        // An unfinished declaration stays, for the compiler to explain.
        let unfinished = splitter.finish();
        if !unfinished.is_empty() {
            self.unit.parts.push(Part::new(Role::Device, file.index, &unfinished, &[]));
        }
    }

    fn add(&mut self, item: &[Token], file: usize, namespace_prefix: &str) {
        let declaration = Declaration::new(item, &self.macros);
        let role = declaration.role();
        self.unit.parts.push(Part::new(role, file, item, &declaration.defines()));

        if role == Role::Kernel
            && let Some(function) = declaration.function
            && let Some(kernel) = Declared::read(&declaration.tokens, function, namespace_prefix)
            && self.unit.kernel_names.insert(kernel.name.clone())
        {
            self.unit.kernels.push(kernel);
        }
        let Some(body) = declaration.class_body() else { return };
        let inside: Vec<Token> = item.iter().copied().filter(|token| body.contains(&token.at)).collect();
        for member in members(&inside, &self.macros) {
            if let Some(role) = Declaration::new(&member, &self.macros).role_as_a_member() {
                self.unit.parts.push(Part::new(role, file, &member, &[]));
            }
        }
    }

    fn obey(&mut self, directive: &Directive, file: Open) {
        let operands = directive.operands();
        match (directive.name(), operands) {
            ("define", [name, ..]) => {
                self.macros.define(operands);
                self.unit.parts.push(Part::new(Role::Macro, file.index, operands, &[name.text]));
            }
            ("include", [first, ..]) => match header_name(operands, file.text) {
                Some(name) => {
                    let kind = self.admit(name, file);
                    let span = directive.tokens[0].at..operands[operands.len() - 1].end();
                    self.unit.includes.push(Include {
                        name: name.into(),
                        kind,
                        file: file.index,
                        line: first.line,
                        span,
                    });
                }
                None => self.unit.may_read_other_files = true,
            },
            _ => {}
        }
    }

    /// Reads the header if it is the person's own, and has not been read.
    fn admit(&mut self, name: &str, includer: Open) -> HeaderKind {
        if self.unit.files[1..].iter().any(|known| known.name == name) {
            return HeaderKind::Own;
        }
        let own = if self.unit.files.len() < MOST_FILES { (self.folder)(name, includer.path) } else { None };
        let Some(OwnHeader { path, text }) = own else { return HeaderKind::of(name) };
        match self.first_names.get(&path) {
            // A compiler knows a header by its name, so `#pragma once` needs the file to have only one.
            Some(first_name) => {
                let text = format!("#include \"{first_name}\"\n");
                self.unit.files.push(File { name: name.into(), text: text.into() });
            }
            None => {
                self.first_names.insert(path.clone(), name.into());
                self.read(name, &text, Some(&path));
            }
        }
        HeaderKind::Own
    }
}

/// `None` if a macro gives it.
fn header_name<'a>(operands: &[Token], text: &'a str) -> Option<&'a str> {
    let first = operands.first()?;
    if first.kind == Kind::Quoted {
        return text.get(first.at + 1..first.end() - 1);
    }
    let last = operands.iter().find(|token| token.text == ">")?;
    (first.text == "<").then(|| &text[first.end()..last.at])
}
