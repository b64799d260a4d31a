//! Declarations, such as `.shared .align 4 .b8 tile[1024];`. Registers, parameters and arrays all
//! have this one form: a space, a type, and then names.

use super::cursor::{Cursor, Parsed};
use super::operand;
use crate::sim::limits::DECLARED_BYTES;
use crate::sim::ptx::{Space, Variable, type_bytes};

/// An alignment is cut to this, so that adding it cannot overflow.
const MAX_ALIGN_BYTES: u64 = 4096;

/// Everything before the name, which the variables of one declaration share.
#[derive(Clone, Copy)]
struct Prefix {
    space: Space,
    element_bytes: usize,
    vector_length: usize,
    align: usize,
}

fn space(word: &str) -> Option<Space> {
    Some(match word {
        ".reg" => Space::Register,
        ".param" => Space::Parameter,
        ".local" => Space::Local,
        ".shared" => Space::Shared,
        ".global" => Space::Global,
        ".const" => Space::Constant,
        _ => return None,
    })
}

pub fn starts_declaration(cursor: &Cursor) -> bool {
    space(cursor.peek()).is_some()
}

/// `.reg .b32 a, b;`
pub fn declaration<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Variable<'a>>> {
    let prefix = prefix(cursor)?;
    let mut variables = vec![variable(cursor, prefix)?];
    while cursor.eat(",") {
        variables.push(variable(cursor, prefix)?);
    }
    cursor.expect(";")?;
    Ok(variables)
}

/// `(.param .u64 a, .param .u32 b)`, or nothing.
pub fn parameters<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Variable<'a>>> {
    let mut parameters = Vec::new();
    if cursor.eat("(") {
        while !cursor.eat(")") {
            let prefix = prefix(cursor)?;
            parameters.push(variable(cursor, prefix)?);
            cursor.eat(",");
        }
    }
    Ok(parameters)
}

fn prefix(cursor: &mut Cursor) -> Parsed<Prefix> {
    let first = cursor.take()?;
    let space = space(first).ok_or_else(|| format!("unexpected `{first}`"))?;
    let mut prefix = Prefix { space, element_bytes: 8, vector_length: 1, align: 0 };
    while let Some(word) = cursor.peek().strip_prefix('.') {
        cursor.take()?;
        match word {
            "align" => prefix.align = operand::number(cursor)?.min(MAX_ALIGN_BYTES) as usize,
            "attribute" => cursor.skip_through(")")?,
            "v2" => prefix.vector_length = 2,
            "v4" => prefix.vector_length = 4,
            _ => prefix.element_bytes = type_bytes(word).unwrap_or(prefix.element_bytes),
        }
    }
    Ok(prefix)
}

/// `%r<5>`, or `table[2][3] = {...}`
fn variable<'a>(cursor: &mut Cursor<'a>, prefix: Prefix) -> Parsed<Variable<'a>> {
    let name = cursor.take()?;
    let family = cursor.eat("<");
    if family {
        cursor.skip_through(">")?;
    }
    let mut bytes = prefix.element_bytes * prefix.vector_length;
    let align = prefix.align.max(bytes);
    while cursor.eat("[") {
        let length = if cursor.peek() == "]" { 0 } else { operand::number(cursor)? };
        bytes = bytes.saturating_mul(usize::try_from(length).unwrap_or(usize::MAX)).min(DECLARED_BYTES);
        cursor.expect("]")?;
    }
    let init = if cursor.eat("=") { operand::initialiser(cursor)? } else { Vec::new() };
    Ok(Variable { space: prefix.space, name, element_bytes: prefix.element_bytes, bytes, align, family, init })
}
