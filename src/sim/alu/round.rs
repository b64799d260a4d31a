//! Floating-point formats, and rounding to them. The host can round only to the nearest value.
//! For any other mode, we find the two neighbours of the true result and choose between them.

use super::exact::Exact;
use super::{Opcode, Type};
use half::{bf16, f16};

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
}

impl Rounding {
    pub fn of(opcode: &Opcode) -> Rounding {
        match opcode.one_of(&["rz", "rzi", "rm", "rmi", "rp", "rpi"]) {
            Some("rz" | "rzi") => Rounding::Zero,
            Some("rm" | "rmi") => Rounding::Down,
            Some(_) => Rounding::Up,
            None => Rounding::Nearest,
        }
    }

    pub fn to_integer(self, value: f64) -> f64 {
        match self {
            Rounding::Nearest => value.round_ties_even(),
            Rounding::Zero => value.trunc(),
            Rounding::Down => value.floor(),
            Rounding::Up => value.ceil(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Half,
    /// `bf16`
    Brain,
    Single,
    Double,
}

impl Format {
    pub fn of(ty: Type) -> Format {
        match ty.name {
            "f16" | "f16x2" => Format::Half,
            "bf16" | "bf16x2" => Format::Brain,
            "f64" => Format::Double,
            _ => Format::Single,
        }
    }

    pub fn sign_bit(self) -> u64 {
        match self {
            Format::Half | Format::Brain => 1 << 15,
            Format::Single => 1 << 31,
            Format::Double => 1 << 63,
        }
    }

    fn fraction_bits(self) -> u32 {
        match self {
            Format::Half => 10,
            Format::Brain => 7,
            Format::Single => 23,
            Format::Double => 52,
        }
    }

    /// What arithmetic makes of a NaN. Only a double keeps its sign and its payload.
    pub fn quiet(self, nan: u64) -> u64 {
        if self == Format::Double { nan | 1 << (self.fraction_bits() - 1) } else { self.sign_bit() - 1 }
    }

    /// A quiet NaN with the sign of one in another format, and as much of its payload as fits.
    pub fn nan_like(self, nan: u64, from: Format) -> u64 {
        let sign = if nan & from.sign_bit() == 0 { 0 } else { self.sign_bit() };
        let payload = nan << (64 - from.fraction_bits()) >> (64 - self.fraction_bits());
        let exponent_and_quiet_bit = self.sign_bit() - (1 << (self.fraction_bits() - 1));
        sign | exponent_and_quiet_bit | payload
    }

    pub fn read(self, raw: u64) -> f64 {
        match self {
            Format::Half => f16::from_bits(raw as u16).to_f64(),
            Format::Brain => bf16::from_bits(raw as u16).to_f64(),
            Format::Single => f32::from_bits(raw as u32).into(),
            Format::Double => f64::from_bits(raw),
        }
    }

    pub fn smallest_normal(self) -> f64 {
        match self {
            Format::Half => f16::MIN_POSITIVE.to_f64(),
            Format::Brain | Format::Single => f32::MIN_POSITIVE.into(),
            Format::Double => f64::MIN_POSITIVE,
        }
    }

    /// What `.ftz` does to a subnormal.
    pub fn flush(self, raw: u64) -> u64 {
        if self.read(raw).abs() < self.smallest_normal() { raw & self.sign_bit() } else { raw }
    }

    /// Rounds under `.ftz`. A card asks whether the result is subnormal before it drops the bits
    /// that a subnormal lacks, so one that would round up to the smallest normal number may be zero.
    pub fn write_flushing(self, exact: Exact, rounding: Rounding) -> u64 {
        let raw = self.write(exact, rounding);
        if exact.nearest.abs() >= self.smallest_normal() || exact.nearest.is_nan() {
            return self.flush(raw);
        }
        let doubled = self.write(Exact { nearest: 2.0 * exact.nearest, ..exact }, rounding);
        if self.read(doubled).abs() < 2.0 * self.smallest_normal() { raw & self.sign_bit() } else { raw }
    }

    pub fn write(self, exact: Exact, rounding: Rounding) -> u64 {
        if exact.nearest.is_nan() {
            return self.quiet(exact.nearest.to_bits());
        }
        let near = self.nearest_bits(exact.nearest);
        let negative = near & self.sign_bit() != 0;
        let sign = if negative { -1.0 } else { 1.0 };
        // Work on magnitudes, where neighbouring floats are neighbouring integers.
        let near_value = self.read(near);
        let past_near = sign * exact.minus(near_value);
        let smaller = if past_near > 0.0 && near_value.is_finite() {
            near
        } else if past_near < 0.0 && near_value != 0.0 {
            near - 1
        } else {
            return near;
        };
        let larger = smaller + 1;
        match rounding {
            Rounding::Zero => smaller,
            Rounding::Down if negative => larger,
            Rounding::Down => smaller,
            Rounding::Up if negative => smaller,
            Rounding::Up => larger,
            Rounding::Nearest if self == Format::Double => near,
            // Rounding twice can go wrong at a tie, so decide from the exact midpoint.
            Rounding::Nearest => {
                let middle = self.midpoint_after(smaller);
                let past_middle = sign * exact.minus(middle);
                if past_middle > 0.0 {
                    larger
                } else if past_middle < 0.0 || smaller.is_multiple_of(2) {
                    smaller
                } else {
                    larger
                }
            }
        }
    }

    /// Halfway to the next number away from zero. Infinity counts as one more step.
    fn midpoint_after(self, raw: u64) -> f64 {
        let here = self.read(raw);
        let next = self.read(raw + 1);
        let step = if next.is_infinite() { here - self.read(raw - 1) } else { next - here };
        here + step / 2.0
    }

    #[inline]
    fn nearest_bits(self, value: f64) -> u64 {
        match self {
            Format::Half => f16::from_f64(value).to_bits().into(),
            Format::Brain => bf16::from_f64(value).to_bits().into(),
            Format::Single => (value as f32).to_bits().into(),
            Format::Double => value.to_bits(),
        }
    }
}
