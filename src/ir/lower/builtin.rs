//! LLVM's built-in functions. clang uses a few, and the optimiser brings in more when it recognises
//! an idiom, such as a minimum or a rotation.

use super::arithmetic::Sign;
use super::body::Body;
use super::copy::Span;
use super::word::{WORD_BITS, Word, float_name, is_native};
use crate::device::code::Build;
use crate::ir::llvm::{Call, Instruction, Type, Typed};

/// These only tell the optimiser something.
const HINTS: [&str; 6] = ["assume", "lifetime", "invariant", "experimental", "sideeffect", "donothing"];

impl<'m, 'a> Body<'m, 'a> {
    /// `name` is without `llvm.`, and may end with types, as in `smin.i32`.
    pub fn builtin(&mut self, name: &str, call: &'m Call<'a>, instruction: &Instruction) -> Option<Vec<Word<'a>>> {
        let inputs: Vec<&Typed> = call.arguments.iter().map(|argument| &argument.typed).collect();
        if let Some(register) = name.strip_prefix("nvvm.read.ptx.sreg.") {
            let result = self.fresh();
            self.emit(format_args!("mov.u64 {result}, %{}", register.replace("lanemask.", "lanemask_")));
            return Some(vec![result]);
        }
        match name.split('.').next()? {
            _ if name == "nvvm.barrier.cta.sync.aligned.all" => self.emit("bar.sync 0"),
            "trap" => self.emit("trap"),
            stem @ ("memcpy" | "memmove" | "memset") => self.transfer(stem, call, instruction)?,
            "expect" => return self.words(inputs.first()?),
            stem if HINTS.contains(&stem) => return self.fresh_for(&call.result),
            stem => {
                // The last input of these is a promise to the optimiser.
                let inputs = if matches!(stem, "abs" | "ctlz" | "cttz") { inputs.get(..1)? } else { &inputs };
                let operation = name.rsplit_once('.')?.0;
                return self.by_element(inputs, |body, words| match *inputs[0].ty.scalar() {
                    Type::Float(float) => Some(vec![body.on_floats(operation, float_name(float), &words.concat())?]),
                    ref integer => body.on_integers(operation, integer.bits(), words, &call.result),
                });
            }
        }
        Some(Vec::new())
    }

    fn transfer(&mut self, name: &str, call: &'m Call<'a>, instruction: &Instruction) -> Option<()> {
        let [to, from, bytes, ..] = &call.arguments[..] else { return None };
        let least_align = self.context.wide_types.copied_by(instruction).map_or(1, |wide| wide.align);
        let to = Span { address: self.word(&to.typed)?, align: to.align.max(least_align) };
        let from = Span { address: self.word(&from.typed)?, align: from.align.max(least_align) };
        let length = self.word(&bytes.typed)?;
        let length = self.extend(length, bytes.typed.ty.bits(), false);
        match name {
            "memset" => self.fill(to, from.address, length),
            _ => self.copy(to, from, length),
        }
        Some(())
    }

    fn on_floats(&mut self, name: &str, ty: &str, inputs: &[Word<'a>]) -> Option<Word<'a>> {
        let operation = match (name, inputs) {
            // NVRTC fuses these only when it optimises, and the last bit of the result can differ.
            ("fmuladd", &[a, b, c]) if self.context.build == Build::Debug => {
                let product = self.compute(format_args!("mul.{ty}"), &[a, b]);
                return Some(self.compute(format_args!("add.{ty}"), &[product, c]));
            }
            ("copysign", &[size, sign]) => return Some(self.compute(format_args!("copysign.{ty}"), &[sign, size])),
            ("is.fpclass", _) => return Some(self.compute(format_args!("library.is_in_classes.{ty}"), inputs)),
            ("fmuladd" | "fma", _) => "fma.rn",
            ("fabs", _) => "abs",
            ("sqrt", _) => "sqrt.rn",
            ("minnum", _) => "min",
            ("maxnum", _) => "max",
            _ => return None,
        };
        Some(self.compute(format_args!("{operation}.{ty}"), inputs))
    }

    fn on_integers(&mut self, name: &str, bits: u32, inputs: &[&[Word<'a>]], result: &Type) -> Option<Vec<Word<'a>>> {
        let sign = if name.starts_with('s') || name == "abs" { Sign::Signed } else { Sign::Unsigned };
        if let Some(operation) = name.strip_suffix(".with.overflow") {
            return self.with_overflow(operation.get(1..)?, bits, sign, inputs);
        }
        let mut words = Vec::new();
        for input in inputs.iter().filter(|_| bits <= WORD_BITS) {
            words.extend(self.readable(input, bits, sign)?);
        }
        let first = *words.first()?;
        let ty = sign.ty(bits);
        let operation = match name {
            "smin" | "umin" => "min",
            "smax" | "umax" => "max",
            "abs" => "abs",
            "ctpop" => "popc",
            // The IR names both the result's type and the inputs'.
            _ if name.get(1..5) == Some("cmp.") && result.bits() > 0 => {
                let is_less = self.compute(format_args!("setp.lt.{ty}"), &words);
                let is_greater = self.compute(format_args!("setp.gt.{ty}"), &words);
                return Some(vec![self.compute("sub.s64", &[is_greater, is_less])]);
            }
            _ if !is_native(bits) => return None,
            "uadd.sat" | "sadd.sat" => "add.sat",
            "usub.sat" | "ssub.sat" => "sub.sat",
            "ctlz" => "clz",
            "bitreverse" => "brev",
            "cttz" => {
                words = vec![self.compute(format_args!("brev.{ty}"), &words)];
                "clz"
            }
            "bswap" => {
                let widths = vec![8; bits as usize / 8];
                let mut bytes = self.regroup(&[first], &[bits], &widths);
                bytes.reverse();
                return Some(self.regroup(&bytes, &widths, &[bits]));
            }
            "fshl" | "fshr" => return Some(vec![self.funnel_shift(name == "fshl", bits, &words)?]),
            _ => return None,
        };
        Some(vec![self.compute(format_args!("{operation}.{ty}"), &words)])
    }

    /// Shifts two integers as one, and keeps the half that the bits move towards.
    fn funnel_shift(&mut self, is_leftwards: bool, bits: u32, inputs: &[Word<'a>]) -> Option<Word<'a>> {
        let &[high, low, distance] = inputs else { return None };
        if bits == 32 {
            return Some(
                self.compute(if is_leftwards { "shf.l.wrap.b32" } else { "shf.r.wrap.b32" }, &[low, high, distance]),
            );
        }
        let distance = self.extend(distance, bits.ilog2(), false);
        let rest = self.compute("sub.u32", &[Word::number(bits.into()), distance]);
        let high = self.compute("shl.b64", &[high, if is_leftwards { distance } else { rest }]);
        let low = self.compute(format_args!("shr.u{bits}"), &[low, if is_leftwards { rest } else { distance }]);
        Some(self.compute("or.b64", &[high, low]))
    }

    /// The result, and whether it differs from the result at twice the width.
    fn with_overflow(&mut self, name: &str, bits: u32, sign: Sign, inputs: &[&[Word<'a>]]) -> Option<Vec<Word<'a>>> {
        let [a, b] = inputs else { return None };
        let a = self.resize(a, bits, 2 * bits, sign)?;
        let b = self.resize(b, bits, 2 * bits, sign)?;
        let exact = self.combine_integers(name, 2 * bits, &a, &b)?;
        let kept = self.resize(&exact[..1], bits, 2 * bits, sign)?;
        Some(vec![exact[0], self.compare_integers("ne", 2 * bits, &exact, &kept)?])
    }
}
