//! The `cvt` instruction. It names two types, the result's and then the input's. Each is an
//! integer or a float, which makes four kinds of conversion.

use super::exact::{Clamp, Exact};
use super::round::{Format, Rounding};
use super::{Alu, Integer, Opcode, Type};

pub fn decode(opcode: &Opcode) -> Option<Alu> {
    if let Some(native) = native(opcode) {
        return Some(native);
    }
    let types: Vec<Type> = opcode.types().collect();
    let [to, from] = types[..] else { return None };
    if to.name == "tf32" || opcode.has_any(&["pack", "satfinite", "rna"]) {
        return None;
    }
    Some(match (from.is_float(), to.is_float()) {
        (false, false) => integer_to_integer(opcode, from.integer(), to.integer()),
        (false, true) => integer_to_float(from.integer(), Float::of(opcode, to)),
        (true, false) => float_to_integer(Float::of(opcode, from), to.integer()),
        (true, true) if to.is_pair() => floats_to_pair(Float::of(opcode, from), Float::of(opcode, to)),
        (true, true) => float_to_float(opcode, Float::of(opcode, from), Float::of(opcode, to)),
    })
}

/// The commonest ones, which the host does exactly as the GPU does.
fn native(opcode: &Opcode) -> Option<Alu> {
    Some(match opcode.modifiers[..] {
        ["rn", "f32", "s32"] => Alu::wide(|a, _, _| (a as i32 as f32).to_bits().into()),
        ["rn", "f32", "u32"] => Alu::wide(|a, _, _| (a as u32 as f32).to_bits().into()),
        ["rn", "f64", "s32"] => Alu::wide(|a, _, _| f64::from(a as i32).to_bits()),
        ["rzi", "s32", "f32"] => Alu::wide(|a, _, _| f32::from_bits(a as u32) as i32 as u64),
        _ => return None,
    })
}

/// A floating-point side of a conversion.
#[derive(Clone, Copy)]
struct Float {
    format: Format,
    rounding: Rounding,
    clamp: Clamp,
    /// `.ftz`, which here applies to `f32` alone.
    flushes: bool,
}

impl Float {
    fn of(opcode: &Opcode, ty: Type) -> Float {
        let format = Format::of(ty);
        let flushes = opcode.has("ftz") && format == Format::Single;
        Float { format, rounding: Rounding::of(opcode), clamp: Clamp::of(opcode), flushes }
    }

    #[inline]
    fn flushed(self, raw: u64) -> u64 {
        if self.flushes { self.format.flush(raw) } else { raw }
    }

    #[inline]
    fn read(self, raw: u64) -> f64 {
        self.format.read(self.flushed(raw))
    }

    #[inline]
    fn write(self, exact: Exact) -> u64 {
        let exact = self.clamp.apply(exact);
        if self.flushes {
            self.format.write_flushing(exact, self.rounding)
        } else {
            self.format.write(exact, self.rounding)
        }
    }
}

fn integer_to_integer(opcode: &Opcode, from: Integer, to: Integer) -> Alu {
    if opcode.has("sat") {
        Alu::each(move |[a, ..]| to.saturate(from.value(a)))
    } else {
        Alu::wide(move |a, _, _| to.extend(from.extend(a)))
    }
}

fn integer_to_float(from: Integer, to: Float) -> Alu {
    Alu::each(move |[a, ..]| {
        let value = from.value(a);
        let nearest = value as f64;
        to.write(Exact { nearest, lost: (value - nearest as i128) as f64 })
    })
}

fn float_to_integer(from: Float, to: Integer) -> Alu {
    // NaN gives zero, unless either side is 64 bits wide.
    let nan_sets_top_bit = from.format == Format::Double || to.bits == 64;
    Alu::each(move |[a, ..]| {
        let value = from.read(a);
        if value.is_nan() && nan_sets_top_bit {
            return to.extend(1 << (to.bits - 1));
        }
        to.saturate(from.rounding.to_integer(value) as i128)
    })
}

fn floats_to_pair(from: Float, to: Float) -> Alu {
    let convert = move |raw| to.write(Exact::of(from.read(raw)));
    Alu::each(move |[high, low, ..]| (convert(high) << 16) | convert(low))
}

fn float_to_float(opcode: &Opcode, mut from: Float, to: Float) -> Alu {
    // A card reads a subnormal as it is on its way to a half, even under `.ftz`.
    from.flushes &= to.format != Format::Half;
    let to_whole_number = opcode.has_any(&["rni", "rzi", "rmi", "rpi"]);
    let is_arithmetic = to_whole_number || opcode.has("ftz") || to.clamp != Clamp::Unlimited;
    match [from.format, to.format] {
        [Format::Single, Format::Single] | [Format::Double, Format::Double] if !is_arithmetic => return Alu::copy(),
        [Format::Brain, Format::Single] if !is_arithmetic => return Alu::wide(|a, _, _| a << 16),
        _ => {}
    }
    let keeps_payload = [from.format, to.format].contains(&Format::Double) && to.clamp == Clamp::Unlimited;
    Alu::each(move |[a, ..]| {
        let value = from.read(a);
        if value.is_nan() && keeps_payload {
            return to.format.nan_like(if from.flushes { from.format.quiet(a) } else { a }, from.format);
        }
        to.write(Exact::of(if to_whole_number { to.rounding.to_integer(value) } else { value }))
    })
}
