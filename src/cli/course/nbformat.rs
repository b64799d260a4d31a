//! An output as Jupyter has it.
//!
//! A notebook file and the kernel's messages share these shapes. Only the place of the type's name
//! differs: a file has it beside the other fields, and a message has it in its header.

use super::output::Output;
use base64::Engine;
use serde::Serialize;
use warpbook::internal::{Rich, escape};

/// `{}`, where the format asks for an object and we have nothing to say.
#[derive(Clone, Serialize)]
pub struct Empty {}

#[derive(Serialize)]
pub struct Language {
    name: &'static str,
    version: &'static str,
    mimetype: &'static str,
    file_extension: &'static str,
    pygments_lexer: &'static str,
    codemirror_mode: &'static str,
}

pub const LANGUAGE: Language = Language {
    name: "rust",
    version: env!("CARGO_PKG_RUST_VERSION"),
    mimetype: "text/x-rustsrc",
    file_extension: ".rs",
    pygments_lexer: "rust",
    codemirror_mode: "rust",
};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Content {
    Stream { name: &'static str, text: String },
    Display { data: Forms, metadata: Empty },
    Result { data: Forms, metadata: Empty, execution_count: u32 },
    Error(Failure),
}

impl Content {
    /// A cell's last value is a result only if the cell has a count. Otherwise it is a plain display.
    pub fn new(output: &Output, count: Option<u32>) -> Content {
        match output {
            Output::Stdout(text) => Content::Stream { name: "stdout", text: text.clone() },
            Output::Stderr(text) => Content::Stream { name: "stderr", text: text.clone() },
            // nbgrader gives no marks to a cell that writes to stderr.
            Output::Notice(_) => {
                Content::Display { data: Forms::of(&Rich::text(output.to_text())), metadata: Empty {} }
            }
            Output::Display(rich) => match count {
                Some(execution_count) if rich.is_result => {
                    Content::Result { data: Forms::of(rich), metadata: Empty {}, execution_count }
                }
                _ => Content::Display { data: Forms::of(rich), metadata: Empty {} },
            },
            Output::Error(rich) => Content::Error(Failure::new(&rich.text)),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Content::Stream { .. } => "stream",
            Content::Display { .. } => "display_data",
            Content::Result { .. } => "execute_result",
            Content::Error(_) => "error",
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Failure {
    ename: &'static str,
    evalue: String,
    traceback: Vec<String>,
}

impl Failure {
    pub fn new(text: &str) -> Failure {
        Failure { ename: "Error", evalue: first_line(text).into(), traceback: text.lines().map(String::from).collect() }
    }
}

/// One output in each form that it has, by MIME type. Jupyter shows the richest that it can.
#[derive(Serialize)]
pub struct Forms {
    #[serde(flatten)]
    other: serde_json::Map<String, serde_json::Value>,
    #[serde(rename = "text/plain")]
    text: String,
    #[serde(rename = "image/svg+xml", skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
    #[serde(rename = "text/html", skip_serializing_if = "Option::is_none")]
    html: Option<String>,
}

impl Forms {
    pub fn of(rich: &Rich) -> Forms {
        let html = match &rich.svg {
            Some(svg) => Some(as_image(svg, first_line(&rich.text))),
            None => rich.html.clone(),
        };
        Forms { other: rich.other.clone(), text: rich.text.clone(), svg: rich.svg.clone(), html }
    }
}

/// JupyterLab will not draw SVG from a notebook that it does not yet trust, but it will draw an image.
fn as_image(svg: &str, title: &str) -> String {
    let data = base64::engine::general_purpose::STANDARD.encode(svg);
    format!("<img alt=\"{}\" src=\"data:image/svg+xml;base64,{data}\">", escape(title))
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
