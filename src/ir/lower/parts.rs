//! Taking values apart and putting them together. A value is a list of words, so most of this only
//! rearranges lists, and emits nothing.

use super::body::Body;
use super::word::{self, Word};
use crate::ir::llvm::{Type, Typed, Value};
use std::ops::Range;

impl<'m, 'a> Body<'m, 'a> {
    pub fn extract(&mut self, whole: &'m Typed<'a>, path: &'m [Typed<'a>]) -> Option<Vec<Word<'a>>> {
        let words = self.words(whole)?;
        if let Some(range) = words_at(&whole.ty, path) {
            return Some(words.get(range)?.to_vec());
        }
        let mut chosen = Word::ZERO;
        for (word, is_named) in words.into_iter().zip(self.elements_named(&whole.ty, path)?) {
            chosen = self.compute("selp.b64", &[word, chosen, is_named]);
        }
        Some(vec![chosen])
    }

    pub fn insert(
        &mut self,
        whole: &'m Typed<'a>,
        part: &'m Typed<'a>,
        path: &'m [Typed<'a>],
    ) -> Option<Vec<Word<'a>>> {
        let mut words = self.words(whole)?;
        if let Some(range) = words_at(&whole.ty, path) {
            words.splice(range, self.words(part)?);
            return Some(words);
        }
        let part = self.word(part)?;
        for (word, is_named) in words.iter_mut().zip(self.elements_named(&whole.ty, path)?) {
            *word = self.compute("selp.b64", &[part, *word, is_named]);
        }
        Some(words)
    }

    /// For an index that is not constant: whether it names each element of a vector.
    fn elements_named(&mut self, vector: &Type, path: &'m [Typed<'a>]) -> Option<Vec<Word<'a>>> {
        let ([index], 1) = (path, word::count(vector.scalar())) else { return None };
        let chosen = self.words(index)?;
        let elements = 0..word::count(vector) as i64;
        elements.map(|each| self.compare_integers("eq", index.ty.bits(), &chosen, &[Word::number(each)])).collect()
    }

    pub fn shuffle(
        &mut self,
        first: &'m Typed<'a>,
        second: &'m Typed<'a>,
        choices: &'m Typed<'a>,
    ) -> Option<Vec<Word<'a>>> {
        let both = [self.words(first)?, self.words(second)?].concat();
        let elements: Vec<_> = both.chunks(word::count(first.ty.scalar()) as usize).collect();
        let mut words = Vec::new();
        for choice in self.words(choices)? {
            words.extend(*elements.get(choice.as_number()? as usize)?);
        }
        Some(words)
    }

    /// The same row of bits, cut into words of other widths.
    pub fn regroup(&mut self, words: &[Word<'a>], from_widths: &[u32], to_widths: &[u32]) -> Vec<Word<'a>> {
        let mut results = Vec::new();
        for wanted in bit_ranges(to_widths) {
            let mut result = None;
            for (&word, held) in words.iter().zip(bit_ranges(from_widths)) {
                let common = wanted.start.max(held.start)..wanted.end.min(held.end);
                if common.is_empty() {
                    continue;
                }
                let piece = match common.start - held.start {
                    0 => word,
                    below => self.compute("shr.u64", &[word, Word::number(below)]),
                };
                let place = [common.start - wanted.start, common.end - common.start].map(Word::number);
                result = Some(result.map_or(piece, |low| self.compute("bfi.b64", &[piece, low, place[0], place[1]])));
            }
            results.push(result.unwrap_or(Word::ZERO));
        }
        results
    }
}

fn bit_ranges(widths: &[u32]) -> impl Iterator<Item = Range<i64>> {
    widths.iter().scan(0, |end, &width| {
        *end += i64::from(width);
        Some(*end - i64::from(width)..*end)
    })
}

/// Which of a value's words hold one part of it. `None` if an index is not constant.
fn words_at(mut ty: &Type, path: &[Typed]) -> Option<Range<usize>> {
    let mut start = 0;
    for index in path {
        let index = usize::try_from(Value::integer(&index.value)?).ok()?;
        start += ty.parts().take(index).map(|before| word::count(before.ty) as usize).sum::<usize>();
        ty = ty.parts().nth(index)?.ty;
    }
    Some(start..start + word::count(ty) as usize)
}
