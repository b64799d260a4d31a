//! C++ as a row of tokens, and what they show that PTX does not.

use crate::sim::Subscript;
use std::collections::HashMap;

#[derive(Clone)]
pub struct Token<'a> {
    pub text: &'a str,
    pub at: usize,
}

/// Words, punctuation, literals and whole preprocessor directives. Comments are dropped.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    let is_word = |next: char| next.is_alphanumeric() || next == '_';
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let unescaped = |end: char| {
            let mut escaped = false;
            let found = rest.char_indices().skip(1).find(|&(_, next)| {
                let ends = !escaped && (next == end || next == '\n');
                escaped = !escaped && next == '\\';
                ends
            });
            found.map_or(rest.len(), |(index, _)| index + 1)
        };
        let length = match first {
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            '/' if rest.starts_with("//") => unescaped('\n'),
            'R' if rest.starts_with("R\"") => {
                let end = format!("){}\"", rest[2..].split('(').next().unwrap_or_default());
                rest.find(&end).map_or(1, |at| at + end.len())
            }
            '#' => unescaped('\n'),
            '"' | '\'' => unescaped(first),
            '0'..='9' => rest.find(|next| !is_word(next) && next != '\'').unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|next| !is_word(next)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() && !rest.starts_with("//") && !rest.starts_with("/*") {
            tokens.push(Token { text: &rest[..length], at });
        }
        at += length;
    }
    tokens
}

pub fn names_wide_type(source: &str) -> bool {
    let families = ["char", "short", "int", "long", "float", "double"];
    let is_vector = |word: &str| {
        word.strip_suffix(['2', '4']).is_some_and(|stem| families.iter().any(|family| stem.ends_with(family)))
    };
    source
        .split(|next: char| !next.is_alphanumeric() && next != '_')
        .any(|word| is_vector(word) || ["__align__", "alignas"].contains(&word))
}

/// Each `name[4]`, and each `name[N]` where `N` is given one value in the whole file.
pub fn constant_subscripts(source: &str) -> Vec<Subscript> {
    let (tokens, mut constants) = (tokens(source), HashMap::new());
    let mut define =
        |name, value: Option<usize>| _ = constants.entry(name).and_modify(|known| *known = None).or_insert(value);
    for (at, token) in tokens.iter().enumerate() {
        let words: Vec<_> = if token.text.starts_with('#') {
            token.text.split_whitespace().collect()
        } else {
            tokens[at..].iter().take(6).map(|token| token.text).collect()
        };
        match words[..] {
            ["#define", name, value] | ["const" | "constexpr", _, name, "=", value, ";"] => {
                define(name, value.parse().ok())
            }
            _ => {}
        }
    }
    let (mut line, mut counted) = (1, 0);
    let subscript = |window: &[Token]| {
        let ([before, name, open, index, close], _) = window.split_first_chunk()?;
        (open.text == "[" && close.text == "]" && !["&", ".", ">"].contains(&before.text)).then_some(())?;
        let index = index.text.parse().ok().or_else(|| *constants.get(index.text)?)?;
        line += source[std::mem::replace(&mut counted, name.at)..name.at].matches('\n').count() as u32;
        Some(Subscript { line, array: name.text.into(), index })
    };
    tokens.windows(5).filter_map(subscript).collect()
}
