//! The `[kernel]` table of exercise.toml, and one run of it with particular sizes.

use super::expression::{self, Variables};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use warpbook::internal::{RawBuffer, Scalar, Value, mix, raw};
use warpbook::{Counters, Gpu, Kernel};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    pub name: String,
    grid: Vec<String>,
    block: Vec<String>,
    shared: Option<String>,
    pub cases: Vec<Variables>,
    pub full: Option<Variables>,
    pub library: Option<Library>,
    pub args: Vec<Argument>,
    #[serde(default)]
    pub budgets: Vec<Budget>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Library {
    Copy,
    Sgemm,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub name: String,
    #[serde(rename = "type")]
    pub scalar: Scalar,
    value: Option<String>,
    pub len: Option<String>,
    fill: Option<Fill>,
    low: Option<Bound>,
    high: Option<Bound>,
    #[serde(default)]
    pub output: bool,
    #[serde(default)]
    pub tolerance: f64,
    #[serde(default)]
    pub absolute: f64,
    pub columns: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number, or an expression in quotes")]
enum Bound {
    Number(f64),
    Expression(String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fill {
    Random,
    Iota,
    Zeros,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    pub code: String,
    pub case: Variables,
    pub what: String,
    measure: String,
    pub at_most: Option<f64>,
    pub at_least: Option<f64>,
    pub advice: String,
}

impl Budget {
    pub fn measure(&self, counters: Counters) -> Result<f64> {
        let mut variables: Variables = serde_json::from_value(serde_json::to_value(counters)?)?;
        variables.extend(self.case.clone());
        expression::evaluate(&self.measure, &variables, false)
    }
}

impl Spec {
    /// Refuses an exercise that any answer would pass.
    pub fn validate(&self) -> Result<()> {
        ensure!(!self.cases.is_empty(), "`cases` is empty");
        ensure!(
            self.args.iter().any(|argument| argument.output && argument.len.is_some()),
            "no buffer has `output = true`"
        );
        ensure!(
            [&self.grid, &self.block].iter().all(|sizes| (1..=3).contains(&sizes.len())),
            "`grid` and `block` take one to three sizes"
        );
        for Argument { name, value, len, fill, output, .. } in &self.args {
            ensure!(value.is_some() != len.is_some(), "the argument `{name}` needs either `value` or `len`");
            ensure!(len.is_none() || fill.is_some() || *output, "the buffer `{name}` needs `fill`, or `output = true`");
        }
        self.budgets.iter().try_for_each(|budget| {
            ensure!(
                budget.at_most.or(budget.at_least).is_some(),
                "the budget `{}` needs `at_most` or `at_least`",
                budget.code
            );
            Ok(())
        })
    }
}

pub struct Case<'a> {
    pub spec: &'a Spec,
    pub variables: &'a Variables,
    pub grid: [u64; 3],
    pub block: [u64; 3],
    shared_bytes: usize,
    /// Each argument before the launch. An output with no fill is all ones: NaN, or -1.
    pub inputs: Vec<Vec<u8>>,
}

impl<'a> Case<'a> {
    pub fn threads(&self) -> u64 {
        self.grid.iter().chain(&self.block).product()
    }

    pub fn output_bytes(&self) -> u64 {
        let outputs = self.spec.args.iter().zip(&self.inputs).filter(|(argument, _)| argument.output);
        outputs.map(|(_, bytes)| bytes.len() as u64).sum()
    }

    pub fn new(spec: &'a Spec, variables: &'a Variables, seed: u64) -> Result<Case<'a>> {
        let whole = |text: &String| expression::whole(text, variables);
        let sizes = |texts: &[String]| {
            anyhow::Ok(
                [0, 1, 2].map(|axis| texts.get(axis).map_or(Ok(1), whole)).into_iter().collect::<Result<Vec<_>>>()?[..]
                    .try_into()?,
            )
        };
        let inputs = (0..)
            .zip(&spec.args)
            .map(|(index, argument)| argument.contents(variables, mix(seed, index)))
            .collect::<Result<_>>()?;
        let shared_bytes = spec.shared.as_ref().map_or(Ok(0), whole)? as usize;
        Ok(Case { spec, variables, grid: sizes(&spec.grid)?, block: sizes(&spec.block)?, shared_bytes, inputs })
    }

    /// Such as "n = 1000 (4 blocks of 256 threads)".
    pub fn describe(&self) -> String {
        let sizes: Vec<_> = self.variables.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let shape = |sizes: [u64; 3]| {
            sizes[..=sizes.iter().rposition(|&size| size > 1).unwrap_or(0)]
                .iter()
                .map(u64::to_string)
                .collect::<Vec<_>>()
                .join(" x ")
        };
        let plural = |sizes| if sizes == [1; 3] { "" } else { "s" };
        format!(
            "{} ({} block{} of {} thread{})",
            sizes.join(", "),
            shape(self.grid),
            plural(self.grid),
            shape(self.block),
            plural(self.block)
        )
    }

    /// An entry for each argument: `None` for a scalar.
    pub fn upload(&self, gpu: &Gpu) -> warpbook::Result<Vec<Option<RawBuffer>>> {
        let buffer = |(argument, bytes): (&Argument, &Vec<u8>)| match (&argument.len, argument.fill) {
            (None, _) => Ok(None),
            (_, Some(_)) => RawBuffer::holding(gpu, argument.scalar, bytes).map(Some),
            (_, None) => RawBuffer::new(gpu, argument.scalar, bytes.len() / argument.scalar.bytes())
                .and_then(|buffer| buffer.poison().map(|()| Some(buffer))),
        };
        self.spec.args.iter().zip(&self.inputs).map(buffer).collect()
    }

    /// Calls one of [`raw`]'s ways to launch.
    pub fn launch<T>(
        &self,
        how: impl Fn(&Kernel, [u64; 3], [u64; 3], &[Value]) -> warpbook::Result<T>,
        kernel: &Kernel,
        buffers: &[Option<RawBuffer>],
    ) -> warpbook::Result<T> {
        let value = |(index, argument): (usize, &Argument)| match &buffers[index] {
            Some(buffer) => Value::Buffer { buffer, mutable: true },
            None if argument.scalar.is_float() => Value::Float(argument.scalar.decode(&self.inputs[index])),
            None => Value::Integer(argument.scalar.decode(&self.inputs[index]) as i128),
        };
        how(
            &kernel.with_shared(self.shared_bytes),
            self.grid,
            self.block,
            &self.spec.args.iter().enumerate().map(value).collect::<Vec<_>>(),
        )
    }
}

impl Argument {
    pub fn starts_distinct(&self) -> bool {
        matches!(self.fill, Some(Fill::Random | Fill::Iota))
    }

    fn contents(&self, variables: &Variables, seed: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let Some(length) = &self.len else {
            self.scalar.encode(
                expression::evaluate(
                    self.value.as_ref().context("a scalar needs `value`")?,
                    variables,
                    !self.scalar.is_float(),
                )?,
                &mut bytes,
            );
            return Ok(bytes);
        };
        let length = expression::whole(length, variables)?;
        ensure!(length <= 1 << 30, "the buffer `{}` is over the limit of 2^30 elements", self.name);
        match self.fill {
            None => bytes.resize(length as usize * self.scalar.bytes(), 0xff),
            Some(Fill::Zeros) => bytes.resize(length as usize * self.scalar.bytes(), 0),
            Some(Fill::Iota) => (0..length).for_each(|index| self.scalar.encode(index as f64, &mut bytes)),
            Some(Fill::Random) => {
                let (low, high) = if self.scalar.is_float() {
                    (0.5, 1.5)
                } else {
                    (0.0, 1e6f64.min(*self.scalar.range().end() as f64))
                };
                let value = |bound: &Option<Bound>, default| match bound {
                    Some(Bound::Expression(text)) => expression::evaluate(text, variables, false),
                    Some(Bound::Number(number)) => Ok(*number),
                    None => Ok(default),
                };
                let (low, high) = (value(&self.low, low)?, value(&self.high, high)?);
                let round = |value: f64| if self.scalar.is_float() { value } else { value.floor() };
                spread(length, seed)
                    .for_each(|fraction| self.scalar.encode(round(low + (high - low) * fraction), &mut bytes));
            }
        }
        Ok(bytes)
    }

    /// Whether a kernel's parameter can take this.
    pub fn suits(&self, parameter: &warpbook::internal::Parameter) -> bool {
        let is_whole = |scalar: Scalar| !scalar.is_float();
        let same = |scalar| scalar == self.scalar || (self.len.is_none() && is_whole(scalar) && is_whole(self.scalar));
        parameter.is_pointer == self.len.is_some() && parameter.scalar.is_some_and(same)
    }

    pub fn declaration(&self) -> String {
        let (before, after) = if self.len.is_none() {
            ("", "")
        } else if self.output {
            ("", "*")
        } else {
            ("const ", "*")
        };
        format!("{before}{}{after} {}", self.scalar.c_name(), self.name)
    }
}

/// Fractions in 0..1, in random order. Up to a million, each has a slice of that range to itself, so none repeats.
fn spread(length: u64, seed: u64) -> impl Iterator<Item = f64> {
    let mut slices: Vec<_> = (0..if length <= 1 << 20 { length } else { 0 }).collect();
    slices.sort_by_cached_key(|&index| mix(!seed, index));
    (0..length).map(move |index| {
        let fraction = (mix(seed, index) >> 11) as f64 / (1u64 << 53) as f64;
        slices.get(index as usize).map_or(fraction, |&slice| (slice as f64 + 0.25 + fraction / 2.0) / length as f64)
    })
}

/// The parameters as the answer wrote them.
pub fn signature(kernel: &Kernel) -> String {
    raw::parameters(kernel).iter().map(|parameter| parameter.declaration.as_str()).collect::<Vec<_>>().join(", ")
}
