//! Exit statuses. Success is 0.

/// The user's own code is wrong.
pub const WRONG: u8 = 1;
/// Any other failure.
pub const FAILED: u8 = 2;

pub fn status_of(error: &anyhow::Error) -> u8 {
    if error.downcast_ref().is_some_and(warpbook::Error::is_mistake) { WRONG } else { FAILED }
}

/// The last words of a command that failed.
pub fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        // A report has its own headlines.
        Some(warpbook::Error::Fault(_)) if error.chain().len() == 1 => error.to_string(),
        _ => format!("error: {error:#}"),
    }
}
