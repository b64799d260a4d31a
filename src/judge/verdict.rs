//! The result of a check, as plain data, and its renderings.

use crate::report::{Rich, escape, significant};
use serde::{Deserialize, Serialize};
use std::fmt;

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
    pub notes: Vec<String>,
}

/// A verdict as `check --json` prints it.
#[derive(Serialize)]
struct Published<'a> {
    passed: bool,
    diagnosis: Option<&'a str>,
    message: String,
    printed: &'a str,
    timing: Option<&'a Timing>,
    notes: &'a [String],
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
        let mut html = format!(
            "<p class=\"{class}\" style=\"white-space:pre-wrap\"><strong>{}</strong> {}</p>",
            escape(&headline),
            escape(&summary)
        );
        if let Some(detail) = &self.detail {
            text += &format!("\n\n{}", detail.text);
            html += &detail.to_html();
        }
        Rich::html(text, html)
    }

    pub fn to_json(&self) -> serde_json::Value {
        let published = Published {
            passed: self.passed(),
            diagnosis: self.diagnosis.as_deref(),
            message: self.rich().text,
            printed: &self.printed,
            timing: self.timing.as_ref(),
            notes: &self.notes,
        };
        serde_json::to_value(published).expect("it holds only text, numbers and lists")
    }
}

/// What a passing answer took at full size on a real GPU.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    pub card: String,
    pub case: String,
    pub answer_ms: f64,
    pub solution_ms: f64,
    pub library: Option<LibraryTime>,
}

/// A library's time for the same work. In JSON it is `[name, ms]`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "(String, f64)", into = "(String, f64)")]
pub struct LibraryTime {
    pub name: String,
    pub ms: f64,
}

impl From<(String, f64)> for LibraryTime {
    fn from((name, ms): (String, f64)) -> LibraryTime {
        LibraryTime { name, ms }
    }
}

impl From<LibraryTime> for (String, f64) {
    fn from(time: LibraryTime) -> (String, f64) {
        (time.name, time.ms)
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Measured on {}, with {}:", self.card, self.case)?;
        write!(f, "\n  your kernel: {} ms", significant(self.answer_ms))?;
        write!(f, "\n  the solution: {} ms", significant(self.solution_ms))?;
        if let Some(library) = &self.library {
            write!(f, "\n  {}: {} ms", library.name, significant(library.ms))?;
        }
        Ok(())
    }
}
