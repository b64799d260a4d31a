//! The parser's place in the tokens, and the few ways in which it moves forward.

use crate::sim::ptx::lex::{Token, tokens};

/// An error says what was wrong. The cursor still knows the line.
pub type Parsed<T> = Result<T, String>;

pub struct Cursor<'a> {
    tokens: Vec<Token<'a>>,
    taken: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor { tokens: tokens(text), taken: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.taken == self.tokens.len()
    }

    /// The next token, which is empty at the end.
    pub fn peek(&self) -> &'a str {
        self.tokens.get(self.taken).map_or("", |token| token.text)
    }

    /// The line of the token just taken.
    pub fn line(&self) -> u32 {
        self.tokens.get(self.taken.saturating_sub(1)).map_or(0, |token| token.line)
    }

    pub fn take(&mut self) -> Parsed<&'a str> {
        let token = self.tokens.get(self.taken).ok_or("unexpected end")?;
        self.taken += 1;
        Ok(token.text)
    }

    /// Takes the next token if it is `text`, and says whether it was.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        if found {
            self.taken += 1;
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(format!("expected `{text}`, found `{}`", self.peek())) }
    }

    pub fn skip_through(&mut self, text: &str) -> Parsed<()> {
        while self.take()? != text {}
        Ok(())
    }

    /// For the directives that end with their line, and have no `;`.
    pub fn take_rest_of_line(&mut self) -> Vec<&'a str> {
        let line = self.line();
        let mut rest = Vec::new();
        while let Some(token) = self.tokens.get(self.taken)
            && token.line == line
        {
            rest.push(token.text);
            self.taken += 1;
        }
        rest
    }
}
