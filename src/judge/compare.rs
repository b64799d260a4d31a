//! Compares a launch's outputs with the reference's, whichever device it ran on.

use super::case::{Case, Input};
use super::expression;
use super::pattern::{Comparison, Mismatch};
use crate::element::Scalar;
use crate::report::error::Error;
use anyhow::Result;

/// The exercise's own account of what is right. Expected values come only from here.
pub trait Reference {
    /// The bytes of every argument as they should be after the launch.
    fn expected(&self, case: &Case) -> Result<Vec<Vec<u8>>>;
}

/// A buffer after a launch.
pub struct Contents {
    pub bytes: Vec<u8>,
    /// For each element, whether the device saw nothing write it. A real GPU cannot tell, and says `false`.
    pub unwritten: Vec<bool>,
}

/// How the first wrong output is wrong. `buffers` and `expected` have an entry for each argument.
pub fn first_mismatch<B>(
    case: &Case,
    buffers: &[Option<B>],
    expected: &[Vec<u8>],
    mut read: impl FnMut(&B) -> Result<Contents, Error>,
) -> Result<Option<Mismatch>> {
    for (index, input) in case.inputs.iter().enumerate() {
        if let Some(buffer) = &buffers[index]
            && input.argument.output
            && let Some(mismatch) = compare(case, input, read(buffer)?, &expected[index])?
        {
            return Ok(Some(mismatch));
        }
    }
    Ok(None)
}

fn compare(case: &Case, input: &Input, got: Contents, expected: &[u8]) -> Result<Option<Mismatch>> {
    let argument = input.argument;
    // An output that is also an input starts set. What still holds its first value was left alone.
    let unwritten = if argument.starts_distinct() || got.bytes == input.bytes {
        let width = argument.scalar.bytes();
        got.bytes.chunks(width).zip(input.bytes.chunks(width)).map(|(after, before)| after == before).collect()
    } else {
        got.unwritten
    };
    let columns = match &argument.columns {
        Some(text) => Some(expression::size(text, case.variables)?.max(1) as usize),
        None => None,
    };
    let comparison = Comparison {
        name: &argument.name,
        got: numbers(&got.bytes, argument.scalar),
        want: numbers(expected, argument.scalar),
        unwritten,
        relative: argument.tolerance,
        absolute: argument.absolute,
        scalar: argument.scalar,
        columns,
        grid: case.grid,
    };
    Ok(comparison.diagnose())
}

fn numbers(bytes: &[u8], scalar: Scalar) -> Vec<f64> {
    bytes.chunks(scalar.bytes()).map(|element| scalar.decode(element)).collect()
}
