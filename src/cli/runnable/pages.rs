//! Adds to each page's head what its scripts need to know, and the line that starts them.

use super::launches::LiveCell;
use super::tools::Download;
use crate::cli::course::Catalogue;
use crate::cli::course::site::Files;
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use warpbook::internal::escape;

/// mdBook's own: every lesson at once, the sidebar's frame, and a page that may stand at any address.
const LEFT_ALONE: [&str; 3] = ["print.html", "toc.html", "404.html"];

/// The type `Site` in page/types.d.ts.
#[derive(Serialize)]
struct About<'a> {
    downloads: &'a [Download],
    exercises: &'a [Listed<'a>],
    /// The names of this page's cells that have launches, by their numbers.
    cells: BTreeMap<usize, &'a str>,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    title: &'a str,
    lesson: &'a str,
}

pub fn start_scripts(
    site: &mut Files,
    downloads: &[Download],
    catalogue: &Catalogue,
    cells: &[LiveCell],
) -> Result<()> {
    let mut exercises = Vec::new();
    for exercise in catalogue.0.iter().filter(|exercise| exercise.is_kernel()) {
        exercises.push(Listed { id: &exercise.id, title: &exercise.about.title, lesson: &exercise.about.lesson });
    }
    let is_our_style = |name: &&String| name.starts_with("runnable/") && name.ends_with(".css");
    let styles: Vec<String> = site.keys().filter(is_our_style).cloned().collect();
    for (name, contents) in site {
        if !name.ends_with(".html") || LEFT_ALONE.contains(&name.as_str()) {
            continue;
        }
        let page = String::from_utf8_lossy(contents).into_owned();
        // By the page's text and not its name, since index.html is a copy of the first chapter.
        let own_cells = cells.iter().filter(|cell| page.contains(&format!("data-lesson=\"{}\"", escape(&cell.lesson))));
        let cells = own_cells.map(|cell| (cell.index, cell.name.as_str())).collect();
        let about = serde_json::to_string(&About { downloads, exercises: &exercises, cells })?;

        let top = "../".repeat(name.matches('/').count());
        let mut head = format!("<meta name=\"warpbook-runnable\" content=\"{}\">\n", escape(&about));
        for style in &styles {
            head += &format!("<link rel=\"stylesheet\" href=\"{top}{style}\">\n");
        }
        head += &format!("<script type=\"module\" src=\"{top}runnable/main.js\"></script>\n</head>");
        *contents = page.replacen("</head>", &head, 1).into();
    }
    Ok(())
}
