//! Floating-point results before they are rounded. Work is done in `f64`, keeping the sign of
//! what was rounded away, which is enough to round in any direction and to any narrower format.

use super::Opcode;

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
        let underflowed = nearest == 0.0 && a != 0.0 && b != 0.0;
        let lost = if underflowed { a.signum() * b.signum() } else { a.mul_add(b, -nearest) };
        Exact { nearest, lost }.or_overflow([a, b, 0.0])
    }

    /// Boldo and Muller's error of a fused multiply-add.
    pub fn fused(a: f64, b: f64, c: f64) -> Exact {
        let nearest = a.mul_add(b, c);
        let product = a * b;
        let low = Exact::sum(c, a.mul_add(b, -product));
        let high = Exact::sum(product, low.nearest);
        let lost = ((high.nearest - nearest) + high.lost) + low.lost;
        Exact { nearest, lost }.or_overflow([a, b, c])
    }

    pub fn quotient(a: f64, b: f64) -> Exact {
        let nearest = a / b;
        if b == 0.0 {
            return Exact::of(nearest);
        }
        let remainder = (-nearest).mul_add(b, a);
        Exact { nearest, lost: remainder * b.signum() }.or_overflow([a, b, 0.0])
    }

    pub fn root(a: f64) -> Exact {
        let nearest = a.sqrt();
        Exact { nearest, lost: (-nearest).mul_add(nearest, a) }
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

/// The range that a result is held to.
#[derive(Clone, Copy)]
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
            Clamp::ZeroToOne if value >= 1.0 => Exact::of(1.0),
            Clamp::ZeroToOne if value.is_nan() => Exact::of(0.0),
            Clamp::ZeroToOne | Clamp::NotNegative if value <= 0.0 => Exact::of(0.0),
            _ => result,
        }
    }
}
