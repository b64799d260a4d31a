//! Answers the questions that an editor asks while a cell is typed. They run nothing.
//!
//! Jupyter counts code points, and the session counts bytes.

use super::messages::{Completeness, Inspection, Matches};
use super::requests::AtCursor;
use crate::cli::course::nbformat::{Empty, Forms};
use crate::cli::session::{self, Session};
use warpbook::internal::Rich;

impl AtCursor {
    fn code_points(&self) -> usize {
        self.cursor_pos.unwrap_or(usize::MAX).min(self.code.chars().count())
    }

    fn bytes(&self) -> usize {
        self.code.chars().take(self.code_points()).map(char::len_utf8).sum()
    }
}

pub fn complete(session: &mut Session, asked: &AtCursor) -> Matches {
    let cursor = asked.code_points();
    let nothing = Matches { matches: Vec::new(), cursor_start: cursor, cursor_end: cursor, metadata: Empty {} };
    // Only plain Rust cells have completions.
    if asked.code.trim_start().starts_with("%%") {
        return nothing;
    }
    let Some(found) = session.complete(&asked.code, asked.bytes()) else { return nothing };
    let code_points_before = |offset| asked.code.get(..offset).map_or(cursor, |before: &str| before.chars().count());
    Matches {
        cursor_start: code_points_before(found.range.start),
        cursor_end: code_points_before(found.range.end),
        matches: found.matches,
        metadata: Empty {},
    }
}

pub fn inspect(session: &mut Session, asked: &AtCursor) -> Inspection {
    let found = session.inspect(&asked.code, asked.bytes());
    Inspection::new(found.map(|help| Forms::of(&Rich::html(help.text, help.html))))
}

pub fn completeness(code: &str) -> Completeness {
    match session::completeness(code) {
        session::Completeness::Complete => Completeness::Complete,
        session::Completeness::Incomplete => Completeness::Incomplete { indent: "    " },
        session::Completeness::Invalid => Completeness::Invalid,
    }
}
