//! One launch of an exercise, with its sizes worked out and its inputs made. It is on no device yet.

use super::argument::Argument;
use super::expression::{self, Variables};
use super::inputs;
use super::spec::Spec;
use crate::device::binding::Value;
use crate::device::code::{Build, KernelCode};
use crate::element::mix;
use crate::report::error::Error;
use anyhow::Result;

/// For an `extern __shared__` array, unless the exercise says otherwise.
const USUAL_SHARED_BYTES: usize = 16 << 10;

pub struct Case<'a> {
    pub(super) spec: &'a Spec,
    /// The variables that the case itself sets.
    stated: &'a Variables,
    /// Those, and the exercise's defaults.
    pub variables: Variables,
    pub grid: [u64; 3],
    pub block: [u64; 3],
    dynamic_shared_bytes: usize,
    /// One for each argument, in order.
    pub inputs: Vec<Input<'a>>,
}

/// An argument before the launch.
pub struct Input<'a> {
    pub argument: &'a Argument,
    /// An output with no fill has every bit set, which reads as NaN or -1.
    pub bytes: Vec<u8>,
}

/// Every case whose expected values a verdict may need, for a caller that must work them out beforehand.
pub fn cases(spec: &Spec, seed: u64) -> Result<Vec<Case<'_>>> {
    let mut all = Vec::new();
    for index in 0..spec.cases.len() {
        all.push(Case::listed(spec, index, seed)?);
    }
    let measured = spec.budgets.iter().chain(&spec.remarks).map(|budget| &budget.case);
    let easier = spec.clues.iter().map(|clue| &clue.case);
    let mut seen = Vec::new();
    for stated in measured.chain(easier) {
        if !seen.contains(&stated) {
            seen.push(stated);
            all.push(Case::new(spec, stated, seed)?);
        }
    }
    Ok(all)
}

impl<'a> Case<'a> {
    pub fn new(spec: &'a Spec, stated: &'a Variables, seed: u64) -> Result<Case<'a>> {
        let mut variables = spec.defaults.clone();
        variables.extend(stated.clone());
        let mut inputs = Vec::new();
        for (index, argument) in spec.args.iter().enumerate() {
            let bytes = inputs::contents(argument, &variables, mix(seed, index as u64))?;
            inputs.push(Input { argument, bytes });
        }
        let dynamic_shared_bytes = match &spec.shared {
            Some(text) => expression::size(text, &variables)?.try_into()?,
            None => USUAL_SHARED_BYTES,
        };
        let grid = sizes(&spec.grid, &variables)?;
        let block = sizes(&spec.block, &variables)?;
        Ok(Case { spec, stated, variables, grid, block, dynamic_shared_bytes, inputs })
    }

    /// One of the exercise's `cases`. Each has values of its own.
    pub(super) fn listed(spec: &'a Spec, index: usize, seed: u64) -> Result<Case<'a>> {
        Case::new(spec, &spec.cases[index], seed.wrapping_add(index as u64))
    }

    /// Whether it is the case that the exercise's clues are variations of.
    pub(super) fn is_first(&self) -> bool {
        self.spec.cases.first() == Some(self.stated)
    }

    /// The dynamic shared memory to launch a kernel with. Any that it did not ask for would slow it on a card.
    pub fn shared_bytes(&self, code: &dyn KernelCode) -> Result<usize, Error> {
        let asks_for_some = code.program(Build::Debug)?.shared.iter().any(|array| array.bytes.is_none());
        Ok(if asks_for_some { self.dynamic_shared_bytes } else { 0 })
    }

    pub fn threads(&self) -> u64 {
        self.grid.iter().chain(&self.block).product()
    }

    pub fn output_bytes(&self) -> u64 {
        self.inputs.iter().filter(|input| input.argument.output).map(|input| input.bytes.len() as u64).sum()
    }

    /// Such as "n = 1000 (4 blocks of 256 threads)".
    pub fn describe(&self) -> String {
        let variables: Vec<_> = self.stated.iter().map(|(name, &value)| assignment(name, value)).collect();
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

fn assignment(name: &str, value: f64) -> String {
    let is_easy_to_read = value == 0.0 || (1e-4..1e10).contains(&value.abs());
    if is_easy_to_read { format!("{name} = {value}") } else { format!("{name} = {value:e}") }
}

/// Such as "1 block" or "16 x 16 threads".
fn counted(sizes: [u64; 3], noun: &str) -> String {
    let last_axis = sizes.iter().rposition(|&size| size > 1).unwrap_or(0);
    let shown: Vec<_> = sizes[..=last_axis].iter().map(u64::to_string).collect();
    let plural = if sizes == [1; 3] { "" } else { "s" };
    format!("{} {noun}{plural}", shown.join(" x "))
}
