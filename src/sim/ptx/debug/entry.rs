//! DWARF is a tree of entries (variables, types, fields) that refer to each other by offset. This
//! reads it into a table, keeping only the attributes that tell a variable's place and shape.

use gimli::{AttributeValue, DebugAbbrev, DebugInfo, Encoding, LittleEndian, Operation, UnitOffset, constants as dw};
use rustc_hash::FxHashMap;

type Reader<'d> = gimli::EndianSlice<'d, LittleEndian>;

/// Bad input may refer in a circle.
const MAX_CHAIN_LENGTH: usize = 64;

pub struct Entry {
    pub tag: gimli::DwTag,
    pub name: Option<String>,
    /// Its type, or the declaration that an inlined copy stands for.
    pub refers_to: Option<UnitOffset>,
    pub bytes: usize,
    /// For an array type.
    pub dimensions: Vec<usize>,
    pub address: Option<Address>,
    pub line: u32,
    /// For a struct: its fields and base classes.
    pub members: Vec<Member>,
    /// For a function.
    pub symbol: Option<String>,
    pub parameters: Vec<UnitOffset>,
}

#[derive(Clone, Copy)]
pub struct Address {
    pub symbol_index: usize,
    pub offset: usize,
}

#[derive(Clone, Copy)]
pub enum Member {
    Whole(UnitOffset),
    BitField,
}

#[derive(Default)]
pub struct Entries {
    by_offset: FxHashMap<UnitOffset, Entry>,
}

impl Entries {
    pub fn read(info: &[u8], abbreviations: &[u8]) -> gimli::Result<Entries> {
        let mut entries = Entries::default();
        let Some(unit) = DebugInfo::new(info, LittleEndian).units().next()? else { return Ok(entries) };
        let abbreviations = DebugAbbrev::new(abbreviations, LittleEndian).abbreviations(gimli::DebugAbbrevOffset(0))?;
        let mut cursor = unit.entries(&abbreviations);
        let mut ancestors = Vec::new();
        let mut last_array = None;
        while let Some(raw) = cursor.next_dfs()? {
            ancestors.truncate(raw.depth().max(0) as usize);
            if matches!(raw.tag(), dw::DW_TAG_member | dw::DW_TAG_inheritance)
                && let Some(parent) = ancestors.last()
                && let Some(parent) = entries.by_offset.get_mut(parent)
            {
                let is_bit_field = raw.attr(dw::DW_AT_bit_size).is_some();
                parent.members.push(if is_bit_field { Member::BitField } else { Member::Whole(raw.offset()) });
            }
            if raw.tag() == dw::DW_TAG_formal_parameter
                && let Some(parent) = ancestors.last()
                && let Some(parent) = entries.by_offset.get_mut(parent)
            {
                parent.parameters.push(raw.offset());
            }
            // Each dimension is an entry of its own, after its array's.
            if let Some(count) = raw.attr(dw::DW_AT_count)
                && let Some(array) = last_array
                && let Some(array) = entries.by_offset.get_mut(&array)
            {
                array.dimensions.push(count.udata_value().unwrap_or(0) as usize);
            }
            if raw.tag() == dw::DW_TAG_array_type {
                last_array = Some(raw.offset());
            }
            ancestors.push(raw.offset());
            entries.by_offset.insert(raw.offset(), Entry::read(raw, unit.encoding()));
        }
        Ok(entries)
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.by_offset.values()
    }

    pub fn get(&self, offset: UnitOffset) -> Option<&Entry> {
        self.by_offset.get(&offset)
    }

    /// The entry, then its type, and so on.
    pub fn chain<'e>(&'e self, entry: &'e Entry) -> impl Iterator<Item = &'e Entry> {
        std::iter::successors(Some(entry), |entry| self.get(entry.refers_to?)).take(MAX_CHAIN_LENGTH)
    }
}

impl Entry {
    fn read(raw: &gimli::DebuggingInformationEntry<Reader>, encoding: Encoding) -> Entry {
        let mut entry = Entry {
            tag: raw.tag(),
            name: None,
            refers_to: None,
            bytes: 0,
            dimensions: Vec::new(),
            address: None,
            line: 0,
            members: Vec::new(),
            symbol: None,
            parameters: Vec::new(),
        };
        for attribute in raw.attrs() {
            let number = attribute.udata_value().unwrap_or(0);
            match (attribute.name(), attribute.value()) {
                (dw::DW_AT_name, AttributeValue::String(name)) => entry.name = Some(name.to_string_lossy().into()),
                (dw::DW_AT_type | dw::DW_AT_abstract_origin, AttributeValue::UnitRef(to)) => entry.refers_to = Some(to),
                (dw::DW_AT_MIPS_linkage_name | dw::DW_AT_linkage_name, AttributeValue::String(symbol)) => {
                    entry.symbol = Some(symbol.to_string_lossy().into())
                }
                (dw::DW_AT_byte_size, _) => entry.bytes = number as usize,
                (dw::DW_AT_decl_line, _) => entry.line = number as u32,
                (dw::DW_AT_location, AttributeValue::Exprloc(code)) => entry.address = Address::read(code, encoding),
                _ => {}
            }
        }
        entry
    }
}

impl Address {
    /// A location is a small program. We know only `symbol` and `symbol + offset`.
    fn read(code: gimli::Expression<Reader>, encoding: Encoding) -> Option<Address> {
        let mut operations = code.operations(encoding);
        let Ok(Some(Operation::Address { address })) = operations.next() else { return None };
        let offset = match operations.next() {
            Ok(None) => 0,
            Ok(Some(Operation::PlusConstant { value })) => value,
            _ => return None,
        };
        let Ok(None) = operations.next() else { return None };
        Some(Address { symbol_index: address as usize, offset: offset as usize })
    }
}
