//! The little that we need to know about a cell's text before evcxr sees it.

fn is_command(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('!') || (line.starts_with(':') && !line.starts_with("::"))
}

/// evcxr takes commands only from the top of a cell.
pub fn commands(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.take_while(|line| is_command(line)).filter_map(|line| line.split_whitespace().next())
}

/// evcxr would run them while completing. Offsets are kept, and so is a command being typed.
pub fn without_commands(code: &str, cursor: usize) -> String {
    let mut kept = String::new();
    for line in code.split_inclusive('\n') {
        let text = line.trim_end_matches('\n');
        let is_being_typed = (kept.len()..=kept.len() + text.len()).contains(&cursor) && !text.contains(' ');
        if is_command(line) && !is_being_typed {
            kept += &" ".repeat(text.len());
            kept += &line[text.len()..];
        } else {
            kept += line;
        }
    }
    kept
}

/// Drops the placeholders for arguments, which only an editor with snippets can use.
pub fn plain_completions(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = all
        .filter(|code| !code.contains("evcxr") && !code.contains("Evcxr"))
        .map(|code| code.split(['(', '$']).next().unwrap_or_default().to_owned())
        .collect();
    names.sort();
    names.dedup();
    names
}

/// The path or method at the cursor, in the form that `:doc` takes.
pub fn name_at(code: &str, cursor: usize) -> Option<String> {
    let is_word = |next: char| next.is_alphanumeric() || next == '_';
    let (before, after) = code.split_at_checked(cursor)?;
    let word_end = after.find(|next| !is_word(next)).unwrap_or(after.len());
    let before = if word_end == 0 { before.trim_end_matches('(') } else { before };
    let start = before.trim_end_matches(|next| is_word(next) || ".:".contains(next)).len();
    let name = format!("{}{}", &before[start..], &after[..word_end]).trim_matches(['.', ':']).to_owned();
    let is_call = code[start..].trim_start_matches(|next| is_word(next) || ".:".contains(next)).starts_with('(');
    (!name.is_empty()).then(|| if name.contains('.') && is_call { name + "(" } else { name })
}

/// A line that would be right only at the top of a cell, with two % signs.
pub fn is_magic(line: &str) -> bool {
    ["%cuda", "%%cuda", "%program", "%%program", "%exercise", "%%exercise"]
        .contains(&line.split_whitespace().next().unwrap_or_default())
}

/// Whether a console should run a text, or wait for more.
pub enum Completeness {
    Complete,
    Incomplete,
    Invalid,
}

pub fn completeness(code: &str) -> Completeness {
    if code.trim_start().starts_with("%%") {
        return if code.ends_with("\n\n") { Completeness::Complete } else { Completeness::Incomplete };
    }
    let code = without_commands(code, usize::MAX);
    let error = code.parse::<proc_macro2::TokenStream>().err();
    match error.and_then(|error| code.get(error.span().byte_range().start..)) {
        None => Completeness::Complete,
        Some(rest) if rest.starts_with([')', ']', '}']) => Completeness::Invalid,
        Some(_) => Completeness::Incomplete,
    }
}
