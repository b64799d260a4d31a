//! One launch of an exercise, with its sizes worked out and its inputs made. It is on no device yet.

use super::expression::{self, Variables};
use super::inputs;
use super::spec::{Argument, Spec};
use crate::device::binding::Value;
use crate::element::mix;
use anyhow::Result;

pub struct Case<'a> {
    pub variables: &'a Variables,
    pub grid: [u64; 3],
    pub block: [u64; 3],
    pub shared_bytes: usize,
    /// One for each argument, in order.
    pub inputs: Vec<Input<'a>>,
}

/// An argument before the launch.
pub struct Input<'a> {
    pub argument: &'a Argument,
    /// An output with no fill has every bit set, which reads as NaN or -1.
    pub bytes: Vec<u8>,
}

impl<'a> Case<'a> {
    pub fn new(spec: &'a Spec, variables: &'a Variables, seed: u64) -> Result<Case<'a>> {
        let mut inputs = Vec::new();
        for (index, argument) in spec.args.iter().enumerate() {
            let bytes = inputs::contents(argument, variables, mix(seed, index as u64))?;
            inputs.push(Input { argument, bytes });
        }
        let shared_bytes = match &spec.shared {
            Some(text) => expression::size(text, variables)?.try_into()?,
            None => 0,
        };
        let grid = sizes(&spec.grid, variables)?;
        let block = sizes(&spec.block, variables)?;
        Ok(Case { variables, grid, block, shared_bytes, inputs })
    }

    pub fn threads(&self) -> u64 {
        self.grid.iter().chain(&self.block).product()
    }

    pub fn output_bytes(&self) -> u64 {
        self.inputs.iter().filter(|input| input.argument.output).map(|input| input.bytes.len() as u64).sum()
    }

    /// Such as "n = 1000 (4 blocks of 256 threads)".
    pub fn describe(&self) -> String {
        let variables: Vec<_> = self.variables.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        format!("{} ({} of {})", variables.join(", "), counted(self.grid, "block"), counted(self.block, "thread"))
    }

    /// The arguments of the launch. `buffers` has an entry for each input, which is `None` for a number.
    pub fn values<'b, B>(&self, buffers: &'b [Option<B>]) -> Vec<Value<&'b B>> {
        let mut values = Vec::new();
        for (input, buffer) in self.inputs.iter().zip(buffers) {
            let scalar = input.argument.scalar;
            values.push(match buffer {
                Some(buffer) => Value::Buffer { buffer, mutable: true },
                None if scalar.is_float() => Value::Float(scalar.decode(&input.bytes)),
                None => Value::Integer(scalar.decode(&input.bytes) as i128),
            });
        }
        values
    }
}

/// An axis that is not given has size 1.
fn sizes(texts: &[String], variables: &Variables) -> Result<[u64; 3]> {
    let mut sizes = [1; 3];
    for (size, text) in sizes.iter_mut().zip(texts) {
        *size = expression::size(text, variables)?;
    }
    Ok(sizes)
}

/// Such as "1 block" or "16 x 16 threads".
fn counted(sizes: [u64; 3], noun: &str) -> String {
    let last_axis = sizes.iter().rposition(|&size| size > 1).unwrap_or(0);
    let shown: Vec<_> = sizes[..=last_axis].iter().map(u64::to_string).collect();
    let plural = if sizes == [1; 3] { "" } else { "s" };
    format!("{} {noun}{plural}", shown.join(" x "))
}
