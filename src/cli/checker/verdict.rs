//! The result of a check, as plain data, and its renderings.

use super::timing::Timing;
use serde::{Deserialize, Serialize};
use warpbook::internal::{Rich, escape};

const MOST_PRINTED_LINES: usize = 40;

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

    pub fn with_printed(self, printed: &str) -> Verdict {
        let mut lines = printed.lines().map(|line| line[..line.floor_char_boundary(400)].to_owned() + "\n");
        let shown: String = lines.by_ref().take(MOST_PRINTED_LINES).collect();
        Verdict {
            printed: shown
                + &Some(lines.count())
                    .filter(|&more| more > 0)
                    .map(|more| format!("({more} more lines were cut)\n"))
                    .unwrap_or_default(),
            ..self
        }
    }

    pub fn passed(&self) -> bool {
        self.diagnosis.is_none()
    }

    pub fn rich(&self) -> Rich {
        let (class, word) = self
            .diagnosis
            .as_ref()
            .map_or(("wb-pass", "Passed.".into()), |code| ("wb-fail", format!("Not yet [{code}].")));
        let summary = self.timing.iter().fold(self.summary.clone(), |summary, timing| format!("{summary}\n{timing}"));
        let mut html = format!(
            "<p class=\"{class}\" style=\"white-space:pre-wrap\"><strong>{}</strong> {}</p>",
            escape(&word),
            escape(&summary)
        );
        html.extend(self.detail.iter().map(Rich::to_html));
        Rich::html(
            self.detail.iter().fold(format!("{word} {summary}"), |text, detail| format!("{text}\n\n{}", detail.text)),
            html,
        )
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({"passed": self.passed(), "diagnosis": self.diagnosis, "message": self.rich().text, "printed": self.printed, "timing": self.timing, "notes": self.notes})
    }
}
