//! A kernel's arguments, from words on the command line.
//!
//! A word is first read into a [`Word`], which needs no device. The kernel's parameter then says what
//! type of element a buffer holds.

use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use warpbook::Gpu;
use warpbook::internal::{Parameter, RawBuffer, Scalar, Value, mix};

pub enum Word<'a> {
    Number(Value<'static>),
    Buffer {
        fill: Fill,
        length: usize,
    },
    NumpyFile(&'a Path),
    /// With its braces.
    Struct(&'a str),
}

#[derive(Clone, Copy)]
pub enum Fill {
    /// Unset, so that a read of it is found.
    Empty,
    Zeros,
    /// 0, 1, 2 and so on.
    Iota,
    Random,
}

/// An argument that is ready for a launch.
pub enum Given {
    Plain(Value<'static>),
    Buffer(RawBuffer),
}

impl Given {
    pub fn value(&self) -> Value<'_> {
        match self {
            Given::Plain(value) => value.clone(),
            Given::Buffer(buffer) => Value::Buffer { buffer, mutable: true },
        }
    }
}

impl Word<'_> {
    pub fn read(word: &str) -> Result<Word<'_>> {
        let lower = word.to_lowercase();
        if lower.ends_with(".npy") {
            return Ok(Word::NumpyFile(Path::new(word)));
        }
        if let Some((fill, length)) = lower.split_once(':') {
            let length = length.trim();
            let Ok(length) = length.parse() else { bail!("`{length}` is not a length") };
            return Ok(Word::Buffer { fill: Fill::read(fill.trim())?, length });
        }
        if word.starts_with('{') {
            let is_allowed = |character: char| character.is_ascii_alphanumeric() || "{},.+- ".contains(character);
            ensure!(word.chars().all(is_allowed), "a struct is a list of numbers in braces");
            return Ok(Word::Struct(word));
        }
        let number = read_number(&lower)
            .with_context(|| format!("`{word}` is not a number, iota:N, zeros:N, rand:N, empty:N or a .npy file"))?;
        Ok(Word::Number(number))
    }
}

fn read_number(text: &str) -> Option<Value<'static>> {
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

impl Fill {
    fn read(name: &str) -> Result<Fill> {
        match name {
            "empty" => Ok(Fill::Empty),
            "zeros" => Ok(Fill::Zeros),
            "iota" => Ok(Fill::Iota),
            "rand" => Ok(Fill::Random),
            _ => bail!("`{name}` is not a kind of buffer: use iota, zeros, rand or empty"),
        }
    }
}

pub fn buffer(gpu: &Gpu, parameter: &Parameter, fill: Fill, length: usize, seed: u64) -> Result<RawBuffer> {
    // First, so that a length over the limit is refused before anything is filled.
    let buffer = allocate(gpu, parameter, length)?;
    match fill {
        Fill::Empty => buffer.poison()?,
        Fill::Zeros => buffer.zero()?,
        Fill::Iota => fill_with(&buffer, |index| index as f64)?,
        Fill::Random => fill_with(&buffer, |index| random_value(buffer.scalar, mix(seed, index)))?,
    }
    Ok(buffer)
}

/// The length counts numbers, even behind a `float4*`. For a struct it counts structs, which are filled as floats.
fn allocate(gpu: &Gpu, parameter: &Parameter, length: usize) -> Result<RawBuffer> {
    if let Some(scalar) = parameter.scalar {
        return Ok(RawBuffer::to_fill(gpu, scalar, length)?);
    }
    let struct_bytes = parameter.bytes.max(1);
    let scalar = if struct_bytes.is_multiple_of(Scalar::F32.bytes()) { Scalar::F32 } else { Scalar::U8 };
    Ok(RawBuffer::to_fill(gpu, scalar, length.saturating_mul(struct_bytes / scalar.bytes()))?)
}

fn fill_with(buffer: &RawBuffer, value_at: impl Fn(u64) -> f64) -> Result<()> {
    let length = buffer.bytes / buffer.scalar.bytes();
    let mut bytes = Vec::with_capacity(buffer.bytes);
    for index in 0..length as u64 {
        buffer.scalar.encode(value_at(index), &mut bytes);
    }
    Ok(buffer.adopt(bytes)?)
}

/// A fraction below 1 that an `f32` holds exactly, or a whole number below 1000 that the type holds.
fn random_value(scalar: Scalar, random_bits: u64) -> f64 {
    if scalar.is_float() {
        let top_24_bits = random_bits >> 40;
        return top_24_bits as f64 / f64::from(1 << 24);
    }
    let largest = (*scalar.range().end()).min(999) as u64;
    (random_bits % (largest + 1)) as f64
}
