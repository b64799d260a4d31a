//! Functions and their statements. A body stays a flat list, in which braces are statements too.

use super::cursor::{Cursor, Parsed};
use super::{operand, variable};
use crate::sim::ptx::{Function, Instruction, Location, Operand, Position, Statement};

/// `(results) name (parameters) { body }`, or `None` for a declaration with no body.
pub fn function<'a>(cursor: &mut Cursor<'a>) -> Parsed<Option<Function<'a>>> {
    let results = variable::parameters(cursor)?;
    let name = cursor.take()?;
    let parameters = variable::parameters(cursor)?;
    let mut most_threads = None;
    loop {
        match cursor.take()? {
            ";" => return Ok(None),
            "{" => return Ok(Some(Function { name, results, parameters, body: body(cursor)?, most_threads })),
            ".maxntid" => most_threads = Some(operand::number(cursor)?),
            ".pragma" => cursor.skip_through(";")?,
            _ => {} // tuning directives such as .minnctapersm
        }
    }
}

fn body<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Statement<'a>>> {
    let mut body = Vec::new();
    let mut open_braces = 0;
    loop {
        if variable::starts_declaration(cursor) {
            body.extend(variable::declaration(cursor)?.into_iter().map(Statement::Declare));
            continue;
        }
        match cursor.take()? {
            "}" if open_braces == 0 => return Ok(body),
            "}" => {
                open_braces -= 1;
                body.push(Statement::CloseBrace);
            }
            "{" => {
                open_braces += 1;
                body.push(Statement::OpenBrace);
            }
            ";" => {}
            ".pragma" => cursor.skip_through(";")?,
            ".loc" => body.push(Statement::Location(location(cursor)?)),
            name if cursor.eat(":") => body.extend(labelled(cursor, name)?),
            "@" => {
                let guard = operand::name(cursor)?;
                let opcode = cursor.take()?;
                body.push(instruction(cursor, Some(guard), opcode)?);
            }
            opcode => body.push(instruction(cursor, None, opcode)?),
        }
    }
}

/// What follows `name:`. The hints for an indirect call give no statement.
fn labelled<'a>(cursor: &mut Cursor<'a>, name: &'a str) -> Parsed<Option<Statement<'a>>> {
    if cursor.eat(".callprototype") || cursor.eat(".calltargets") {
        cursor.skip_through(";")?;
        Ok(None)
    } else if cursor.eat(".branchtargets") {
        Ok(Some(Statement::JumpTable { name, labels: operand::operands(cursor)? }))
    } else {
        Ok(Some(Statement::Label(name)))
    }
}

fn instruction<'a>(cursor: &mut Cursor<'a>, guard: Option<Operand<'a>>, opcode: &'a str) -> Parsed<Statement<'a>> {
    let operands = operand::operands(cursor)?;
    Ok(Statement::Instruction(Instruction { guard, opcode, operands }))
}

/// `2 107 3, function_name f, inlined_at 1 12 5`
fn location(cursor: &mut Cursor) -> Parsed<Location> {
    let words = cursor.take_rest_of_line();
    let at = position(&words).ok_or("bad .loc")?;
    let keyword = words.iter().position(|&word| word == "inlined_at");
    let inlined_at = keyword.and_then(|keyword| position(&words[keyword + 1..]));
    Ok(Location { at, inlined_at })
}

fn position(words: &[&str]) -> Option<Position> {
    let [file, line, column, ..] = words else { return None };
    Some(Position { file: file.parse().ok()?, line: line.parse().ok()?, column: column.parse().ok()? })
}
