//! The function under construction: the words that hold each of its values, and its text so far.

use super::Context;
use super::word::{self, Base, WORD_BITS, Word, join};
use crate::ir::llvm::debug::Position;
use crate::ir::llvm::{Function, Instruction, Op, Space, Type, Typed, Value};
use crate::sim::FREE_COPY;
use rustc_hash::FxHashMap;
use std::fmt::Display;
use std::rc::Rc;

/// A variable that lives in a register.
#[derive(Clone, Copy)]
pub struct Promoted<'a> {
    pub register: Word<'a>,
    /// It is set in several places, so a value that is read from it needs a register of its own.
    pub may_change: bool,
}

/// `'a` is the lifetime of the IR's text, and `'m` that of the parsed module.
pub struct Body<'m, 'a> {
    pub context: &'m Context<'m, 'a>,
    pub function: &'m Function<'a>,
    /// The instruction that sets each value.
    pub definitions: FxHashMap<&'a str, &'m Op<'a>>,
    pub values: FxHashMap<&'a str, Vec<Word<'a>>>,
    /// The variables that live in a register, by the name of their address.
    pub promoted: FxHashMap<&'a str, Promoted<'a>>,
    /// Where the source's expression for each value ends.
    pub ends: FxHashMap<&'a str, Position>,
    /// In the block being lowered, the accesses that become one, by the line of each in the IR.
    pub groups: FxHashMap<usize, Rc<[&'m Instruction<'a>]>>,
    /// What runs before the first block.
    pub prologue: String,
    pub text: String,
    shared_addresses: FxHashMap<&'a str, Word<'a>>,
    registers: u32,
}

impl<'m, 'a> Body<'m, 'a> {
    pub fn new(context: &'m Context<'m, 'a>, function: &'m Function<'a>) -> Self {
        let definitions = function.instructions().filter_map(|each| Some((each.result?, &each.op))).collect();
        Body {
            context,
            function,
            definitions,
            values: FxHashMap::default(),
            promoted: FxHashMap::default(),
            ends: FxHashMap::default(),
            groups: FxHashMap::default(),
            prologue: String::new(),
            text: String::new(),
            shared_addresses: FxHashMap::default(),
            registers: 0,
        }
    }

    pub fn fresh(&mut self) -> Word<'a> {
        self.registers += 1;
        Word::at(Base::Register(self.registers))
    }

    pub fn fresh_for(&mut self, ty: &Type) -> Option<Vec<Word<'a>>> {
        Some(word::widths(ty)?.iter().map(|_| self.fresh()).collect())
    }

    pub fn emit(&mut self, instruction: impl Display) {
        self.text += &format!("{instruction};\n");
    }

    /// Emits an instruction that writes a fresh register, and returns that register.
    pub fn compute(&mut self, opcode: impl Display, inputs: &[Word<'a>]) -> Word<'a> {
        let inputs = self.operands(inputs);
        let result = self.fresh();
        self.emit(format_args!("{opcode} {result}, {}", join(&inputs)));
        result
    }

    /// A word as an instruction can take it, with any constant added to its register.
    pub fn operand(&mut self, word: Word<'a>) -> Word<'a> {
        match word.base {
            Base::Register(_) if word.offset != 0 => {
                self.compute("add.s64", &[Word::at(word.base), Word::number(word.offset)])
            }
            _ => word,
        }
    }

    pub fn operands(&mut self, words: &[Word<'a>]) -> Vec<Word<'a>> {
        words.iter().map(|&word| self.operand(word)).collect()
    }

    pub fn in_register(&mut self, word: Word<'a>) -> Word<'a> {
        let word = self.operand(word);
        if word.is_register() { word } else { self.compute(FREE_COPY, &[word]) }
    }

    /// The low bits of a word, with the rest set to zero or to the sign.
    pub fn extend(&mut self, word: Word<'a>, bits: u32, is_signed: bool) -> Word<'a> {
        let unused_bits = WORD_BITS - bits;
        match (word.as_number(), bits, is_signed) {
            (_, WORD_BITS, _) => word,
            (Some(number), _, true) => Word::number(number << unused_bits >> unused_bits),
            (Some(number), _, false) => Word::number(((number as u64) << unused_bits >> unused_bits) as i64),
            (None, 8 | 16 | 32, true) => self.compute(format_args!("cvt.s64.s{bits}"), &[word]),
            (None, _, true) => self.compute("bfe.s64", &[word, Word::ZERO, Word::number(bits.into())]),
            // From these two forms, the simulator learns how large the result can be.
            (None, 16, false) => self.compute("cvt.u32.u16", &[word]),
            (None, _, false) => self.compute("and.b64", &[word, Word::number((u64::MAX >> unused_bits) as i64)]),
        }
    }

    pub fn words(&mut self, typed: &'m Typed<'a>) -> Option<Vec<Word<'a>>> {
        self.words_of(&typed.value, &typed.ty)
    }

    /// A value that is one word.
    pub fn word(&mut self, typed: &'m Typed<'a>) -> Option<Word<'a>> {
        let [word] = self.words(typed)?[..] else { return None };
        Some(word)
    }

    pub fn words_of(&mut self, value: &'m Value<'a>, ty: &Type) -> Option<Vec<Word<'a>>> {
        Some(match value {
            Value::Local(name) => self.values.get(name)?.clone(),
            Value::Global(name) => vec![self.address_of(name)],
            Value::Integer(integer) => {
                (0..word::count(ty)).map(|index| Word::number((integer >> (64 * index).min(127)) as i64)).collect()
            }
            Value::Float(bits) => vec![Word::number(*bits as i64)],
            Value::Zero => vec![Word::ZERO; word::widths(ty)?.len()],
            Value::Text(bytes) => bytes.iter().map(|&byte| Word::number(byte.into())).collect(),
            Value::List(parts) => parts.iter().map(|part| self.words(part)).collect::<Option<Vec<_>>>()?.concat(),
            Value::Expression(op) => self.evaluate(op)?,
        })
    }

    /// A shared variable's own address is in a short form, so its generic one is worked out once.
    fn address_of(&mut self, name: &'a str) -> Word<'a> {
        let own = Word::at(Base::Global(name));
        if self.context.module.global(name).is_none_or(|global| global.space != Space::Shared) {
            return own;
        }
        if let Some(&known) = self.shared_addresses.get(name) {
            return known;
        }
        let generic = self.fresh();
        self.prologue += &format!("cvta.shared.u64 {generic}, {own};\n");
        self.shared_addresses.insert(name, generic);
        generic
    }
}
