//! Tells a fault from its consequences.
//!
//! One mistake often gives findings of several kinds, and the first to be seen need not be the
//! cause. The learner is shown only the kind that the others could follow from.

use super::log::{Key, Log};
use crate::report::finding::{Finding, FindingKind as Kind};
use crate::sim::address::Object;

const MOST_SHOWN: usize = 4;

/// The findings to show, with notes that count the rest.
pub fn root_causes(log: Log, ran_to_the_end: bool) -> Vec<Finding> {
    let keys: Vec<Key> = log.entries.iter().map(|entry| entry.key).collect();
    let Some(root) = root_kind(&keys) else { return Vec::new() };
    let mut findings: Vec<Finding> = log.entries.into_iter().map(|entry| entry.finding).collect();
    findings.retain(|finding| finding.kind == root);
    let hidden = findings.len().saturating_sub(MOST_SHOWN);
    findings.truncate(MOST_SHOWN);

    let at_least = if ran_to_the_end { "" } else { "at least " };
    for finding in &mut findings {
        match finding.repeats {
            0 => {}
            1 => finding.notes.push(format!("this happens {at_least}1 more time")),
            repeats => finding.notes.push(format!("this happens {at_least}{repeats} more times")),
        }
    }
    if hidden > 0 {
        findings[MOST_SHOWN - 1].notes.push(format!("{hidden} more findings of this kind are not shown"));
    }
    findings
}

fn root_kind(keys: &[Key]) -> Option<Kind> {
    let first = keys.first()?;
    let has = |kind| keys.iter().any(|key| key.kind == kind);
    let has_in = |kind, array| keys.iter().any(|key| key.kind == kind && key.array == array);
    let is_shared_race_within_bounds = |key: &Key| {
        key.kind == Kind::Race && matches!(key.array, Some(Object::Shared(_))) && !has_in(Kind::OutOfBounds, key.array)
    };
    Some(match first.kind {
        // Threads that miss a barrier race with the others before anyone notices that they missed it.
        Kind::Race if has(Kind::DivergentBarrier) => Kind::DivergentBarrier,
        // They may also read an array before the others have filled it.
        Kind::Uninitialised if first.array.is_some() && has(Kind::DivergentBarrier) => Kind::DivergentBarrier,
        // A value that was raced on in one array may index another.
        Kind::Race | Kind::OutOfBounds if keys.iter().any(is_shared_race_within_bounds) => Kind::Race,
        // Threads past the end of a row trample the next row before any leaves the array.
        Kind::Race if has(Kind::OutOfBounds) && !has(Kind::Uninitialised) => Kind::OutOfBounds,
        // When the reader happens to run first, the race shows only once the writer has run.
        Kind::Uninitialised if has_in(Kind::Race, first.array) => Kind::Race,
        Kind::Assertion | Kind::EndlessLoop if has(Kind::Race) => Kind::Race,
        kind => kind,
    })
}
