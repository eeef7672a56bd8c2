//! Excel workbooks.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::cell::{DATE, NOT_CALCULATED};
use super::markup::{Archive, Markup};
use super::row::Cell;
use super::{HEADER_ROWS, MOST_COLUMNS, Request, Row, Sheet, Source, Vocabulary, table, too_wide};
use crate::diagnostic::Problem;
use crate::model::limits::FILE_BYTES;
use crate::value::name;
use crate::words::{all_of, printable, quoted};

/// A workbook's XML is several times the size of the same rows as CSV.
const UNPACKED_BYTES: u64 = 4 * FILE_BYTES;
/// Each few bytes of the styles part become a large struct in memory.
const STYLE_BYTES: u64 = FILE_BYTES / 2;
const MOST_TABS: usize = 256;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Cells by row and column.
type Grid = BTreeMap<usize, BTreeMap<usize, Cell>>;

pub(super) fn open(
    file: &str,
    request: Request,
    bytes: &[u8],
    vocabulary: &Vocabulary,
) -> Result<Sheet, Problem> {
    let archive = checked_archive(file, bytes)?;
    let workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let mut tabs = Tabs { file, workbook, archive, budget: UNPACKED_BYTES as usize };
    let tab = tabs.choose(request.tab, vocabulary)?;
    let name = format!("{file}#{}", printable(&tab.name));
    let mut warnings = Vec::new();
    if tab.may_be_stale {
        warnings.push(format!(
            "{name}: the workbook is marked for recalculation, so its formulas' results may be out of date; open it in a spreadsheet program, and save it"
        ));
    }
    if tab.is_hidden && request.tab.is_none() {
        warnings.push(format!("{name}: this tab is hidden, but is read for its name"));
    }
    Ok(Sheet {
        source: Source {
            path: request.path.into(),
            name,
            tab: Some(tab.name),
            ..Source::default()
        },
        rows: Box::new(tab.rows.into_iter().map(Ok)),
        hidden_columns: tab.markup.hidden_columns,
        warnings,
    })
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
fn checked_archive<'a>(file: &str, bytes: &'a [u8]) -> Result<Archive<'a>, Problem> {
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
    Ok(archive)
}

struct Tab {
    name: String,
    rows: Vec<Row>,
    markup: Markup,
    is_hidden: bool,
    may_be_stale: bool,
}

struct Tabs<'a> {
    file: &'a str,
    workbook: Workbook<'a>,
    archive: Archive<'a>,
    /// The bytes of cells that may still be made. Shared strings and merged cells multiply them.
    budget: usize,
}

impl Tabs<'_> {
    /// The tab that was asked for, or is named for the section, or alone has its header.
    fn choose(&mut self, wanted: Option<&str>, vocabulary: &Vocabulary) -> Result<Tab, Problem> {
        let mut tabs = self.workbook.sheets_metadata().to_vec();
        tabs.retain(|tab| tab.typ == SheetType::WorkSheet);
        let (file, section) = (self.file, vocabulary.section.key());
        let plain = |tab: &str| name::normal(tab).to_lowercase();
        let target = plain(wanted.unwrap_or(section));
        if let Some(tab) = tabs.iter().find(|tab| plain(&tab.name) == target) {
            return self.read(tab);
        }
        if let Some(wanted) = wanted {
            return Err(Problem::unknown(
                ["tab", "tabs"],
                wanted,
                tabs.iter().map(|tab| tab.name.as_str()),
            ));
        }
        tabs.retain(|tab| tab.visible == SheetVisible::Visible);
        if let [only] = &tabs[..] {
            return self.read(only);
        }
        let mut found = Vec::new();
        for tab in tabs.iter().take(MOST_TABS) {
            let tab = self.read(tab)?;
            let merit = table::merit(&tab.rows[..tab.rows.len().min(HEADER_ROWS)], vocabulary);
            found.extend((merit > 0).then_some((merit, tab)));
        }
        let best = found.iter().map(|(merit, _)| *merit).max();
        let mut fitting: Vec<_> =
            found.into_iter().filter(|it| Some(it.0) == best).map(|(_, tab)| tab).collect();
        if fitting.len() == 1 && tabs.len() <= MOST_TABS {
            return Ok(fitting.remove(0));
        }
        let example = fitting.first().map_or("TAB", |tab| &tab.name);
        Err(Problem::new(format!("cannot tell which tab of `{file}` holds the {section}"))
            .help(format!("tabs: {}", all_of(tabs.iter().map(|tab| tab.name.as_str()))))
            .help(format!(
                "call the tab `{section}`, or name it after the file: \"FILE.xlsx#{example}\""
            )))
    }

    fn read(&mut self, tab: &calamine::Sheet) -> Result<Tab, Problem> {
        let (file, name) = (self.file, tab.name.as_str());
        let damaged = |error| damaged(file, error);
        let markup = Markup::of(&mut self.archive, name);
        let percentages = percentages(&mut self.workbook, name).map_err(damaged)?;
        let mut spend = |text: &str| {
            self.budget =
                self.budget.checked_sub(text.len() + 16).ok_or_else(|| too_large(file))?;
            Ok(text.to_owned())
        };
        let (mut grid, mut may_be_stale) = (Grid::new(), false);
        let mut reader = self.workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
            if column >= MOST_COLUMNS {
                return Err(too_wide(file, row + 1));
            }
            let is_suspect = cell.formula.is_some() && markup.needs_calculation;
            let text = match cell.value {
                DataRef::Empty if cell.formula.is_some() => NOT_CALCULATED.to_owned(),
                // Programs that write formulas but cannot work them out save 0 as the result.
                DataRef::Int(0) | DataRef::Float(0.0) if is_suspect => NOT_CALCULATED.to_owned(),
                value => {
                    may_be_stale |= is_suspect;
                    text_of(value, percentages.contains(&cell.pos))
                }
            };
            if !text.trim().is_empty() {
                let cell = Cell { column, text: spend(text.trim())?, home: (row, column) };
                grid.entry(row).or_default().insert(column, cell);
            }
        }
        drop(reader);
        let merges = self.workbook.merge_cells_by_sheet_name(name).map_err(damaged)?;
        fill_merged(&mut grid, &merges, spend)?;
        let row = |(index, cells): (usize, BTreeMap<_, _>)| Row {
            index,
            record: index,
            cells: cells.into_values().collect(),
            width: None,
            hidden: markup.hidden_rows.contains(&index),
        };
        let rows = grid.into_iter().map(row).collect();
        let is_hidden = tab.visible != SheetVisible::Visible;
        Ok(Tab { name: name.to_owned(), rows, markup, is_hidden, may_be_stale })
    }
}

/// A merged cell shows its value everywhere, but only its first holds it.
fn fill_merged(
    grid: &mut Grid,
    merges: &[Dimensions],
    mut spend: impl FnMut(&str) -> Result<String, Problem>,
) -> Result<(), Problem> {
    let last_used = grid.values().filter_map(|cells| cells.keys().next_back()).max().copied();
    for Dimensions { start, end } in merges {
        let home @ (top, left) = (start.0 as usize, start.1 as usize);
        let Some(first) = grid.get(&top).and_then(|cells| cells.get(&left)).cloned() else {
            continue;
        };
        let right = (end.1 as usize).min(last_used.unwrap_or(0)).max(left);
        for (_, cells) in grid.range_mut(top..=top.max(end.0 as usize)) {
            for column in left..=right {
                cells.insert(column, Cell { column, text: spend(&first.text)?, home });
            }
        }
    }
    Ok(())
}

/// The cells that show their number times 100, with a `%`.
fn percentages(workbook: &mut Workbook, tab: &str) -> Result<HashSet<(u32, u32)>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(tab)?;
    let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
    let styles: Vec<_> =
        formats.map(|format| format.is_some_and(|it| is_percent(&it.format_code))).collect();
    let mut cells = HashSet::new();
    if styles.contains(&true) {
        while let Some((row, column, style)) = reader.next_style_id()? {
            cells.extend(styles[style].then_some((row, column)));
        }
    }
    Ok(cells)
}

/// A `%` in quotes, or after one of the escapes, is only a character to show.
fn is_percent(format: &str) -> bool {
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match character {
            '%' => return true,
            '"' => drop(characters.find(|&next| next == '"')),
            '\\' | '_' | '*' => drop(characters.next()),
            _ => {}
        }
    }
    false
}

/// What the cell would be in a CSV file.
fn text_of(value: DataRef, is_percent: bool) -> String {
    // A spreadsheet shows 15 digits: to its user, 1.1 * 50 is 55.
    let shown = |number: f64| format!("{number:.14e}").parse().unwrap_or(number).to_string();
    match value {
        DataRef::Int(number) => text_of(DataRef::Float(number as f64), is_percent),
        DataRef::Float(number) if is_percent => shown(100.0 * number) + "%",
        DataRef::Float(number) => shown(number),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::String(text) => text,
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => DATE.to_owned(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_percent_sign_scales() {
        let formats = ["0%", "0.0%;[Red]-0.0%", "0\"%\"", r"0\%", "0_%", "General"];
        assert_eq!(formats.map(is_percent), [true, true, false, false, false, false]);
    }
}
