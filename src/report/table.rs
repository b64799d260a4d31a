//! Tables of text.

use super::{Rich, Show, escape};

/// One very long cell does not widen its whole column beyond this.
const MOST_PADDING: usize = 200;

#[derive(Clone)]
pub struct Table {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// See [`Rich::shows_recording`].
    pub(crate) shows_recording: bool,
}

impl Table {
    /// The caption, or else each row, says where the numbers came from.
    pub(crate) fn captioned(caption: &str, header: &[&str]) -> Table {
        Table {
            title: caption.into(),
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
            ..Table::captioned(title, &[])
        }
    }

    fn is_numeric(&self, column: usize) -> bool {
        let number = |cell: &String| {
            cell.trim_end_matches(['%', 'x']).replace(',', "").parse::<f64>().is_ok() || cell.is_empty()
        };
        !self.header.is_empty() && self.rows.iter().filter_map(|row| row.get(column)).all(number)
    }
}

struct Column {
    width: usize,
    /// Numbers are set to the right.
    is_numeric: bool,
}

impl Table {
    /// The header, if there is one, and then the rows.
    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        Some(&self.header).filter(|header| !header.is_empty()).into_iter().chain(&self.rows)
    }

    fn columns(&self) -> Vec<Column> {
        let column = |index: usize| {
            let widths = self.lines().filter_map(|line| line.get(index)).map(|cell| cell.chars().count());
            Column { width: widths.max().unwrap_or(0).min(MOST_PADDING), is_numeric: self.is_numeric(index) }
        };
        (0..self.lines().map(Vec::len).max().unwrap_or(0)).map(column).collect()
    }

    fn text(&self, columns: &[Column]) -> String {
        let mut text = self.title.clone();
        for cells in self.lines() {
            let mut line = String::from("\n");
            for (cell, &Column { width, is_numeric }) in cells.iter().zip(columns) {
                line += &if is_numeric { format!("  {cell:>width$}") } else { format!("  {cell:width$}") };
            }
            text += line.trim_end();
        }
        text
    }

    fn html(&self, columns: &[Column]) -> String {
        let row = |tag: &str, cells: &[String]| {
            let mut html = String::from("<tr>");
            for (cell, column) in cells.iter().zip(columns) {
                let side = if column.is_numeric { "right" } else { "left" };
                html += &format!(r#"<{tag} style="text-align:{side}">{}</{tag}>"#, escape(cell));
            }
            html + "</tr>"
        };
        let mut html = format!(r#"<table class="wb-table"><caption>{}</caption>"#, escape(&self.title));
        if !self.header.is_empty() {
            html += &format!("<thead>{}</thead>", row("th", &self.header));
        }
        html.extend(self.rows.iter().map(|cells| row("td", cells)));
        html + "</table>"
    }
}

impl Show for Table {
    fn outputs(&self) -> Vec<Rich> {
        let columns = self.columns();
        vec![Rich { shows_recording: self.shows_recording, ..Rich::html(self.text(&columns), self.html(&columns)) }]
    }
}
