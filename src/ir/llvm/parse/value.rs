//! Types and values. Both may have keywords before them, nearly all of which are only promises to
//! the optimiser, and are skipped.

use super::{Cursor, Parser, unescape};
use crate::ir::llvm::{Argument, Float, Type, Typed, Value};
use std::rc::Rc;

/// The words that start a constant expression.
const OPERATORS: [&str; 9] =
    ["getelementptr", "addrspacecast", "bitcast", "ptrtoint", "inttoptr", "trunc", "add", "sub", "xor"];
const CONSTANTS: [&str; 7] = ["true", "false", "null", "zeroinitializer", "undef", "poison", "splat"];

impl<'a> Parser<'a> {
    /// The next type, after any keywords.
    pub(super) fn ty(&mut self, cursor: &mut Cursor<'a>) -> Option<Type> {
        while !starts_type(cursor.peek()) {
            cursor.skip_keyword()?;
        }
        Some(match cursor.take()? {
            "{" => self.structure(cursor, false)?,
            "<" if cursor.eat("{") => {
                let structure = self.structure(cursor, true)?;
                cursor.expect(">")?;
                structure
            }
            open @ ("[" | "<") => {
                let length = cursor.number()?;
                cursor.expect("x")?;
                let element = Rc::new(self.ty(cursor)?);
                cursor.take()?;
                if open == "[" { Type::Array { length, element } } else { Type::Vector { length, element } }
            }
            "ptr" if cursor.eat("addrspace") => {
                cursor.skip_brackets()?;
                Type::Pointer
            }
            word => simple_type(word).or_else(|| self.look_up(word))?,
        })
    }

    fn structure(&mut self, cursor: &mut Cursor<'a>, is_packed: bool) -> Option<Type> {
        let mut fields = Vec::new();
        while !cursor.eat("}") {
            fields.push(self.ty(cursor)?);
            cursor.eat(",");
        }
        Some(Type::Struct { fields: fields.into(), is_packed })
    }

    fn look_up(&mut self, name: &'a str) -> Option<Type> {
        if let Some(mut definition) = self.definitions.remove(name) {
            let ty = self.ty(&mut definition)?;
            self.types.insert(name, ty);
        }
        self.types.get(name).cloned()
    }

    /// `i32 7`
    pub(super) fn typed(&mut self, cursor: &mut Cursor<'a>) -> Option<Typed<'a>> {
        let ty = self.ty(cursor)?;
        Some(Typed { value: self.value(cursor, &ty)?, ty })
    }

    pub(super) fn value(&mut self, cursor: &mut Cursor<'a>, ty: &Type) -> Option<Value<'a>> {
        if OPERATORS.contains(&cursor.peek()) {
            return Some(Value::Expression(Box::new(self.expression(cursor)?)));
        }
        let token = cursor.take()?;
        Some(match token {
            "true" => Value::Integer(1),
            "false" | "null" | "zeroinitializer" | "undef" | "poison" => Value::Zero,
            "splat" => self.splat(cursor, ty)?,
            "<" if cursor.eat("{") => {
                let list = self.list(cursor, "}")?;
                cursor.expect(">")?;
                list
            }
            "<" => self.list(cursor, ">")?,
            "{" => self.list(cursor, "}")?,
            "[" => self.list(cursor, "]")?,
            _ => match (token.split_at_checked(1)?, ty) {
                (("%", name), _) => Value::Local(name),
                (("@", name), _) => Value::Global(name),
                (("c", quoted), _) => Value::Text(unescape(quoted.trim_matches('"'))),
                (_, Type::Float(float)) => Value::Float(float_bits(token, *float)?),
                _ => Value::Integer(token.parse().ok()?),
            },
        })
    }

    fn list(&mut self, cursor: &mut Cursor<'a>, close: &str) -> Option<Value<'a>> {
        let mut parts = Vec::new();
        while !cursor.eat(close) {
            parts.push(self.typed(cursor)?);
            cursor.eat(",");
        }
        Some(Value::List(parts))
    }

    /// `(i32 1)`, for every element of a vector.
    fn splat(&mut self, cursor: &mut Cursor<'a>, vector: &Type) -> Option<Value<'a>> {
        let mut element = *cursor;
        element.expect("(")?;
        cursor.skip_brackets()?;
        let parts: Option<Vec<_>> = vector.parts().map(|_| self.typed(&mut element.clone())).collect();
        parts.map(Value::List)
    }

    /// `(ptr align 4 %a, i32 7)`
    pub(super) fn arguments(&mut self, cursor: &mut Cursor<'a>) -> Option<Vec<Argument<'a>>> {
        let mut arguments = Vec::new();
        cursor.expect("(")?;
        // Only hints to the optimiser take metadata.
        while !cursor.eat(")") && cursor.peek() != "metadata" {
            arguments.push(self.argument(cursor)?);
            cursor.eat(",");
        }
        Some(arguments)
    }

    fn argument(&mut self, cursor: &mut Cursor<'a>) -> Option<Argument<'a>> {
        let ty = self.ty(cursor)?;
        let mut align = 1;
        let mut copied = None;
        let mut is_read_only = false;
        while is_attribute(cursor.peek()) {
            match cursor.peek() {
                "align" => align = cursor.align(),
                "readonly" | "readnone" => is_read_only = true,
                "byval" => {
                    let mut inside = *cursor;
                    inside.take()?;
                    inside.expect("(")?;
                    copied = Some(self.ty(&mut inside)?);
                }
                _ => {}
            }
            cursor.skip_keyword()?;
        }
        let start = cursor.rest();
        let value = self.value(cursor, &ty)?;
        let text = &start[..start.len() - cursor.rest().len()];
        Some(Argument { typed: Typed { ty, value }, text, align, copied, is_read_only })
    }
}

fn starts_type(token: &str) -> bool {
    token.starts_with(['%', '{', '[', '<']) || simple_type(token).is_some()
}

fn is_attribute(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_lowercase())
        && !(token.ends_with('"') || CONSTANTS.contains(&token) || OPERATORS.contains(&token))
}

fn simple_type(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::Void,
        "ptr" => Type::Pointer,
        "half" => Type::Float(Float::Half),
        "bfloat" => Type::Float(Float::Brain),
        "float" => Type::Float(Float::Single),
        "double" => Type::Float(Float::Double),
        _ => Type::Integer { bits: word.strip_prefix('i')?.parse().ok()? },
    })
}

/// A `float` is written as the `double` of the same value, in decimal or as its bits.
fn float_bits(text: &str, float: Float) -> Option<u64> {
    let double = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits.trim_start_matches(['H', 'R']), 16).ok()?,
        None => text.parse::<f64>().ok()?.to_bits(),
    };
    Some(if float == Float::Single { (f64::from_bits(double) as f32).to_bits().into() } else { double })
}
