//! A kernel's arguments, from words on the command line.
//!
//! A word is first read into a [`Word`], which needs no device. The kernel's parameter then says what
//! type of element a buffer holds.

use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use warpbook::Gpu;
use warpbook::internal::{Fill, Parameter, RawBuffer, Value, random_value, read_number, scalar_for_struct};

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
            return Ok(Word::Buffer { fill: Fill::read(fill.trim()).map_err(anyhow::Error::msg)?, length });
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

pub fn buffer(gpu: &Gpu, parameter: &Parameter, fill: Fill, length: usize, seed: u64) -> Result<RawBuffer> {
    // First, so that a length over the limit is refused before anything is filled.
    let buffer = allocate(gpu, parameter, length)?;
    match fill {
        Fill::Empty => buffer.poison()?,
        Fill::Zeros => buffer.zero()?,
        Fill::Iota => fill_with(&buffer, |index| index as f64)?,
        Fill::Random => fill_with(&buffer, |index| random_value(buffer.scalar, seed, index))?,
    }
    Ok(buffer)
}

/// The length counts numbers, even behind a `float4*`. For a struct it counts structs, which are filled as floats.
fn allocate(gpu: &Gpu, parameter: &Parameter, length: usize) -> Result<RawBuffer> {
    if let Some(scalar) = parameter.scalar {
        return Ok(RawBuffer::to_fill(gpu, scalar, length)?);
    }
    let struct_bytes = parameter.bytes.max(1);
    let scalar = scalar_for_struct(struct_bytes);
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
