//! What the IR's debug information says about the source: where an instruction came from, and the
//! C++ type of a variable.

use super::metadata::{Metadata, Node, NodeId};
use crate::element::Scalar;
use crate::sim::memory::Label;
use serde::Serialize;

/// A struct with more numbers than this is not worth a form of its own.
const MOST_FIELDS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

/// One number inside a struct.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Field {
    /// Such as `corner.x` or `weights[2]`.
    pub name: String,
    pub offset: usize,
    pub scalar: Scalar,
}

/// A type that is aligned to more than its members are, such as `float4`.
#[derive(Clone, Copy)]
pub struct WideType {
    pub align: u64,
    /// The type of its first number.
    pub scalar: Option<Scalar>,
}

impl<'a> Metadata<'a> {
    /// The innermost place in this file, following inlined code out to its calls.
    pub fn position_in(&self, file: &str, location: NodeId) -> Option<Position> {
        let mut places = std::iter::successors(Some(self.node(location)), |place| place.child("inlinedAt"));
        let file_of = |place: &Node<'_, 'a>| place.child("scope")?.child("file")?.text("filename");
        let place = places.find(|place| file_of(place) == Some(file))?;
        Some(Position { line: place.number("line"), column: place.number("column") })
    }

    /// The name and shape of a local or a global variable.
    pub fn label(&self, variable: NodeId) -> Option<Label> {
        let node = self.node(variable);
        let variable = node.child("var").unwrap_or(node);
        let shape = Shape::of(variable.child("type")?);
        Some(Label {
            name: variable.text("name")?.into(),
            element_bytes: bytes_of(shape.element) as usize,
            aggregate: has_padding(shape.element),
            scalar: shape.dimensions.is_empty(),
            dimensions: shape.dimensions,
        })
    }

    /// Every wide type, by its mangled name.
    pub fn wide_types(&self) -> impl Iterator<Item = (&'a str, WideType)> {
        self.nodes().filter_map(|node| {
            let name = node.text("identifier")?;
            let align = node.number("align") / 8;
            (align > 0).then(|| (name, WideType { align, scalar: first_scalar(node) }))
        })
    }

    /// The mangled name of the type that an instruction reads or writes.
    pub fn accessed_type(&self, tag: NodeId) -> Option<&'a str> {
        self.node(tag).items().nth(1)?.first_string()
    }

    /// For each parameter of a function, the numbers in it. Empty unless it is a struct of nothing but numbers.
    pub fn parameter_fields(&self, function: NodeId) -> Vec<Vec<Field>> {
        let types = self.node(function).child("type").and_then(|signature| signature.child("types"));
        let fields_of = |ty: Node| {
            let mut fields = Vec::new();
            let is_struct = scalar_of(plain(ty)).is_none() && flatten(ty, "", 0, &mut fields).is_some();
            if is_struct { fields } else { Vec::new() }
        };
        types.into_iter().flat_map(Node::items).map(fields_of).collect()
    }
}

/// Any type, seen as an array of elements.
struct Shape<'m, 'a> {
    /// Empty for a scalar.
    dimensions: Vec<usize>,
    element: Node<'m, 'a>,
}

impl<'m, 'a> Shape<'m, 'a> {
    fn of(ty: Node<'m, 'a>) -> Self {
        let mut shape = Shape { dimensions: Vec::new(), element: plain(ty) };
        while shape.element.text("tag") == Some("DW_TAG_array_type")
            && let Some(inner) = shape.element.child("baseType")
        {
            shape.dimensions.extend(elements(shape.element).map(|range| range.number("count") as usize));
            shape.element = plain(inner);
        }
        shape
    }
}

/// Without `typedef`, `const` and the like, which have no size of their own. An enum is its integer.
fn plain<'m, 'a>(mut ty: Node<'m, 'a>) -> Node<'m, 'a> {
    let is_a_name = |ty: Node| match ty.text("tag") {
        Some("DW_TAG_enumeration_type") => true,
        Some("DW_TAG_array_type") => false,
        _ => ty.text("size").is_none(),
    };
    while is_a_name(ty)
        && let Some(inner) = ty.child("baseType")
    {
        ty = inner;
    }
    ty
}

fn bytes_of(ty: Node) -> u64 {
    plain(ty).number("size") / 8
}

fn elements<'m, 'a>(ty: Node<'m, 'a>) -> impl Iterator<Item = Node<'m, 'a>> {
    ty.child("elements").into_iter().flat_map(Node::items)
}

/// A struct's fields and base classes.
fn members<'m, 'a>(ty: Node<'m, 'a>) -> impl Iterator<Item = Node<'m, 'a>> {
    elements(ty).filter(|member| match member.text("tag") {
        // A static member has no size.
        Some("DW_TAG_member") => member.text("size").is_some(),
        tag => tag == Some("DW_TAG_inheritance"),
    })
}

fn is_bit_field(member: Node) -> bool {
    member.text("tag") == Some("DW_TAG_member") && member.text("extraData").is_some()
}

fn has_padding(ty: Node) -> bool {
    if ty.text("elements").is_none() {
        return false;
    }
    let mut filled_bytes = 0;
    for member in members(ty) {
        let Some(inner) = member.child("baseType") else { return true };
        if is_bit_field(member) || has_padding(Shape::of(inner).element) {
            return true;
        }
        filled_bytes += bytes_of(inner);
    }
    filled_bytes != bytes_of(ty)
}

fn scalar_of(ty: Node) -> Option<Scalar> {
    match ty.text("name")? {
        "__half" => return Some(Scalar::F16),
        "__nv_bfloat16" => return Some(Scalar::Bf16),
        _ => {}
    }
    let family = match ty.text("encoding")? {
        "DW_ATE_float" => &[Scalar::F16, Scalar::F32, Scalar::F64][..],
        "DW_ATE_signed" | "DW_ATE_signed_char" => &[Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64],
        _ => &[Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64],
    };
    family.iter().copied().find(|scalar| scalar.bytes() as u64 == bytes_of(ty))
}

fn first_scalar(ty: Node) -> Option<Scalar> {
    let element = Shape::of(ty).element;
    scalar_of(element).or_else(|| first_scalar(members(element).next()?.child("baseType")?))
}

/// `None` if the type holds anything but whole numbers of bytes, such as a pointer or a bit field.
fn flatten(ty: Node, name: &str, offset: usize, fields: &mut Vec<Field>) -> Option<()> {
    let Shape { dimensions, element } = Shape::of(ty);
    let count = dimensions.iter().try_fold(1usize, |count, &length| count.checked_mul(length))?;
    if count.checked_add(fields.len())? > MOST_FIELDS {
        return None;
    }
    for index in 0..count {
        let name = if dimensions.is_empty() { name.into() } else { format!("{name}[{index}]") };
        let offset = offset + index * bytes_of(element) as usize;
        if let Some(scalar) = scalar_of(element) {
            fields.push(Field { name, offset, scalar });
            continue;
        }
        element.text("elements")?;
        for member in members(element) {
            if is_bit_field(member) {
                return None;
            }
            let path = format!("{name}.{}", member.text("name").unwrap_or_default());
            let offset = offset + member.number("offset") as usize / 8;
            flatten(member.child("baseType")?, path.trim_matches('.'), offset, fields)?;
        }
    }
    Some(())
}
