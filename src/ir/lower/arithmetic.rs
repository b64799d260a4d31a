//! Arithmetic, comparisons and conversions. On a vector, each works on one element at a time.
//!
//! The optimiser makes integers of any width. One of under 64 bits that PTX lacks is extended first.
//! One of over 64 bits has two words, and the simulator has instructions of its own for those.

use super::body::Body;
use super::word::{self, WORD_BITS, Word, float_name, is_native};
use crate::ir::llvm::{Type, Typed};

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
    /// The low bits of the result do not depend on the high bits of the inputs.
    Either,
}

impl Sign {
    /// The PTX type that holds an integer of this width.
    pub fn ty(self, bits: u32) -> String {
        let letter = if self == Sign::Signed { 's' } else { 'u' };
        format!("{letter}{}", if is_native(bits) { bits } else { WORD_BITS })
    }
}

impl<'m, 'a> Body<'m, 'a> {
    /// Gives `each` the words of one element of every input, and puts its results together.
    pub fn by_element(
        &mut self,
        inputs: &[&'m Typed<'a>],
        mut each: impl FnMut(&mut Self, &[&[Word<'a>]]) -> Option<Vec<Word<'a>>>,
    ) -> Option<Vec<Word<'a>>> {
        let length = if let Type::Vector { length, .. } = inputs.first()?.ty { length as usize } else { 1 };
        let inputs: Vec<Vec<Word>> = inputs.iter().map(|input| self.words(input)).collect::<Option<_>>()?;
        let mut results = Vec::new();
        for index in 0..length {
            let element = inputs.iter().map(|words| words.chunks((words.len() / length).max(1)).nth(index));
            results.extend(each(self, &element.collect::<Option<Vec<_>>>()?)?);
        }
        Some(results)
    }

    /// An integer, as an instruction of the type [`Sign::ty`] can read it.
    pub fn readable(&mut self, words: &[Word<'a>], bits: u32, sign: Sign) -> Option<Vec<Word<'a>>> {
        let mut words = words.to_vec();
        if sign != Sign::Either && !is_native(bits) {
            let top = words.last_mut()?;
            *top = self.extend(*top, (bits - 1) % WORD_BITS + 1, sign == Sign::Signed);
        }
        (words.len() <= 2).then_some(words)
    }

    pub fn binary(&mut self, name: &str, left: &'m Typed<'a>, right: &'m Typed<'a>) -> Option<Vec<Word<'a>>> {
        self.by_element(&[left, right], |body, inputs| match *left.ty.scalar() {
            Type::Float(float) => {
                let operation = if name == "frem" { "library.fmod" } else { name.strip_prefix('f')? };
                Some(vec![body.compute(format_args!("{operation}.{}", float_name(float)), &inputs.concat())])
            }
            ref integer => body.combine_integers(name, integer.bits(), inputs[0], inputs[1]),
        })
    }

    pub fn combine_integers(&mut self, name: &str, bits: u32, a: &[Word<'a>], b: &[Word<'a>]) -> Option<Vec<Word<'a>>> {
        let operation = match name {
            "mul" => "mul.lo",
            "lshr" | "ashr" => "shr",
            "udiv" | "sdiv" => "div",
            "urem" | "srem" => "rem",
            same => same,
        };
        let sign = match name {
            "lshr" | "udiv" | "urem" => Sign::Unsigned,
            "ashr" | "sdiv" | "srem" => Sign::Signed,
            _ => Sign::Either,
        };
        let is_shift = operation.starts_with("sh");
        let mut inputs = self.readable(a, bits, sign)?;
        match *b {
            // A shift's distance is always read as 32 bits.
            [distance] if is_shift && bits < 32 => inputs.push(self.extend(distance, bits, false)),
            _ => inputs.extend(self.readable(b, bits, sign)?),
        }
        if bits > WORD_BITS {
            return Some(["lo", "hi"].map(|half| self.compute(format_args!("pair.{name}.{half}"), &inputs)).into());
        }
        // The simulator looks for a mask in the second input.
        if name == "and" && inputs[0].as_number().is_some() {
            inputs.reverse();
        }
        Some(vec![self.compute(format_args!("{operation}.{}", sign.ty(bits)), &inputs)])
    }

    pub fn negate(&mut self, value: &'m Typed<'a>) -> Option<Vec<Word<'a>>> {
        let Type::Float(float) = *value.ty.scalar() else { return None };
        self.by_element(&[value], |body, inputs| {
            Some(vec![body.compute(format_args!("neg.{}", float_name(float)), inputs[0])])
        })
    }

    pub fn compare(&mut self, predicate: &str, left: &'m Typed<'a>, right: &'m Typed<'a>) -> Option<Vec<Word<'a>>> {
        self.by_element(&[left, right], |body, inputs| {
            let Type::Float(float) = *left.ty.scalar() else {
                return Some(vec![body.compare_integers(predicate, left.ty.scalar().bits(), inputs[0], inputs[1])?]);
            };
            // A predicate that starts with `u` also holds when either side is NaN.
            let comparison = match predicate {
                "ord" => "num".into(),
                "uno" => "nan".into(),
                _ => predicate.strip_prefix('u').map_or(predicate.get(1..)?.into(), |order| format!("{order}u")),
            };
            Some(vec![body.compute(format_args!("setp.{comparison}.{}", float_name(float)), &inputs.concat())])
        })
    }

    pub fn compare_integers(&mut self, predicate: &str, bits: u32, a: &[Word<'a>], b: &[Word<'a>]) -> Option<Word<'a>> {
        let sign = if predicate.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
        let comparison = predicate.trim_start_matches(['s', 'u']);
        let mut inputs = [self.readable(a, bits, sign)?, self.readable(b, bits, sign)?].concat();
        if bits > WORD_BITS {
            let order = self.compute(if sign == Sign::Signed { "pair.scmp.lo" } else { "pair.ucmp.lo" }, &inputs);
            inputs = vec![order, Word::ZERO];
            return Some(self.compute(format_args!("setp.{comparison}.s64"), &inputs));
        }
        Some(self.compute(format_args!("setp.{comparison}.{}", sign.ty(bits)), &inputs))
    }

    pub fn select(&mut self, condition: &'m Typed<'a>, yes: &'m Typed<'a>, no: &'m Typed<'a>) -> Option<Vec<Word<'a>>> {
        self.by_element(&[condition, yes, no], |body, inputs| {
            let pairs = inputs[1].iter().zip(inputs[2]);
            Some(pairs.map(|(&yes, &no)| body.compute("selp.b64", &[yes, no, inputs[0][0]])).collect())
        })
    }

    pub fn cast(&mut self, name: &str, value: &'m Typed<'a>, to: &Type) -> Option<Vec<Word<'a>>> {
        if matches!(name, "bitcast" | "freeze") {
            let words = self.words(value)?;
            return Some(self.regroup(&words, &word::widths(&value.ty)?, &word::widths(to)?));
        }
        let is_signed = matches!(name, "sext" | "sitofp" | "fptosi");
        let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
        self.by_element(&[value], |body, inputs| body.convert(inputs[0], value.ty.scalar(), to.scalar(), sign))
    }

    fn convert(&mut self, words: &[Word<'a>], from: &Type, to: &Type, sign: Sign) -> Option<Vec<Word<'a>>> {
        let opcode = match (from, to) {
            (Type::Float(from), Type::Float(to)) => format!("cvt.rn.{}.{}", float_name(*to), float_name(*from)),
            (Type::Float(from), _) if to.bits() <= WORD_BITS => {
                // As on a GPU, a narrow result is cut from a 32-bit one.
                format!("cvt.rzi.{}.{}", sign.ty(to.bits().max(32)), float_name(*from))
            }
            (_, Type::Float(float)) if from.bits() <= WORD_BITS => {
                let words = self.readable(words, from.bits(), sign)?;
                let opcode = format!("cvt.rn.{}.{}", float_name(*float), sign.ty(from.bits()));
                return Some(vec![self.compute(opcode, &words)]);
            }
            (Type::Float(_), _) | (_, Type::Float(_)) => return None,
            _ => return self.resize(words, from.bits(), to.bits(), sign),
        };
        Some(vec![self.compute(opcode, words)])
    }

    pub fn resize(&mut self, words: &[Word<'a>], from_bits: u32, to_bits: u32, sign: Sign) -> Option<Vec<Word<'a>>> {
        let mut words = words.to_vec();
        let length = to_bits.div_ceil(WORD_BITS) as usize;
        let mut fill = Word::ZERO;
        if to_bits > from_bits {
            let top = self.extend(words.pop()?, (from_bits - 1) % WORD_BITS + 1, sign == Sign::Signed);
            words.push(top);
            if sign == Sign::Signed && length > words.len() {
                fill = self.compute("shr.s64", &[top, Word::number(63)]);
            }
        }
        words.resize(length, fill);
        Some(words)
    }
}
