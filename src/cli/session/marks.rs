//! The one stream that a runner prints: a cell's text, with marked lines among it.
//!
//! Ours start with a control character. evcxr's are plain words, which may follow a cell's text on the same line.

use serde::{Deserialize, Serialize};
use warpbook::internal::protocol::MARKER;

const CONTROL_CHARACTER: u8 = 0x1e;
/// A mark that runs on for longer than this is cut.
pub const MOST_MARKED_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// From the library, with its JSON.
    Signal,
    /// From the runner: the cell's own code starts.
    Begin,
    /// From the runner, with its process number. It then waits for an [`Answer`].
    End,
    /// From the worker: nothing more belongs to this cell.
    Finished,
    /// A display in evcxr's form: its MIME type, and then its lines.
    Content,
    Panic,
    Error,
    VariableChangedType,
}

impl Mark {
    const ALL: [Mark; 8] = {
        use Mark::*;
        [Signal, Begin, End, Finished, Content, Panic, Error, VariableChangedType]
    };

    fn opener(self) -> &'static str {
        match self {
            Mark::Signal => MARKER,
            Mark::Begin => "\u{1e}begin",
            Mark::End => "\u{1e}end ",
            Mark::Finished => "\u{1e}finished",
            Mark::Content => "EVCXR_BEGIN_CONTENT ",
            Mark::Panic => "EVCXR_PANIC_NOTIFICATION",
            Mark::Error => "EVCXR_ERROR_OCCURRED",
            Mark::VariableChangedType => "EVCXR_VARIABLE_CHANGED_TYPE:",
        }
    }

    fn closer(self) -> &'static str {
        if self == Mark::Content { "\nEVCXR_END_CONTENT\n" } else { "\n" }
    }

    pub fn line(self, rest: impl std::fmt::Display) -> String {
        format!("{}{rest}{}", self.opener(), self.closer())
    }

    /// Whether `bytes` start with this mark, or would if more arrived.
    fn could_start(self, bytes: &[u8]) -> bool {
        bytes.iter().zip(self.opener().as_bytes()).all(|(byte, wanted)| byte == wanted)
    }
}

/// The worker's reply to [`Mark::End`].
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub runner: u32,
    /// For the runner to pass on to evcxr.
    pub control_lines: String,
    pub restart: bool,
}

#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Marked { mark: Mark, rest: String },
}

/// Takes the first piece, unless more bytes could change what it is.
pub fn take_piece(pending: &mut Vec<u8>) -> Option<Piece> {
    let first_mark = (0..pending.len()).find(|&at| Mark::ALL.iter().any(|mark| mark.could_start(&pending[at..])));
    match first_mark {
        Some(0) => take_marked(pending),
        Some(length) => take_text(pending, length),
        None => take_text(pending, whole_characters(pending)),
    }
}

/// The length without a character that is cut in two at the end.
fn whole_characters(bytes: &[u8]) -> usize {
    match std::str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => error.valid_up_to(),
        _ => bytes.len(),
    }
}

fn take_text(pending: &mut Vec<u8>, length: usize) -> Option<Piece> {
    (length > 0).then(|| Piece::Text(String::from_utf8_lossy(pending.drain(..length).as_slice()).into()))
}

fn take_marked(pending: &mut Vec<u8>) -> Option<Piece> {
    let mark = Mark::ALL.into_iter().find(|mark| pending.starts_with(mark.opener().as_bytes()))?;
    let closer = mark.closer().as_bytes();
    let rest = &pending[mark.opener().len()..];
    // A cell that dies halfway through a mark must not swallow the next.
    let end = (0..rest.len()).find(|&at| rest[at] == CONTROL_CHARACTER || rest[at..].starts_with(closer));
    let end = end.or((rest.len() > MOST_MARKED_BYTES).then_some(rest.len()))?;
    let closer_bytes = if rest[end..].starts_with(closer) { closer.len() } else { 0 };
    let piece = Piece::Marked { mark, rest: String::from_utf8_lossy(&rest[..end]).into() };
    pending.drain(..mark.opener().len() + end + closer_bytes);
    Some(piece)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_characters_survive_being_cut_anywhere() {
        let content = Mark::Content.line("text/html\n<b>\n</b>");
        let stream = format!("né{}E{content}{MARKER}{{\"cut{}", Mark::Panic.line(""), Mark::End.line(7));
        for size in 1..stream.len() {
            let mut pending = Vec::new();
            let mut seen = String::new();
            for chunk in stream.as_bytes().chunks(size) {
                pending.extend(chunk);
                while let Some(piece) = take_piece(&mut pending) {
                    seen += &match piece {
                        Piece::Text(text) => text,
                        Piece::Marked { rest, .. } => format!("[{rest}]"),
                    };
                }
            }
            assert_eq!(seen, "né[]E[text/html\n<b>\n</b>][{\"cut][7]", "in chunks of {size}");
        }
    }
}
