//! The tokens that mean something, with each directive's gathered together.
//!
//! Conditions are not worked out, so both arms of an `#if` are read. `#if 0` is the exception: it is
//! how people comment out code that has comments.

use super::tokens::{Kind, Token, scan};

pub enum Piece<'a> {
    Code(Token<'a>),
    Directive(Directive<'a>),
}

pub struct Directive<'a> {
    /// From the `#` to the end of the line.
    pub tokens: Vec<Token<'a>>,
}

/// What a directive does to the nesting of conditions.
#[derive(PartialEq)]
pub enum Branch {
    If,
    Else,
    End,
}

impl<'a> Directive<'a> {
    /// Such as `include`.
    pub fn name(&self) -> &'a str {
        self.tokens.get(1).map_or("", |token| token.text)
    }

    pub fn operands(&self) -> &[Token<'a>] {
        self.tokens.get(2..).unwrap_or_default()
    }

    pub fn branch(&self) -> Option<Branch> {
        match self.name() {
            "if" | "ifdef" | "ifndef" => Some(Branch::If),
            "else" | "elif" => Some(Branch::Else),
            "endif" => Some(Branch::End),
            _ => None,
        }
    }

    fn is_never_true(&self) -> bool {
        matches!(self.name(), "if" | "elif") && matches!(self.operands(), [only] if only.is_any(&["0", "false"]))
    }
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut live = Vec::new();
    // While in an `#if 0`, the number of conditions that are open inside it.
    let mut dead_depth: Option<usize> = None;
    for piece in all_pieces(text) {
        if let Some(depth) = dead_depth
            && let Piece::Directive(directive) = &piece
        {
            dead_depth = match directive.branch() {
                Some(Branch::If) => Some(depth + 1),
                Some(Branch::End) => depth.checked_sub(1),
                Some(Branch::Else) if depth == 0 => None,
                _ => Some(depth),
            };
        }
        if dead_depth.is_some() {
            continue;
        }
        if matches!(&piece, Piece::Directive(directive) if directive.is_never_true()) {
            dead_depth = Some(0);
        }
        live.push(piece);
    }
    live
}

fn all_pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut starts_a_line = true;
    let mut tokens = scan(text).filter(|token| !matches!(token.kind, Kind::Space | Kind::Splice | Kind::Comment));
    while let Some(token) = tokens.next() {
        if token.kind == Kind::Newline {
            starts_a_line = true;
        } else if starts_a_line && token.text == "#" {
            let rest = tokens.by_ref().take_while(|next| next.kind != Kind::Newline);
            pieces.push(Piece::Directive(Directive { tokens: std::iter::once(token).chain(rest).collect() }));
        } else {
            starts_a_line = false;
            pieces.push(Piece::Code(token));
        }
    }
    pieces
}

/// Those outside directives.
pub fn code_tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for piece in pieces(text) {
        if let Piece::Code(token) = piece {
            tokens.push(token);
        }
    }
    tokens
}

/// Those of directives too, in order.
pub fn all_tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for piece in pieces(text) {
        match piece {
            Piece::Code(token) => tokens.push(token),
            Piece::Directive(directive) => tokens.extend(directive.tokens),
        }
    }
    tokens
}
