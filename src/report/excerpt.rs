//! Findings, laid out against the learner's source, as rustc lays out its errors.
//!
//! annotate-snippets draws the text. It has no HTML, so that form is built here.

use super::finding::Finding;
use super::listing::Listing;
use super::{Rich, Show, escape};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Generated code can have very long lines.
const MOST_CHARACTERS: usize = 400;

/// What the simulator found wrong with a launch.
#[derive(Clone)]
#[non_exhaustive]
pub struct Report {
    /// Never empty.
    pub findings: Vec<Finding>,
    source: Listing,
}

impl Report {
    pub(crate) fn new(source: &Listing, findings: Vec<Finding>) -> Option<Report> {
        (!findings.is_empty()).then(|| Report { findings, source: source.clone() })
    }

    fn text(&self, finding: &Finding) -> String {
        let title = Level::ERROR.primary_title(&finding.message).id(finding.kind.name());
        let mut group = Group::with_title(title);
        if let Some(&(line, _)) = finding.labels.iter().rfind(|&&(line, _)| line > 0) {
            group = group.element(Origin::path(&self.source.name).line(line as usize));
        }
        // A finding knows lines and not columns, so each label points to the start of its line's code.
        let mut marks = Vec::new();
        for (line, label) in &finding.labels {
            if let Some(start) = self.start_of_code(*line) {
                marks.push(AnnotationKind::Primary.span(start..start).label(label));
            }
        }
        if !marks.is_empty() {
            group = group.element(Snippet::source(&*self.source.text).annotations(marks));
        }
        for note in notes(finding) {
            group = group.element(Level::NOTE.message(note));
        }
        let text = Renderer::plain().render(&[group.element(Level::HELP.message(&finding.help))]);
        // The origin has named the file already, without a column. So the excerpt's own heading is empty.
        text.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n")
    }

    /// The byte at which a line's indentation ends.
    fn start_of_code(&self, number: u32) -> Option<usize> {
        let mut lines = self.source.text.split_inclusive('\n');
        let before: usize = lines.by_ref().take(number.checked_sub(1)? as usize).map(str::len).sum();
        let line = lines.next().unwrap_or_default();
        Some(before + line.len() - line.trim_start_matches([' ', '\t']).len())
    }

    fn html(&self, finding: &Finding) -> String {
        let headline = prose(&format!("error[{}]: {}", finding.kind, finding.message));
        let mut html = format!(r#"<div class="wb-finding"><p class="wb-headline">{headline}</p>"#);
        html += &format!(r#"<pre class="wb-source">{}</pre>"#, self.html_lines(finding));
        for note in notes(finding) {
            html += &format!(r#"<p class="wb-note">note: {}</p>"#, prose(note));
        }
        html + &format!(r#"<p class="wb-help">help: {}</p></div>"#, prose(&finding.help))
    }

    fn html_lines(&self, finding: &Finding) -> String {
        let width = finding.lines.last().map_or(1, |line| line.to_string().len());
        let margin = |number: &str| format!(r#"<span class="wb-lineno">{number:>width$} |</span>"#);
        let mut html = String::new();
        for &number in &finding.lines {
            let code: String = self.source.line(number).replace('\t', "    ").chars().take(MOST_CHARACTERS).collect();
            let indent = &code[..code.len() - code.trim_start_matches(' ').len()];
            html += &format!("{} {}\n", margin(&number.to_string()), escape(&code));
            for label in labels_on(finding, number) {
                html += &format!("{} {indent}<span class=\"wb-label\">{}</span>\n", margin(""), escape(label));
            }
        }
        html
    }
}

fn labels_on(finding: &Finding, number: u32) -> impl Iterator<Item = &String> {
    finding.labels.iter().filter(move |&&(line, _)| line == number).map(|(_, label)| label)
}

/// A label that has no line is shown as a note.
fn notes(finding: &Finding) -> impl Iterator<Item = &String> {
    labels_on(finding, 0).chain(&finding.notes)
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
