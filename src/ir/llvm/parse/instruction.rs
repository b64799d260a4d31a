//! Instructions, and the constant expressions that are written like them.

use super::{Cursor, Parser, unescape};
use crate::ir::llvm::{Call, Callee, Incoming, Op, Place, Type, Typed, Value};

const BINARY: [&str; 18] = [
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor", "fadd", "fsub",
    "fmul", "fdiv", "frem",
];
const CASTS: [&str; 13] = [
    "trunc",
    "zext",
    "sext",
    "fptrunc",
    "fpext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "ptrtoint",
    "inttoptr",
    "bitcast",
    "addrspacecast",
];
/// The keywords that may come before a comparison's predicate.
const FLAGS: [&str; 9] = ["samesign", "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];

impl<'a> Parser<'a> {
    pub(super) fn op(&mut self, cursor: &mut Cursor<'a>) -> Option<Op<'a>> {
        let name = cursor.take()?;
        Some(match name {
            "alloca" => {
                let ty = self.ty(cursor)?;
                // Anything else is a count.
                (cursor.after(",")? == "align").then(|| Op::Alloca { ty, align: cursor.align() })?
            }
            "load" | "store" if cursor.peek() == "atomic" => return None,
            "load" => {
                let is_volatile = cursor.eat("volatile");
                Op::Load { ty: self.ty(cursor)?, place: self.place(cursor, is_volatile)? }
            }
            "store" => {
                let is_volatile = cursor.eat("volatile");
                Op::Store { value: self.typed(cursor)?, place: self.place(cursor, is_volatile)? }
            }
            "getelementptr" => self.offset(cursor)?,
            "fneg" => Op::Negate(self.typed(cursor)?),
            "icmp" | "fcmp" => {
                let predicate = std::iter::from_fn(|| cursor.take()).find(|word| !FLAGS.contains(word))?;
                let left = self.typed(cursor)?;
                Op::Compare { predicate, right: self.second(cursor, &left.ty)?, left }
            }
            "freeze" => {
                let value = self.typed(cursor)?;
                Op::Cast { name, to: value.ty.clone(), value }
            }
            "select" => {
                Op::Select { condition: self.typed(cursor)?, yes: self.typed(cursor)?, no: self.typed(cursor)? }
            }
            "extractvalue" | "extractelement" => Op::Extract { whole: self.typed(cursor)?, path: self.path(cursor)? },
            "insertvalue" | "insertelement" => {
                Op::Insert { whole: self.typed(cursor)?, part: self.typed(cursor)?, path: self.path(cursor)? }
            }
            "shufflevector" => {
                Op::Shuffle { first: self.typed(cursor)?, second: self.typed(cursor)?, choices: self.typed(cursor)? }
            }
            "phi" => self.phi(cursor)?,
            "call" | "tail" | "musttail" | "notail" => Op::Call(self.call(cursor)?),
            "br" if cursor.peek() == "label" => Op::Jump { to: label(cursor)? },
            "br" => Op::Branch { condition: self.typed(cursor)?, yes: label(cursor)?, no: label(cursor)? },
            "switch" => Op::Switch { value: self.typed(cursor)?, default: label(cursor)?, cases: Vec::new() },
            "ret" if cursor.eat("void") => Op::Return(None),
            "ret" => Op::Return(Some(self.typed(cursor)?)),
            "unreachable" => Op::Unreachable,
            _ if CASTS.contains(&name) => Op::Cast { name, value: self.typed(cursor)?, to: self.ty(cursor)? },
            _ if BINARY.contains(&name) => {
                let left = self.typed(cursor)?;
                Op::Binary { name, right: self.second(cursor, &left.ty)?, left }
            }
            _ => return None,
        })
    }

    /// `getelementptr inbounds (i8, ptr @table, i64 8)`
    pub(super) fn expression(&mut self, cursor: &mut Cursor<'a>) -> Option<Op<'a>> {
        let name = cursor.take()?;
        while !cursor.eat("(") {
            if cursor.take()? == "inrange" {
                cursor.skip_brackets()?;
            }
        }
        let op = match name {
            "getelementptr" => self.offset(cursor)?,
            _ if CASTS.contains(&name) => Op::Cast { name, value: self.typed(cursor)?, to: self.ty(cursor)? },
            _ => Op::Binary { name, left: self.typed(cursor)?, right: self.typed(cursor)? },
        };
        cursor.expect(")")?;
        Some(op)
    }

    /// `, %b`, which has the type of the operand before it.
    fn second(&mut self, cursor: &mut Cursor<'a>, ty: &Type) -> Option<Typed<'a>> {
        cursor.expect(",")?;
        Some(Typed { value: self.value(cursor, ty)?, ty: ty.clone() })
    }

    /// `, ptr %p, align 4`
    fn place(&mut self, cursor: &mut Cursor<'a>, is_volatile: bool) -> Option<Place<'a>> {
        Some(Place { address: self.typed(cursor)?, align: cursor.align(), is_volatile })
    }

    /// `[4 x float], ptr %p, i64 0, i64 %i`
    fn offset(&mut self, cursor: &mut Cursor<'a>) -> Option<Op<'a>> {
        Some(Op::Offset { element: self.ty(cursor)?, base: self.typed(cursor)?, indices: self.path(cursor)? })
    }

    /// `, i64 0, i64 %i`, or `, 0, 1`
    fn path(&mut self, cursor: &mut Cursor<'a>) -> Option<Vec<Typed<'a>>> {
        let mut indices = Vec::new();
        while cursor.eat(",") && !cursor.peek().starts_with('!') {
            indices.push(match cursor.peek().parse() {
                Ok(index) => {
                    cursor.take()?;
                    Typed { ty: Type::Integer { bits: 32 }, value: Value::Integer(index) }
                }
                Err(_) => self.typed(cursor)?,
            });
        }
        Some(indices)
    }

    /// `i32 [ 0, %entry ], [ %next, %loop ]`
    fn phi(&mut self, cursor: &mut Cursor<'a>) -> Option<Op<'a>> {
        let ty = self.ty(cursor)?;
        let mut incoming = Vec::new();
        while cursor.eat("[") {
            let value = self.value(cursor, &ty)?;
            cursor.expect(",")?;
            incoming.push(Incoming { value, block: cursor.name('%')? });
            cursor.expect("]")?;
            cursor.eat(",");
        }
        Some(Op::Phi { ty, incoming })
    }

    /// `i32 1, label %one`
    pub(super) fn case(&mut self, cursor: &mut Cursor<'a>) -> Option<Incoming<'a>> {
        Some(Incoming { value: self.typed(cursor)?.value, block: label(cursor)? })
    }

    /// `i32 @f(i32 %x)`, or `i32 asm "mov.u32 $0, $1;", "=r,r"(i32 %x)`
    fn call(&mut self, cursor: &mut Cursor<'a>) -> Option<Call<'a>> {
        let result = self.ty(cursor)?;
        cursor.skip_brackets()?;
        let callee = if cursor.eat("asm") {
            let mut strings = std::iter::from_fn(|| cursor.take()).filter(|token| token.starts_with('"'));
            let text = String::from_utf8_lossy(&unescape(strings.next()?.trim_matches('"'))).into();
            Callee::Assembly { text, constraints: strings.next()?.trim_matches('"') }
        } else {
            Callee::Value(self.value(cursor, &Type::Pointer)?)
        };
        Some(Call { result, callee, arguments: self.arguments(cursor)? })
    }
}

/// `, label %next`
fn label<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    cursor.eat(",");
    cursor.expect("label")?;
    cursor.name('%')
}
