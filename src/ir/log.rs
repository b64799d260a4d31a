//! Reads what clang prints. A message is a line such as `kernel.cu:3:5: error: ...`, then some lines
//! that show the source, and then notes of the same form.

use super::clang::SOURCE_FILE;
use serde::Serialize;

/// clang calls an array of variable length an extension of its own, which tells a learner nothing.
const VARIABLE_LENGTH_OPTION: &str = "-Wvla-cxx-extension]";
const VARIABLE_LENGTH: &str = "an array's length must be a constant, known when the kernel is compiled";

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning, for an editor to mark.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Both count from 1. The column is 0 if it is not known.
    pub line: u32,
    pub column: u32,
    pub message: String,
}

/// The messages in the text of a compile error, or of a kernel's warnings.
pub fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let read = |line| {
        let entry = Entry::read(line)?;
        Some(Diagnostic { severity: entry.severity?, line: entry.line, column: entry.column, message: entry.words })
    };
    text.lines().filter_map(read).collect()
}

#[derive(Clone)]
pub struct Entry {
    pub file: String,
    pub line: u32,
    column: u32,
    /// `None` for a note.
    severity: Option<Severity>,
    words: String,
    /// The lines that show the source.
    excerpt: String,
}

/// An error or a warning, with its notes.
pub struct Message {
    pub main: Entry,
    notes: Vec<Entry>,
}

/// A name that clang did not know.
#[derive(Clone, Copy)]
pub struct Missed<'m> {
    pub name: &'m str,
    /// The namespace or the class that it looked in.
    pub scope: Option<&'m str>,
}

/// A warning that a line of the learner's is wrong whenever it runs.
pub struct Warning<'m> {
    pub line: u32,
    pub column: u32,
    pub fault: Fault<'m>,
}

pub enum Fault<'m> {
    Unset { variable: &'m str },
    Index { is_just_past_the_end: bool },
}

pub struct Log(Vec<Message>);

impl Entry {
    /// `file:3:5: error: ...`, or `file(3): error: ...` as we write it for a stray character.
    fn read(line: &str) -> Option<Entry> {
        let (place, rest) = line.split_once(": ").filter(|_| !is_excerpt(line))?;
        let (label, words) = rest.split_once(": ")?;
        let severity = match label {
            "error" | "fatal error" => Some(Severity::Error),
            "warning" => Some(Severity::Warning),
            "note" => None,
            _ => return None,
        };
        let (place, column) = match place.strip_suffix(')') {
            Some(place) => (place, "0"),
            None => place.rsplit_once(':')?,
        };
        let (file, number) = place.rsplit_once([':', '('])?;
        Some(Entry {
            file: file.into(),
            line: number.parse().ok()?,
            column: column.parse().ok()?,
            severity,
            words: if words.ends_with(VARIABLE_LENGTH_OPTION) { VARIABLE_LENGTH } else { words }.into(),
            excerpt: String::new(),
        })
    }

    fn render(&self, file: &str) -> String {
        let Entry { line, column, words, excerpt, .. } = self;
        let kind = match self.severity {
            Some(Severity::Error) => "error",
            Some(Severity::Warning) => "warning",
            None => "note",
        };
        format!("{file}:{line}:{column}: {kind}: {words}{excerpt}")
    }

    /// clang ends a warning with the option that asks for it.
    fn fault(&self) -> Option<Fault<'_>> {
        let (words, option) = self.words.rsplit_once(" [")?;
        let quoted = words.split('\'').nth(1);
        match option.strip_suffix(']')? {
            "-Wuninitialized" => Some(Fault::Unset { variable: quoted? }),
            // "array index 4 is past the end of the array (that has type 'int[4]')"
            "-Warray-bounds" => {
                let length = quoted.and_then(|ty| ty.split(['[', ']']).nth(1));
                Some(Fault::Index { is_just_past_the_end: length == words.split(' ').nth(2) })
            }
            _ => None,
        }
    }
}

/// `   12 | int x;`, or the line of marks under it.
fn is_excerpt(line: &str) -> bool {
    line.trim_start_matches(|next: char| next == ' ' || next.is_ascii_digit()).starts_with('|')
}

impl Message {
    pub fn is_an_error(&self) -> bool {
        self.main.severity == Some(Severity::Error)
    }

    /// Where it is in the learner's file. For an error inside one of our templates, that is where they used it.
    pub fn place(&self) -> Option<&Entry> {
        [&self.main].into_iter().chain(&self.notes).find(|entry| entry.file == SOURCE_FILE)
    }

    pub fn words(&self) -> &str {
        &self.main.words
    }

    /// The name that it says is unknown.
    pub fn missed(&self) -> Option<Missed<'_>> {
        const OPENINGS: [&str; 6] = [
            "use of undeclared identifier ",
            "use of unknown builtin ",
            "unknown type name ",
            "no member named ",
            "no template named ",
            "no type named ",
        ];
        let rest = OPENINGS.iter().find_map(|opening| self.words().strip_prefix(opening))?;
        match rest.split('\'').collect::<Vec<_>>()[..] {
            [_, name, " in " | " in namespace ", scope, ..] => Some(Missed { name, scope: Some(scope) }),
            [_, name, ..] => Some(Missed { name, scope: None }),
            _ => None,
        }
    }

    /// Whether it is of something that C++ or CUDA forbids, and that NVRTC lets pass.
    pub fn is_stricter_than_nvrtc(&self) -> bool {
        const SIGNS: [&str; 4] = [
            "cannot jump from ",
            " cannot be 'extern'",
            "ordered comparison between pointer and zero",
            "expected a for, while, or do-while loop to follow '#pragma unroll'",
        ];
        // A constructor that the learner did not ask for, where `= 0` would be their mistake.
        let runs_a_constructor = self.words() == "initialization is not supported for __shared__ variables"
            && !self.main.excerpt.contains(['=', '{']);
        runs_a_constructor || SIGNS.iter().any(|sign| self.words().contains(sign))
    }

    pub fn misses_a_namespace(&self) -> bool {
        self.words() == "expected namespace name"
    }

    /// With only what points into the learner's file, which they know by this name.
    pub fn render(&self, file: &str) -> Option<String> {
        let main = Entry { severity: self.main.severity, words: self.main.words.clone(), ..self.place()?.clone() };
        let is_moved = self.main.file != SOURCE_FILE;
        let notes = self.notes.iter().filter(|note| note.file == SOURCE_FILE).skip(is_moved.into());
        Some([&main].into_iter().chain(notes).map(|entry| entry.render(file)).collect::<Vec<_>>().join("\n"))
    }
}

impl Log {
    pub fn read(text: &str) -> Log {
        let mut messages: Vec<Message> = Vec::new();
        for line in text.lines() {
            match (Entry::read(line), messages.last_mut()) {
                (Some(note @ Entry { severity: None, .. }), Some(last)) => last.notes.push(note),
                (Some(main), _) => messages.push(Message { main, notes: Vec::new() }),
                (None, Some(last)) if is_excerpt(line) => {
                    last.notes.last_mut().unwrap_or(&mut last.main).excerpt += &format!("\n{line}");
                }
                _ => {}
            }
        }
        Log(messages)
    }

    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.0.iter()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Message> {
        self.messages().filter(|message| message.is_an_error())
    }

    /// Every message that points into the learner's file, which they know by this name.
    pub fn render(&self, file: &str) -> String {
        self.messages().filter_map(|message| message.render(file)).collect::<Vec<_>>().join("\n\n")
    }

    pub fn warnings_of_faults(&self) -> impl Iterator<Item = Warning<'_>> {
        let entries = self.messages().map(|message| &message.main).filter(|entry| entry.file == SOURCE_FILE);
        entries.filter_map(|entry| Some(Warning { line: entry.line, column: entry.column, fault: entry.fault()? }))
    }
}
