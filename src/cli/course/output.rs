//! What a cell gives, as plain data.
//!
//! A session makes it, a recording stores it, and each front end shows it in its own way.

use serde::{Deserialize, Serialize};
use warpbook::internal::{Rich, escape};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Stdout(String),
    Stderr(String),
    /// From warpbook, not from the cell's code.
    Notice(String),
    Display(Rich),
    /// Why the cell failed.
    Error(Rich),
}

impl Output {
    pub fn to_html(&self) -> String {
        match self {
            Output::Stdout(text) => format!("<pre class=\"wb-text\">{}</pre>", escape(text)),
            Output::Stderr(text) => format!("<pre class=\"wb-text wb-stderr\">{}</pre>", escape(text)),
            Output::Notice(text) => format!("<p class=\"wb-notice\">{}</p>", escape(text)),
            Output::Display(rich) if rich.svg.is_none() && rich.html.is_none() => rich.to_html(),
            Output::Error(Rich { html: None, text, .. }) => format!("<pre class=\"wb-error\">{}</pre>", escape(text)),
            Output::Display(rich) | Output::Error(rich) => format!("<div class=\"wb-rich\">{}</div>", rich.to_html()),
        }
    }

    pub fn to_text(&self) -> String {
        match self {
            Output::Stdout(text) | Output::Stderr(text) => text.clone(),
            Output::Notice(text) => format!("note: {text}\n"),
            Output::Display(rich) | Output::Error(rich) => format!("{}\n", rich.text),
        }
    }

    /// The table, plot or value that it displays.
    pub fn display(&self) -> Option<&Rich> {
        match self {
            Output::Display(rich) => Some(rich),
            _ => None,
        }
    }

    /// Joins text that arrived in pieces.
    pub fn append_to(self, outputs: &mut Vec<Output>) {
        match (outputs.last_mut(), self) {
            (Some(Output::Stdout(text)), Output::Stdout(more)) => *text += &more,
            (Some(Output::Stderr(text)), Output::Stderr(more)) => *text += &more,
            (_, output) => outputs.push(output),
        }
    }
}
