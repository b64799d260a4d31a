//! Where the host's own variables lie, and how large they are. A copy into an array is checked against this.

use super::files::Files;
use super::{Frame, Reader};
use gimli::{AttributeValue, Dwarf, Operation, Range, UnitOffset, UnitRef, constants as dw};
use std::path::PathBuf;
use std::rc::Rc;
use warpbook::internal::runtime::Site;

type Entry = gimli::DebuggingInformationEntry<Reader>;

/// Types may refer in a circle.
const MOST_LINKS: usize = 32;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub start: u64,
    pub bytes: u64,
    pub declared: Site,
}

/// The instructions during which a variable on the stack exists.
type Scope = Rc<[Range]>;

enum Place {
    Global { address: u64 },
    Stack { scope: Scope, offset: i64 },
}

#[derive(Default)]
pub struct Variables {
    /// Their `start` is not yet known.
    all: Vec<(Place, Variable)>,
}

impl Variables {
    pub fn read(dwarf: &Dwarf<Reader>, files: &Files) -> Variables {
        let mut variables = Variables::default();
        let mut headers = dwarf.units();
        while let Ok(Some(header)) = headers.next() {
            // What cannot be read is left out.
            let _ = dwarf.unit(header).and_then(|unit| variables.add_unit(unit.unit_ref(dwarf), files));
        }
        variables
    }

    fn add_unit(&mut self, unit: UnitRef<Reader>, files: &Files) -> gimli::Result<()> {
        // For each ancestor of the current entry, the innermost scope that it is in.
        let mut scopes: Vec<Option<Scope>> = Vec::new();
        let mut entries = unit.entries();
        while let Some(entry) = entries.next_dfs()? {
            scopes.truncate(entry.depth().max(0) as usize);
            let around = scopes.last().cloned().flatten();
            let is_gcc_frame =
                || matches!(only_operation(unit, entry, dw::DW_AT_frame_base), Some(Operation::CallFrameCFA));
            scopes.push(match entry.tag() {
                dw::DW_TAG_subprogram if is_gcc_frame() => Some(scope_of(unit, entry)?),
                dw::DW_TAG_lexical_block | dw::DW_TAG_inlined_subroutine if around.is_some() => {
                    Some(scope_of(unit, entry)?)
                }
                dw::DW_TAG_variable | dw::DW_TAG_formal_parameter => {
                    self.all.extend(
                        place_of(unit, entry, around).and_then(|place| Some((place, describe(unit, entry, files)?))),
                    );
                    None
                }
                _ => None,
            });
        }
        Ok(())
    }

    /// An optimiser may give several variables one place. The one that reaches furthest is the safe answer.
    pub fn at(&self, address: u64, frames: &[Frame], load_address: u64) -> Option<Variable> {
        let mut found = Vec::new();
        for (place, variable) in &self.all {
            let holds_it = |start: &u64| (*start..start.saturating_add(variable.bytes)).contains(&address);
            let start = match place {
                Place::Global { address } => Some(address + load_address).filter(holds_it),
                Place::Stack { scope, offset } => {
                    let is_inside = |frame: &&Frame| {
                        let instruction = frame.instruction.wrapping_sub(load_address);
                        scope.iter().any(|range| (range.begin..range.end).contains(&instruction))
                    };
                    frames.iter().filter(is_inside).map(|frame| frame.base.wrapping_add_signed(*offset)).find(holds_it)
                }
            };
            found.extend(start.map(|start| Variable { start, ..variable.clone() }));
        }
        found.into_iter().max_by_key(|variable| variable.start + variable.bytes)
    }
}

fn only_operation(unit: UnitRef<Reader>, entry: &Entry, name: gimli::DwAt) -> Option<Operation<Reader>> {
    let mut operations = entry.attr_value(name)?.exprloc_value()?.operations(unit.encoding());
    let first = operations.next().ok()?;
    first.filter(|_| matches!(operations.next(), Ok(None)))
}

fn scope_of(unit: UnitRef<Reader>, entry: &Entry) -> gimli::Result<Scope> {
    let mut ranges = unit.die_ranges(entry)?;
    let mut scope = Vec::new();
    while let Some(range) = ranges.next()? {
        // The linker moves code that it dropped to address 0.
        scope.extend((range.begin != 0).then_some(range));
    }
    Ok(scope.into())
}

fn place_of(unit: UnitRef<Reader>, entry: &Entry, scope: Option<Scope>) -> Option<Place> {
    match only_operation(unit, entry, dw::DW_AT_location)? {
        Operation::Address { address: address @ 1.. } => Some(Place::Global { address }),
        Operation::FrameOffset { offset } => Some(Place::Stack { scope: scope?, offset }),
        _ => None,
    }
}

fn reference(entry: &Entry, name: gimli::DwAt) -> Option<UnitOffset> {
    match entry.attr_value(name)? {
        AttributeValue::UnitRef(offset) => Some(offset),
        _ => None,
    }
}

/// `None` unless it is the learner's, and its size is fixed.
fn describe(unit: UnitRef<Reader>, entry: &Entry, files: &Files) -> Option<Variable> {
    let earlier = reference(entry, dw::DW_AT_abstract_origin).or(reference(entry, dw::DW_AT_specification));
    let earlier = earlier.and_then(|offset| unit.entry(offset).ok());
    let attribute = |name| entry.attr_value(name).or_else(|| earlier.as_ref()?.attr_value(name));
    let text = |value| Some(unit.attr_string(value).ok()?.to_string_lossy().into_owned());

    let AttributeValue::FileIndex(index) = attribute(dw::DW_AT_decl_file)? else { return None };
    let lines = unit.line_program.as_ref()?.header();
    let file = lines.file(index)?;
    let mut path = PathBuf::from(&*unit.comp_dir?.to_string_lossy());
    path.extend([text(file.directory(lines)?)?, text(file.path_name())?]);
    let declared = Site { file: files.learners(&path)?, line: attribute(dw::DW_AT_decl_line)?.udata_value()? as u32 };

    let AttributeValue::UnitRef(type_offset) = attribute(dw::DW_AT_type)? else { return None };
    Some(Variable { name: text(attribute(dw::DW_AT_name)?)?, start: 0, bytes: bytes_of(unit, type_offset)?, declared })
}

/// A type is a chain, such as "const, array of 4, typedef, float". The first link with a size ends it.
fn bytes_of(unit: UnitRef<Reader>, mut offset: UnitOffset) -> Option<u64> {
    let mut elements = 1u64;
    for _ in 0..MOST_LINKS {
        let mut tree = unit.entries_tree(Some(offset)).ok()?;
        let link = tree.root().ok()?;
        if let Some(bytes) = link.entry().attr_value(dw::DW_AT_byte_size) {
            return elements.checked_mul(bytes.udata_value()?);
        }
        offset = reference(link.entry(), dw::DW_AT_type)?;
        let mut dimensions = link.children();
        while let Some(dimension) = dimensions.next().ok()? {
            let last_index = dimension.entry().attr_value(dw::DW_AT_upper_bound)?.udata_value()?;
            elements = elements.checked_mul(last_index.checked_add(1)?)?;
        }
    }
    None
}
