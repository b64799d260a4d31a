//! Collects findings, counts repeats, and tells a fault from its consequences.

use crate::report::finding::{Finding, FindingKind as Kind};
use crate::sim::address::Object;
use crate::sim::limits;

/// Findings with the same kind, lines and array are one finding.
pub type Key = (Kind, [u32; 2], u64);

const MOST_KEPT: usize = 64;
const MOST_SHOWN: usize = 4;

#[derive(Default)]
pub struct Log {
    entries: Vec<(Key, Finding)>,
    first_fault_at: Option<u64>,
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Counts more cases of a known finding. Returns false if it is new.
    pub fn repeat(&mut self, key: Key, count: u32) -> bool {
        let known = self
            .entries
            .iter_mut()
            .find(|(known, _)| *known == key)
            .map(|(_, finding)| finding.repeats += u64::from(count));
        known.is_some() || self.entries.iter().filter(|(known, _)| known.0 == key.0).count() >= MOST_KEPT
    }

    pub fn insert(&mut self, key: Key, finding: Finding, count: u32) {
        self.entries.push((key, Finding { repeats: u64::from(count) - 1, ..finding }));
    }

    pub fn add(&mut self, finding: Finding, array: u64, count: u32) {
        let line = |line: Option<&u32>| line.copied().unwrap_or(0);
        let key = (finding.kind, [line(finding.lines.first()), line(finding.lines.last())], array);
        if !self.repeat(key, count) {
            self.insert(key, finding, count);
        }
    }

    pub fn has_seen_enough(&mut self, steps: u64) -> bool {
        !self.is_empty() && steps - *self.first_fault_at.get_or_insert(steps) > limits::STEPS_AFTER_FAULT
    }

    /// The findings of the one kind that the others could follow from.
    pub fn root_causes(self, ran_to_the_end: bool) -> Vec<Finding> {
        let Some(&((first, _, array), _)) = self.entries.first() else { return Vec::new() };
        let has = |kind| self.entries.iter().any(|(key, _)| key.0 == kind);
        let raced_on = |array| self.entries.iter().any(|(key, _)| key.0 == Kind::Race && key.2 == array);
        let overran = |array| self.entries.iter().any(|(key, _)| key.0 == Kind::OutOfBounds && key.2 == array);
        let is_stale_read = |(key, finding): &(Key, Finding)| {
            key.0 == Kind::Race
                && matches!(Object::of(key.2), Object::Shared(_))
                && !overran(key.2)
                && finding.message.contains("read")
        };
        let root = match first {
            // Threads that miss a barrier race with the others before anyone notices that they missed it.
            Kind::Race | Kind::Uninitialised if has(Kind::DivergentBarrier) && (first == Kind::Race || array != 0) => {
                Kind::DivergentBarrier
            }
            // A value that was raced on in one array may index another.
            Kind::Race | Kind::OutOfBounds if self.entries.iter().any(is_stale_read) => Kind::Race,
            // Threads past the end of a row trample the next row before any leaves the array.
            Kind::Race if has(Kind::OutOfBounds) && !has(Kind::Uninitialised) => Kind::OutOfBounds,
            // When the reader happens to run first, the race shows only once the writer has run.
            Kind::Uninitialised if raced_on(array) => Kind::Race,
            Kind::Assertion | Kind::EndlessLoop if has(Kind::Race) => Kind::Race,
            _ => first,
        };
        let mut findings: Vec<_> =
            self.entries.into_iter().map(|(_, finding)| finding).filter(|finding| finding.kind == root).collect();
        let hidden = findings.split_off(findings.len().min(MOST_SHOWN)).len();
        for finding in findings.iter_mut().filter(|finding| finding.repeats > 0) {
            let times = if finding.repeats == 1 { "time" } else { "times" };
            finding.notes.push(format!(
                "this happens {}{} more {times}",
                if ran_to_the_end { "" } else { "at least " },
                finding.repeats
            ));
        }
        if let (Some(last), 1..) = (findings.last_mut(), hidden) {
            last.notes.push(format!("{hidden} more findings of this kind are not shown"));
        }
        findings
    }
}
