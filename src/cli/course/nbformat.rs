//! The parts of a notebook file that Jupyter's messages share.

use super::Output;
use base64::Engine;
use serde_json::{Value, json};
use warpbook::internal::{Rich, escape};

pub fn language() -> Value {
    json!({"name": "rust", "version": env!("CARGO_PKG_RUST_VERSION"), "mimetype": "text/x-rustsrc", "file_extension": ".rs", "pygments_lexer": "rust", "codemirror_mode": "rust"})
}

/// The message type and content for an output, which a notebook file shares. A result needs its cell's count.
pub fn content(output: &Output, count: Option<u32>) -> (&'static str, Value) {
    match output {
        Output::Stdout(text) => ("stream", json!({"name": "stdout", "text": text})),
        Output::Stderr(text) => ("stream", json!({"name": "stderr", "text": text})),
        // nbgrader gives no marks to a cell that writes to stderr.
        Output::Notice(_) => ("display_data", json!({"data": {"text/plain": output.to_text()}, "metadata": {}})),
        Output::Display(rich) if rich.is_result && count.is_some() => {
            ("execute_result", json!({"data": forms(rich), "metadata": {}, "execution_count": count}))
        }
        Output::Display(rich) => ("display_data", json!({"data": forms(rich), "metadata": {}})),
        Output::Error(rich) => (
            "error",
            json!({"ename": "Error", "evalue": rich.text.lines().next().unwrap_or_default(), "traceback": rich.text.lines().collect::<Vec<_>>()}),
        ),
    }
}

fn forms(rich: &Rich) -> Value {
    let mut forms = Value::Object(rich.other.clone());
    forms["text/plain"] = rich.text.as_str().into();
    if let Some(svg) = &rich.svg {
        // JupyterLab will not draw SVG from a notebook that it does not yet trust, but it will draw an image.
        let (data, title) = (
            base64::engine::general_purpose::STANDARD.encode(svg),
            escape(rich.text.lines().next().unwrap_or_default()),
        );
        (forms["image/svg+xml"], forms["text/html"]) =
            (svg.as_str().into(), format!("<img alt=\"{title}\" src=\"data:image/svg+xml;base64,{data}\">").into());
    } else if let Some(html) = &rich.html {
        forms["text/html"] = html.as_str().into();
    }
    forms
}
