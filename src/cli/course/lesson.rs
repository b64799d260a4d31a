//! A lesson is one Markdown file. The page, the notebook and the headless run all come from it.

use crate::cli::host::files;
use anyhow::{Result, bail};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Rust,
    Cuda,
    /// With `submit`, a pass is timed through the scheduler.
    Exercise {
        id: String,
        submit: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub kind: Kind,
    /// For an exercise in a lesson, this is empty.
    pub source: String,
}

impl Cell {
    /// Reads the `%%` line, if there is one.
    pub fn from_jupyter(code: &str) -> Result<Cell> {
        let code = files::clean(code);
        let Some(magic) = code.trim_start().strip_prefix("%%") else {
            return Ok(Cell { kind: Kind::Rust, source: code });
        };
        let (first, source) = magic.split_once('\n').unwrap_or((magic, ""));
        let kind = match first.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["cuda"] => Kind::Cuda,
            ["exercise", id] => Kind::Exercise { id: id.into(), submit: false },
            ["exercise", id, "--submit"] => Kind::Exercise { id: id.into(), submit: true },
            _ => bail!(
                "`%%{first}` is not known. A cell can start with a line `%%cuda`, `%%exercise NAME` or `%%exercise NAME --submit`"
            ),
        };
        Ok(Cell { kind, source: source.into() })
    }

    pub fn is_exercise(&self) -> bool {
        matches!(self.kind, Kind::Exercise { .. })
    }
}

pub enum Part {
    Text(String),
    Cell(Cell),
}

pub struct Lesson {
    pub id: String,
    pub parts: Vec<Part>,
    /// Where its images are.
    pub folder: PathBuf,
}

const MINUTES: (&str, &str) = ("<!-- minutes:", "-->");

impl Lesson {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.parts.iter().filter_map(|part| if let Part::Cell(cell) = part { Some(cell) } else { None })
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(text.as_str()) } else { None })
    }

    pub fn title(&self) -> &str {
        self.texts().flat_map(str::lines).find_map(|line| line.strip_prefix("# ")).unwrap_or(&self.id)
    }

    pub fn minutes(&self) -> Option<u32> {
        self.texts().find_map(|text| text.split_once(MINUTES.0)?.1.split_once(MINUTES.1)?.0.trim().parse().ok())
    }

    /// Copies the images that sit beside it, so that their links work from `folder` too.
    pub fn copy_images(&self, folder: &Path) -> Result<()> {
        for event in self.texts().flat_map(Parser::new) {
            let Event::Start(Tag::Image { dest_url, .. }) = event else { continue };
            let path = Path::new(&*dest_url);
            let is_beside = path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
            if let (true, Ok(image)) = (is_beside, std::fs::read(self.folder.join(path))) {
                files::write_new(&folder.join(path), image)?;
            }
        }
        Ok(())
    }
}

/// Puts `render`'s words in place of the comment that gives a lesson's minutes.
pub fn with_minutes(text: &str, render: impl Fn(&str) -> String) -> String {
    let found = text.split_once(MINUTES.0).and_then(|(before, rest)| Some((before, rest.split_once(MINUTES.1)?)));
    found.map_or(text.into(), |(before, (minutes, after))| format!("{before}{}{after}", render(minutes.trim())))
}

/// Only fences at the top level are cells, and `rust,ignore` is not one.
pub fn parse(text: &str) -> Vec<Part> {
    let (mut parts, mut done, mut depth) = (Vec::new(), 0, 0);
    let mut events = Parser::new(text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if depth == 0 => {
                let body =
                    events.by_ref().map(|(event, _)| event).take_while(|event| *event != Event::End(TagEnd::CodeBlock));
                let body: String = body
                    .filter_map(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None })
                    .collect();
                let cell = match info.trim().to_lowercase().as_str() {
                    "rust" => Cell { kind: Kind::Rust, source: body.trim_end().into() },
                    "cuda" => Cell { kind: Kind::Cuda, source: body.trim_end().into() },
                    "exercise" => Cell {
                        kind: Kind::Exercise { id: body.trim().to_lowercase(), submit: false },
                        source: String::new(),
                    },
                    _ => continue,
                };
                parts.extend([Part::Text(text[done..range.start].into()), Part::Cell(cell)]);
                done = range.end;
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    parts.push(Part::Text(text[done..].into()));
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_fences_are_cells() {
        let text = "# T\n<!-- minutes: 5 -->\n\n``` Rust \n1\n```\n\n> ```rust\n> 2\n> ```\n\n````text\n```cuda\n3\n```\n````\n\n```rust,ignore\n4\n```\n\n~~~cuda\n5\n~~~\n";
        let lesson = Lesson { id: "x".into(), parts: parse(text), folder: PathBuf::new() };
        let cells: Vec<_> = lesson.cells().map(|cell| (&cell.kind, cell.source.as_str())).collect();
        assert_eq!(cells, [(&Kind::Rust, "1"), (&Kind::Cuda, "5")]);
        assert_eq!((lesson.title(), lesson.minutes()), ("T", Some(5)));
    }
}
