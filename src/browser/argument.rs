//! A launch's arguments, from words. They are the words of `warpbook launch`, with two more:
//! a list such as `[1, 2, 3]`, and a fill with a range, such as `rand:100:-1:1`.

use crate::device::binding::{TypedBuffer, Value};
use crate::device::code::Parameter;
use crate::device::fill::{Fill, random_value, read_number, scalar_for_struct};
use crate::device::state::Device;
use crate::element::Scalar;
use crate::ir::Field;
use crate::report::error::{Error, Result};
use crate::sim::limits::MEMORY_BYTES;
use crate::sim::memory::{Allocation, POISON};
use std::ops::Range;

/// A buffer on the launch's device.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub id: usize,
    pub scalar: Scalar,
}

impl TypedBuffer for Buffer {
    fn scalar(self) -> Scalar {
        self.scalar
    }
}

pub struct Word(Meaning);

enum Meaning {
    Number(Value<Buffer>),
    Filled {
        fill: Fill,
        length: u64,
        range: Option<Range<f64>>,
    },
    List(Vec<f64>),
    /// Its fields, with no nesting.
    Struct(Vec<f64>),
}

impl Word {
    pub fn read(word: &str) -> Result<Word> {
        Meaning::read(&word.trim().to_lowercase()).map(Word).map_err(Error::Arguments)
    }

    /// The bytes that the argument at `index` starts with, if it is of this type.
    pub fn bytes(&self, scalar: Scalar, index: usize) -> Vec<u8> {
        match &self.0 {
            Meaning::Number(Value::Integer(integer)) => scalar.to_bytes(*integer as f64),
            Meaning::Number(Value::Float(float)) => scalar.to_bytes(*float),
            Meaning::Number(_) => Vec::new(),
            Meaning::List(numbers) | Meaning::Struct(numbers) => encode(numbers.iter().copied(), scalar),
            Meaning::Filled { fill, length, range } => filled(*fill, *length, range.as_ref(), scalar, index),
        }
    }

    /// Puts a buffer on the device, if it is one. `fields` are those of a struct that is passed by value.
    pub(super) fn value(
        mut self,
        device: &mut Device,
        parameter: &Parameter,
        index: usize,
        fields: &[Field],
    ) -> Result<Value<Buffer>> {
        let scalar = parameter.scalar.unwrap_or(scalar_for_struct(parameter.bytes.max(1)));
        let length = match &mut self.0 {
            Meaning::Number(value) => return Ok(value.clone()),
            Meaning::Struct(numbers) => return pack(numbers, parameter, fields).map(Value::Bytes),
            Meaning::List(numbers) => numbers.len() as u64,
            Meaning::Filled { length, .. } => {
                // The length counts numbers, even behind a `float4*`. For a struct it counts structs.
                if parameter.scalar.is_none() {
                    *length = length.saturating_mul((parameter.bytes.max(1) / scalar.bytes()) as u64);
                }
                *length
            }
        };
        let size = usize::try_from(length.saturating_mul(scalar.bytes() as u64)).map_err(|_| {
            let most = crate::report::bytes(MEMORY_BYTES);
            Error::Device(format!("out of memory: the buffer needs over 4 GiB, and {} has {most}", Device::NAME))
        })?;
        let id = device.new_buffer(size, || match self.0 {
            Meaning::Filled { fill: Fill::Empty, .. } => Allocation::unset(size),
            _ => Allocation::holding(self.bytes(scalar, index)),
        })?;
        Ok(Value::Buffer { buffer: Buffer { id, scalar }, mutable: true })
    }
}

impl Meaning {
    fn read(word: &str) -> Result<Meaning, String> {
        if let Some(list) = word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return numbers(list).map(Meaning::List);
        }
        if word.starts_with('{') {
            return numbers(&word.replace(['{', '}'], " ")).map(Meaning::Struct);
        }
        let parts: Vec<&str> = word.split(':').map(str::trim).collect();
        let range = match parts[..] {
            [_, _] => None,
            ["iota" | "rand", _, low, high] => Some(number(low)?..number(high)?),
            _ => {
                let unknown = || format!("`{word}` is not a number, iota:N, zeros:N, rand:N, empty:N or a [list]");
                return read_number(word).map(Meaning::Number).ok_or_else(unknown);
            }
        };
        let length = parts[1].parse().map_err(|_| format!("`{}` is not a length", parts[1]))?;
        Ok(Meaning::Filled { fill: Fill::read(parts[0])?, length, range })
    }
}

fn number(text: &str) -> Result<f64, String> {
    match read_number::<Buffer>(text) {
        Some(Value::Integer(integer)) => Ok(integer as f64),
        Some(Value::Float(float)) => Ok(float),
        _ => Err(format!("`{text}` is not a number")),
    }
}

fn numbers(list: &str) -> Result<Vec<f64>, String> {
    list.split(|next: char| next == ',' || next.is_whitespace()).filter(|text| !text.is_empty()).map(number).collect()
}

fn encode(numbers: impl Iterator<Item = f64>, scalar: Scalar) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(numbers.size_hint().0 * scalar.bytes());
    for number in numbers {
        scalar.encode(number, &mut bytes);
    }
    bytes
}

/// With a range, `iota` goes evenly from one end to the other, and `rand` stays below the upper end.
fn filled(fill: Fill, length: u64, range: Option<&Range<f64>>, scalar: Scalar, index: usize) -> Vec<u8> {
    let seed = index as u64 + 1;
    let value = |at: u64| match (fill, range) {
        (Fill::Iota, None) => at as f64,
        (Fill::Iota, Some(range)) => range.start + (range.end - range.start) * at as f64 / (length - 1).max(1) as f64,
        (Fill::Random, None) => random_value(scalar, seed, at),
        (Fill::Random, Some(range)) => {
            let value = range.start + (range.end - range.start) * random_value(Scalar::F32, seed, at);
            if scalar.is_float() { value } else { value.floor() }
        }
        (Fill::Empty | Fill::Zeros, _) => 0.0,
    };
    let mut bytes = encode((0..length).map(value), scalar);
    if fill == Fill::Empty {
        bytes.fill(POISON);
    }
    bytes
}

/// As in C, fields that are left out are 0.
fn pack(numbers: &[f64], parameter: &Parameter, fields: &[Field]) -> Result<Vec<u8>> {
    if numbers.len() > fields.len() {
        return Err(Error::Arguments(format!("it has {} fields, but was given {}", fields.len(), numbers.len())));
    }
    let mut bytes = vec![0; parameter.bytes];
    for (field, &number) in fields.iter().zip(numbers) {
        let encoded = field.scalar.to_bytes(number);
        bytes[field.offset..][..encoded.len()].copy_from_slice(&encoded);
    }
    Ok(bytes)
}
