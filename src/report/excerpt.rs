//! Findings, laid out against the learner's source, as rustc lays out its errors.
//!
//! annotate-snippets draws the text. It has no HTML, so that form is built here.

use super::finding::Finding;
use super::listing::Listing;
use super::sources::{Site, Sources};
use super::{Rich, Show, escape};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::collections::BTreeSet;

/// Generated code can have very long lines.
const MOST_CHARACTERS: usize = 400;

/// What the simulator found wrong with a launch.
#[derive(Clone)]
#[non_exhaustive]
pub struct Report {
    /// Never empty.
    pub findings: Vec<Finding>,
    sources: Sources,
}

/// What a finding says about the lines of one file.
struct Excerpt<'f> {
    file: Listing,
    labels: Vec<Label<'f>>,
}

struct Label<'f> {
    line: u32,
    text: &'f str,
}

impl Report {
    pub(crate) fn new(source: &Listing, findings: Vec<Finding>) -> Option<Report> {
        Report::across(Sources::of(source), findings)
    }

    #[doc(hidden)]
    pub fn across(sources: Sources, findings: Vec<Finding>) -> Option<Report> {
        (!findings.is_empty()).then_some(Report { findings, sources })
    }

    fn excerpts<'f>(&self, finding: &'f Finding) -> Vec<Excerpt<'f>> {
        let mut excerpts: Vec<Excerpt> = Vec::new();
        for (number, text) in &finding.labels {
            let Some(Site { file, line }) = self.sources.locate(*number) else { continue };
            let label = Label { line, text };
            match excerpts.iter_mut().find(|excerpt| excerpt.file.name == file.name) {
                Some(excerpt) => excerpt.labels.push(label),
                None => excerpts.push(Excerpt { file, labels: vec![label] }),
            }
        }
        excerpts
    }

    fn text(&self, finding: &Finding) -> String {
        let title = Level::ERROR.primary_title(&finding.message).id(finding.kind.name());
        let mut group = Group::with_title(title);
        let excerpts = self.excerpts(finding);
        for Excerpt { file, labels } in &excerpts {
            let last_line = labels.last().map_or(0, |label| label.line);
            group = group.element(Origin::path(&file.name).line(last_line as usize));
            // A finding knows lines and not columns, so each label points to the start of its line's code.
            let marks = labels.iter().map(|label| {
                let start = start_of_code(&file.text, label.line);
                AnnotationKind::Primary.span(start..start).label(label.text)
            });
            group = group.element(Snippet::source(&*file.text).annotations(marks));
        }
        for note in notes(finding) {
            group = group.element(Level::NOTE.message(note));
        }
        let text = Renderer::plain().render(&[group.element(Level::HELP.message(&finding.help))]);
        // The origin has named the file already, without a column. So the excerpt's own heading is empty.
        text.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n")
    }

    fn html(&self, finding: &Finding) -> String {
        let headline = prose(&format!("error[{}]: {}", finding.kind, finding.message));
        let mut html = format!(r#"<div class="wb-finding"><p class="wb-headline">{headline}</p>"#);
        let excerpts = self.excerpts(finding);
        for excerpt in &excerpts {
            let name = if excerpts.len() > 1 { escape(&excerpt.file.name) + "\n" } else { String::new() };
            html += &format!(r#"<pre class="wb-source">{name}{}</pre>"#, excerpt.html());
        }
        for note in notes(finding) {
            html += &format!(r#"<p class="wb-note">note: {}</p>"#, prose(note));
        }
        html + &format!(r#"<p class="wb-help">help: {}</p></div>"#, prose(&finding.help))
    }
}

impl Excerpt<'_> {
    fn html(&self) -> String {
        let lines: BTreeSet<u32> = self.labels.iter().map(|label| label.line).collect();
        let width = lines.last().map_or(1, |line| line.to_string().len());
        let margin = |number: &str| format!(r#"<span class="wb-lineno">{number:>width$} |</span>"#);
        let mut html = String::new();
        for number in lines {
            let code: String = self.file.line(number).replace('\t', "    ").chars().take(MOST_CHARACTERS).collect();
            let indent = &code[..code.len() - code.trim_start_matches(' ').len()];
            html += &format!("{} {}\n", margin(&number.to_string()), escape(&code));
            for label in self.labels.iter().filter(|label| label.line == number) {
                html += &format!("{} {indent}<span class=\"wb-label\">{}</span>\n", margin(""), escape(label.text));
            }
        }
        html
    }
}

/// The byte at which a line's indentation ends. Lines count from 1.
fn start_of_code(text: &str, number: u32) -> usize {
    let mut lines = text.split_inclusive('\n');
    let before: usize = lines.by_ref().take(number as usize - 1).map(str::len).sum();
    let line = lines.next().unwrap_or_default();
    before + line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// A label that has no line is shown as a note.
fn notes(finding: &Finding) -> impl Iterator<Item = &String> {
    finding.labels.iter().filter(|(line, _)| *line == 0).map(|(_, label)| label).chain(&finding.notes)
}

/// As HTML, with the names between backticks set as code.
fn prose(text: &str) -> String {
    let parts = text.split('`').map(escape).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("<code>{part}</code>") } else { part }).collect()
}

impl Show for Report {
    fn outputs(&self) -> Vec<Rich> {
        let texts: Vec<_> = self.findings.iter().map(|finding| self.text(finding)).collect();
        let html = self.findings.iter().map(|finding| self.html(finding)).collect();
        vec![Rich::html(texts.join("\n\n"), html)]
    }
}
