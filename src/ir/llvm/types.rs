//! The IR's types, and how each lies in a GPU's memory. An integer has no sign: each instruction
//! says how to read it.

use std::rc::Rc;

const POINTER_BITS: u32 = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Integer { bits: u32 },
    Float(Float),
    Pointer,
    Array { length: u64, element: Rc<Type> },
    Vector { length: u64, element: Rc<Type> },
    Struct { fields: Rc<[Type]>, is_packed: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Float {
    Half,
    Brain,
    Single,
    Double,
}

/// A field of a struct, or an element of an array or a vector.
pub struct Part<'t> {
    pub ty: &'t Type,
    pub offset: u64,
}

impl Type {
    /// The width of a number or a pointer, and zero for anything else.
    pub fn bits(&self) -> u32 {
        match self {
            Type::Integer { bits } => *bits,
            Type::Float(Float::Half | Float::Brain) => 16,
            Type::Float(Float::Single) => 32,
            Type::Float(Float::Double) => 64,
            Type::Pointer => POINTER_BITS,
            _ => 0,
        }
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(&self) -> &Type {
        if let Type::Vector { element, .. } = self { element } else { self }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Array { .. } | Type::Struct { .. })
    }

    /// The bytes that a load or a store of a number or a vector touches.
    pub fn stored_bytes(&self) -> u64 {
        let length = if let Type::Vector { length, .. } = self { *length } else { 1 };
        length.saturating_mul(self.scalar().bits().into()).div_ceil(8)
    }

    /// The distance from one to the next in an array.
    pub fn bytes(&self) -> u64 {
        match self {
            Type::Void => 0,
            Type::Array { length, element } => length.saturating_mul(element.bytes()),
            Type::Struct { .. } => {
                let end = self.parts().last().map_or(0, |last| last.offset.saturating_add(last.ty.bytes()));
                round_up(end, self.align())
            }
            _ => round_up(self.stored_bytes(), self.align()),
        }
    }

    pub fn align(&self) -> u64 {
        match self {
            Type::Array { element, .. } => element.align(),
            Type::Struct { is_packed: true, .. } => 1,
            Type::Struct { fields, .. } => fields.iter().map(Type::align).max().unwrap_or(1),
            _ => self.stored_bytes().checked_next_power_of_two().unwrap_or(1),
        }
    }

    pub fn parts(&self) -> Box<dyn Iterator<Item = Part<'_>> + '_> {
        match self {
            Type::Array { length, element } | Type::Vector { length, element } => {
                let stride = element.bytes();
                Box::new((0..*length).map(move |index| Part { ty: element, offset: index.saturating_mul(stride) }))
            }
            Type::Struct { fields, is_packed } => Box::new(fields.iter().scan(0, |end: &mut u64, ty| {
                let offset = if *is_packed { *end } else { round_up(*end, ty.align()) };
                *end = offset.saturating_add(ty.bytes());
                Some(Part { ty, offset })
            })),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Whether some of its bytes belong to no field.
    pub fn has_padding(&self) -> bool {
        match self {
            Type::Array { element, .. } => element.has_padding(),
            Type::Struct { fields, .. } => {
                // clang writes out some padding as a field, which is an array of bytes.
                let is_filler = |field: &Type| matches!(field, Type::Array { element, .. } if element.bits() == 8);
                fields.iter().any(|field| is_filler(field) || field.has_padding())
                    || fields.iter().map(Type::bytes).fold(0, u64::saturating_add) != self.bytes()
            }
            _ => false,
        }
    }
}

fn round_up(bytes: u64, align: u64) -> u64 {
    bytes.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
