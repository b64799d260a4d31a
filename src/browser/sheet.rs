//! A reply as it is written, piece by piece, in HTML and in text. All text is escaped here.

use super::course::Detail;
use super::protocol::{Reply, Status};
use crate::ir::{self, Diagnostic, Severity};
use crate::report::error::Error;
use crate::report::{Report, Rich, Show, escape};

#[derive(Default)]
pub struct Sheet {
    status: Status,
    html: String,
    paragraphs: Vec<String>,
    marks: Vec<Diagnostic>,
}

impl Sheet {
    pub fn of_error(error: &Error) -> Sheet {
        let mut sheet = Sheet::default();
        sheet.error(error);
        sheet
    }

    pub fn into_reply(self) -> Reply {
        let text = self.paragraphs.join("\n\n");
        Reply { status: self.status, html: self.html, text, marks: self.marks, verdict: None, signature: None }
    }

    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn paragraph(&mut self, class: &str, text: &str) {
        self.element("p", class, text);
    }

    pub fn note(&mut self, text: &str) {
        self.paragraph("wb-note", text);
    }

    /// Text whose lines and spaces matter.
    pub fn printed(&mut self, text: &str) {
        self.element("pre", "wb-text", text);
    }

    pub fn rich(&mut self, rich: &Rich) {
        self.html += &format!("<div class=\"wb-rich\">{}</div>", rich.to_html());
        self.paragraphs.push(rich.text.clone());
    }

    pub fn show(&mut self, value: &impl Show) {
        for rich in value.outputs() {
            self.rich(&rich);
        }
    }

    pub fn error(&mut self, error: &Error) {
        let status = Status::of(error);
        self.raise(status);
        if let Error::Compile(log) = error {
            self.mark_messages(log);
        }
        // A gap or a limit must not look like the reader's mistake.
        if status == Status::Wrong {
            self.element("pre", "wb-error", &error.to_string());
        } else {
            self.paragraph("wb-notice", &error.to_string());
        }
    }

    pub fn faults(&mut self, report: &Report) {
        self.raise(Status::Wrong);
        self.show(report);
        for finding in &report.findings {
            for &line in &finding.lines {
                self.mark(Diagnostic { severity: Severity::Error, line, column: 1, message: finding.message.clone() });
            }
        }
    }

    /// Marks the lines that the compiler's messages are about.
    pub fn mark_messages(&mut self, log: &str) {
        for diagnostic in ir::diagnostics(log) {
            self.mark(diagnostic);
        }
    }

    /// A part of the page for one launch.
    pub fn section(&mut self, write: impl FnOnce(&mut Sheet)) {
        self.html += "<div class=\"wb-launch\">";
        write(self);
        self.html += "</div>";
    }

    /// A part that the reader can fold away.
    pub fn folded(&mut self, title: &str, detail: Detail, write: impl FnOnce(&mut Sheet)) {
        let open = if detail == Detail::Open { " open" } else { "" };
        self.html += &format!("<details{open}><summary>{}</summary>", escape(title));
        write(self);
        self.html += "</details>";
    }

    fn mark(&mut self, mark: Diagnostic) {
        if !self.marks.iter().any(|known| known.line == mark.line && known.message == mark.message) {
            self.marks.push(mark);
        }
    }

    fn element(&mut self, tag: &str, class: &str, text: &str) {
        if !text.is_empty() {
            self.html += &format!("<{tag} class=\"{class}\">{}</{tag}>", escape(text));
            self.paragraphs.push(text.trim_end().into());
        }
    }
}
