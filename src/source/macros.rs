//! What each `#define` means for the rough reading. Nothing is expanded: after
//! `#define HD __host__ __device__`, it is enough to know that `HD` says `__device__`.

use super::tokens::Token;
use std::collections::{BTreeSet, HashMap};

pub const DEVICE_WORDS: &[&str] = &["__global__", "__device__", "__constant__", "__shared__", "__managed__"];
pub const TYPE_WORDS: &[&str] = &["struct", "class", "union", "enum", "typedef", "using"];
pub const CONSTANT_WORDS: &[&str] = &["const", "constexpr"];

#[derive(Default)]
pub struct Macros {
    known: HashMap<String, Meaning>,
}

#[derive(Default)]
struct Meaning {
    /// Those of the lists above that it expands to.
    keywords: BTreeSet<&'static str>,
    takes_arguments: bool,
    /// It ends in `;` or a brace, so a use of it needs no semicolon.
    is_whole: bool,
}

impl Macros {
    /// `operands` follow `#define`. Two definitions, as in the arms of an `#if`, add up.
    pub fn define(&mut self, operands: &[Token]) {
        let [name, body @ ..] = operands else { return };
        let takes_arguments = body.first().is_some_and(|first| first.text == "(" && first.at == name.end());
        let all_keywords = [DEVICE_WORDS, TYPE_WORDS, CONSTANT_WORDS].concat();
        let keywords: Vec<&str> = all_keywords.into_iter().filter(|&keyword| self.say(body, &[keyword])).collect();
        let ends_a_declaration = body.last().is_some_and(|last| last.is_any(&[";", "{", "}"]));
        let is_whole = ends_a_declaration || body.iter().any(|token| self.is_whole(token));

        let meaning = self.known.entry(name.text.into()).or_default();
        meaning.keywords.extend(keywords);
        meaning.takes_arguments |= takes_arguments;
        meaning.is_whole |= is_whole;
    }

    /// Whether any of the tokens is one of the keywords, or expands to one.
    pub fn say(&self, tokens: &[Token], keywords: &[&str]) -> bool {
        let has_one = |meaning: &Meaning| keywords.iter().any(|keyword| meaning.keywords.contains(keyword));
        tokens.iter().any(|token| token.is_any(keywords) || self.known.get(token.text).is_some_and(has_one))
    }

    pub fn takes_arguments(&self, token: &Token) -> bool {
        self.known.get(token.text).is_some_and(|meaning| meaning.takes_arguments)
    }

    pub fn is_whole(&self, token: &Token) -> bool {
        self.known.get(token.text).is_some_and(|meaning| meaning.is_whole)
    }
}
