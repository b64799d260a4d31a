//! Cuts PTX text into tokens, and drops comments and white space. This cannot fail: a character
//! that PTX does not use becomes a token of its own, for the parser to refuse.

/// A word, a quoted string or one punctuation mark. Dots and `::` stay inside words, so
/// `ld.global.f32` and `%tid.x` are one token each.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
}

/// What the text starts with.
enum Piece {
    Token { bytes: usize },
    Ignored { bytes: usize },
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut line = 1;
    while let Some(piece) = first_piece(rest) {
        let (Piece::Token { bytes } | Piece::Ignored { bytes }) = piece;
        let (text, after) = rest.split_at(bytes);
        if let Piece::Token { .. } = piece {
            tokens.push(Token { text, line });
        }
        line += text.bytes().filter(|&byte| byte == b'\n').count() as u32;
        rest = after;
    }
    tokens
}

fn first_piece(text: &str) -> Option<Piece> {
    let first = text.chars().next()?;
    Some(match first {
        '/' if text.starts_with("//") => Piece::Ignored { bytes: enclosed_bytes(text, "//", "\n") },
        '/' if text.starts_with("/*") => Piece::Ignored { bytes: enclosed_bytes(text, "/*", "*/") },
        '"' => Piece::Token { bytes: enclosed_bytes(text, "\"", "\"") },
        _ if starts_with_word(text) => Piece::Token { bytes: word_bytes(text.as_bytes()) },
        _ if first.is_whitespace() || first == '\0' => Piece::Ignored { bytes: first.len_utf8() },
        _ => Piece::Token { bytes: first.len_utf8() },
    })
}

/// From `open` through `close`, or to the end of the text if it is never closed.
fn enclosed_bytes(text: &str, open: &str, close: &str) -> usize {
    match text[open.len()..].find(close) {
        Some(inside) => open.len() + inside + close.len(),
        None => text.len(),
    }
}

pub fn starts_with_word(text: &str) -> bool {
    text.bytes().next().is_some_and(is_word_byte)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'%' | b'.')
}

fn word_bytes(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match text[length..] {
            [b':', b':', ..] => length += 2,
            // Inline assembly in NVIDIA's headers writes `mov.b32%0` and `.reg.b16` with no space.
            [b'%', ..] => return length,
            [b'.', ..] if text[0] == b'.' => return length,
            [byte, ..] if is_word_byte(byte) => length += 1,
            _ => return length,
        }
    }
}
