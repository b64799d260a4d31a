//! Splits the top level of a file, or the body of a class, into declarations.
//!
//! One ends at a semicolon, or for a function at the brace that closes its body.

use super::macros::Macros;
use super::pieces::Branch;
use super::syntax::{self, text_at};
use super::tokens::{Kind, Token};

#[derive(Default)]
pub struct Splitter<'a> {
    item: Vec<Token<'a>>,
    /// The brackets that are open in the item.
    depth: usize,
    /// Known from the item's first brace on.
    is_function: Option<bool>,
    /// The blocks around the item. One with no name, or an `extern "C"`, is an empty text.
    namespaces: Vec<String>,
    /// The depth at each `#if` that is open.
    depths_at_if: Vec<usize>,
}

impl<'a> Splitter<'a> {
    /// Takes one token, and returns the declaration that it ends. `next` is the text of the token after it.
    pub fn push(&mut self, token: Token<'a>, next: &str, macros: &Macros) -> Option<Vec<Token<'a>>> {
        if self.depth == 0 && self.takes_as_structure(token, macros) {
            self.finish();
            return None;
        }
        self.item.push(token);
        match token.text {
            "{" | "(" => self.depth += 1,
            "}" | ")" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        (self.depth == 0 && self.is_ended_by(token, next, macros)).then(|| self.finish())
    }

    /// Each arm of a condition may open the same brace.
    pub fn follow(&mut self, branch: Branch) {
        match branch {
            Branch::If => self.depths_at_if.push(self.depth),
            Branch::Else => self.depth = self.depths_at_if.last().copied().unwrap_or(self.depth),
            Branch::End => drop(self.depths_at_if.pop()),
        }
    }

    /// The namespaces around the last item, each followed by `::`.
    pub fn prefix(&self) -> String {
        self.namespaces.iter().filter(|name| !name.is_empty()).map(|name| format!("{name}::")).collect()
    }

    /// Ends the item where it is.
    pub fn finish(&mut self) -> Vec<Token<'a>> {
        self.is_function = None;
        std::mem::take(&mut self.item)
    }

    /// Whether the token belongs to a namespace or a label, and so to no declaration.
    fn takes_as_structure(&mut self, token: Token, macros: &Macros) -> bool {
        match token.text {
            "{" if self.is_function.is_none() => {
                let head = syntax::undecorated(&self.item);
                if let Some(name) = namespace_opened_by(&head) {
                    self.namespaces.push(name);
                    return true;
                }
                self.is_function = Some(syntax::function(&head, macros).is_some());
                false
            }
            "}" => {
                self.namespaces.pop();
                true
            }
            ":" => matches!(&self.item[..], [label] if label.is_any(&["public", "private", "protected"])),
            _ => false,
        }
    }

    fn is_ended_by(&self, token: Token, next: &str, macros: &Macros) -> bool {
        let first = &self.item[0];
        match token.text {
            ";" => true,
            // A constructor goes on, in `A() : x{1}, y{2} {}`.
            "}" => self.is_function == Some(true) && next != "," && next != "{",
            _ if !macros.is_whole(first) || next == ";" || next == "{" => false,
            _ if macros.takes_arguments(first) => token.text == ")",
            _ => self.item.len() == 1,
        }
    }
}

fn namespace_opened_by(head: &[Token]) -> Option<String> {
    let start = usize::from(text_at(head, 0) == "inline");
    match &head[start..] {
        [keyword, name @ ..] if keyword.text == "namespace" => Some(name.iter().map(|token| token.text).collect()),
        [keyword, language] if keyword.text == "extern" && language.kind == Kind::Quoted => Some(String::new()),
        _ => None,
    }
}

/// The declarations between a class's braces.
pub fn members<'a>(body: &[Token<'a>], macros: &Macros) -> Vec<Vec<Token<'a>>> {
    let mut splitter = Splitter::default();
    let mut members = Vec::new();
    for (index, &token) in body.iter().enumerate() {
        members.extend(splitter.push(token, text_at(body, index + 1), macros));
    }
    members
}
