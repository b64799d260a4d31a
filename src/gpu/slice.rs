//! Parts of a buffer, for working through it in chunks. Each is used as a buffer is.

use super::Buffer;
use super::raw::RawBuffer;
use crate::element::Element;
use crate::report::error::{Error, Result};
use std::marker::PhantomData;
use std::ops::{Bound, Deref, DerefMut, Range, RangeBounds};

/// Some elements of a [`Buffer`], to read.
#[derive(Debug)]
pub struct Slice<'b, T: Element> {
    part: Buffer<T>,
    whole: PhantomData<&'b Buffer<T>>,
}

/// Some elements of a [`Buffer`], to read and write.
pub struct SliceMut<'b, T: Element> {
    part: Buffer<T>,
    whole: &'b RawBuffer,
    start_byte: usize,
}

impl<T: Element> Buffer<T> {
    /// As in `kernel.launch(1, 256, (&input.slice(0..256)?, ...))`. The kernel's index 0 is the slice's first element.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Slice<'_, T>> {
        Ok(Slice { part: Buffer::of(self.raw.part(self.bytes_in(range)?)?), whole: PhantomData })
    }

    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        let bytes = self.bytes_in(range)?;
        Ok(SliceMut { start_byte: bytes.start, part: Buffer::of(self.raw.part(bytes)?), whole: &self.raw })
    }

    fn bytes_in(&self, range: impl RangeBounds<usize>) -> Result<Range<usize>> {
        let start = match range.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        if start > end || end > self.len() {
            return Err(Error::Arguments(format!(
                "the slice {start}..{end} is not within a buffer of {} elements",
                self.len()
            )));
        }
        Ok(start * size_of::<T>()..end * size_of::<T>())
    }
}

impl<T: Element> Deref for Slice<'_, T> {
    type Target = Buffer<T>;

    fn deref(&self) -> &Buffer<T> {
        &self.part
    }
}

impl<T: Element> Deref for SliceMut<'_, T> {
    type Target = Buffer<T>;

    fn deref(&self) -> &Buffer<T> {
        &self.part
    }
}

impl<T: Element> DerefMut for SliceMut<'_, T> {
    fn deref_mut(&mut self) -> &mut Buffer<T> {
        &mut self.part
    }
}

impl<T: Element> Drop for SliceMut<'_, T> {
    fn drop(&mut self) {
        // It fails only if a buffer is gone, and both are borrowed or owned here.
        let _ = self.whole.rejoin(&self.part.raw, self.start_byte);
    }
}

impl<T: Element> std::fmt::Debug for SliceMut<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.part.fmt(f)
    }
}
