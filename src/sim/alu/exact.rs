//! Floating-point results before they are rounded. Work is done in `f64`, keeping the sign of
//! what was rounded away, which is enough to round in any direction and to any narrower format.
//!
//! Near the ends of an `f64`'s range, what was rounded away is itself too small to hold. There the
//! operands are first scaled by a power of two, which loses nothing.

use super::Opcode;

/// 2 to the power of -300. Every `f32`, and every product of two, is moderate.
const SMALLEST_MODERATE: f64 = f64::from_bits((1023 - 300) << 52);
/// A term that is this many binary places below another can only break a tie.
const NEGLIGIBLE_PLACES: i32 = 200;

#[derive(Clone, Copy)]
pub struct Exact {
    /// The nearest `f64` to the true result.
    pub nearest: f64,
    /// Has the sign of the true result minus `nearest`.
    pub lost: f64,
}

impl Exact {
    /// A value from which nothing was lost.
    pub fn of(value: f64) -> Exact {
        Exact { nearest: value, lost: 0.0 }
    }

    pub fn sum(a: f64, b: f64) -> Exact {
        let nearest = a + b;
        let kept_of_b = nearest - a;
        let kept_of_a = nearest - kept_of_b;
        let lost = (a - kept_of_a) + (b - kept_of_b);
        Exact { nearest, lost }.or_overflow([a, b, 0.0])
    }

    pub fn product(a: f64, b: f64) -> Exact {
        let nearest = a * b;
        if is_moderate(nearest) {
            return Exact { nearest, lost: a.mul_add(b, -nearest) };
        }
        // Adding a negative zero changes nothing, not even the sign of a zero.
        Exact::fused(a, b, -0.0)
    }

    pub fn fused(a: f64, b: f64, c: f64) -> Exact {
        let nearest = a.mul_add(b, c);
        let lost = if is_moderate(a * b) && (c == 0.0 || is_moderate(c)) {
            lost_by_fusing(a, b, c)
        } else if a == 0.0 || b == 0.0 || !nearest.is_finite() {
            0.0
        } else {
            lost_by_fusing_extremes(Split::of(a), Split::of(b), c, nearest)
        };
        Exact { nearest, lost }.or_overflow([a, b, c])
    }

    pub fn quotient(a: f64, b: f64) -> Exact {
        let nearest = a / b;
        if b == 0.0 {
            return Exact::of(nearest);
        }
        let remainder = if is_moderate(a) && is_moderate(b) {
            (-nearest).mul_add(b, a)
        } else {
            let dividend = Split::of(a);
            let divisor = Split::of(b);
            let scaled = libm::scalbn(nearest, divisor.exponent - dividend.exponent);
            (-scaled).mul_add(divisor.fraction, dividend.fraction)
        };
        Exact { nearest, lost: remainder * b.signum() }.or_overflow([a, b, 0.0])
    }

    pub fn root(a: f64) -> Exact {
        let nearest = a.sqrt();
        let scale = if a < SMALLEST_MODERATE { 1.0 / SMALLEST_MODERATE } else { 1.0 };
        let scaled = nearest * scale;
        Exact { nearest, lost: (-scaled).mul_add(scaled, a * scale * scale) }
    }

    /// Has the sign of the true result minus `other`.
    #[inline]
    pub fn minus(self, other: f64) -> f64 {
        if self.nearest == other { self.lost } else { self.nearest - other }
    }

    /// An infinity from finite inputs lies beyond the true result.
    fn or_overflow(self, inputs: [f64; 3]) -> Exact {
        let overflowed = self.nearest.is_infinite() && inputs.iter().all(|input| input.is_finite());
        if overflowed { Exact { lost: -self.nearest, ..self } } else { self }
    }
}

/// Whether a number is far from both underflow and overflow.
#[inline]
fn is_moderate(value: f64) -> bool {
    (SMALLEST_MODERATE..1.0 / SMALLEST_MODERATE).contains(&value.abs())
}

/// A number as a fraction from 0.5 to 1, times a power of two.
#[derive(Clone, Copy)]
struct Split {
    fraction: f64,
    exponent: i32,
}

impl Split {
    fn of(value: f64) -> Split {
        let (fraction, exponent) = libm::frexp(value);
        Split { fraction, exponent }
    }
}

/// Boldo and Muller's error of a fused multiply-add, for moderate terms.
#[inline]
fn lost_by_fusing(a: f64, b: f64, c: f64) -> f64 {
    let product = a * b;
    let low = Exact::sum(c, a.mul_add(b, -product));
    let high = Exact::sum(product, low.nearest);
    ((high.nearest - a.mul_add(b, c)) + high.lost) + low.lost
}

/// Scales everything so that the product is near 1.
#[cold]
fn lost_by_fusing_extremes(a: Split, b: Split, c: f64, nearest: f64) -> f64 {
    let exponent = a.exponent + b.exponent;
    let addend = Split::of(c);
    let places_above = addend.exponent - exponent;
    if c != 0.0 && places_above > NEGLIGIBLE_PLACES {
        return a.fraction * b.fraction;
    }
    let c = libm::scalbn(addend.fraction, places_above.max(-NEGLIGIBLE_PLACES));
    // A subnormal result has lost more bits than the scaled one has.
    let lost_to_underflow = a.fraction.mul_add(b.fraction, c) - libm::scalbn(nearest, -exponent);
    if lost_to_underflow == 0.0 { lost_by_fusing(a.fraction, b.fraction, c) } else { lost_to_underflow }
}

/// The range that a result is held to.
#[derive(Clone, Copy, PartialEq)]
pub enum Clamp {
    Unlimited,
    /// `.sat`, which also turns NaN into zero.
    ZeroToOne,
    /// `.relu`
    NotNegative,
}

impl Clamp {
    pub fn of(opcode: &Opcode) -> Clamp {
        if opcode.has("sat") {
            Clamp::ZeroToOne
        } else if opcode.has("relu") {
            Clamp::NotNegative
        } else {
            Clamp::Unlimited
        }
    }

    #[inline]
    pub fn apply(self, result: Exact) -> Exact {
        let value = result.nearest;
        match self {
            Clamp::ZeroToOne if value > 1.0 || (value == 1.0 && result.lost >= 0.0) => Exact::of(1.0),
            Clamp::ZeroToOne if value.is_nan() => Exact::of(0.0),
            Clamp::ZeroToOne | Clamp::NotNegative if value <= 0.0 => Exact::of(0.0),
            _ => result,
        }
    }
}
