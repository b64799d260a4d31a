//! Arguments that a person describes in a word, such as `rand:100` or `0x10`, in a command or on a page.

use super::binding::Value;
use crate::element::{Scalar, mix};

/// What a new buffer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    /// Unset, so that a read of it is found.
    Empty,
    Zeros,
    /// 0, 1, 2 and so on.
    Iota,
    Random,
}

impl Fill {
    pub fn read(name: &str) -> Result<Fill, String> {
        match name {
            "empty" => Ok(Fill::Empty),
            "zeros" => Ok(Fill::Zeros),
            "iota" => Ok(Fill::Iota),
            "rand" => Ok(Fill::Random),
            _ => Err(format!("`{name}` is not a kind of buffer: use iota, zeros, rand or empty")),
        }
    }
}

/// `text` is in lower case.
pub fn read_number<B>(text: &str) -> Option<Value<B>> {
    if let Some(digits) = text.strip_prefix("0x") {
        i128::from_str_radix(digits, 16).ok().map(Value::Integer)
    } else if let Ok(integer) = text.parse() {
        Some(Value::Integer(integer))
    } else if let Ok(flag) = text.parse::<bool>() {
        Some(Value::Integer(flag.into()))
    } else {
        text.parse().ok().map(Value::Float)
    }
}

/// A fraction below 1 that an `f32` holds exactly, or a whole number below 1000 that the type holds.
pub fn random_value(scalar: Scalar, seed: u64, index: u64) -> f64 {
    let random_bits = mix(seed, index);
    if scalar.is_float() {
        let top_24_bits = random_bits >> 40;
        return top_24_bits as f64 / f64::from(1 << 24);
    }
    let largest = (*scalar.range().end()).min(999) as u64;
    (random_bits % (largest + 1)) as f64
}

/// The type that a buffer for this many bytes of struct is filled with.
pub fn scalar_for_struct(bytes: usize) -> Scalar {
    if bytes.is_multiple_of(Scalar::F32.bytes()) { Scalar::F32 } else { Scalar::U8 }
}
