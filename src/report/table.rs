//! Tables of text.

use super::{Rich, Show, escape};

#[derive(Clone)]
pub struct Table {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// See [`Rich::shows_recording`].
    pub(crate) shows_recording: bool,
}

impl Table {
    pub fn new(title: &str, header: &[&str]) -> Table {
        Table {
            title: title.into(),
            header: header.iter().map(ToString::to_string).collect(),
            rows: Vec::new(),
            shows_recording: false,
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    pub(crate) fn of_properties(title: &str, rows: impl IntoIterator<Item = (&'static str, String)>) -> Table {
        Table {
            rows: rows.into_iter().map(|(name, value)| vec![name.into(), value]).collect(),
            ..Table::new(title, &[])
        }
    }

    fn is_numeric(&self, column: usize) -> bool {
        let number = |cell: &String| {
            cell.trim_end_matches(['%', 'x']).replace(',', "").parse::<f64>().is_ok() || cell.is_empty()
        };
        !self.header.is_empty() && self.rows.iter().filter_map(|row| row.get(column)).all(number)
    }
}

impl Show for Table {
    fn outputs(&self) -> Vec<Rich> {
        let all: Vec<_> =
            Some(&self.header).filter(|header| !header.is_empty()).into_iter().chain(&self.rows).collect();
        let width = |column: usize| {
            all.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count().min(200)).max().unwrap_or(0)
        };
        let columns: Vec<_> = (0..all.iter().map(|row| row.len()).max().unwrap_or(0))
            .map(|column| (width(column), self.is_numeric(column)))
            .collect();
        let (mut text, mut html) =
            (self.title.clone(), format!("<table class=\"wb-table\"><caption>{}</caption>", escape(&self.title)));
        for (index, row) in all.iter().enumerate() {
            let (tag, open, close) =
                if index == 0 && !self.header.is_empty() { ("th", "<thead>", "</thead>") } else { ("td", "", "") };
            let mut line = String::from("\n");
            html += &format!("{open}<tr>");
            for (cell, &(width, numeric)) in row.iter().zip(&columns) {
                line += &if numeric { format!("  {cell:>width$}") } else { format!("  {cell:width$}") };
                html += &format!(
                    "<{tag} style=\"text-align:{}\">{}</{tag}>",
                    if numeric { "right" } else { "left" },
                    escape(cell)
                );
            }
            text += line.trim_end();
            html += &format!("</tr>{close}");
        }
        vec![Rich { shows_recording: self.shows_recording, ..Rich::html(text, html + "</table>") }]
    }
}
