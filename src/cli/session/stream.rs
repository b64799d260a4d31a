//! Splits what a cell prints into text, the library's signals and evcxr's control lines.

use super::runner::Pipes;
use crate::cli::course::Output;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::io::{PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use warpbook::internal::protocol::MARKER;
use warpbook::internal::{Rich, Signal};

pub const BEGIN: &str = "\u{1e}begin";
pub const END: &str = "\u{1e}end ";
const FINISHED: &str = "\u{1e}finished";
const CONTENT: &str = "EVCXR_BEGIN_CONTENT ";
const CONTENT_END: &str = "\nEVCXR_END_CONTENT\n";
const PANIC: &str = "EVCXR_PANIC_NOTIFICATION";
const ERROR: &str = "EVCXR_ERROR_OCCURRED";
const MARKS: [&str; 8] = [MARKER, BEGIN, END, FINISHED, CONTENT, PANIC, ERROR, "EVCXR_VARIABLE_CHANGED_TYPE:"];

const MOST_TEXT_BYTES: usize = 200_000;
const MOST_DISPLAY_BYTES: usize = 16 << 20;
const MOST_DISPLAYS: usize = 500;

/// The worker's reply to the runner's [`END`].
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub runner: u32,
    pub control_lines: String,
    pub restart: bool,
}

/// What the stream said about how a cell ended.
#[derive(Default)]
pub struct Ending {
    pub panicked: bool,
    /// The message, and the line of the generated file.
    pub panic: Option<(String, Option<u32>)>,
    pub error: Option<String>,
    pub explanation: Option<Rich>,
    pub gpu_lost: Option<String>,
}

#[derive(Debug, PartialEq)]
enum Piece {
    Text(String),
    /// One of [`MARKS`], and what follows it.
    Marked(&'static str, String),
}

/// Takes the first piece, unless more bytes could change what it is.
fn take_piece(pending: &mut Vec<u8>) -> Option<Piece> {
    let could_be = |rest: &[u8], mark: &str| rest.iter().zip(mark.as_bytes()).all(|(a, b)| a == b);
    let start = (0..pending.len()).find(|&at| MARKS.iter().any(|mark| could_be(&pending[at..], mark)));
    if start != Some(0) {
        // A character may be cut in two.
        let whole = || {
            std::str::from_utf8(pending)
                .err()
                .filter(|error| error.error_len().is_none())
                .map_or(pending.len(), |error| error.valid_up_to())
        };
        let length = start.unwrap_or_else(whole);
        return (length > 0).then(|| Piece::Text(String::from_utf8_lossy(pending.drain(..length).as_slice()).into()));
    }
    let mark = MARKS.into_iter().find(|mark| pending.starts_with(mark.as_bytes()))?;
    let closer = if mark == CONTENT { CONTENT_END } else { "\n" };
    let rest = &pending[mark.len()..];
    // A cell that dies halfway through a mark must not swallow the next.
    let end = (0..rest.len()).find(|&at| rest[at] == 0x1e || rest[at..].starts_with(closer.as_bytes()));
    let end = end.or(Some(rest.len()).filter(|&length| length > MOST_DISPLAY_BYTES))?;
    let piece = Piece::Marked(mark, String::from_utf8_lossy(&rest[..end]).into());
    pending.drain(..mark.len() + end + if rest[end..].starts_with(closer.as_bytes()) { closer.len() } else { 0 });
    Some(piece)
}

/// One output from its forms, by MIME type.
pub fn bundle(mut forms: HashMap<String, String>) -> Rich {
    let (html, svg) = (forms.remove("text/html"), forms.remove("image/svg+xml"));
    let html = html.or_else(|| {
        forms
            .get("image/png")
            .map(|data| format!("<img src=\"data:image/png;base64,{}\">", warpbook::internal::escape(data)))
    });
    let (is_result, text) =
        (forms.contains_key("text/plain"), forms.remove("text/plain").unwrap_or_else(|| "[a display]".into()));
    let value = |form: &str, data: String| {
        serde_json::from_str(&data).ok().filter(|_| form.ends_with("json")).unwrap_or(data.into())
    };
    Rich {
        text,
        html,
        svg,
        is_result,
        other: forms.into_iter().map(|(form, data)| (form.clone(), value(&form, data))).collect(),
    }
}

/// The state of one cell.
#[derive(Default)]
struct Cell {
    ending: Ending,
    control_lines: String,
    outputs: Vec<Output>,
    text_bytes: usize,
    display_bytes: usize,
    displays: usize,
    batches: usize,
    was_cut: bool,
}

impl Cell {
    fn show(&mut self, mut output: Output) {
        let fits = match &mut output {
            Output::Stdout(text) | Output::Stderr(text) => {
                let room = MOST_TEXT_BYTES.saturating_sub(self.text_bytes);
                self.text_bytes += text.len();
                text.truncate(text.floor_char_boundary(room));
                !text.is_empty()
            }
            other => {
                (self.displays, self.display_bytes) = (self.displays + 1, self.display_bytes + other.to_html().len());
                self.displays <= MOST_DISPLAYS && self.display_bytes <= MOST_DISPLAY_BYTES
            }
        };
        if fits {
            output.append_to(&mut self.outputs);
        }
        let is_over = self.text_bytes > MOST_TEXT_BYTES
            || self.displays > MOST_DISPLAYS
            || self.display_bytes > MOST_DISPLAY_BYTES;
        if is_over && !std::mem::replace(&mut self.was_cut, true) {
            let limits = format!(
                "{} kB of text, and {MOST_DISPLAYS} displays of {} MiB in all",
                MOST_TEXT_BYTES / 1000,
                MOST_DISPLAY_BYTES >> 20
            );
            self.outputs.push(Output::Notice(format!("The output was cut here. A cell can show {limits}.")));
        }
    }

    fn signal(&mut self, signal: Signal) {
        match signal {
            Signal::Display(rich) => self.show(Output::Display(rich)),
            Signal::Stderr(text) => self.show(Output::Stderr(text)),
            Signal::Notice(text) => self.show(Output::Notice(text)),
            Signal::Failure(text) => self.ending.error = Some(text.trim_end().into()),
            Signal::Panic { message, line } => self.ending.panic = Some((message, line)),
            Signal::Explanation(rich) => self.ending.explanation = Some(rich),
            Signal::GpuLost(why) => self.ending.gpu_lost = Some(why),
        }
    }
}

/// Reads on a thread of its own, for as long as the worker lives.
pub struct Reader {
    marks: PipeWriter,
    endings: mpsc::Receiver<Ending>,
    running: Arc<AtomicBool>,
}

impl Reader {
    pub fn start(pipes: Pipes, emit: impl Fn(Output) + Send + 'static) -> Result<Reader> {
        let Pipes { mut printed, marks, mut answers } = pipes;
        let (sender, endings) = mpsc::channel();
        let reader = Reader { marks, endings, running: Arc::default() };
        let running = reader.running();
        std::thread::Builder::new().spawn(move || -> Result<()> {
            let (mut cell, mut pending, mut chunk) = (Cell::default(), Vec::new(), vec![0; 1 << 16]);
            loop {
                let length = printed.read(&mut chunk)?;
                pending.extend(&chunk[..length]);
                while let Some(piece) = take_piece(&mut pending) {
                    match piece {
                        Piece::Text(text) => cell.show(Output::Stdout(text)),
                        Piece::Marked(MARKER, json) => {
                            serde_json::from_str(&json).into_iter().for_each(|signal| cell.signal(signal))
                        }
                        Piece::Marked(CONTENT, rest) => {
                            let forms = rest.split_once('\n').map(|(form, data)| (form.trim().into(), data.into()));
                            cell.show(Output::Display(bundle(forms.into_iter().collect())));
                        }
                        Piece::Marked(BEGIN, _) => running.store(true, Ordering::Relaxed),
                        Piece::Marked(END, runner) => {
                            running.store(false, Ordering::Relaxed);
                            let (control_lines, restart) =
                                (std::mem::take(&mut cell.control_lines), cell.ending.gpu_lost.is_some());
                            writeln!(
                                answers,
                                "{}",
                                serde_json::to_string(&Answer {
                                    runner: runner.parse().unwrap_or(0),
                                    control_lines,
                                    restart
                                })?
                            )?;
                        }
                        Piece::Marked(FINISHED, _) => {
                            running.store(false, Ordering::Relaxed);
                            let finished = std::mem::take(&mut cell);
                            finished.outputs.into_iter().for_each(&emit);
                            sender.send(finished.ending)?;
                        }
                        Piece::Marked(control, rest) => {
                            cell.ending.panicked |= control == PANIC;
                            cell.control_lines += &format!("{control}{rest}\n");
                        }
                    }
                }
                if !cell.outputs.is_empty() {
                    cell.outputs.drain(..).for_each(&emit);
                    cell.batches += 1;
                    // Jupyter drops messages that come too fast, so a chatty cell is read in larger pieces.
                    std::thread::sleep(std::time::Duration::from_millis(if cell.batches > 50 { 20 } else { 0 }));
                }
            }
        })?;
        Ok(reader)
    }

    /// Whether the cell's own code is running, as opposed to being built.
    pub fn running(&self) -> Arc<AtomicBool> {
        self.running.clone()
    }

    /// Returns once every output so far has been emitted, even if the runner died.
    pub fn finish_cell(&mut self) -> Result<Ending> {
        self.marks.write_all(format!("{FINISHED}\n").as_bytes())?;
        Ok(self.endings.recv()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_characters_survive_being_cut_anywhere() {
        let stream = format!("né{PANIC}\nE{CONTENT}text/html\n<b>\n</b>{CONTENT_END}{MARKER}{{\"cut{END}7\n");
        for size in 1..stream.len() {
            let (mut pending, mut seen) = (Vec::new(), String::new());
            for chunk in stream.as_bytes().chunks(size) {
                pending.extend(chunk);
                while let Some(piece) = take_piece(&mut pending) {
                    seen += &match piece {
                        Piece::Text(text) => text,
                        Piece::Marked(_, rest) => format!("[{rest}]"),
                    };
                }
            }
            assert_eq!(seen, "né[]E[text/html\n<b>\n</b>][{\"cut][7]", "in chunks of {size}");
        }
    }
}
