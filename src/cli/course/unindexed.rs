//! Keeps hints and solutions out of the book's search.
//!
//! mdBook indexes all of a page's text but its scripts'. So that HTML passes through mdBook inside
//! a script, and is taken out again afterwards. Stock mdBook has no such second step, so the script
//! can also put the HTML in its own place.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

const START: &str = "<script>document.currentScript.outerHTML = new TextDecoder().decode(Uint8Array.from(atob('";
const END: &str = "'), (byte) => byte.charCodeAt(0)))</script>";

pub fn hide(html: &str) -> String {
    format!("{START}{}{END}", STANDARD.encode(html))
}

/// Undoes every [`hide`] in a page.
pub fn reveal(page: &str) -> String {
    let mut revealed = String::new();
    let mut rest = page;
    while let Some((before, hidden)) = rest.split_once(START)
        && let Some((encoded, after)) = hidden.split_once(END)
        && let Ok(html) = STANDARD.decode(encoded)
    {
        revealed += before;
        revealed += &String::from_utf8_lossy(&html);
        rest = after;
    }
    revealed + rest
}
