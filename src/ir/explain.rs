//! Why a source did not compile, in the reader's terms and at the reader's lines.

use super::gaps;
use super::log::{Log, Message};
use crate::report::error::Error;
use crate::source::{Cut, Stray, Unit, stand_ins};

pub fn failure(unit: &Unit, cut: &Cut, log: &Log) -> Error {
    let file = unit.listing().name;
    let strays = unit.strays();
    if !strays.is_empty() {
        return Error::Compile(with_strays(&strays, log, &file));
    }
    if let Some(gap) = gaps::find(unit, cut, log) {
        return gap;
    }
    if log.errors().all(|error| error.place().is_none()) {
        let reason = log.errors().next().map_or("it gave no reason", Message::words);
        return Error::Unsupported { what: format!("this source in a browser, where clang fails ({reason})"), line: 0 };
    }
    let missed: Vec<&str> = log.errors().filter_map(|error| Some(error.missed()?.name)).collect();
    let mut text = log.render(&file);
    for note in stand_ins::notes_on_a_failure(unit, &missed) {
        text += &format!("\nnote: {note}");
    }
    Error::Compile(text)
}

/// Whatever else the compiler says of a line with a stray character follows from that.
fn with_strays(strays: &[Stray], log: &Log, file: &str) -> String {
    let has_a_stray = |line: u32| strays.iter().any(|stray| stray.line == line);
    let others = log.messages().filter(|message| message.place().is_some_and(|place| !has_a_stray(place.line)));
    let mut paragraphs: Vec<String> = strays.iter().map(Stray::to_string).collect();
    paragraphs.extend(others.filter_map(|message| message.render(file)));
    paragraphs.join("\n\n")
}
