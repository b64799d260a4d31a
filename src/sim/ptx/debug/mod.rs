//! The names and shapes of the source's variables, from the DWARF that `-G` appends to PTX.
//!
//! PTX knows an array only as so many bytes. DWARF is what lets a finding say `tile[3][16]`. The
//! parser assembles its [`Sections`], `entry` reads them into a table, and `shape` follows a
//! variable's type through that table.

mod entry;
mod shape;

use crate::sim::SHAPE_PREFIX;
use crate::sim::memory::Label;
use entry::{Entries, Entry};
use gimli::constants as dw;
use rustc_hash::FxHashMap;
use shape::Shape;

/// The two sections that we read, assembled. A symbol's "address" is its index in `symbols`.
#[derive(Debug, Default)]
pub struct Sections<'a> {
    abbreviations: Vec<u8>,
    info: Vec<u8>,
    symbols: Vec<&'a str>,
}

/// One value of a section, as PTX writes it.
pub(super) enum Datum<'a> {
    Number(u64),
    Symbol(&'a str),
}

/// A variable of the source that lives in memory.
#[derive(Clone)]
pub struct Placed<'a> {
    /// `None` for a shared variable, which is known only by name.
    pub symbol: Option<&'a str>,
    pub offset: usize,
    pub bytes: usize,
    pub label: Label,
    /// Of its declaration.
    pub line: u32,
}

/// How a kernel's parameter was declared.
#[derive(Clone)]
pub struct KernelParameter {
    /// For a pointer, it describes what is pointed to.
    pub label: Label,
    pub is_pointer: bool,
    pub points_to_const: bool,
}

#[derive(Default)]
pub struct Described<'a> {
    pub placed: Vec<Placed<'a>>,
    /// By the function's symbol.
    pub parameters: FxHashMap<String, Vec<KernelParameter>>,
}

impl<'a> Described<'a> {
    pub fn include(&mut self, other: Described<'a>) {
        self.placed.extend(other.placed);
        self.parameters.extend(other.parameters);
    }
}

fn parameter(declared: &Entry, entries: &Entries) -> KernelParameter {
    let name = entries.chain(declared).find_map(|entry| entry.name.as_deref().filter(|_| entry.tag == declared.tag));
    let name = name.unwrap_or("a buffer");
    let pointer = entries.chain(declared).find(|entry| entry.tag == dw::DW_TAG_pointer_type);
    let target = pointer.and_then(|pointer| entries.get(pointer.refers_to?));
    let label = match target.and_then(|target| Shape::of(target, entries)) {
        Some(shape) => Label { scalar: false, dimensions: Vec::new(), ..shape.label(name) },
        None => Label::untyped(name),
    };
    let points_to_const = target.is_some_and(|target| target.tag == dw::DW_TAG_const_type);
    KernelParameter { label, is_pointer: pointer.is_some(), points_to_const }
}

impl<'a> Sections<'a> {
    pub(super) fn push(&mut self, section: &str, datum: Datum<'a>, datum_bytes: usize) {
        let section = match section {
            ".debug_abbrev" => &mut self.abbreviations,
            ".debug_info" => &mut self.info,
            _ => return,
        };
        let value = match datum {
            Datum::Number(number) => number,
            Datum::Symbol(symbol) => {
                self.symbols.push(symbol);
                self.symbols.len() as u64 - 1
            }
        };
        section.extend(&value.to_le_bytes()[..datum_bytes]);
    }

    /// Debug information only improves messages and bounds, so any that cannot be read is left out.
    pub fn describe(&self) -> Described<'a> {
        let entries = Entries::read(&self.info, &self.abbreviations).unwrap_or_default();
        let mut placed: Vec<_> = entries.all().filter_map(|entry| self.place(entry, &entries)).collect();
        placed.sort_by(|a, b| {
            a.symbol.cmp(&b.symbol).then(a.offset.cmp(&b.offset)).then(a.label.name.cmp(&b.label.name))
        });
        let mut parameters = FxHashMap::default();
        for function in entries.all().filter(|entry| !entry.parameters.is_empty()) {
            if let Some(symbol) = &function.symbol {
                let declared = function.parameters.iter().filter_map(|&offset| entries.get(offset));
                parameters.insert(symbol.clone(), declared.map(|entry| parameter(entry, &entries)).collect());
            }
        }
        Described { placed, parameters }
    }

    fn place(&self, variable: &Entry, entries: &Entries) -> Option<Placed<'a>> {
        let declaration = entries.chain(variable).find(|entry| entry.name.is_some())?;
        let name = declaration.name.as_deref()?;
        if let Some(shared_name) = name.strip_prefix(SHAPE_PREFIX) {
            let pointer = entries.chain(variable).find(|entry| entry.tag == dw::DW_TAG_pointer_type)?;
            let shape = Shape::of(entries.get(pointer.refers_to?)?, entries)?;
            let bytes = shape.bytes()?;
            return Some(Placed {
                symbol: None,
                offset: 0,
                bytes,
                label: shape.label(shared_name),
                line: declaration.line,
            });
        }
        let address = variable.address?;
        let shape = Shape::of(variable, entries)?;
        Some(Placed {
            symbol: Some(self.symbols.get(address.symbol_index)?),
            offset: address.offset,
            bytes: shape.bytes()?,
            label: shape.label(name),
            line: declaration.line,
        })
    }
}
