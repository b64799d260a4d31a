//! A set of an allocation's bytes. It is exact, so that two streams may take alternate elements.

use rustc_hash::FxHashMap;
use std::ops::Range;

const WORDS_PER_PAGE: usize = 64;
const BYTES_PER_WORD: usize = u64::BITS as usize;

/// One bit for each byte.
type Page = [u64; WORDS_PER_PAGE];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ByteSet {
    /// Only those that have a byte in the set.
    pages: FxHashMap<usize, Box<Page>>,
}

impl ByteSet {
    pub const PAGE_BYTES: usize = WORDS_PER_PAGE * BYTES_PER_WORD;

    pub fn of(ranges: impl IntoIterator<Item = Range<usize>>) -> ByteSet {
        let mut set = ByteSet::default();
        for range in ranges {
            set.insert(range);
        }
        set
    }

    #[inline]
    fn page(&mut self, number: usize) -> &mut Page {
        self.pages.entry(number).or_insert_with(|| Box::new([0; WORDS_PER_PAGE]))
    }

    fn insert(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let page = self.page(at / Self::PAGE_BYTES);
            let end_in_page = range.end.min((at + 1).next_multiple_of(Self::PAGE_BYTES));
            while at < end_in_page {
                let length = (end_in_page - at).min(BYTES_PER_WORD - at % BYTES_PER_WORD);
                set_bits(page, at, length);
                at += length;
            }
        }
    }

    /// Adds `width` bytes at each position. The positions are multiples of it, so each fits one word.
    #[inline]
    pub(super) fn insert_aligned(&mut self, positions: impl Iterator<Item = usize>, width: usize) {
        let mut positions = positions.peekable();
        while let Some(number) = positions.peek().map(|at| at / Self::PAGE_BYTES) {
            let page = self.page(number);
            while let Some(at) = positions.next_if(|at| at / Self::PAGE_BYTES == number) {
                set_bits(page, at, width);
            }
        }
    }

    pub(super) fn include(&mut self, other: ByteSet) {
        for (number, words) in other.pages {
            for (ours, theirs) in self.page(number).iter_mut().zip(*words) {
                *ours |= theirs;
            }
        }
    }

    /// The lowest byte that is in both.
    pub fn first_in_common(&self, other: &ByteSet) -> Option<usize> {
        if other.pages.len() < self.pages.len() {
            return other.first_in_common(self);
        }
        let first_in_page = |number: usize, ours: &Page| {
            let theirs = other.pages.get(&number)?;
            let word = (0..WORDS_PER_PAGE).find(|&word| ours[word] & theirs[word] != 0)?;
            let bit = (ours[word] & theirs[word]).trailing_zeros() as usize;
            Some(number * Self::PAGE_BYTES + word * BYTES_PER_WORD + bit)
        };
        self.pages.iter().filter_map(|(&number, ours)| first_in_page(number, ours)).min()
    }

    /// The first byte of each page that has a byte in the set, in no order.
    pub fn page_starts(&self) -> impl Iterator<Item = usize> {
        self.pages.keys().map(|number| number * Self::PAGE_BYTES)
    }

    /// In order, and each as long as it can be.
    pub fn ranges(&self) -> Vec<Range<usize>> {
        let mut numbers: Vec<usize> = self.pages.keys().copied().collect();
        numbers.sort_unstable();
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for number in numbers {
            for (index, mut word) in self.pages[&number].into_iter().enumerate() {
                while word != 0 {
                    let skipped = word.trailing_zeros();
                    let length = (word >> skipped).trailing_ones();
                    let start = number * Self::PAGE_BYTES + index * BYTES_PER_WORD + skipped as usize;
                    let end = start + length as usize;
                    match ranges.last_mut() {
                        Some(last) if last.end == start => last.end = end,
                        _ => ranges.push(start..end),
                    }
                    word &= u64::MAX.unbounded_shl(skipped + length);
                }
            }
        }
        ranges
    }
}

#[inline]
fn set_bits(page: &mut Page, at: usize, length: usize) {
    page[at / BYTES_PER_WORD % WORDS_PER_PAGE] |= u64::MAX >> (BYTES_PER_WORD - length) << (at % BYTES_PER_WORD);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_come_back_joined_and_in_order() {
        let set = ByteSet::of([9000..9001, 60..4100, 4100..4224, 3..5]);
        assert_eq!(set.ranges(), [3..5, 60..4224, 9000..9001]);
    }

    #[test]
    fn alternate_elements_have_no_byte_in_common() {
        let every_other = |first: usize| {
            let mut set = ByteSet::default();
            set.insert_aligned((first..20_000).step_by(8), 4);
            set
        };
        assert_eq!(every_other(0).first_in_common(&every_other(4)), None);
        assert_eq!(every_other(4).first_in_common(&ByteSet::of([8192..8200, 16_000..17_000])), Some(8196));
    }
}
