//! Floating-point instructions, in every width.
//!
//! There are two paths. Plain `f32` and `f64` arithmetic is *native*: the host does it exactly as
//! the GPU does, a warp at a time. Everything else takes the general path, a lane at a time: read
//! the inputs as `f64`, compute an [`Exact`] result, then clamp and round it. A new instruction
//! usually needs only a line in [`operation`].

use super::comparison::Comparison;
use super::exact::{Clamp, Exact};
use super::round::{Format, Rounding};
use super::{Alu, Opcode, Type};
use std::cmp::Ordering;

/// The general path, for one value of each input.
type Scalar = Box<dyn Fn([u64; 3]) -> u64 + Send + Sync>;
type Operation = fn(f64, f64, f64) -> Exact;

pub fn decode(opcode: &Opcode, ty: Type) -> Option<Alu> {
    if let Some(native) = native(opcode, ty) {
        return Some(native);
    }
    let scalar = scalar(opcode, Format::of(ty))?;
    if !ty.is_pair() {
        return Some(Alu::each(move |[a, b, c, _]| scalar([a, b, c])));
    }
    Some(Alu::each(move |[a, b, c, _]| {
        let low = scalar([a, b, c]);
        let high = scalar([a >> 16, b >> 16, c >> 16]);
        (high << 16) | (low & 0xffff)
    }))
}

fn native(opcode: &Opcode, ty: Type) -> Option<Alu> {
    if opcode.name == "setp"
        && let [comparison, "f32"] = opcode.modifiers[..]
    {
        let comparison = Comparison::named(comparison)?;
        let read = |raw: u64| f64::from(f32::from_bits(raw as u32));
        return Some(Alu::wide(move |a, b, _| comparison.holds(read(a), read(b)).into()));
    }
    macro_rules! arithmetic {
        ($float:ty, $write:expr) => {{
            let read = |raw: u64| <$float>::from_bits(raw as _);
            let write = $write;
            match opcode.name {
                "add" => Some(Alu::wide(move |a, b, _| write(read(a) + read(b)))),
                "sub" => Some(Alu::wide(move |a, b, _| write(read(a) - read(b)))),
                "mul" => Some(Alu::wide(move |a, b, _| write(read(a) * read(b)))),
                "div" => Some(Alu::wide(move |a, b, _| write(read(a) / read(b)))),
                "fma" | "mad" => Some(Alu::wide(move |a, b, c| write(read(a).mul_add(read(b), read(c))))),
                _ => None,
            }
        }};
    }
    let is_plain = opcode.modifiers.iter().all(|&modifier| modifier == "rn" || modifier == ty.name);
    match ty.name {
        "f32" if is_plain => arithmetic!(f32, single_bits),
        "f64" if is_plain => arithmetic!(f64, f64::to_bits),
        _ => None,
    }
}

/// A card has one NaN for all `f32` results, where the host keeps a sign and a payload.
#[inline(always)]
fn single_bits(value: f32) -> u64 {
    const NAN: u32 = 0x7fff_ffff;
    u64::from(if value.is_nan() { NAN } else { value.to_bits() })
}

/// How an instruction reads and writes its registers.
#[derive(Clone, Copy)]
struct Values {
    format: Format,
    /// `.ftz`: a subnormal counts as zero.
    flushes: bool,
}

impl Values {
    #[inline]
    fn flushed(self, raw: u64) -> u64 {
        if self.flushes { self.format.flush(raw) } else { raw }
    }

    #[inline]
    fn read(self, raw: u64) -> f64 {
        self.format.read(self.flushed(raw))
    }

    #[inline]
    fn write(self, result: Exact, rounding: Rounding) -> u64 {
        if self.flushes { self.format.write_flushing(result, rounding) } else { self.format.write(result, rounding) }
    }

    /// `abs` and `neg` are arithmetic on a card, so they do not change the sign of a NaN.
    #[inline]
    fn with_sign(self, raw: u64, change: impl Fn(u64) -> u64) -> u64 {
        if self.format.read(raw).is_nan() { self.format.quiet(raw) } else { change(self.flushed(raw)) }
    }
}

fn scalar(opcode: &Opcode, format: Format) -> Option<Scalar> {
    // The assembler lets an exact `rcp` of a double have `.ftz`, and ignores it.
    let flushes = opcode.has("ftz") && (format != Format::Double || opcode.has("approx"));
    let values = Values { format, flushes };
    let sign = format.sign_bit();
    let magnitude = sign - 1;
    Some(match opcode.name {
        "abs" => Box::new(move |[a, ..]| values.with_sign(a, |raw| raw & magnitude)),
        "neg" => Box::new(move |[a, ..]| values.with_sign(a, |raw| raw ^ sign)),
        "copysign" => Box::new(move |[from, to, _]| (from & sign) | (to & magnitude)),
        "testp" => classify(opcode, values)?,
        "setp" | "set" => compare(opcode, values)?,
        _ => rounded(opcode, values)?,
    })
}

fn rounded(opcode: &Opcode, values: Values) -> Option<Scalar> {
    let operation = operation(opcode)?;
    let rounding = Rounding::of(opcode);
    let clamp = Clamp::of(opcode);
    if matches!(values.format, Format::Half | Format::Brain) && rounding != Rounding::Nearest {
        return None;
    }
    if values.format == Format::Double && values.flushes {
        return Some(on_upper_word(operation, values));
    }
    let is_fused = matches!(opcode.name, "fma" | "mad");
    let sums_downwards = rounding == Rounding::Down && (is_fused || matches!(opcode.name, "add" | "sub"));
    Some(Box::new(move |inputs| {
        let [a, b, c] = inputs.map(|raw| values.read(raw));
        let mut result = operation(a, b, c);
        if sums_downwards && result.nearest == 0.0 && result.lost == 0.0 {
            // Rounding down, an exact zero is negative unless every term is a positive zero.
            let opposite = if is_fused { operation(-a, b, -c) } else { operation(-a, -b, 0.0) };
            result.nearest = -opposite.nearest;
        }
        values.write(clamp.apply(result), rounding)
    }))
}

/// The double-precision `rcp.approx.ftz` and `rsqrt.approx.ftz` read and give only the upper word.
fn on_upper_word(operation: Operation, values: Values) -> Scalar {
    const UPPER_WORD: u64 = u64::MAX << 32;
    Box::new(move |[a, ..]| {
        let result = operation(values.read(a & UPPER_WORD), 0.0, 0.0).nearest;
        UPPER_WORD & if result.is_nan() { u64::MAX >> 1 } else { values.flushed(result.to_bits()) }
    })
}

/// `__fdividef` multiplies by a reciprocal, which is zero where it would be subnormal.
fn quick_quotient(a: f64, b: f64, _: f64) -> Exact {
    let largest_divisor = 1.0 / Format::Single.smallest_normal();
    if b.abs() > largest_divisor { Exact::of(a * 0f64.copysign(b)) } else { Exact::quotient(a, b) }
}

/// The approximate instructions are computed in full, with a maths library that is the same everywhere.
fn operation(opcode: &Opcode) -> Option<Operation> {
    Some(match opcode.name {
        "add" => |a, b, _| Exact::sum(a, b),
        "sub" => |a, b, _| Exact::sum(a, -b),
        "mul" => |a, b, _| Exact::product(a, b),
        "fma" | "mad" => Exact::fused,
        "div" if opcode.has("approx") => quick_quotient,
        "div" => |a, b, _| Exact::quotient(a, b),
        "rcp" => |a, _, _| Exact::quotient(1.0, a),
        "sqrt" => |a, _, _| Exact::root(a),
        "rsqrt" => |a, _, _| Exact::of(1.0 / a.sqrt()),
        "sin" => |a, _, _| Exact::of(libm::sin(a)),
        "cos" => |a, _, _| Exact::of(libm::cos(a)),
        "tanh" => |a, _, _| Exact::of(libm::tanh(a)),
        "lg2" => |a, _, _| Exact::of(libm::log2(a)),
        "ex2" => |a, _, _| Exact::of(libm::exp2(a)),
        "min" | "max" if opcode.has("xorsign") => return None,
        "min" if opcode.has("NaN") => |a, b, _| Exact::of(libm::fminimum(a, b)),
        "max" if opcode.has("NaN") => |a, b, _| Exact::of(libm::fmaximum(a, b)),
        "min" => |a, b, _| Exact::of(extreme(a, b, Ordering::Less)),
        "max" => |a, b, _| Exact::of(extreme(a, b, Ordering::Greater)),
        _ => return None,
    })
}

/// The lesser or the greater. Any number is chosen over NaN, and -0 is less than +0.
#[inline]
fn extreme(a: f64, b: f64, wanted: Ordering) -> f64 {
    if b.is_nan() {
        a
    } else if a.is_nan() || b.total_cmp(&a) == wanted {
        b
    } else {
        a
    }
}

/// `setp` gives a predicate. `set` gives 1.0 as a float, or all ones as an integer.
fn compare(opcode: &Opcode, values: Values) -> Option<Scalar> {
    let comparison = Comparison::named(opcode.modifiers.first()?)?;
    let result_type = opcode.types().next()?;
    let when_true = if opcode.name == "setp" {
        1
    } else if result_type.is_float() {
        Format::of(result_type).write(Exact::of(1.0), Rounding::Nearest)
    } else {
        u64::MAX
    };
    Some(Box::new(move |[a, b, _]| if comparison.holds(values.read(a), values.read(b)) { when_true } else { 0 }))
}

/// `testp`
fn classify(opcode: &Opcode, values: Values) -> Option<Scalar> {
    let is_in_class: fn(f64, Format) -> bool = match *opcode.modifiers.first()? {
        "finite" => |a, _| a.is_finite(),
        "infinite" => |a, _| a.is_infinite(),
        "number" => |a, _| !a.is_nan(),
        "notanumber" => |a, _| a.is_nan(),
        "normal" => |a, format| a == 0.0 || (a.is_finite() && a.abs() >= format.smallest_normal()),
        "subnormal" => |a, format| a != 0.0 && a.abs() < format.smallest_normal(),
        _ => return None,
    };
    Some(Box::new(move |[a, ..]| is_in_class(values.read(a), values.format).into()))
}
