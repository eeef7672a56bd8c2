//! Aligned tables for the terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::words::{percent_figure, printable};

/// The first `labels` columns are aligned left, and the rest, which are numbers, right.
pub struct TextTable {
    labels: usize,
    rows: Vec<Vec<String>>,
}

impl TextTable {
    pub fn new(labels: usize, header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut table = Self { labels, rows: Vec::new() };
        table.row(header);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(cells.into_iter().map(|cell| printable(cell.as_ref())).collect());
    }
}

impl fmt::Display for TextTable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max()
        };
        let widths: Vec<_> = (0..).map_while(width).collect();
        for row in &self.rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if column < self.labels {
                    format!("  {cell}{padding}")
                } else {
                    format!("  {padding}{cell}")
                }
            });
            writeln!(formatter, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}

pub fn percent(rate: f64) -> String {
    percent_figure(rate, 2) + "%"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_displayed_width() {
        let mut table = TextTable::new(1, ["id", "wins"]);
        table.row(["勇者", "5"]);
        assert_eq!(table.to_string(), "  id    wins\n  勇者     5\n");
    }
}
