//! Several source files, with one numbering for all their lines.
//!
//! A finding, a counter and an instruction each know a single line number. In a program of several
//! files, the numbers of the second file go on from the last line of the first, and so on.

use super::listing::Listing;

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

#[derive(Clone, Debug)]
struct File {
    listing: Listing,
    lines_before: u32,
}

/// A line, as its own file numbers it.
#[derive(Clone, Debug)]
pub struct Site {
    pub file: Listing,
    pub line: u32,
}

impl Sources {
    pub fn of(listing: &Listing) -> Sources {
        Sources { files: vec![File { listing: listing.clone(), lines_before: 0 }] }
    }

    /// Adds a file unless one has its name. Returns how many lines come before it.
    pub fn include(&mut self, listing: &Listing) -> u32 {
        if let Some(known) = self.files.iter().find(|file| file.listing.name == listing.name) {
            return known.lines_before;
        }
        let lines_before = self.files.last().map_or(0, |last| last.lines_before + last.line_count());
        self.files.push(File { listing: listing.clone(), lines_before });
        lines_before
    }

    /// `None` for line 0, which is library code.
    pub fn locate(&self, line: u32) -> Option<Site> {
        let file = self.files.iter().rfind(|file| file.lines_before < line)?;
        Some(Site { file: file.listing.clone(), line: line - file.lines_before })
    }

    /// What follows the word "line": `7` in the first file, and `7 of tile.cuh` in another.
    pub fn name_line(&self, line: u32) -> String {
        match self.locate(line) {
            Some(site) if site.line != line => format!("{} of {}", site.line, site.file.name),
            _ => line.to_string(),
        }
    }

    /// One text, whose lines have the common numbers.
    pub fn joined(&self) -> String {
        self.files.iter().map(|file| &*file.listing.text).collect::<Vec<_>>().join("\n")
    }
}

impl File {
    /// With whatever follows the last line break.
    fn line_count(&self) -> u32 {
        self.listing.text.matches('\n').count() as u32 + 1
    }
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file.name, self.line)
    }
}
