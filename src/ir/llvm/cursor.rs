//! The parser's place in one line of IR. Tokens are cut as they are asked for.

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor { rest: text.trim_start() }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// A word, a string or one punctuation mark. A sigil stays with its name, as in `%x` or `@"a b"`.
    /// It is empty at the end.
    pub fn peek(&self) -> &'a str {
        let bytes = self.rest.as_bytes();
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.$-+".contains(byte);
        let length = match bytes {
            [] | [b';', ..] => 0,
            [b'"', inside @ ..] => 1 + quoted_bytes(inside),
            [b'%' | b'@' | b'!' | b'c', b'"', inside @ ..] => 2 + quoted_bytes(inside),
            [b'%' | b'@' | b'!' | b'#', name @ ..] => 1 + name.iter().take_while(is_word).count(),
            _ => bytes.iter().take_while(is_word).count().max(1),
        };
        self.rest.get(..length).unwrap_or_default()
    }

    pub fn take(&mut self) -> Option<&'a str> {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        (!token.is_empty()).then_some(token)
    }

    /// Takes the next token if it is `text`, and says whether it was.
    pub fn eat(&mut self, text: &str) -> bool {
        self.peek() == text && self.take().is_some()
    }

    pub fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    pub fn number(&mut self) -> Option<u64> {
        self.take()?.parse().ok()
    }

    /// A name, without this sigil before it.
    pub fn name(&mut self, sigil: char) -> Option<&'a str> {
        self.take()?.strip_prefix(sigil)
    }

    /// Takes `(...)`, if that comes next.
    pub fn skip_brackets(&mut self) -> Option<()> {
        let mut depth = u32::from(self.eat("("));
        while depth > 0 {
            match self.take()? {
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
        Some(())
    }

    /// Takes a keyword that changes nothing for us, such as `nsw` or `range(i32 0, 8)`.
    pub fn skip_keyword(&mut self) -> Option<()> {
        if self.take()? == "align" {
            self.take()?;
        }
        self.skip_brackets()
    }

    /// The token after the next `word`, without moving.
    pub fn after(mut self, word: &str) -> Option<&'a str> {
        while self.take()? != word {}
        self.take()
    }

    /// The number after the next `align`, without moving.
    pub fn align(self) -> u64 {
        self.after("align").and_then(|number| number.parse().ok()).unwrap_or(1)
    }
}

/// Up to and with the closing quote. A quote inside a string is always escaped as `\22`.
fn quoted_bytes(inside: &[u8]) -> usize {
    inside.iter().position(|&byte| byte == b'"').map_or(inside.len(), |length| length + 1)
}

/// The bytes of a string, in which `\0A` is one byte and `\\` is a backslash.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = escaped.get(if code.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    bytes
}
