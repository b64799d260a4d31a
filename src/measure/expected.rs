//! What a result must be before it is timed.

use crate::element::Element;
use crate::gpu::{Buffer, Pinned};
use crate::report::error::{Error, Result};

/// Expected values, with how close is close enough. NaN never passes.
#[derive(Clone)]
pub struct Expected<T> {
    values: Vec<T>,
    relative: f64,
    absolute: f64,
}

impl<T: Element> Expected<T> {
    pub fn exact(values: Vec<T>) -> Expected<T> {
        Expected::within(values, 0.0)
    }

    pub fn within(values: Vec<T>, relative: f64) -> Expected<T> {
        Expected { values, relative, absolute: 0.0 }
    }

    /// Also accepts an error this small, which matters for values near zero.
    pub fn or_absolute(self, absolute: f64) -> Expected<T> {
        Expected { absolute, ..self }
    }

    /// Compares every element.
    pub fn check(&self, actual: &[T]) -> Result<()> {
        if actual.len() != self.values.len() {
            return Err(Error::WrongResult(format!(
                "the result has {} elements, but should have {}",
                actual.len(),
                self.values.len()
            )));
        }
        let exact = self.relative == 0.0 && self.absolute == 0.0;
        let close = |got: T, want: T| {
            got == want
                || (!exact
                    && (got.to_f64() - want.to_f64()).abs() <= self.absolute.max(self.relative * want.to_f64().abs()))
        };
        let mut wrong = actual.iter().zip(&self.values).enumerate().filter(|(_, (got, want))| !close(**got, **want));
        let Some((index, (got, want))) = wrong.next() else { return Ok(()) };
        let hint = if got.to_f64().is_nan() { " (NaN often means that nothing wrote it)" } else { "" };
        let count = wrong.count() + 1;
        let all = actual.len();
        Err(Error::WrongResult(format!(
            "{count} of {all} elements are wrong. Element {index} is {got:?}, but should be {want:?}{hint}"
        )))
    }

    /// NaN if any element is, or if the lengths differ.
    pub fn max_relative_error(&self, actual: &[T]) -> f64 {
        let errors = actual
            .iter()
            .zip(&self.values)
            .map(|(&got, &want)| if got == want { 0.0 } else { (got.to_f64() / want.to_f64() - 1.0).abs() });
        errors.fold(if actual.len() == self.values.len() { 0.0 } else { f64::NAN }, libm::fmaximum)
    }
}

impl<T> std::fmt::Debug for Expected<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} expected values, within {:e} relative or {:e} absolute",
            self.values.len(),
            self.relative,
            self.absolute
        )
    }
}

/// Where timed work leaves its result: a `Buffer`, `Vec`, `Pinned`, `Vec<Pinned>`, `f32` or `f64`.
pub trait Output<T: Element> {
    #[doc(hidden)]
    fn poison(&mut self) -> Result<()>;
    #[doc(hidden)]
    fn verify(&self, expected: &Expected<T>) -> Result<()>;
}

fn poison<T: Element>(values: &mut [T]) -> Result<()> {
    bytemuck::cast_slice_mut(values).fill(crate::sim::memory::POISON);
    Ok(())
}

macro_rules! outputs {
    ($({$($generics:tt)*} $element:ty, $type:ty => |$out:ident| $poison:expr, $values:expr;)*) => {$(
        impl<$($generics)*> Output<$element> for $type {
            fn poison(&mut self) -> Result<()> {
                let $out = self;
                $poison
            }

            fn verify(&self, expected: &Expected<$element>) -> Result<()> {
                let $out = self;
                expected.check($values)
            }
        }
    )*};
}

outputs! {
    {T: Element} T, Buffer<T> => |out| out.raw.poison(), &out.download()?;
    {T: Element} T, Vec<T> => |out| poison(out), out;
    {T: Element} T, Pinned<T> => |out| poison(out), out;
    {T: Element} T, Vec<Pinned<T>> => |out| out.iter_mut().try_for_each(|part| poison(part)), &out.iter().flat_map(|part| part.iter().copied()).collect::<Vec<_>>();
    {} f32, f32 => |out| poison(std::slice::from_mut(out)), &[*out];
    {} f64, f64 => |out| poison(std::slice::from_mut(out)), &[*out];
}
