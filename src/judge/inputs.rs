//! The values that an argument starts with. The same seed gives the same bytes everywhere.

use super::argument::{Argument, Bound, Fill};
use super::expression::{self, Division, Variables};
use crate::element::mix;
use crate::sim::memory::POISON;
use anyhow::{Context, Result, ensure};

const MOST_ELEMENTS: u64 = 1 << 30;
/// Random values are all different in a buffer up to this long.
const MOST_DISTINCT: u64 = 1 << 20;

pub fn contents(argument: &Argument, variables: &Variables, seed: u64) -> Result<Vec<u8>> {
    let Some(length) = &argument.len else { return number(argument, variables) };
    let length = expression::size(length, variables)?;
    ensure!(length <= MOST_ELEMENTS, "the buffer `{}` is over the limit of 2^30 elements", argument.name);
    // In a browser, `usize` has 32 bits.
    let size = usize::try_from(length * argument.scalar.bytes() as u64)
        .with_context(|| format!("the buffer `{}` is too large for this machine", argument.name))?;
    match argument.fill {
        None => Ok(vec![POISON; size]),
        Some(Fill::Zeros) => Ok(vec![0; size]),
        Some(Fill::Iota) => {
            let mut bytes = Vec::new();
            for index in 0..length {
                argument.scalar.encode(index as f64, &mut bytes);
            }
            Ok(bytes)
        }
        Some(Fill::Random) => random(argument, variables, length, seed),
    }
}

fn number(argument: &Argument, variables: &Variables) -> Result<Vec<u8>> {
    let text = argument.value.as_ref().context("a scalar needs `value`")?;
    let division = if argument.scalar.is_float() { Division::Exact } else { Division::RoundedDown };
    Ok(argument.scalar.to_bytes(expression::evaluate(text, variables, division)?))
}

fn random(argument: &Argument, variables: &Variables, length: u64, seed: u64) -> Result<Vec<u8>> {
    let scalar = argument.scalar;
    let usual = if scalar.is_float() { 0.5..1.5 } else { 0.0..f64::min(1e6, *scalar.range().end() as f64) };
    let bound = |given: &Option<Bound>, usual: f64| match given {
        Some(Bound::Expression(text)) => expression::evaluate(text, variables, Division::Exact),
        Some(Bound::Number(number)) => Ok(*number),
        None => Ok(usual),
    };
    let low = bound(&argument.low, usual.start)?;
    let high = bound(&argument.high, usual.end)?;
    let mut bytes = Vec::new();
    for fraction in fractions(length, seed) {
        let value = low + (high - low) * fraction;
        scalar.encode(if scalar.is_float() { value } else { value.floor() }, &mut bytes);
    }
    Ok(bytes)
}

/// Numbers in 0..1, in random order. Up to [`MOST_DISTINCT`], each lies in the middle half of a slice
/// of that range that it has to itself, so none repeats.
fn fractions(length: u64, seed: u64) -> impl Iterator<Item = f64> {
    let mut slices: Vec<u64> = if length <= MOST_DISTINCT { (0..length).collect() } else { Vec::new() };
    slices.sort_by_cached_key(|&slice| mix(!seed, slice));
    (0..length).map(move |index| {
        let fraction = (mix(seed, index) >> 11) as f64 / (1u64 << 53) as f64;
        match slices.get(index as usize) {
            Some(&slice) => (slice as f64 + 0.25 + fraction / 2.0) / length as f64,
            None => fraction,
        }
    })
}
