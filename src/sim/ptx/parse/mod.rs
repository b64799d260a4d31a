//! A recursive-descent parser for the PTX that NVRTC writes. Bad input is an error, never a panic.
//!
//! Each function is named for the part of the grammar that it takes from the [`Cursor`]. This
//! file has the top level of a module, and the smaller parts have a file each.

mod cursor;
mod function;
mod operand;
mod variable;

use super::debug::{Datum, Sections};
use super::{Module, SourceFile, type_bytes};
use cursor::{Cursor, Parsed};

pub fn parse(text: &str) -> Parsed<Module<'_>> {
    let mut cursor = Cursor::new(text);
    module(&mut cursor).map_err(|why| format!("PTX line {}: {why}", cursor.line()))
}

fn module<'a>(cursor: &mut Cursor<'a>) -> Parsed<Module<'a>> {
    let mut module = Module::default();
    while !cursor.is_at_end() {
        if variable::starts_declaration(cursor) {
            module.variables.extend(variable::declaration(cursor)?);
            continue;
        }
        match cursor.take()? {
            ".visible" | ".extern" | ".weak" | ".common" => {}
            ".version" | ".address_size" => {
                cursor.take_rest_of_line();
            }
            ".target" => module.debug = cursor.take_rest_of_line().contains(&"debug"),
            ".pragma" | ".alias" => cursor.skip_through(";")?,
            ".file" => module.files.push(source_file(cursor)?),
            ".section" => section(cursor, &mut module.sections)?,
            ".entry" | ".func" => module.functions.extend(function::function(cursor)?),
            other => return Err(format!("unexpected `{other}`")),
        }
    }
    Ok(module)
}

/// `1 "kernel.cu"`
fn source_file<'a>(cursor: &mut Cursor<'a>) -> Parsed<SourceFile<'a>> {
    let number = operand::number(cursor)? as u32;
    let path = cursor.take()?.trim_matches('"');
    cursor.take_rest_of_line();
    Ok(SourceFile { number, path })
}

/// `.debug_info { .b8 1, 2 .b64 symbol }`
fn section<'a>(cursor: &mut Cursor<'a>, sections: &mut Sections<'a>) -> Parsed<()> {
    let name = cursor.take()?;
    cursor.expect("{")?;
    let mut datum_bytes = 1;
    while !cursor.eat("}") {
        let text = cursor.take()?;
        if let Some(bytes) = text.strip_prefix('.').and_then(type_bytes) {
            datum_bytes = bytes;
        } else if text == "+" {
            // An offset from a symbol, which nothing that we read has.
            cursor.take()?;
        } else if text == "," || cursor.eat(":") {
            // Separators and labels take no room.
        } else {
            let datum = operand::integer(text).map_or(Datum::Symbol(text), Datum::Number);
            sections.push(name, datum, datum_bytes);
        }
    }
    Ok(())
}
