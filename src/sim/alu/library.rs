//! Instructions that no GPU has, for code that comes from clang.
//!
//! NVRTC writes out the maths library and 128-bit arithmetic as long runs of PTX. clang has no such
//! library, so here each function is one instruction: `library.erf.f32`, or `pair.udiv.lo`.

use super::round::Format;
use super::{Alu, Opcode};
use std::f64::consts::{PI, SQRT_2};

/// `library.NAME.f32`. A `float` is worked out as a `double`, and then rounded.
pub fn function(opcode: &Opcode) -> Option<Alu> {
    let name = *opcode.modifiers.first()?;
    let format = Format::of(opcode.ty()?);
    if name == "is_in_classes" {
        return Some(Alu::each(move |[a, classes, ..]| classes >> class_of(a, format) & 1));
    }
    let function = if (name, format) == ("nextafter", Format::Single) {
        |a, b| libm::nextafterf(a as f32, b as f32).into()
    } else {
        named(name)?
    };
    Some(Alu::each(move |[a, b, ..]| {
        let result = function(format.read(a), format.read(b));
        if format == Format::Single { (result as f32).to_bits().into() } else { result.to_bits() }
    }))
}

fn named(name: &str) -> Option<fn(f64, f64) -> f64> {
    macro_rules! from_libm {
        ($($one:ident)*; $($two:ident)*) => {
            match name {
                $(stringify!($one) => return Some(|a, _| libm::$one(a)),)*
                $(stringify!($two) => return Some(libm::$two),)*
                _ => {}
            }
        };
    }
    from_libm!(
        sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p
        cbrt erf erfc tgamma lgamma j0 j1 y0 y1 round;
        pow atan2 hypot fmod remainder fdim nextafter
    );
    Some(match name {
        "sinpi" => |a, _| sin_pi(a),
        "cospi" => |a, _| sin_pi(0.5 - libm::remainder(a, 2.0).abs()),
        "rcbrt" => |a, _| 1.0 / libm::cbrt(a),
        "logb" => |a, _| if a.is_finite() && a != 0.0 { libm::ilogb(a).into() } else { libm::log(a.abs()) },
        "ldexp" => |a, exponent| libm::ldexp(a, exponent as i32),
        "jn" => |order, a| libm::jn(order as i32, a),
        "yn" => |order, a| libm::yn(order as i32, a),
        "cyl_bessel_i0" => |a, _| bessel_i(0, a),
        "cyl_bessel_i1" => |a, _| bessel_i(1, a),
        "erfcx" => |a, _| scaled_erfc(a),
        "erfinv" => |a, _| inverse_erf(a),
        "erfcinv" => |a, _| inverse_erfc(a),
        "normcdf" => |a, _| libm::erfc(-a / SQRT_2) / 2.0,
        "normcdfinv" => |a, _| -SQRT_2 * inverse_erfc(2.0 * a),
        _ => return None,
    })
}

/// Whole turns are taken off exactly, before the rounding that comes with pi.
fn sin_pi(a: f64) -> f64 {
    let turn = libm::remainder(a, 2.0);
    libm::sin(PI * if turn.abs() > 0.5 { turn.signum() - turn } else { turn })
}

/// By its power series, whose terms all have one sign.
fn bessel_i(order: i32, a: f64) -> f64 {
    let mut term = (a / 2.0).powi(order);
    let mut sum = 0.0;
    for k in 1..1000 {
        sum += term;
        term *= a * a / f64::from(4 * k * (k + order));
    }
    sum
}

fn scaled_erfc(a: f64) -> f64 {
    if a < 10.0 {
        return libm::exp(a * a) * libm::erfc(a);
    }
    // Beyond that the two factors soon overflow and underflow, but a continued fraction converges quickly.
    let fraction = (1..40).rev().fold(a, |rest, k| a + f64::from(k) / 2.0 / rest);
    1.0 / (PI.sqrt() * fraction)
}

fn inverse_erf(a: f64) -> f64 {
    let size = a.abs();
    let root = if size < 0.5 { first_where(|x| libm::erf(x) >= size) } else { inverse_erfc(1.0 - size) };
    if size <= 1.0 { root.copysign(a) } else { f64::NAN }
}

fn inverse_erfc(a: f64) -> f64 {
    match a {
        0.0 => f64::INFINITY,
        0.0..=0.5 => first_where(|x| libm::erfc(x) <= a),
        0.5..=2.0 => inverse_erf(1.0 - a),
        _ => f64::NAN,
    }
}

/// The least number that is not negative and passes the test. Such numbers have the order of their bits.
fn first_where(passes: impl Fn(f64) -> bool) -> f64 {
    let mut range = 0..f64::INFINITY.to_bits();
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if passes(f64::from_bits(middle)) { range.start..middle } else { middle + 1..range.end };
    }
    f64::from_bits(range.start)
}

/// As LLVM numbers them: 1 is NaN, and 2 to 9 go from minus infinity to infinity.
fn class_of(raw: u64, format: Format) -> u32 {
    let value = format.read(raw);
    let size = match value.abs() {
        size if size.is_nan() => return 1,
        0.0 => 0,
        size if size < format.smallest_normal() => 1,
        f64::INFINITY => 3,
        _ => 2,
    };
    if value.is_sign_negative() { 5 - size } else { 6 + size }
}

/// `pair.NAME.lo` or `.hi`: one half of the result. Each input is two registers, the low one first.
pub fn on_pairs(opcode: &Opcode) -> Option<Alu> {
    let operation: fn(u128, u128) -> u128 = match *opcode.modifiers.first()? {
        "add" => u128::wrapping_add,
        "sub" => u128::wrapping_sub,
        "mul" => u128::wrapping_mul,
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "shl" => |a, by| a.unbounded_shl(by as u32),
        "lshr" => |a, by| a.unbounded_shr(by as u32),
        "ashr" => |a, by| (a as i128).unbounded_shr(by as u32) as u128,
        "udiv" => |a, b| a.checked_div(b).unwrap_or(u128::MAX),
        "urem" => |a, b| a.checked_rem(b).unwrap_or(u128::MAX),
        "sdiv" => |a, b| (a as i128).checked_div(b as i128).unwrap_or(-1) as u128,
        "srem" => |a, b| (a as i128).checked_rem(b as i128).unwrap_or(0) as u128,
        // Less, equal and greater are -1, 0 and 1.
        "ucmp" => |a, b| a.cmp(&b) as i128 as u128,
        "scmp" => |a, b| (a as i128).cmp(&(b as i128)) as i128 as u128,
        _ => return None,
    };
    let shift_bits = if opcode.has("hi") { 64 } else { 0 };
    let whole = |low: u64, high: u64| u128::from(high) << 64 | u128::from(low);
    Some(Alu::each(move |[a, b, c, d]| (operation(whole(a, b), whole(c, d)) >> shift_bits) as u64))
}
