//! Operands: names, numbers, and lists of them. All three kinds of bracket give the same kind of
//! list, since the instruction already says what each operand is for.

use super::cursor::{Cursor, Parsed};
use crate::sim::ptx::Operand;
use crate::sim::ptx::lex::starts_with_word;

/// Keeps bad input from overflowing the stack.
const MAX_DEPTH: u32 = 16;

/// `a, [b+4], {c, d};`
pub fn operands<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Operand<'a>>> {
    list(cursor, ";", 0)
}

/// `{1, 2, 3}`, or one value.
pub fn initialiser<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Operand<'a>>> {
    Ok(match operand(cursor, 0)? {
        Operand::List(values) => values,
        value => vec![value],
    })
}

fn list<'a>(cursor: &mut Cursor<'a>, close: &str, depth: u32) -> Parsed<Vec<Operand<'a>>> {
    let mut operands = Vec::new();
    while !cursor.eat(close) {
        let mut operand = operand(cursor, depth)?;
        if cursor.eat("|") {
            operand = Operand::List(vec![operand, name(cursor)?]);
        }
        operands.push(operand);
        cursor.eat(",");
    }
    Ok(operands)
}

fn operand<'a>(cursor: &mut Cursor<'a>, depth: u32) -> Parsed<Operand<'a>> {
    if depth > MAX_DEPTH {
        return Err("operands are nested too deeply".into());
    }
    if let Some(close) = closing_bracket(cursor.peek()) {
        cursor.take()?;
        return Ok(Operand::List(list(cursor, close, depth + 1)?));
    }
    let negative = cursor.eat("-");
    if !cursor.peek().starts_with(|first: char| first.is_ascii_digit()) {
        return name_with_offset(cursor);
    }
    let text = cursor.take()?;
    let literal = literal(text).ok_or_else(|| format!("bad number `{text}`"))?;
    Ok(match literal {
        Operand::Bits(mask) if cursor.eat("(") => {
            let address = Box::new(operand(cursor, depth + 1)?);
            cursor.expect(")")?;
            Operand::Masked { mask, address }
        }
        Operand::Bits(bits) if negative => Operand::Bits(bits.wrapping_neg()),
        Operand::Double(value) if negative => Operand::Double(-value),
        positive => positive,
    })
}

fn closing_bracket(open: &str) -> Option<&'static str> {
    match open {
        "[" => Some("]"),
        "{" => Some("}"),
        "(" => Some(")"),
        _ => None,
    }
}

/// `table+8`, or `generic(table)+8`
fn name_with_offset<'a>(cursor: &mut Cursor<'a>) -> Parsed<Operand<'a>> {
    let mut operand = name(cursor)?;
    if matches!(operand, Operand::Name { name: "generic", .. }) && cursor.eat("(") {
        operand = name(cursor)?;
        cursor.expect(")")?;
    }
    if let Operand::Name { offset, .. } = &mut operand
        && (cursor.eat("+") || cursor.peek() == "-")
    {
        *offset = number(cursor)? as i64;
    }
    Ok(operand)
}

/// `p` or `!p`
pub fn name<'a>(cursor: &mut Cursor<'a>) -> Parsed<Operand<'a>> {
    let negated = cursor.eat("!");
    let name = cursor.take()?;
    if !starts_with_word(name) {
        return Err(format!("unexpected `{name}`"));
    }
    Ok(if negated { Operand::Not(name) } else { Operand::Name { name, offset: 0 } })
}

/// An integer that may have a minus sign.
pub fn number(cursor: &mut Cursor) -> Parsed<u64> {
    let negative = cursor.eat("-");
    let text = cursor.take()?;
    let value = integer(text).ok_or_else(|| format!("expected a number, found `{text}`"))?;
    Ok(if negative { value.wrapping_neg() } else { value })
}

pub fn integer(text: &str) -> Option<u64> {
    let text = text.trim_end_matches('U');
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&text[2..], 16).ok(),
        [b'0', b'b' | b'B', ..] => u64::from_str_radix(&text[2..], 2).ok(),
        [b'0', _, ..] => u64::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    }
}

fn literal<'a>(text: &str) -> Option<Operand<'a>> {
    let float_bits = || u64::from_str_radix(&text[2..], 16).ok();
    Some(match text.as_bytes() {
        [b'0', b'f' | b'F', ..] => Operand::Bits(float_bits()?),
        [b'0', b'd' | b'D', ..] => Operand::Double(f64::from_bits(float_bits()?)),
        _ => match integer(text) {
            Some(bits) => Operand::Bits(bits),
            None => Operand::Double(text.parse().ok()?),
        },
    })
}
