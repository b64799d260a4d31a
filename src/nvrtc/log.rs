//! What NVRTC and its assembler print. They give only text, and this is the one place that reads it.
//!
//! A message starts at the margin, with a headline. The lines below it are indented, and may echo
//! the person's code, so nothing is decided on those.
//!
//! ```text
//! k.cu(3): warning #549-D: variable "u" is used before its value is set
//!       x[0] = u;
//!              ^
//! ptxas info    : Used 8 registers, 128 bytes smem
//! ```

use crate::device::code::Resources;
use crate::report::finding::FindingKind;
use crate::sim::Suspect;

/// The made-up file in which NVRTC compiles the expressions that we ask for.
const NAME_TABLE: &str = "__nv_name_map";
const USED_BEFORE_SET: u32 = 549;
const SUBSCRIPT_OUT_OF_RANGE: u32 = 175;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Severity {
    Warning {
        number: Option<u32>,
    },
    Error,
    /// The compiler gave up, as it does when a file is missing.
    Catastrophe,
    /// The assembler's figures.
    Figures,
    /// Says nothing about the code.
    Noise,
}

#[derive(Clone, Debug, PartialEq)]
pub struct At {
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    severity: Severity,
    pub at: Option<At>,
    /// The headline, after its place.
    headline: String,
    below: Vec<String>,
}

pub struct Log {
    messages: Vec<Message>,
}

impl Message {
    fn starting_with(line: &str) -> Message {
        let from_a_tool =
            || Message { severity: severity_from_a_tool(line), at: None, headline: line.into(), below: Vec::new() };
        Message::with_a_place(line).unwrap_or_else(from_a_tool)
    }

    /// `None` unless the line starts as `k.cu(3): ` does.
    fn with_a_place(line: &str) -> Option<Message> {
        let (place, headline) = line.split_once("): ")?;
        let (file, number) = place.rsplit_once('(')?;
        let at = At { file: file.into(), line: number.parse().ok()? };
        Some(Message {
            severity: severity_in_the_code(headline),
            at: Some(at),
            headline: headline.into(),
            below: Vec::new(),
        })
    }

    pub fn is_an_error(&self) -> bool {
        matches!(self.severity, Severity::Error | Severity::Catastrophe)
    }

    fn is_about_our_names(&self) -> bool {
        self.at.as_ref().is_some_and(|at| at.file == NAME_TABLE)
    }

    /// The first name that it quotes.
    pub fn subject(&self) -> Option<&str> {
        self.headline.split('"').nth(1)
    }

    /// Whether it says that a name is unknown.
    pub fn misses_a_name(&self) -> bool {
        let signs = ["is undefined", "has no member", "must be a class or namespace name", "incomplete type"];
        self.is_an_error() && signs.iter().any(|sign| self.headline.contains(sign))
    }

    /// `file_name` gives the name that a person knows a file by.
    pub fn render(&self, file_name: impl Fn(&str) -> String) -> String {
        let place = self.at.as_ref().map(|at| format!("{}({}): ", file_name(&at.file), at.line));
        let lines = [place.unwrap_or_default() + &self.headline].into_iter().chain(self.below.iter().cloned());
        lines.collect::<Vec<_>>().join("\n")
    }

    fn suspect(&self) -> Option<Suspect> {
        let line = self.at.as_ref()?.line;
        // The source line is echoed with two spaces before it, and columns start at 1.
        let column = self.below.get(1)?.find('^')?.saturating_sub(1) as u32;
        match self.severity {
            Severity::Warning { number: Some(USED_BEFORE_SET) } => {
                let message = self.headline.split_once(": ")?.1.replace('"', "`");
                Some(Suspect { kind: FindingKind::Uninitialised, line, column, message })
            }
            Severity::Warning { number: Some(SUBSCRIPT_OUT_OF_RANGE) } => Some(Suspect {
                kind: FindingKind::OutOfBounds,
                line,
                column,
                message: "this index is outside the array".into(),
            }),
            _ => None,
        }
    }
}

fn severity_in_the_code(headline: &str) -> Severity {
    let label = headline.split(':').next().unwrap_or_default();
    if label.starts_with("error") {
        Severity::Error
    } else if label.ends_with("error") {
        Severity::Catastrophe
    } else {
        let number = label.strip_prefix("warning #").and_then(|rest| rest.trim_end_matches("-D").parse().ok());
        Severity::Warning { number }
    }
}

fn severity_from_a_tool(line: &str) -> Severity {
    let noise = ["Remark:", "nvrtc: warning: Architectures", "Compilation terminated", "Error limit reached"];
    let lower_case = line.to_lowercase();
    if line.starts_with("ptxas info") || (line.starts_with("ptxas  ") && line.contains("bytes stack frame")) {
        Severity::Figures
    } else if noise.iter().any(|start| line.starts_with(start)) || is_the_count_of_errors(line) {
        Severity::Noise
    } else if lower_case.starts_with("catastrophic") || line.starts_with("nvrtc: error") {
        Severity::Catastrophe
    } else if lower_case.contains("error") || lower_case.contains("fatal") {
        Severity::Error
    } else {
        Severity::Warning { number: None }
    }
}

fn is_the_count_of_errors(line: &str) -> bool {
    line.contains("detected in the compilation of")
}

impl Log {
    pub fn read(text: &str) -> Log {
        let mut messages: Vec<Message> = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty()) {
            // The count may start with one space. Echoed code has two.
            match messages.last_mut() {
                Some(last) if line.starts_with("  ") => last.below.push(line.into()),
                _ => messages.push(Message::starting_with(line)),
            }
        }
        Log { messages }
    }

    /// The errors and warnings about the person's code. An error there also breaks our names, which would only confuse.
    pub fn about_the_code(&self) -> impl Iterator<Item = &Message> {
        let is_shown = |message: &&Message| !matches!(message.severity, Severity::Figures | Severity::Noise);
        self.messages.iter().filter(is_shown).filter(|message| !message.is_about_our_names())
    }

    pub fn errors(&self) -> impl Iterator<Item = &Message> {
        self.about_the_code().filter(|message| message.is_an_error())
    }

    /// The code is right, and has no kernel of the name that we gave.
    pub fn blames_only_our_names(&self) -> bool {
        let is_ours = |message: &Message| message.is_an_error() && message.is_about_our_names();
        self.errors().next().is_none() && self.messages.iter().any(is_ours)
    }

    pub fn ran_out_of_memory(&self) -> bool {
        let says_so = |message: &Message| message.headline.trim_end_matches('.').ends_with("error: out of memory");
        self.messages.iter().any(|message| message.severity == Severity::Catastrophe && says_so(message))
    }

    /// Whether the same code would fail in the same way on another day.
    pub fn depends_only_on_the_code(&self) -> bool {
        self.errors().all(|message| message.severity == Severity::Error && message.at.is_some())
    }

    /// Takes text that we added to the code out of the lines that echo it.
    pub fn hide(&mut self, added: &str) {
        for line in self.messages.iter_mut().flat_map(|message| &mut message.below) {
            *line = line.replace(added, "");
        }
    }

    /// Warnings that mean a certain fault on any thread that reaches them.
    pub fn suspects(&self, file: &str) -> Vec<Suspect> {
        let in_the_file = self.messages.iter().filter(|message| message.at.as_ref().is_some_and(|at| at.file == file));
        in_the_file.filter_map(Message::suspect).collect()
    }

    /// `None` if the assembler did not say.
    pub fn resources(&self, entry: &str) -> Option<Resources> {
        const OPENING: &str = "Compiling entry function";
        let figures = self.messages.iter().filter(|message| message.severity == Severity::Figures);
        let lines = figures.flat_map(|message| [&message.headline].into_iter().chain(&message.below));
        let opening = format!("{OPENING} '{entry}'");
        let from_the_opening = lines.skip_while(|line| !line.contains(&opening));
        let section: Vec<&String> = from_the_opening.skip(1).take_while(|line| !line.contains(OPENING)).collect();
        let number_before = |unit: &str| {
            let head = section.iter().find_map(|line| Some(&line[..line.find(unit)?]))?;
            head.rsplit(' ').next()?.parse::<usize>().ok()
        };
        Some(Resources {
            registers: number_before(" registers")? as u32,
            // It names shared memory only when there is some.
            shared_bytes: number_before(" bytes smem").unwrap_or(0),
            local_bytes: number_before(" bytes stack frame")?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_that_were_not_printed_are_missing() {
        let log = "ptxas info    : Compiling entry function 'k' for 'sm_80'\n\
            ptxas         .     16 bytes stack frame, 0 bytes spill stores\n\
            ptxas info    : Used 8 registers, used 0 barriers, 128 bytes smem\n";
        assert_eq!(Log::read(log).resources("k"), Some(Resources { registers: 8, shared_bytes: 128, local_bytes: 16 }));
        assert_eq!(Log::read(log).resources("other"), None);
        assert_eq!(Log::read("").resources("k"), None);
    }

    #[test]
    fn echoed_code_decides_nothing() {
        let echo = "  int u; // k.cu(9): error: 3 bytes stack frame, detected in the compilation of";
        let log = Log::read(&format!("k.cu(1): warning #177-D: variable \"error\" is unused\n{echo}\n      ^\n"));
        assert_eq!(log.errors().count(), 0);
        assert!(log.about_the_code().next().unwrap().render(str::to_owned).contains(echo));
    }
}
