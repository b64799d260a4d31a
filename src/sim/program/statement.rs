//! How something is written in the source, where two ways of writing it compile to the same code.
//!
//! This is the one place where the checks read the learner's text. It only ever rules a finding or
//! a note out: the code must show it first. Comments and spacing make no difference.

use std::ops::RangeInclusive;

/// A statement that goes on for longer is cut short.
const MOST_LINES: usize = 16;

/// A source with no comments.
pub struct Statements {
    lines: Vec<String>,
    macros: Vec<Macro>,
}

struct Macro {
    name: String,
    /// With its parameters.
    body: String,
}

/// From the start of a line to the end of its statement.
pub struct Statement {
    pub lines: RangeInclusive<u32>,
    /// With no spaces, and followed by the macros that it uses.
    text: String,
}

impl Statements {
    pub fn of(source: &str) -> Statements {
        let lines: Vec<String> = without_comments(source).lines().map(String::from).collect();
        let macros = lines.iter().filter_map(|line| definition(line)).collect();
        Statements { lines, macros }
    }

    /// `None` for line 0, which is library code.
    pub fn starting_at(&self, first_line: u32) -> Option<Statement> {
        let rest = self.lines.get((first_line as usize).checked_sub(1)?..)?;
        let rest = &rest[..rest.len().min(MOST_LINES)];
        let last = rest.iter().position(|line| line.contains([';', '{']))?;
        let mut text = rest[..=last].join(" ");
        // A macro comes after those that it is made from.
        for used in self.macros.iter().rev() {
            if text.split(|next| !is_in_a_name(next)).any(|word| word == used.name) {
                text += &format!(";{}", used.body);
            }
        }
        Some(Statement { lines: first_line..=first_line + last as u32, text: text.split_whitespace().collect() })
    }
}

impl Statement {
    /// Whether it has two subscripts in a row, and makes no pointer with which to leave a row on purpose.
    pub fn has_plain_subscripts(&self) -> bool {
        let text = &self.text;
        let takes_an_address = ["(&", "=&", ",&"].iter().any(|start| text.contains(start));
        let casts_a_pointer = ["*)", "*>"].iter().any(|cast| text.contains(cast));
        text.contains("][") && !casts_a_pointer && !(takes_an_address && text.contains("][0]"))
    }

    pub fn has(&self, code: &str) -> bool {
        self.text.contains(code)
    }

    /// As `array[0][k]` does, and `array[0][1]` does not.
    pub fn indexes_first_row_of(&self, array: &str) -> bool {
        let start = format!("{array}[0][");
        let is_a_number = |subscript: &str| subscript.split(']').next().is_some_and(|all| all.parse::<u64>().is_ok());
        self.text.split(&start).skip(1).any(|subscript| !is_a_number(subscript))
    }
}

fn is_in_a_name(next: char) -> bool {
    next.is_alphanumeric() || next == '_'
}

fn definition(line: &str) -> Option<Macro> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define")?.trim_start();
    let (name, body) = rest.split_at(rest.find(|next| !is_in_a_name(next))?);
    (!name.is_empty()).then(|| Macro { name: name.into(), body: body.into() })
}

/// Every line keeps its number.
fn without_comments(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some((before, after)) = rest.split_once('/') {
        code += before;
        let comment_bytes = match after.chars().next() {
            Some('/') => after.find('\n').unwrap_or(after.len()),
            Some('*') => after[1..].find("*/").map_or(after.len(), |end| end + 3),
            _ => 0,
        };
        code.push(if comment_bytes == 0 { '/' } else { ' ' });
        code.extend(after[..comment_bytes].matches('\n'));
        rest = &after[comment_bytes..];
    }
    code + rest
}
