//! The result of a check, as plain data, and its renderings.

use super::timing::Timing;
use crate::report::remark::Remark;
use crate::report::{Rich, escape};
use serde::{Deserialize, Serialize};

const MOST_PRINTED_LINES: usize = 40;
const MOST_BYTES_PER_LINE: usize = 400;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Verdict {
    /// `None` for a pass.
    pub diagnosis: Option<String>,
    pub summary: String,
    /// The finding, or the compiler's messages.
    pub detail: Option<Rich>,
    /// By the answer, in the case that failed.
    pub printed: String,
    pub timing: Option<Timing>,
    /// How an answer that passes could be better. A good answer has none.
    #[serde(default)]
    pub remarks: Vec<Remark>,
    /// News that is no judgement of the answer, such as a warning or a full queue.
    // A job that an older release sent calls them `notes`.
    #[serde(default, alias = "notes")]
    pub notices: Vec<String>,
}

/// A verdict as `check --json` prints it.
#[derive(Default, Serialize)]
pub struct Published {
    pub passed: bool,
    pub diagnosis: Option<String>,
    pub message: String,
    pub printed: String,
    pub timing: Option<Timing>,
    /// The remarks.
    pub notes: Vec<String>,
    pub notices: Vec<String>,
}

impl Published {
    /// For an answer that got no verdict. It has not passed, and has no diagnosis.
    pub fn unjudged(why: &anyhow::Error) -> Published {
        Published { message: format!("{why:#}"), ..Published::default() }
    }
}

impl Verdict {
    pub fn pass(summary: impl Into<String>) -> Verdict {
        Verdict { summary: summary.into(), ..Verdict::default() }
    }

    pub fn fail(code: &str, summary: impl Into<String>) -> Verdict {
        Verdict { diagnosis: Some(code.into()), ..Verdict::pass(summary) }
    }

    pub fn with_detail(self, text: impl ToString) -> Verdict {
        Verdict { detail: Some(Rich::text(text.to_string())), ..self }
    }

    /// Keeps only the start, since every thread may have printed.
    pub fn with_printed(self, text: &str) -> Verdict {
        let mut printed = String::new();
        for line in text.lines().take(MOST_PRINTED_LINES) {
            printed += &line[..line.floor_char_boundary(MOST_BYTES_PER_LINE)];
            printed += "\n";
        }
        let cut = text.lines().skip(MOST_PRINTED_LINES).count();
        if cut > 0 {
            printed += &format!("({cut} more lines were cut)\n");
        }
        Verdict { printed, ..self }
    }

    pub fn passed(&self) -> bool {
        self.diagnosis.is_none()
    }

    pub fn rich(&self) -> Rich {
        let class = if self.passed() { "wb-pass" } else { "wb-fail" };
        let headline = match &self.diagnosis {
            None => "Passed.".into(),
            Some(code) => format!("Not yet [{code}]."),
        };
        let summary = match &self.timing {
            None => self.summary.clone(),
            Some(timing) => format!("{}\n{timing}", self.summary),
        };
        let mut text = format!("{headline} {summary}");
        let mut html = paragraph(class, &headline, &summary);
        if let Some(detail) = &self.detail {
            text += &format!("\n\n{}", detail.text);
            html += &detail.to_html();
        }
        for remark in &self.remarks {
            let heading = format!("Remark [{}].", remark.code);
            text += &format!("\n\n{heading} {}", remark.text);
            html += &paragraph("wb-remark", &heading, &remark.text);
        }
        Rich::html(text, html)
    }

    pub fn published(&self) -> Published {
        Published {
            passed: self.passed(),
            diagnosis: self.diagnosis.clone(),
            message: self.rich().text,
            printed: self.printed.clone(),
            timing: self.timing.clone(),
            notes: self.remarks.iter().map(Remark::to_string).collect(),
            notices: self.notices.clone(),
        }
    }
}

/// The style is given here because a notebook does not have the book's style sheet.
fn paragraph(class: &str, heading: &str, text: &str) -> String {
    let heading = escape(heading);
    let text = escape(text);
    format!("<p class=\"{class}\" style=\"white-space:pre-wrap\"><strong>{heading}</strong> {text}</p>")
}
