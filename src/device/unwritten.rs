//! Says which elements of a buffer nothing has written: how many, and in what pattern.
//!
//! The pattern points to the cause. A tail means too few blocks, and "1 in every 2" a wrong stride.
//! A buffer may have millions of gaps, so they are walked over and never collected.

use crate::sim::memory::NEVER_WRITTEN;
use std::ops::Range;

/// More gaps than this are described and not listed.
const MOST_LISTED: usize = 3;

/// `marks` has one for each byte. `None` if every element was written.
pub fn describe(name: &str, marks: &[u8], element_bytes: usize) -> Option<String> {
    if !marks.contains(&NEVER_WRITTEN) {
        return None;
    }
    let buffer = Buffer { marks, element_bytes };
    let count: usize = buffer.gaps().map(|gap| gap.len()).sum();
    let length = buffer.length();
    match count {
        0 => None,
        _ if count == length => Some(format!("none of the {length} elements of `{name}` was written")),
        1 => Some(format!("1 of the {length} elements of `{name}` was never written: {}", buffer.pattern())),
        _ => Some(format!("{count} of the {length} elements of `{name}` were never written: {}", buffer.pattern())),
    }
}

#[derive(Clone, Copy)]
struct Buffer<'m> {
    marks: &'m [u8],
    element_bytes: usize,
}

impl Buffer<'_> {
    fn length(self) -> usize {
        self.marks.len() / self.element_bytes
    }

    /// A struct's padding is never written, so one byte is enough for an element to count.
    fn is_written(self, index: usize) -> bool {
        self.marks[index * self.element_bytes..][..self.element_bytes].iter().any(|&mark| mark != NEVER_WRITTEN)
    }

    /// The longest ranges of elements that are all written, or all not.
    fn stretches(self, are_written: bool) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = (end..self.length()).find(|&index| self.is_written(index) == are_written)?;
            end = (start..self.length()).find(|&index| self.is_written(index) != are_written).unwrap_or(self.length());
            Some(start..end)
        })
    }

    fn gaps(self) -> impl Iterator<Item = Range<usize>> {
        self.stretches(false)
    }

    fn pattern(self) -> String {
        let mut gaps = self.gaps();
        let first: Vec<Range<usize>> = gaps.by_ref().take(MOST_LISTED).collect();
        let more = gaps.count();
        if let [tail] = &first[..]
            && tail.end == self.length()
        {
            return format!("{}, which is all after the first {}", listed(&first), tail.start);
        }
        if more == 0 {
            listed(&first)
        } else if let Some(pattern) = regular(self.gaps()) {
            pattern
        } else if let Some(pattern) = regular(self.stretches(true)) {
            format!("the kernel wrote only {pattern}")
        } else {
            format!("{}, and others, in {} gaps", listed(&first), MOST_LISTED + more)
        }
    }
}

/// Describes stretches that are evenly spaced and equally long. The last may be cut short.
fn regular(mut stretches: impl Iterator<Item = Range<usize>>) -> Option<String> {
    let first = stretches.next()?;
    let mut last = first.clone();
    let mut period = None;
    for next in stretches {
        let distance = next.start - last.start;
        if *period.get_or_insert(distance) != distance || last.len() != first.len() || next.len() > first.len() {
            return None;
        }
        last = next;
    }
    Some(format!("{} in every {}, from index {} to {}", first.len(), period?, first.start, last.end - 1))
}

fn listed(gaps: &[Range<usize>]) -> String {
    let name = |gap: &Range<usize>| match gap.len() {
        1 => gap.start.to_string(),
        _ => format!("{} to {}", gap.start, gap.end - 1),
    };
    let noun = if gaps.len() == 1 && gaps[0].len() == 1 { "index" } else { "indices" };
    format!("{noun} {}", gaps.iter().map(name).collect::<Vec<_>>().join(", "))
}
