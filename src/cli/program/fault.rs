//! A finding in a whole program, whose lines may be in several files, of the host's and of kernels'.

use serde::Serialize;
use std::collections::BTreeSet;
use warpbook::internal::Rich;
use warpbook::internal::runtime::{Site, Sources};
use warpbook::{Finding, FindingKind, Report, Show};

#[derive(Clone)]
pub struct Fault {
    /// Its lines count in `sources`.
    pub finding: Finding,
    pub sources: Sources,
}

/// A finding as `launch --json` gives it, with each line as its own file numbers it.
#[derive(Serialize)]
pub struct Published {
    #[serde(flatten)]
    finding: Finding,
    /// For each label.
    files: Vec<Option<String>>,
}

impl Fault {
    pub fn new(kind: FindingKind, message: impl Into<String>, help: impl Into<String>) -> Fault {
        Fault { finding: Finding::new(kind, message, help), sources: Sources::default() }
    }

    /// Where it happens. With no site, the label is shown as a note.
    pub fn at(mut self, site: Option<Site>, label: impl Into<String>) -> Fault {
        let line = site.map_or(0, |site| self.sources.include(&site.file) + site.line);
        Fault { finding: self.finding.at(line, label), ..self }
    }

    /// A line that led to it. With no site, it is left out.
    pub fn after(self, site: Option<Site>, label: impl Into<String>) -> Fault {
        if site.is_none() {
            return self;
        }
        let mut fault = self.at(site, label);
        // A report is headed by the place of its last label.
        fault.finding.labels.rotate_right(1);
        fault
    }

    pub fn note(self, note: impl Into<String>) -> Fault {
        Fault { finding: self.finding.note(note), ..self }
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.finding.labels.iter().filter_map(|(line, _)| self.sources.locate(*line))
    }

    /// Where it happens.
    pub fn site(&self) -> Option<Site> {
        self.sites().last()
    }

    pub fn rich(&self) -> Vec<Rich> {
        Report::across(self.sources.clone(), vec![self.finding.clone()]).iter().flat_map(Show::outputs).collect()
    }

    pub fn published(&self) -> Published {
        let mut finding = self.finding.clone();
        let mut files = Vec::new();
        for (line, _) in &mut finding.labels {
            let site = self.sources.locate(*line);
            *line = site.as_ref().map_or(0, |site| site.line);
            files.push(site.map(|site| site.file.name));
        }
        let lines: BTreeSet<u32> = finding.labels.iter().map(|(line, _)| *line).filter(|&line| line > 0).collect();
        finding.lines = lines.into_iter().collect();
        Published { finding, files }
    }
}
