//! Checks a launch's shape against the device, and its arguments against the kernel's signature.

use super::raw::{RawBuffer, Value};
use super::{Buffer, Limits};
use crate::nvrtc::{Parameter, Scalar};
use crate::{Element, Error, Result};

/// A grid or block size: an integer, `(x, y)` or `(x, y, z)`.
pub trait Dimensions {
    #[doc(hidden)]
    fn sizes(self) -> [i128; 3];
}

/// What a kernel can be given: a number, `&buffer` for a pointer to const, `&mut buffer` for any
/// pointer, or [`ByValue`].
#[diagnostic::on_unimplemented(
    message = "a kernel cannot be given `{Self}`",
    note = "it takes numbers, &buffer and &mut buffer. If this is a Result, add `?` where it was made"
)]
pub trait Argument {
    #[doc(hidden)]
    fn value(&self) -> Value<'_>;
}

/// A tuple of [`Argument`]s. One alone is written `(argument,)`.
#[diagnostic::on_unimplemented(
    note = "a kernel's arguments are a tuple of numbers, &buffer and &mut buffer; write a single one as (argument,)"
)]
pub trait Arguments {
    #[doc(hidden)]
    fn values(&self) -> Vec<Value<'_>>;
}

/// A struct or vector passed by value, as an array of its fields: `ByValue([1.0f32, 2.0])` for a
/// `float2`. Any `bytemuck::Pod` type works. Only its size can be checked.
#[derive(Clone, Copy, Debug)]
pub struct ByValue<T: bytemuck::Pod>(pub T);

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Dimensions for $type {
            fn sizes(self) -> [i128; 3] {
                [self as i128, 1, 1]
            }
        }
        impl Argument for $type {
            fn value(&self) -> Value<'_> {
                Value::Integer(*self as i128)
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl<X: Dimensions, Y: Dimensions> Dimensions for (X, Y) {
    fn sizes(self) -> [i128; 3] {
        [self.0.sizes()[0], self.1.sizes()[0], 1]
    }
}

impl<X: Dimensions, Y: Dimensions, Z: Dimensions> Dimensions for (X, Y, Z) {
    fn sizes(self) -> [i128; 3] {
        [self.0.sizes()[0], self.1.sizes()[0], self.2.sizes()[0]]
    }
}

macro_rules! arguments {
    ($($({$($generics:tt)*})? $type:ty => |$this:ident| $value:expr;)*) => {$(
        impl<$($($generics)*)?> Argument for $type {
            fn value(&self) -> Value<'_> {
                let $this = self;
                $value
            }
        }
    )*};
}

arguments! {
    bool => |flag| Value::Integer((*flag).into());
    f32 => |number| Value::Float((*number).into());
    f64 => |number| Value::Float(*number);
    half::f16 => |number| Value::Float(half::f16::to_f64(*number));
    half::bf16 => |number| Value::Float(half::bf16::to_f64(*number));
    {T: Element} &Buffer<T> => |buffer| Value::Buffer { buffer: &buffer.raw, mutable: false };
    {T: Element} &mut Buffer<T> => |buffer| Value::Buffer { buffer: &buffer.raw, mutable: true };
    {T: bytemuck::Pod} ByValue<T> => |value| Value::Bytes(bytemuck::bytes_of(&value.0).into());
}

impl Arguments for () {
    fn values(&self) -> Vec<Value<'_>> {
        Vec::new()
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Argument, $($rest: Argument),*> Arguments for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn values(&self) -> Vec<Value<'_>> {
                let ($first, $($rest),*) = self;
                vec![$first.value(), $($rest.value()),*]
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L M N O P);

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: usize,
}

impl Shape {
    pub fn checked(grid: [i128; 3], block: [i128; 3], shared_bytes: usize, limits: &Limits) -> Result<Shape> {
        let threads = block.iter().fold(1i128, |threads, &size| threads.saturating_mul(size));
        if threads > limits.max_threads_per_block.into() {
            return Err(Error::Arguments(format!(
                "a block of {threads} threads is over the limit of {} threads a block",
                limits.max_threads_per_block
            )));
        }
        for (name, sizes, most) in [("block", block, limits.max_block_dim), ("grid", grid, limits.max_grid_dim)] {
            if let Some(axis) = (0..3).find(|&axis| !(1..=most[axis].into()).contains(&sizes[axis])) {
                let hint =
                    if sizes[axis] == 0 { " (n.div_ceil(block) rounds up, where n / block rounds down)" } else { "" };
                let letter = ["x", "y", "z"][axis];
                return Err(Error::Arguments(format!(
                    "the {name}'s {letter} size is {}, but must be from 1 to {}{hint}",
                    sizes[axis], most[axis]
                )));
            }
        }
        Ok(Shape { grid: grid.map(|size| size as u32), block: block.map(|size| size as u32), shared_bytes })
    }

    pub fn blocks(&self) -> u64 {
        self.grid.iter().map(|&size| u64::from(size)).product()
    }

    pub fn threads_per_block(&self) -> u32 {
        self.block.iter().product()
    }
}

/// An argument that suits its parameter.
pub enum Bound<'a> {
    Bytes(Vec<u8>),
    Buffer(&'a RawBuffer),
}

pub fn bind<'a>(kernel: &str, parameters: &[Parameter], values: &[Value<'a>]) -> Result<Vec<Bound<'a>>> {
    if parameters.len() != values.len() {
        let signature =
            parameters.iter().map(|parameter| parameter.declaration.as_str()).collect::<Vec<_>>().join(", ");
        return Err(Error::Arguments(format!(
            "{kernel}({signature}) takes {} arguments, but was given {}",
            parameters.len(),
            values.len()
        )));
    }
    let each = |(index, (parameter, value)): (usize, (&Parameter, &Value<'a>))| {
        bind_one(parameter, value).map_err(|why| {
            Error::Arguments(format!("argument {} of {kernel}, `{}`: {why}", index + 1, parameter.declaration))
        })
    };
    parameters.iter().zip(values).enumerate().map(each).collect()
}

fn bind_one<'a>(parameter: &Parameter, value: &Value<'a>) -> Result<Bound<'a>, String> {
    let number = parameter.scalar.filter(|scalar| scalar.bytes() == parameter.bytes);
    let mut bytes = Vec::new();
    match (value, parameter.is_pointer, number) {
        (&Value::Buffer { buffer, mutable }, true, _) => {
            // C's `char` has no fixed sign.
            let fits = |scalar: &Scalar| *scalar == buffer.scalar || (scalar.bytes(), buffer.scalar.bytes()) == (1, 1);
            return match parameter.scalar.filter(|scalar| !fits(scalar)) {
                Some(wanted) => Err(format!(
                    "it needs a buffer of {}, but this one holds {}",
                    wanted.rust_name(),
                    buffer.scalar.rust_name()
                )),
                None if !mutable && !parameter.is_const => {
                    Err("the kernel may write through it, so pass &mut, or make the parameter const".into())
                }
                None => Ok(Bound::Buffer(buffer)),
            };
        }
        (_, true, _) => return Err("it is a pointer, so it needs a buffer, not a number".into()),
        (Value::Buffer { .. }, ..) => return Err("it needs a value, not a buffer".into()),
        (Value::Bytes(given), ..) if given.len() == parameter.bytes => bytes.clone_from(given),
        (Value::Bytes(given), ..) => {
            return Err(format!("it is {} bytes, but the value is {}", parameter.bytes, given.len()));
        }
        (.., None) => return Err(format!("it is a struct of {} bytes, so pass ByValue(...)", parameter.bytes)),
        (&Value::Integer(integer), _, Some(scalar)) if !scalar.is_float() => {
            if !scalar.range().contains(&integer) {
                return Err(format!(
                    "{integer} does not fit: the range is {} to {}",
                    scalar.range().start(),
                    scalar.range().end()
                ));
            }
            bytes.extend(&integer.to_le_bytes()[..scalar.bytes()]);
        }
        (&Value::Integer(integer), _, Some(scalar)) => {
            scalar.encode(integer as f64, &mut bytes);
            if scalar.decode(&bytes) as i128 != integer {
                return Err(format!("{integer} does not fit exactly in a {}", scalar.c_name()));
            }
        }
        (&Value::Float(float), _, Some(scalar)) if scalar.is_float() => {
            scalar.encode(float, &mut bytes);
            if float.is_finite() && !scalar.decode(&bytes).is_finite() {
                return Err(format!("{float:e} does not fit in a {}", scalar.c_name()));
            }
        }
        (Value::Float(float), ..) => return Err(format!("it needs an integer, not {float:?}")),
    }
    Ok(Bound::Bytes(bytes))
}
