//! What editors, web pages and PDFs do to text.
//!
//! A character that cannot be seen is mended in silence: the code then means what it appears to.
//! One that can be seen, such as a curly quote, is left for the person to change, and is a [`Stray`].
//! Strings and comments may hold anything.

use super::tokens::{Kind, Token, scan};
use std::fmt;

/// Without a byte-order mark, and with Unix line endings.
pub fn clean(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The text of a source file. Windows may have saved it as UTF-16. In other old encodings only the comments differ.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit_of: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().map(|&pair| unit_of(pair)).collect();
        String::from_utf16_lossy(&units)
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into(),
    }
}

/// [`clean`], with plain characters for the invisible ones.
pub fn mend(text: &str) -> String {
    let text = clean(text).replace(['\u{2028}', '\u{2029}'], "\n");
    let mut mended = String::with_capacity(text.len());
    for token in scan(&text) {
        mended += match token.kind {
            Kind::Splice => "\\\n",
            Kind::Foreign if token.text.starts_with(char::is_whitespace) => " ",
            Kind::Foreign if token.text.starts_with(has_no_width) => "",
            _ => token.text,
        };
    }
    mended
}

fn has_no_width(character: char) -> bool {
    const END_OF_A_DOS_FILE: char = '\u{1a}';
    const SOFT_HYPHEN: char = '\u{ad}';
    matches!(
        character,
        END_OF_A_DOS_FILE | SOFT_HYPHEN | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe0f}' | '\u{feff}'
    )
}

/// Something in the code that no compiler reads. It is displayed as a compiler's error.
#[derive(Clone, Debug)]
pub struct Stray {
    pub file: String,
    pub line: u32,
    /// In characters, from 1.
    column: usize,
    source_line: String,
    complaint: String,
}

impl fmt::Display for Stray {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stray { file, line, column, source_line, complaint } = self;
        write!(formatter, "{file}({line}): error: column {column} has {complaint}")?;
        if *column <= source_line.chars().count() {
            write!(formatter, "\n  {source_line}\n  {:>column$}", '^')?;
        }
        Ok(())
    }
}

/// The first few among `tokens`, which are of `text`.
pub fn strays(file: &str, text: &str, tokens: &[Token]) -> Vec<Stray> {
    const MOST: usize = 12;
    let mut strays = Vec::new();
    for index in 0..tokens.len() {
        if let Some(found) = find_in(&tokens[index..]) {
            strays.push(found.into_stray(file, text, tokens[index].line));
        }
        if strays.len() == MOST {
            break;
        }
    }
    strays
}

struct Found {
    at: usize,
    complaint: String,
}

impl Found {
    fn into_stray(self, file: &str, text: &str, line: u32) -> Stray {
        const LONGEST_LINE: usize = 400;
        let start = text[..self.at].rfind('\n').map_or(0, |newline| newline + 1);
        let shown = text[start..].chars().take_while(|&next| next != '\n').take(LONGEST_LINE);
        Stray {
            file: file.into(),
            line,
            column: text[start..self.at].chars().count() + 1,
            source_line: shown.map(|next| if next.is_control() { ' ' } else { next }).collect(),
            complaint: self.complaint,
        }
    }
}

/// What is wrong with the first of `tokens`.
fn find_in(tokens: &[Token]) -> Option<Found> {
    match tokens {
        [token, ..] if token.kind == Kind::Foreign => {
            Some(Found { at: token.at, complaint: complaint(token.text.chars().next()?) })
        }
        // A plain quote that a curly one was meant to close.
        [token, ..] if token.kind == Kind::Unclosed => {
            let offset = token.text.find(['“', '”', '‘', '’'])?;
            Some(Found { at: token.at + offset, complaint: complaint(token.text[offset..].chars().next()?) })
        }
        [first, name, last, ..] if first.text == "&" && last.text == ";" && first.end() == name.at => {
            let meant = named_in_html(name.text)?;
            let complaint =
                format!("&{};, which is how a web page writes {meant}. Type {meant} in its place", name.text);
            Some(Found { at: first.at, complaint })
        }
        _ => None,
    }
}

fn named_in_html(name: &str) -> Option<&'static str> {
    match name {
        "lt" => Some("<"),
        "gt" => Some(">"),
        "amp" => Some("&"),
        "quot" => Some("\""),
        "nbsp" => Some("a space"),
        _ => None,
    }
}

fn complaint(character: char) -> String {
    let code = format!("U+{:04X}", u32::from(character));
    if let Some(twin) = twin_of(character) {
        return format!("{character} ({code}), {}. Type {} in its place", twin.what, twin.plain);
    }
    match character {
        '\0' => format!("a zero byte ({code}). Is the file saved as UTF-16? Save it as UTF-8"),
        '\u{fffd}' => format!("a character that is not UTF-8 ({code}). Type it again, and save the file as UTF-8"),
        '`' => format!("` ({code}), which marks code in Markdown. Delete it"),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            format!("an invisible character ({code}) that changes the order in which the line is shown. Delete it")
        }
        _ if character.is_control() => format!("an invisible control character ({code}). Delete it"),
        _ if character.is_alphabetic() => {
            format!(
                "{character} ({code}), a letter that this compiler does not allow in names. Use a to z in its place"
            )
        }
        _ => format!("{character} ({code}), which is not part of C++. Delete it, or type what was meant"),
    }
}

/// The plain text that a character looks like.
struct Twin {
    what: &'static str,
    plain: String,
}

fn twin_of(character: char) -> Option<Twin> {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    const CYRILLIC_AND_GREEK: &str = "аеіорсухАВЕКМНОРСТХοΑΒΕΙΚΜΝΟΡΤΧ";
    const LATIN: &str = "aeiopcyxABEKMHOPCTXoABEIKMNOPTX";
    const SIGN: &str = "a sign from mathematics";
    const LIGATURE: &str = "letters that were joined in print";
    let twin = |what, plain: &str| Some(Twin { what, plain: plain.into() });
    match character {
        '“' | '”' | '„' | '″' | '«' | '»' => twin("a curly quote", "\""),
        '‘' | '’' | '‚' | '′' | '´' => twin("a curly quote", "'"),
        '\u{2010}'..='\u{2012}' | '\u{2212}' => twin("a dash that is not the minus key", "-"),
        '\u{2013}'..='\u{2015}' => twin("a dash that is not the minus key", "- or --"),
        '×' | '∗' | '·' | '⋅' | '⁎' => twin(SIGN, "*"),
        '÷' | '∕' | '⁄' => twin(SIGN, "/"),
        '≤' | '⩽' => twin(SIGN, "<="),
        '≥' | '⩾' => twin(SIGN, ">="),
        '≠' => twin(SIGN, "!="),
        '≪' => twin(SIGN, "<<"),
        '≫' => twin(SIGN, ">>"),
        '→' => twin(SIGN, "->"),
        '∣' => twin(SIGN, "|"),
        '∼' | '˜' => twin(SIGN, "~"),
        '∧' | 'ˆ' => twin(SIGN, "^"),
        '…' => twin("three dots as one character", "..."),
        '\u{37e}' => twin("a Greek question mark", ";"),
        'ﬀ' => twin(LIGATURE, "ff"),
        'ﬁ' => twin(LIGATURE, "fi"),
        'ﬂ' => twin(LIGATURE, "fl"),
        'ﬃ' => twin(LIGATURE, "ffi"),
        'ﬄ' => twin(LIGATURE, "ffl"),
        '\u{ff01}'..='\u{ff5e}' => {
            let narrow = char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET)?;
            twin("a full-width character", &narrow.to_string())
        }
        _ => {
            let position = CYRILLIC_AND_GREEK.chars().position(|known| known == character)?;
            twin("a letter of another alphabet", &LATIN[position..=position])
        }
    }
}
