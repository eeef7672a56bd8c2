//! Excel workbooks.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{LONGEST_CELL, MOST_COLUMNS, MOST_TITLE_ROWS, Row, Sheet, Vocabulary, oversized};
use crate::config::name;
use crate::config::problem::Problem;
use crate::model::limits::FILE_BYTES;
use crate::words::{all_of, quoted};

/// A workbook's XML is several times the size of the same rows as CSV.
const UNPACKED_BYTES: u64 = 4 * FILE_BYTES;
/// Each few bytes of the styles part become a large struct in memory.
const STYLE_BYTES: u64 = FILE_BYTES / 2;
const MOST_TABS: usize = 256;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn open(
    file: &str,
    bytes: &[u8],
    tab: Option<&str>,
    vocabulary: &Vocabulary,
) -> Result<Sheet, Problem> {
    check_archive(file, bytes)?;
    let workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let mut tabs = Tabs { file, workbook, budget: UNPACKED_BYTES as usize };
    let (tab, rows) = tabs.choose(tab, vocabulary)?;
    let rows = Box::new(rows.into_iter().map(Ok));
    Ok(Sheet { name: format!("{file}#{tab}"), rows, point_is_decimal: true, doubtful: false })
}

fn damaged(file: &str, error: impl Display) -> Problem {
    Problem::new(format!(
        "`{file}` cannot be read as an .xlsx workbook: {}",
        quoted(&error.to_string())
    ))
    .help("open it in a spreadsheet program, and save it as .xlsx or CSV")
}

fn too_large(file: &str) -> Problem {
    Problem::new(format!(
        "`{file}` is too large when unpacked: a workbook may hold {} MiB",
        UNPACKED_BYTES >> 20
    ))
    .help("save just the tab that is needed, as CSV")
}

/// Refuses a zip bomb before anything is unpacked. The declared sizes can be trusted, as the zip
/// reader stops at a part that outgrows its own.
fn check_archive(file: &str, bytes: &[u8]) -> Result<(), Problem> {
    let mut archive =
        zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    if archive.index_for_name("content.xml").is_some() {
        return Err(Problem::new(format!("`{file}` is an OpenDocument file"))
            .help("save it as .xlsx or CSV"));
    }
    let mut room = UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| damaged(file, error))?;
        let (size, is_styles) =
            (part.size(), part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml"));
        room = room
            .checked_sub(size)
            .filter(|_| !is_styles || size <= STYLE_BYTES)
            .ok_or_else(|| too_large(file))?;
    }
    Ok(())
}

struct Tabs<'a> {
    file: &'a str,
    workbook: Workbook<'a>,
    /// The bytes of cells that may still be made. Shared strings and merged cells multiply them.
    budget: usize,
}

impl Tabs<'_> {
    /// The tab that was asked for, or is named for the section, or alone has its header.
    fn choose(
        &mut self,
        wanted: Option<&str>,
        vocabulary: &Vocabulary,
    ) -> Result<(String, Vec<Row>), Problem> {
        let mut tabs = self.workbook.sheets_metadata().to_vec();
        tabs.retain(|tab| tab.typ == SheetType::WorkSheet);
        let (file, section) = (self.file, vocabulary.section.key());
        let plain = |tab: &str| name::normal(tab).to_lowercase();
        let target = plain(wanted.unwrap_or(section));
        if let Some(tab) = tabs.iter().find(|tab| plain(&tab.name) == target) {
            return Ok((tab.name.clone(), self.rows(&tab.name)?));
        }
        if let Some(wanted) = wanted {
            return Err(Problem::unknown(
                ["tab", "tabs"],
                wanted,
                tabs.iter().map(|tab| tab.name.as_str()),
            ));
        }
        tabs.retain(|tab| tab.visible == SheetVisible::Visible);
        let mut fitting = Vec::new();
        for tab in tabs.iter().take(MOST_TABS) {
            let rows = self.rows(&tab.name)?;
            if tabs.len() == 1
                || rows.iter().take(MOST_TITLE_ROWS + 1).any(|row| vocabulary.fits(row))
            {
                fitting.push((tab.name.clone(), rows));
            }
        }
        if fitting.len() == 1 && tabs.len() <= MOST_TABS {
            return Ok(fitting.remove(0));
        }
        let example = fitting.first().map_or("TAB", |(tab, _)| tab);
        Err(Problem::new(format!("cannot tell which tab of `{file}` holds the {section}"))
            .help(format!("tabs: {}", all_of(tabs.iter().map(|tab| tab.name.as_str()))))
            .help(format!(
                "call the tab `{section}`, or name it after the file: \"FILE.xlsx#{example}\""
            )))
    }

    fn rows(&mut self, tab: &str) -> Result<Vec<Row>, Problem> {
        let file = self.file;
        let mut spend = |text: &str| {
            self.budget =
                self.budget.checked_sub(text.len() + 16).ok_or_else(|| too_large(file))?;
            Ok(text.to_owned())
        };
        let mut grid = BTreeMap::<u32, BTreeMap<usize, String>>::new();
        let mut reader =
            self.workbook.worksheet_cells_reader(tab).map_err(|error| damaged(file, error))?;
        while let Some(cell) =
            reader.next_cell_with_formula_metadata().map_err(|error| damaged(file, error))?
        {
            let (row, column) = (cell.pos.0, cell.pos.1 as usize);
            let text = text_of(cell.value, cell.formula.is_some());
            if column >= MOST_COLUMNS || text.len() > LONGEST_CELL {
                return Err(oversized(file, row as usize + 1));
            }
            if !text.trim().is_empty() {
                grid.entry(row).or_default().insert(column, spend(text.trim())?);
            }
        }
        drop(reader);
        // A cell merged down several rows shows its value in each, but only the first holds it.
        for merged in
            self.workbook.merge_cells_by_sheet_name(tab).map_err(|error| damaged(file, error))?
        {
            let (top, column) = (merged.start.0, merged.start.1 as usize);
            let Some(text) = grid.get(&top).and_then(|cells| cells.get(&column)).cloned() else {
                continue;
            };
            for (_, cells) in grid.range_mut(top..=merged.end.0.max(top)) {
                cells.insert(column, spend(&text)?);
            }
        }
        let row = |(index, cells): (u32, BTreeMap<_, _>)| Row {
            number: index as usize + 1,
            cells: cells.into_iter().collect(),
            width: None,
        };
        Ok(grid.into_iter().map(row).collect())
    }
}

/// What cannot be a value is described in brackets, which no setting accepts.
fn text_of(value: DataRef, has_formula: bool) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet shows 15 digits: to its user, 1.1 * 50 is 55.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::String(text) => text,
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            "<a date or time>".to_owned()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty if has_formula => "<a formula that was saved without its result>".to_owned(),
        DataRef::Empty => String::new(),
    }
}
