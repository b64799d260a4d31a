//! A compile error, laid out against the cell as rustc would lay it out against a file.

use super::evcxr_text::{Unkeepable, is_generated, without_generated};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use evcxr::CompilationError;

pub fn render(error: &CompilationError, code: &str) -> String {
    let message = error.message();
    let unkeepable = Unkeepable::read(&message);
    let headline = match &unkeepable {
        Some(variable) => variable.to_string(),
        None => without_generated(&message),
    };
    let mut title =
        Level::ERROR.primary_title(if headline.is_empty() { "this cell is not complete Rust" } else { &headline });
    if let Some(number) = error.code()
        && unkeepable.is_none()
    {
        title = title.id(number);
    }
    let mut group = Group::with_title(title);

    let mut marks = Vec::new();
    for mark in error.spanned_messages() {
        let Some(span) = &mark.span else { continue };
        let Some(start) = offset(code, span.start_line, span.start_column) else { continue };
        let end = offset(code, span.end_line, span.end_column).unwrap_or(code.len()).max(start);
        let kind = if mark.is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        marks.push(kind.span(start..end).label(Some(without_generated(&mark.label)).filter(|label| !label.is_empty())));
    }
    if !marks.is_empty() {
        group = group.element(Snippet::source(code).annotations(marks));
    }

    let helps = match unkeepable {
        Some(_) => vec![Unkeepable::HELP.into()],
        None => error.help(),
    };
    for help in helps.iter().filter(|help| !is_generated(help)) {
        group = group.element(Level::HELP.message(help.trim().replace("\n\n", ": ")));
    }
    Renderer::plain().render(&[group])
}

/// The byte at a line and a column, which count from 1. A column counts characters.
fn offset(code: &str, line: usize, column: usize) -> Option<usize> {
    let mut lines = code.split_inclusive('\n');
    let line_start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
    let text = lines.next()?.trim_end_matches('\n');
    Some(line_start + text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at))
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_count_characters_and_stop_at_the_end_of_their_line() {
        let code = "let é = 1;\nx";
        assert_eq!(super::offset(code, 1, 7), Some(7));
        assert_eq!(super::offset(code, 1, 99), Some(11));
        assert_eq!(super::offset(code, 2, 1), Some(12));
        assert_eq!(super::offset(code, 3, 1), None);
    }
}
