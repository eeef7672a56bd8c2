//! A new value for a setting whose definition is a row of a sheet.

use std::sync::Arc;

use crate::scenario::file::origin::SheetRow;
use crate::setting::Design;
use crate::setting::path::{Owner, Path};
use crate::sheet::{SheetCell, Source};
use crate::value::{Value, name};
use crate::words::{listing, printable};

pub struct SheetEdit<'a> {
    pub row: &'a SheetRow,
    pub path: &'a Path,
    pub value: &'a Value,
    /// Several if a list is spread over columns, and none if the sheet has no column for it.
    pub cells: Vec<SheetCell>,
}

impl<'a> SheetEdit<'a> {
    pub fn of(design: &'a Design, path: &'a Path, value: &'a Value) -> Option<Self> {
        let Owner::Definition(section, name) = &path.owner else { return None };
        let row = design.origins.rows.get(&(*section, name.clone()))?;
        let places = row.reading.places.get(path.key()).into_iter().flatten();
        Some(Self { row, path, value, cells: places.map(|&place| row.line.cell(place)).collect() })
    }

    pub fn source(&self) -> Arc<Source> {
        self.row.line.cell(0).source
    }

    /// What each cell is to hold. A list gives a name to each, and the rest to the last.
    pub fn contents(&self) -> Vec<(&SheetCell, Value)> {
        let names = Vec::from_iter(self.value.as_text().into_iter().flat_map(name::split));
        let content = |index: usize| {
            let end = if index + 1 == self.cells.len() { names.len() } else { index + 1 };
            match names.get(index..end) {
                _ if index == 0 && (self.cells.len() == 1 || names.is_empty()) => {
                    self.value.clone()
                }
                Some(share @ [_, ..]) => Value::Text(name::joined(share)),
                _ => "".into(),
            }
        };
        self.cells.iter().zip((0..).map(content)).collect()
    }

    /// Such as "cell C7 of tab Heroes in game.xlsx".
    pub fn place(&self) -> String {
        let source = self.source();
        let file = source.path.file_name().unwrap_or_default().to_string_lossy();
        let tab = source.tab.as_ref().map(|tab| format!("tab {tab} in ")).unwrap_or_default();
        let cells = match listing(self.cells.iter().map(SheetCell::address), usize::MAX) {
            _ if self.cells.is_empty() => format!("a new {}", source.nouns()[1]),
            one if self.cells.len() == 1 => format!("cell {one}"),
            several => format!("cells {several}"),
        };
        printable(&format!("{cells} of {tab}{file}"))
    }
}
