//! Findings, laid out against the learner's source.

use super::{Rich, Show, escape};
use crate::report::finding::Finding;
use crate::report::listing::Listing;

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

    fn render(&self, finding: &Finding) -> (String, String) {
        let headline = format!("error[{}]: {}", finding.kind, finding.message);
        let width = finding.lines.last().map_or(1, |line| line.to_string().len());
        let margin = " ".repeat(width);
        let shown_at = finding.labels.last().map_or(0, |label| label.0);
        let (mut text, mut source) =
            (format!("{headline}\n{margin}--> {}:{shown_at}\n{margin} |\n", self.source.name), String::new());
        for &number in &finding.lines {
            let code: String = self
                .source
                .text
                .lines()
                .nth(number as usize - 1)
                .unwrap_or_default()
                .replace('\t', "    ")
                .chars()
                .take(400)
                .collect();
            let indent = " ".repeat(code.len() - code.trim_start_matches(' ').len());
            text += &format!("{number:width$} | {code}\n");
            source += &format!("<span class=\"wb-lineno\">{number:width$} |</span> {}\n", escape(&code));
            for (_, label) in finding.labels.iter().filter(|(line, _)| *line == number) {
                text += &format!("{margin} | {indent}{label}\n");
                source += &format!(
                    "<span class=\"wb-lineno\">{margin} |</span> {indent}<span class=\"wb-label\">{}</span>\n",
                    escape(label)
                );
            }
        }
        let mut html = format!(
            "<div class=\"wb-finding\"><p class=\"wb-headline\">{}</p><pre class=\"wb-source\">{source}</pre>",
            prose(&headline)
        );
        let unplaced = finding.labels.iter().filter(|(line, _)| *line == 0).map(|(_, label)| label);
        for (kind, line) in unplaced.chain(&finding.notes).map(|note| ("note", note)).chain([("help", &finding.help)]) {
            text += &format!("{margin} = {kind}: {line}\n");
            html += &format!("<p class=\"wb-{kind}\">{kind}: {}</p>", prose(line));
        }
        (text, html + "</div>")
    }
}

/// As HTML, with the names between backticks set as code.
fn prose(text: &str) -> String {
    let parts = text.split('`').map(escape).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("<code>{part}</code>") } else { part }).collect()
}

impl Show for Report {
    fn outputs(&self) -> Vec<Rich> {
        let (text, html): (Vec<_>, String) = self.findings.iter().map(|finding| self.render(finding)).unzip();
        vec![Rich::html(text.join("\n").trim_end(), html)]
    }
}
