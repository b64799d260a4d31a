//! A kernel's arguments, from words on the command line.

use anyhow::{Context, Result, bail, ensure};
use warpbook::Gpu;
use warpbook::internal::{Parameter, RawBuffer, Scalar, Source, Value, mix, raw};

pub enum Given {
    Plain(Value<'static>),
    Buffer(RawBuffer),
}

pub fn values(given: &[Given]) -> Vec<Value<'_>> {
    given
        .iter()
        .map(|given| match given {
            Given::Plain(value) => value.clone(),
            Given::Buffer(buffer) => Value::Buffer { buffer, mutable: true },
        })
        .collect()
}

impl Given {
    pub fn read(
        gpu: &Gpu,
        word: &str,
        parameter: &Parameter,
        seed: u64,
        pack: impl Fn(&str) -> Result<Vec<u8>>,
    ) -> Result<Given> {
        let lower = word.to_lowercase();
        let whole = lower.strip_prefix("0x").map_or_else(|| lower.parse(), |digits| i128::from_str_radix(digits, 16));
        Ok(Given::Plain(match lower.split_once(':') {
            _ if lower.ends_with(".npy") => return super::npy::read(gpu, word.as_ref()).map(Given::Buffer),
            Some((fill, length)) => return buffer(gpu, fill.trim(), length.trim(), parameter, seed).map(Given::Buffer),
            None if word.starts_with('{') => {
                ensure!(
                    word.chars().all(|next| next.is_ascii_alphanumeric() || "{},.+- ".contains(next)),
                    "a struct is a list of numbers in braces"
                );
                Value::Bytes(pack(word)?)
            }
            None => match (whole, lower.parse(), lower.parse::<bool>()) {
                (Ok(integer), ..) => Value::Integer(integer),
                (_, Ok(float), _) => Value::Float(float),
                (.., Ok(flag)) => Value::Integer(flag.into()),
                _ => bail!("`{word}` is not a number, iota:N, zeros:N, rand:N, empty:N or a .npy file"),
            },
        }))
    }
}

/// The length counts numbers, even behind a `float4*`. For a struct it counts structs, which are filled as floats.
fn buffer(gpu: &Gpu, fill: &str, length: &str, parameter: &Parameter, seed: u64) -> Result<RawBuffer> {
    let length: usize = length.parse().ok().with_context(|| format!("`{length}` is not a length"))?;
    let (scalar, length) = match parameter.scalar {
        Some(scalar) => (scalar, length),
        None if parameter.bytes > 0 && parameter.bytes.is_multiple_of(4) => {
            (Scalar::F32, length.saturating_mul(parameter.bytes / 4))
        }
        None => (Scalar::U8, length.saturating_mul(parameter.bytes.max(1))),
    };
    // First, so that a length over the limit is refused before anything is filled.
    let buffer = RawBuffer::to_fill(gpu, scalar, length)?;
    let random = |index| match mix(seed + 1, index) {
        bits if scalar.is_float() => (bits >> 40) as f64 / f64::from(1 << 24),
        bits => (bits % 1000.min(*scalar.range().end() as u128 + 1) as u64) as f64,
    };
    let mut bytes = Vec::with_capacity(if matches!(fill, "iota" | "rand") { buffer.bytes } else { 0 });
    match fill {
        "empty" => buffer.poison(),
        "zeros" => buffer.zero(),
        "iota" | "rand" => {
            (0..length as u64)
                .for_each(|index| scalar.encode(if fill == "iota" { index as f64 } else { random(index) }, &mut bytes));
            buffer.adopt(bytes)
        }
        _ => bail!("`{fill}` is not a kind of buffer: use iota, zeros, rand or empty"),
    }?;
    Ok(buffer)
}

/// What the kernel `__warpbook_pack` writes.
pub fn packed(source: &Source, bytes: usize) -> Result<Vec<u8>> {
    let gpu = Gpu::simulator();
    let (kernel, _) =
        raw::compile(&gpu, source, "__warpbook_pack", true).context("the values do not suit the struct")?;
    let out = RawBuffer::holding(&gpu, Scalar::U8, &vec![0; bytes])?;
    raw::launch(&kernel, [1; 3], [1; 3], &[Value::Buffer { buffer: &out, mutable: true }])?;
    Ok(out.to_vec()?)
}
