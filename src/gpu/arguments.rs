//! The Rust values that a launch takes as sizes and as arguments.

use super::raw::Value;
use super::{Buffer, Slice, SliceMut};
use crate::element::Element;

/// A grid or block size: an integer, `(x, y)` or `(x, y, z)`.
pub trait Dimensions {
    #[doc(hidden)]
    fn sizes(self) -> [i128; 3];
}

/// A grid and a block as they were given, so they may be negative or huge.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub grid: [i128; 3],
    pub block: [i128; 3],
}

impl Sizes {
    pub fn of(grid: impl Dimensions, block: impl Dimensions) -> Sizes {
        Sizes { grid: grid.sizes(), block: block.sizes() }
    }
}

/// What a kernel can be given: a number, `&buffer` for a pointer to const, `&mut buffer` for any
/// pointer, a reference to a slice of a buffer, or [`ByValue`].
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
        let (x, y) = self;
        (x, y, 1).sizes()
    }
}

impl<X: Dimensions, Y: Dimensions, Z: Dimensions> Dimensions for (X, Y, Z) {
    fn sizes(self) -> [i128; 3] {
        let (x, y, z) = self;
        [x.sizes()[0], y.sizes()[0], z.sizes()[0]]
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
    {T: Element} &Slice<'_, T> => |slice| Value::Buffer { buffer: &slice.raw, mutable: false };
    {T: Element} &SliceMut<'_, T> => |slice| Value::Buffer { buffer: &slice.raw, mutable: false };
    {T: Element} &mut SliceMut<'_, T> => |slice| Value::Buffer { buffer: &slice.raw, mutable: true };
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
