//! One line of the doctor's report: what was looked at, what was found, and how to mend it.

use anyhow::Result;
use serde::Serialize;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// The course works, with less.
    Note,
    Problem,
}

#[derive(Serialize)]
pub struct Line {
    name: &'static str,
    status: Status,
    detail: String,
    fix: Option<String>,
}

impl Line {
    pub fn ok(name: &'static str, detail: impl Into<String>) -> Line {
        Line { name, status: Status::Ok, detail: detail.into(), fix: None }
    }

    /// If the look failed, the line gets the status `otherwise` and the fix.
    pub fn new(name: &'static str, found: Result<String>, otherwise: Status, fix: &str) -> Line {
        match found {
            Ok(detail) => Line::ok(name, detail),
            Err(why) => Line { name, status: otherwise, detail: format!("{why:#}"), fix: Some(fix.into()) },
        }
    }

    /// For something that the course cannot do without.
    pub fn required(name: &'static str, found: Result<String>, fix: &str) -> Line {
        Line::new(name, found, Status::Problem, fix)
    }

    pub fn optional(name: &'static str, found: Result<String>, fix: &str) -> Line {
        Line::new(name, found, Status::Note, fix)
    }

    pub fn is_problem(&self) -> bool {
        self.status == Status::Problem
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.status {
            Status::Ok => "ok",
            Status::Note => "note",
            Status::Problem => "PROBLEM",
        };
        write!(f, "{status:8}{:11}{}", self.name, self.detail)?;
        if let Some(fix) = &self.fix {
            write!(f, "\n{:19}fix: {fix}", "")?;
        }
        Ok(())
    }
}
