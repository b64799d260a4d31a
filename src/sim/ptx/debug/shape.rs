//! Sees any type as an array of elements. A type is a chain, such as "const, array of 4, typedef,
//! float": the arrays on the way give the dimensions, and the first link with a size is the element.

use super::entry::{Entries, Entry, Member};
use crate::sim::memory::Label;
use gimli::constants as dw;

const POINTER_BYTES: usize = 8;
/// Structs that are nested more deeply are taken to have padding.
const MAX_STRUCT_DEPTH: u32 = 4;

pub struct Shape {
    /// Empty for a scalar.
    dimensions: Vec<usize>,
    element: Element,
}

struct Element {
    bytes: usize,
    may_have_padding: bool,
}

impl Shape {
    pub fn of(entry: &Entry, entries: &Entries) -> Option<Shape> {
        Shape::at_depth(entry, entries, 0)
    }

    fn at_depth(entry: &Entry, entries: &Entries, depth: u32) -> Option<Shape> {
        let mut dimensions = Vec::new();
        for link in entries.chain(entry) {
            dimensions.extend(&link.dimensions);
            if let Some(element) = Element::of(link, entries, depth) {
                return Some(Shape { dimensions, element });
            }
        }
        None
    }

    /// `None` if the size overflows.
    pub fn bytes(&self) -> Option<usize> {
        self.dimensions.iter().try_fold(self.element.bytes, |bytes, &length| bytes.checked_mul(length))
    }

    pub fn label(self, name: &str) -> Label {
        Label {
            name: name.to_owned(),
            element_bytes: self.element.bytes,
            aggregate: self.element.may_have_padding,
            scalar: self.dimensions.is_empty(),
            dimensions: self.dimensions,
        }
    }
}

impl Element {
    fn of(link: &Entry, entries: &Entries, depth: u32) -> Option<Element> {
        match link.tag {
            dw::DW_TAG_pointer_type | dw::DW_TAG_reference_type | dw::DW_TAG_rvalue_reference_type => {
                Some(Element { bytes: POINTER_BYTES, may_have_padding: false })
            }
            dw::DW_TAG_base_type | dw::DW_TAG_enumeration_type => {
                Some(Element { bytes: link.bytes, may_have_padding: false })
            }
            _ if link.bytes > 0 => {
                let is_full = member_bytes(link, entries, depth) == Some(link.bytes);
                Some(Element { bytes: link.bytes, may_have_padding: !is_full })
            }
            _ => None,
        }
    }
}

/// The total size of a struct's members, or `None` if one of them may have padding of its own.
fn member_bytes(structure: &Entry, entries: &Entries, depth: u32) -> Option<usize> {
    if depth >= MAX_STRUCT_DEPTH {
        return None;
    }
    let mut total = 0usize;
    for &member in &structure.members {
        let Member::Whole(offset) = member else { return None };
        let shape = Shape::at_depth(entries.get(offset)?, entries, depth + 1)?;
        if shape.element.may_have_padding {
            return None;
        }
        total = total.checked_add(shape.bytes()?)?;
    }
    Some(total)
}
