//! Checks a launch's arguments against the kernel's parameters, and turns numbers into bytes.
//!
//! A number may be of any Rust type, so long as the parameter can hold its value. The types here
//! are generic over the buffer, which may be on a real GPU or on the simulator.

use super::code::{KernelCode, Parameter};
use crate::element::Scalar;
use crate::report::error::{Error, Result};

/// A reference to a buffer, as far as binding needs to know it.
pub trait TypedBuffer: Copy {
    fn scalar(self) -> Scalar;
}

/// One argument of a launch, as the host gave it.
#[derive(Clone)]
pub enum Value<B> {
    Integer(i128),
    Float(f64),
    /// A struct or a vector.
    Bytes(Vec<u8>),
    Buffer {
        buffer: B,
        mutable: bool,
    },
}

/// An argument that suits its parameter.
pub enum Bound<B> {
    /// Exactly as many as the parameter has.
    Bytes(Vec<u8>),
    Buffer(B),
}

pub fn bind<B: TypedBuffer>(code: &dyn KernelCode, values: &[Value<B>]) -> Result<Vec<Bound<B>>> {
    let name = code.name();
    let parameters = code.parameters();
    if parameters.len() != values.len() {
        return Err(Error::Arguments(format!(
            "{name}({}) takes {} arguments, but was given {}",
            code.signature(),
            parameters.len(),
            values.len()
        )));
    }
    let mut bound = Vec::new();
    for (index, parameter) in parameters.iter().enumerate() {
        let argument = bind_one(parameter, &values[index]).map_err(|why| {
            Error::Arguments(format!("argument {} of {name}, `{}`: {why}", index + 1, parameter.declaration))
        })?;
        bound.push(argument);
    }
    Ok(bound)
}

fn bind_one<B: TypedBuffer>(parameter: &Parameter, value: &Value<B>) -> Result<Bound<B>, String> {
    if parameter.is_pointer {
        let &Value::Buffer { buffer, mutable } = value else {
            return Err("it is a pointer, so it needs a buffer, not a number".into());
        };
        check_elements(parameter, buffer.scalar())?;
        if !mutable && !parameter.is_const {
            return Err("the kernel may write through it, so pass &mut, or make the parameter const".into());
        }
        return Ok(Bound::Buffer(buffer));
    }
    let bytes = match value {
        Value::Buffer { .. } => return Err("it needs a value, not a buffer".into()),
        Value::Bytes(given) if given.len() != parameter.bytes => {
            return Err(format!("it is {} bytes, but the value is {}", parameter.bytes, given.len()));
        }
        Value::Bytes(given) => given.clone(),
        Value::Integer(integer) => encode_integer(*integer, number_type(parameter)?)?,
        Value::Float(float) => encode_float(*float, number_type(parameter)?)?,
    };
    Ok(Bound::Bytes(bytes))
}

fn check_elements(parameter: &Parameter, held: Scalar) -> Result<(), String> {
    let Some(wanted) = parameter.scalar else { return Ok(()) };
    // C's `char` has no fixed sign.
    let both_are_bytes = wanted.bytes() == 1 && held.bytes() == 1;
    if wanted == held || both_are_bytes {
        return Ok(());
    }
    Err(format!("it needs a buffer of {}, but this one holds {}", wanted.rust_name(), held.rust_name()))
}

/// The type of a parameter that is one number. A `float4` has a scalar too, but is larger than it.
fn number_type(parameter: &Parameter) -> Result<Scalar, String> {
    match parameter.scalar {
        Some(scalar) if scalar.bytes() == parameter.bytes => Ok(scalar),
        _ => Err(format!("it is a struct of {} bytes, so pass ByValue(...)", parameter.bytes)),
    }
}

fn encode_integer(integer: i128, scalar: Scalar) -> Result<Vec<u8>, String> {
    if scalar.is_float() {
        let bytes = scalar.to_bytes(integer as f64);
        if scalar.decode(&bytes) as i128 != integer {
            return Err(format!("{integer} does not fit exactly in a {}", scalar.c_name()));
        }
        return Ok(bytes);
    }
    let range = scalar.range();
    if !range.contains(&integer) {
        return Err(format!("{integer} does not fit: the range is {} to {}", range.start(), range.end()));
    }
    Ok(integer.to_le_bytes()[..scalar.bytes()].to_vec())
}

fn encode_float(float: f64, scalar: Scalar) -> Result<Vec<u8>, String> {
    if !scalar.is_float() {
        return Err(format!("it needs an integer, not {float:?}"));
    }
    let bytes = scalar.to_bytes(float);
    if float.is_finite() && !scalar.decode(&bytes).is_finite() {
        return Err(format!("{float:e} does not fit in a {}", scalar.c_name()));
    }
    Ok(bytes)
}
