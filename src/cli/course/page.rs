//! A lesson as Markdown with HTML in place of its cells, which the book's script brings to life.

use super::lesson::with_minutes;
use super::recording::Shown;
use super::{Catalogue, Cell, Exercise, Kind, Lesson, Output, Part};
use crate::cli::host::{embedded, files};
use anyhow::Result;
use pulldown_cmark::{Options, Parser};
use warpbook::internal::escape;

pub fn markdown(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(text, Options::ENABLE_TABLES));
    html
}

pub fn solution_html(exercise: &Exercise) -> String {
    format!(
        "<pre><code class=\"language-{}\">{}</code></pre>{}",
        exercise.language(),
        escape(exercise.solution.trim_end()),
        markdown(&exercise.explanation)
    )
}

/// `shown` has an entry for every cell.
pub fn render(lesson: &Lesson, shown: &[Shown], catalogue: &Catalogue) -> Result<String> {
    let bar = if shown.is_empty() {
        String::new()
    } else {
        format!("<div class=\"wb-lesson\" data-lesson=\"{}\"></div>\n\n", escape(&lesson.id))
    };
    let (mut page, mut index) = (String::new(), 0);
    for part in &lesson.parts {
        match part {
            Part::Text(text) => {
                page += &with_minutes(text, |minutes| {
                    format!("<p class=\"wb-minutes\">About {} minutes</p>", escape(minutes))
                })
            }
            Part::Cell(cell) => {
                // A blank line would end the HTML block.
                page += &format!("\n{}\n\n", cell_html(cell, index, &shown[index], catalogue)?.replace('\n', "&#10;"));
                index += 1;
            }
        }
    }
    let after_title = page.strip_prefix("# ").and_then(|_| page.find('\n')).map_or(0, |end| end + 1);
    page.insert_str(after_title, &format!("\n{bar}"));
    Ok(page)
}

fn cell_html(cell: &Cell, index: usize, shown: &Shown, catalogue: &Catalogue) -> Result<String> {
    let label = if shown.label.is_empty() {
        String::new()
    } else {
        format!("<p class=\"wb-origin\">{}</p>", escape(&shown.label))
    };
    let outputs = match shown.outputs.iter().map(Output::to_html).collect::<String>() {
        outputs if outputs.is_empty() => outputs,
        outputs => format!(
            "<div class=\"wb-recorded{}\">{label}{outputs}</div>",
            if shown.is_stale { " wb-stale" } else { "" }
        ),
    };
    let element = |kind: &str, language: &str, source: &str, extra: &str| {
        let key = files::fingerprint([source]);
        format!(
            "<div class=\"wb-cell\" data-cell=\"{index}\" data-kind=\"{kind}\" data-language=\"{language}\" data-key=\"{key}\"{extra}>\
             <pre><code class=\"nohighlight\">{}</code></pre>{outputs}</div>",
            escape(source.trim_end())
        )
    };
    let exercise = match &cell.kind {
        Kind::Rust => return Ok(element("rust", "rust", &cell.source, "")),
        Kind::Cuda => return Ok(element("cuda", "cpp", &cell.source, "")),
        Kind::Exercise { id, .. } => catalogue.get(id)?,
    };
    let (id, about) = (escape(&exercise.id), &exercise.about);
    let hints = (1..).zip(&about.hints).map(|(number, hint)| {
        format!("<details class=\"wb-hint\"><summary>Hint {number}</summary>{}</details>", markdown(hint))
    });
    let source = if cell.source.is_empty() { &exercise.starter } else { &cell.source };
    Ok(format!(
        "<section class=\"wb-exercise\"><h3 id=\"exercise-{id}\">Exercise: {}</h3><p class=\"wb-minutes\"><code>{id}</code>, about {} minutes</p>{}{}{}\
         <details class=\"wb-solution\"><summary>Solution</summary>{}</details></section>",
        escape(&about.title),
        about.minutes,
        markdown(&exercise.task),
        element("exercise", exercise.language(), source, &format!(" data-exercise=\"{id}\"")),
        hints.collect::<String>(),
        solution_html(exercise)
    ))
}

/// A page that stands alone, for `warpbook run`.
pub fn report(lesson: &Lesson, shown: &[Shown], catalogue: &Catalogue, origin: &str) -> Result<String> {
    let style = ["colours", "outputs", "report"]
        .map(|name| embedded::text(&embedded::BOOK, format!("theme/styles/{name}.css")).unwrap_or_default())
        .concat();
    let body = markdown(&render(lesson, shown, catalogue)?).replace(".md\"", ".html\"");
    Ok(format!(
        "<!DOCTYPE html>\n<html lang=\"en\" class=\"light\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>{}</title><style>{style}</style><main class=\"content\"><p class=\"wb-origin\">{}</p>{body}</main></html>\n",
        escape(lesson.title()),
        escape(origin)
    ))
}
