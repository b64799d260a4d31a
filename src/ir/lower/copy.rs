//! `memcpy` and `memset`, which is also how clang copies a struct and clears an array.
//!
//! The bytes move in accesses as wide as their alignment allows, so a `float4` takes one load and
//! one store. A long run of them, or one of unknown length, is a loop.

use super::body::Body;
use super::memory::Access;
use super::word::Word;
use crate::sim::FREE_COPY;

const MOST_UNROLLED: u64 = 128;
/// Values that nothing set are followed an element at a time, and most fields have this size.
const ELEMENT_BYTES: u64 = 4;

/// Where a run of bytes starts.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub address: Word<'a>,
    pub align: u64,
}

impl<'a> Body<'_, 'a> {
    pub fn copy(&mut self, to: Span<'a>, from: Span<'a>, bytes: Word<'a>) {
        let access = access_for(bytes, to.align.min(from.align));
        let Some(offsets) = unrolled(bytes, access) else {
            return self.repeat(bytes, access, |body, offset| {
                let source = body.compute("add.s64", &[from.address, offset]);
                let words = body.load(access, source);
                let target = body.compute("add.s64", &[to.address, offset]);
                body.store(access, target, &words);
            });
        };
        // The loads come first, in case the two runs overlap.
        let loaded: Vec<_> = offsets.iter().map(|&offset| self.load(access, from.address.plus(offset))).collect();
        for (offset, words) in offsets.into_iter().zip(loaded) {
            self.store(access, to.address.plus(offset), &words);
        }
    }

    pub fn fill(&mut self, to: Span<'a>, byte: Word<'a>, bytes: Word<'a>) {
        const EVERY_BYTE: i64 = 0x0101_0101;
        let access = access_for(bytes, to.align);
        let byte = self.extend(byte, 8, false);
        let element = match byte.as_number() {
            Some(byte) => Word::number(byte * EVERY_BYTE),
            None => self.compute("mul.lo.u32", &[byte, Word::number(EVERY_BYTE)]),
        };
        let words = vec![element; access.elements()];
        match unrolled(bytes, access) {
            Some(offsets) => offsets.into_iter().for_each(|offset| self.store(access, to.address.plus(offset), &words)),
            None => self.repeat(bytes, access, |body, offset| {
                let target = body.compute("add.s64", &[to.address, offset]);
                body.store(access, target, &words);
            }),
        }
    }

    /// A loop, in which `step` is given the offset of each access.
    fn repeat(&mut self, bytes: Word<'a>, access: Access, step: impl FnOnce(&mut Self, Word<'a>)) {
        let offset = self.compute(FREE_COPY, &[Word::ZERO]);
        // The braces give each loop labels of its own.
        self.text += "{\n$again:\n";
        let is_done = self.compute("setp.ge.u64", &[offset, bytes]);
        self.emit(format_args!("@{is_done} bra $done"));
        step(self, offset);
        self.emit(format_args!("add.s64 {offset}, {offset}, {}", access.bytes));
        self.text += "bra $again;\n$done:\n}\n";
    }
}

fn access_for(bytes: Word, align: u64) -> Access {
    Access::fitting(bytes.as_number().unwrap_or(1) as u64, align, ELEMENT_BYTES)
}

/// The offset of each access, if there are known to be few.
fn unrolled(bytes: Word, access: Access) -> Option<Vec<i64>> {
    let bytes = bytes.as_number().filter(|&bytes| bytes as u64 / access.bytes <= MOST_UNROLLED)?;
    Some((0..bytes).step_by(access.bytes as usize).collect())
}
