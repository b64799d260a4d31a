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
    pub fn variables(&self) -> Vec<Placed<'a>> {
        let entries = Entries::read(&self.info, &self.abbreviations).unwrap_or_default();
        let mut placed: Vec<_> = entries.all().filter_map(|entry| self.place(entry, &entries)).collect();
        placed.sort_by(|a, b| {
            a.symbol.cmp(&b.symbol).then(a.offset.cmp(&b.offset)).then(a.label.name.cmp(&b.label.name))
        });
        placed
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
