//! C++ as a row of tokens. Every byte of the text is in exactly one.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character, with its quotes.
    Quoted,
    /// A quote that its line does not close, with the rest of that line.
    Unclosed,
    /// Punctuation. Each is one character, but for `::` and `##`.
    Sign,
    /// One character that C++ has no use for, outside any comment or string.
    Foreign,
    Comment,
    Space,
    Newline,
    /// A backslash that joins its line to the next, with that line break.
    Splice,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The offset of its first byte.
    pub at: usize,
    /// From 1.
    pub line: u32,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text)
    }
}

pub fn scan(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    let mut line = 1;
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let Start { kind, length } = first_token(rest)?;
        let token = Token { kind, text: &rest[..length], at, line };
        at += length;
        line += token.text.matches('\n').count() as u32;
        Some(token)
    })
}

/// The token that a text starts with.
struct Start {
    kind: Kind,
    /// In bytes.
    length: usize,
}

impl Kind {
    fn of_length(self, length: usize) -> Start {
        Start { kind: self, length }
    }
}

fn first_token(text: &str) -> Option<Start> {
    let first = text.chars().next()?;
    Some(match first {
        '\n' => Kind::Newline.of_length(1),
        ' ' | '\t' | '\x0b' | '\x0c' => Kind::Space.of_length(1),
        '/' if text.starts_with("/*") => Kind::Comment.of_length(length_through(text, 2, "*/")),
        '/' if text.starts_with("//") => Kind::Comment.of_length(line_length(text)),
        '\\' => splice_length(text).map_or(Kind::Sign.of_length(1), |length| Kind::Splice.of_length(length)),
        '"' | '\'' => quoted(text, first),
        '0'..='9' => Kind::Number.of_length(number_length(text)),
        ':' if text.starts_with("::") => Kind::Sign.of_length(2),
        '#' if text.starts_with("##") => Kind::Sign.of_length(2),
        _ if is_in_words(first) => word_or_raw_string(text),
        _ if first.is_ascii_punctuation() && first != '`' => Kind::Sign.of_length(1),
        _ => Kind::Foreign.of_length(first.len_utf8()),
    })
}

fn is_in_words(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character == '$'
}

/// To the end of the first `closer` at or after `start`. Without one, to the end of the text.
fn length_through(text: &str, start: usize, closer: &str) -> usize {
    text[start..].find(closer).map_or(text.len(), |found| start + found + closer.len())
}

/// Up to the first line break that no backslash joins.
fn line_length(text: &str) -> usize {
    let mut breaks = text.match_indices('\n').map(|(at, _)| at);
    breaks.find(|&at| !text[..at].ends_with('\\')).unwrap_or(text.len())
}

/// Pasted text often has spaces after the backslash, and g++ allows those.
fn splice_length(text: &str) -> Option<usize> {
    let after_spaces = text[1..].trim_start_matches(|next: char| next != '\n' && next.is_whitespace());
    after_spaces.starts_with('\n').then(|| text.len() - after_spaces.len() + 1)
}

fn quoted(text: &str, quote: char) -> Start {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '\n' => return Kind::Unclosed.of_length(at),
            _ if character == quote => return Kind::Quoted.of_length(at + 1),
            _ => {}
        }
    }
    Kind::Unclosed.of_length(text.len())
}

/// An apostrophe may separate digits, as in `1'000`.
fn number_length(text: &str) -> usize {
    text.find(|next| !is_in_words(next) && next != '.' && next != '\'').unwrap_or(text.len())
}

/// A raw string is `R"MARK(anything)MARK"`.
fn word_or_raw_string(text: &str) -> Start {
    const LONGEST_MARK: usize = 16;
    let length = text.find(|next| !is_in_words(next)).unwrap_or(text.len());
    if ["R", "LR", "uR", "UR", "u8R"].contains(&&text[..length])
        && let Some(inside) = text[length..].strip_prefix('"')
        && let Some(mark_length) = inside.bytes().take(LONGEST_MARK + 1).position(|byte| byte == b'(')
    {
        let closer = format!("){}\"", &inside[..mark_length]);
        return Kind::Quoted.of_length(length_through(text, length + 1, &closer));
    }
    Kind::Word.of_length(length)
}
