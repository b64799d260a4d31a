//! Constant subscripts. A compiler folds one into an offset, and the array that it belonged to is lost.

use super::pieces::{all_tokens, code_tokens};
use super::tokens::Token;
use crate::sim::Subscript;
use std::collections::HashMap;

/// Each `name[4]`, and each `name[N]` where `N` is given one value in the whole file.
pub fn constant_subscripts(text: &str) -> Vec<Subscript> {
    let constants = constants(&all_tokens(text));
    let mut subscripts = Vec::new();
    for [before, name, open, index, close] in code_tokens(text).array_windows() {
        // An address may be one past the end, and a member is not the variable of that name.
        let is_an_element = open.text == "[" && close.text == "]" && !before.is_any(&["&", ".", ">"]);
        let value = index.text.parse().ok().or_else(|| *constants.get(index.text)?);
        if let Some(index) = value.filter(|_| is_an_element) {
            subscripts.push(Subscript { line: name.line, array: name.text.into(), index });
        }
    }
    subscripts
}

/// `None` for a name that is defined twice, or not as a plain number.
fn constants<'a>(tokens: &[Token<'a>]) -> HashMap<&'a str, Option<usize>> {
    let mut constants = HashMap::new();
    let mut define = |name: &Token<'a>, value: Option<usize>| {
        constants.entry(name.text).and_modify(|known| *known = None).or_insert(value);
    };
    for [first, second, name, fourth, fifth, sixth] in tokens.array_windows() {
        if first.text == "#" && second.text == "define" {
            let ends_the_line = fifth.line > fourth.line;
            define(name, fourth.text.parse().ok().filter(|_| ends_the_line));
        } else if first.is_any(&["const", "constexpr"]) && fourth.text == "=" {
            define(name, fifth.text.parse().ok().filter(|_| sixth.text == ";"));
        }
    }
    constants
}
