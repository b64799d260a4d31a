//! Exit statuses. Success is 0.

/// The user's own code is wrong.
pub const WRONG: u8 = 1;
/// Any other failure.
pub const FAILED: u8 = 2;

pub fn status_of(error: &anyhow::Error) -> u8 {
    if error.downcast_ref().is_some_and(warpbook::Error::is_mistake) { WRONG } else { FAILED }
}
