//! One launch of a kernel from either compiler, and all that can be seen of it.

use warpbook::internal::ir::{Allocation, Argument, Call, Checks, Device, Field, Kernel, Shape};
use warpbook::internal::{HOST, KernelCode, Parameter, Scalar, mix};
use warpbook::{Counters, FindingKind, Gpu, Result};

/// The words of a case's `// launch:` line.
pub struct Launch<'a> {
    pub kernel: &'a str,
    options: Vec<&'a str>,
    arguments: Vec<&'a str>,
}

#[derive(Debug, PartialEq)]
pub struct Found {
    pub kind: FindingKind,
    pub lines: Vec<u32>,
}

pub struct Seen {
    pub findings: Vec<Found>,
    /// The findings, as a learner reads them.
    pub report: String,
    pub printed: String,
    /// By the index of the argument. Empty for a number.
    pub buffers: Vec<Vec<f64>>,
    /// Only a launch with no fault is counted.
    pub counted: Option<Counted>,
}

/// A run of the optimised build.
pub struct Counted {
    pub counters: Counters,
    pub buffers: Vec<Vec<f64>>,
}

impl<'a> Launch<'a> {
    pub fn read(line: &'a str) -> Launch<'a> {
        let mut words = line.split_whitespace();
        let kernel = words.next().unwrap();
        Launch {
            kernel,
            options: words.by_ref().take_while(|word| *word != "--").collect(),
            arguments: words.collect(),
        }
    }

    fn sizes(&self, option: &str) -> [i128; 3] {
        let value = self.options.iter().skip_while(|word| **word != option).nth(1).unwrap_or(&"0");
        let mut sizes = value.split(',').map(|size| size.parse().unwrap());
        [(); 3].map(|()| sizes.next().unwrap_or(1))
    }

    /// `layouts` is the same kernel from clang, which knows the fields of a parameter that is a struct.
    pub fn run(&self, code: &dyn KernelCode, layouts: &Kernel) -> Result<Seen> {
        let shared_bytes = self.sizes("--shared")[0] as usize;
        let shape =
            Shape::checked(self.sizes("--grid"), self.sizes("--block"), shared_bytes, &Gpu::simulator().limits())?;
        let mut device = Device::new(HOST);
        let mut arguments = Vec::new();
        assert_eq!(self.arguments.len(), code.parameters().len());
        for (index, (word, parameter)) in self.arguments.iter().zip(code.parameters()).enumerate() {
            arguments.push(match word.split_once(':') {
                Some((fill, length)) => {
                    let buffer = buffer(parameter, fill, length.parse().unwrap(), index as u64);
                    Argument::Buffer(device.new_buffer(buffer.bytes.len(), || buffer)?)
                }
                None => Argument::Bytes(value(parameter, word, layouts.fields(index))),
            });
        }
        let call = Call { code, shape, arguments: &arguments };
        let mut before = device.copy_for(call);
        let simulated = device.launch(call, Checks::All)?;
        let findings = simulated.report.iter().flat_map(|report| &report.findings);
        let mut counted = None;
        if simulated.report.is_none() {
            counted = Some(Counted { counters: before.count(call)?.total(), buffers: contents(&mut before, call)? });
        }
        Ok(Seen {
            findings: findings.map(|finding| Found { kind: finding.kind, lines: finding.lines.clone() }).collect(),
            report: simulated.report.iter().map(|report| report.to_string()).collect(),
            printed: simulated.printed,
            buffers: contents(&mut device, call)?,
            counted,
        })
    }
}

fn contents(device: &mut Device, call: Call) -> Result<Vec<Vec<f64>>> {
    let mut buffers = Vec::new();
    for (argument, parameter) in call.arguments.iter().zip(call.code.parameters()) {
        let bytes = if let Argument::Buffer(id) = argument { &device.allocation(*id)?.bytes[..] } else { &[] };
        let scalar = element_of(parameter);
        buffers.push(bytes.chunks(scalar.bytes()).map(|element| scalar.decode(element)).collect());
    }
    Ok(buffers)
}

/// A struct is filled as floats, if it can be.
fn element_of(parameter: &Parameter) -> Scalar {
    parameter.scalar.unwrap_or(if parameter.bytes.max(1).is_multiple_of(4) { Scalar::F32 } else { Scalar::U8 })
}

fn buffer(parameter: &Parameter, fill: &str, length: usize, seed: u64) -> Allocation {
    let scalar = element_of(parameter);
    let length = length * if parameter.scalar.is_some() { 1 } else { parameter.bytes.max(1) / scalar.bytes() };
    let element = |index: u64| match fill {
        "iota" => index as f64,
        "rand" if scalar.is_float() => (mix(seed, index) >> 40) as f64 / f64::from(1 << 24),
        "rand" => (mix(seed, index) % 100) as f64,
        _ => 0.0,
    };
    match fill {
        "empty" => Allocation::unset(length * scalar.bytes()),
        _ => Allocation::holding((0..length as u64).flat_map(|index| scalar.to_bytes(element(index))).collect()),
    }
}

/// A number, or numbers in braces.
fn value(parameter: &Parameter, word: &str, fields: &[Field]) -> Vec<u8> {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).unwrap() as f64,
        None => text.parse::<bool>().map_or_else(|_| text.parse().unwrap(), f64::from),
    };
    if !word.starts_with('{') {
        return parameter.scalar.unwrap().to_bytes(number(word));
    }
    let mut bytes = vec![0; parameter.bytes];
    for (field, text) in fields.iter().zip(word.split(['{', ',', '}']).filter(|text| !text.is_empty())) {
        bytes[field.offset..][..field.scalar.bytes()].copy_from_slice(&field.scalar.to_bytes(number(text)));
    }
    bytes
}
