//! Workbooks: .xlsx, .xlsm, .xls and .ods.

mod markup;
mod ods;
mod xls;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, Dimensions, Ods, Reader, SheetType, SheetVisible};
use calamine::{Xls, XlsOptions, Xlsx, XlsxError};
use markup::{Archive, Markup, Staleness};

use super::cell::{DATE, NOT_CALCULATED, shown};
use super::{Cell, HEADER_ROWS, MOST_COLUMNS, Request, Row, Sheet, Source, Wanted};
use super::{named_tab, table, too_wide, which_tab};
use crate::diagnostic::{Problem, column_letters};
use crate::model::limits::FILE_BYTES;
use crate::words::{printable, quoted};

const ZIP: &[u8] = b"PK\x03\x04";
/// An .xls file starts so, and so does an .xlsx file that has a password.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";
/// A workbook's XML is several times the size of the same rows as CSV.
const UNPACKED_BYTES: u64 = 4 * FILE_BYTES;
/// Each few bytes of the styles part become a large struct in memory.
const STYLE_BYTES: u64 = FILE_BYTES / 2;
const MOST_TABS: usize = 256;
/// calamine keeps the empty cells of .xls and .ods files too. The largest CSV file has this many.
const MOST_CELLS: usize = FILE_BYTES as usize / 2;

type Bytes<'a> = Cursor<&'a [u8]>;

/// Cells by row and column.
type Grid = BTreeMap<usize, BTreeMap<usize, Cell>>;

enum Workbook<'a> {
    Xlsx(Box<Xlsx<Bytes<'a>>>, Archive<'a>),
    /// With the stream of its records.
    Xls(Xls<Bytes<'a>>, Vec<u8>),
    /// With the markup of each tab.
    Ods(Ods<Bytes<'a>>, HashMap<String, Markup>),
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND)
}

pub(super) fn open(
    file: &str,
    request: Request,
    bytes: &[u8],
    wanted: &dyn Wanted,
) -> Result<Sheet, Problem> {
    let workbook = Workbook::open(file, bytes)?;
    let tab = Tabs { file, workbook, budget: UNPACKED_BYTES as usize }.choose(request, wanted)?;
    let name = format!("{file}#{}", printable(&tab.name));
    let mut warnings = Vec::new();
    if let (Some(staleness), Some((row, column))) = (tab.markup.staleness, tab.first_formula) {
        let (cause, remedy) = match staleness {
            Staleness::Marked => {
                ("is marked for recalculation", "open it in a spreadsheet program")
            }
            Staleness::Manual => ("is set to manual calculation", "recalculate it with F9"),
        };
        let cell = format!("{}{}", column_letters(column), row + 1);
        warnings.push(format!(
            "{name}: the workbook {cause}, so the results of formulas such as {cell} may be out of date; {remedy}, and save it"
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
            clues: tab.rows.iter().collect(),
            ..Source::default()
        },
        rows: Box::new(tab.rows.into_iter().map(Ok)),
        hidden_columns: tab.markup.hidden_columns,
        warnings,
    })
}

impl<'a> Workbook<'a> {
    fn open(file: &str, bytes: &'a [u8]) -> Result<Self, Problem> {
        let reader = Cursor::new(bytes);
        if bytes.starts_with(COMPOUND) {
            let mut options = XlsOptions::default();
            options.max_cells = MOST_CELLS;
            let workbook =
                Xls::new_with_options(reader, options).map_err(|it| damaged(file, it))?;
            return Ok(Self::Xls(workbook, xls::stream(bytes).unwrap_or_default()));
        }
        let mut archive = checked_archive(file, bytes)?;
        if archive.index_for_name(ods::CONTENT).is_some() {
            let markup = ods::markup(&mut archive).ok_or_else(|| too_large(file))?;
            return Ok(Self::Ods(Ods::new(reader).map_err(|error| damaged(file, error))?, markup));
        }
        Ok(Self::Xlsx(Xlsx::new(reader).map_err(|error| damaged(file, error))?.into(), archive))
    }

    fn tabs(&self) -> &[calamine::Sheet] {
        match self {
            Self::Xlsx(workbook, _) => workbook.sheets_metadata(),
            Self::Xls(workbook, _) => workbook.sheets_metadata(),
            Self::Ods(workbook, _) => workbook.sheets_metadata(),
        }
    }

    fn markup(&mut self, file: &str, tab: &str) -> Result<Markup, Problem> {
        match self {
            Self::Xlsx(workbook, archive) => {
                let damaged = |error| damaged(file, error);
                Ok(Markup {
                    merges: workbook.merge_cells_by_sheet_name(tab).map_err(damaged)?,
                    percentages: percentages(workbook, tab).map_err(damaged)?,
                    ..Markup::of(archive, tab)
                })
            }
            Self::Xls(workbook, stream) => {
                let merges =
                    workbook.merge_cells_by_sheet_name(tab).map_err(|it| damaged(file, it))?;
                let place =
                    workbook.sheets_metadata().iter().take_while(|it| it.name != tab).count();
                Ok(Markup { merges, ..xls::markup(stream, place) })
            }
            Self::Ods(_, markup) => Ok(markup.remove(tab).unwrap_or_default()),
        }
    }

    /// Visits each cell's row and column, its value, and whether that is known to be a formula's.
    fn each_cell(
        &mut self,
        file: &str,
        tab: &str,
        mut visit: impl FnMut((usize, usize), Data, bool) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let range = match self {
            Self::Xlsx(workbook, _) => {
                let damaged = |error| damaged(file, error);
                let mut reader = workbook.worksheet_cells_reader(tab).map_err(damaged)?;
                while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
                    let place = (cell.pos.0 as usize, cell.pos.1 as usize);
                    visit(place, cell.value.into(), cell.formula.is_some())?;
                }
                return Ok(());
            }
            Self::Xls(workbook, _) => {
                workbook.worksheet_range(tab).map_err(|it| damaged(file, it))?
            }
            Self::Ods(workbook, _) => {
                workbook.worksheet_range(tab).map_err(|it| damaged(file, it))?
            }
        };
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, value)| {
            visit((top as usize + row, left as usize + column), value.clone(), false)
        })
    }
}

fn damaged(file: &str, error: impl Display) -> Problem {
    Problem::new(format!("`{file}` cannot be read as a workbook: {}", quoted(&error.to_string())))
        .help(
            "open it in a spreadsheet program, and save it as .xlsx without a password, or as CSV",
        )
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
    first_formula: Option<(usize, usize)>,
}

struct Tabs<'a> {
    file: &'a str,
    workbook: Workbook<'a>,
    /// The bytes of cells that may still be made. Shared strings and merged cells multiply them.
    budget: usize,
}

impl Tabs<'_> {
    /// The tab that was asked for, or is named for the subject, or alone has its header.
    fn choose(&mut self, request: Request, wanted: &dyn Wanted) -> Result<Tab, Problem> {
        let mut tabs = self.workbook.tabs().to_vec();
        tabs.retain(|tab| tab.typ == SheetType::WorkSheet);
        if let Some(place) = named_tab(&names(&tabs), request, wanted)? {
            return self.read(&tabs[place]);
        }
        tabs.retain(|tab| tab.visible == SheetVisible::Visible);
        if let [only] = &tabs[..] {
            return self.read(only);
        }
        let mut found = Vec::new();
        for tab in tabs.iter().take(MOST_TABS) {
            let tab = self.read(tab)?;
            let merit = table::merit(&tab.rows[..tab.rows.len().min(HEADER_ROWS)], wanted);
            found.extend((merit > 0).then_some((merit, tab)));
        }
        let best = found.iter().map(|(merit, _)| *merit).max();
        let mut fitting: Vec<_> =
            found.into_iter().filter(|it| Some(it.0) == best).map(|(_, tab)| tab).collect();
        if fitting.len() == 1 && tabs.len() <= MOST_TABS {
            return Ok(fitting.remove(0));
        }
        let example = fitting.first().map_or("TAB", |tab| &tab.name);
        Err(which_tab(request, &names(&tabs), example, wanted))
    }

    fn read(&mut self, tab: &calamine::Sheet) -> Result<Tab, Problem> {
        let (file, name) = (self.file, tab.name.as_str());
        let markup = self.workbook.markup(file, name)?;
        let mut spend = |text: &str| {
            self.budget =
                self.budget.checked_sub(text.len() + 16).ok_or_else(|| too_large(file))?;
            Ok(text.to_owned())
        };
        let (mut grid, mut first_formula) = (Grid::new(), None);
        let mut add = |home @ (row, column), value, is_formula: bool| {
            if column >= MOST_COLUMNS {
                return Err(too_wide(file, row + 1));
            }
            let is_marked = is_formula && markup.staleness == Some(Staleness::Marked);
            let is_stored_number = matches!(value, Data::Float(_));
            let text = match value {
                Data::Empty if is_formula => NOT_CALCULATED.to_owned(),
                // Programs that write formulas but cannot work them out save 0 as the result.
                Data::Int(0) | Data::Float(0.0) if is_marked => NOT_CALCULATED.to_owned(),
                value => {
                    first_formula = first_formula.or(is_formula.then_some(home));
                    text_of(value, markup.percentages.contains(&home))
                }
            };
            if !text.trim().is_empty() {
                let cell = Cell { column, text: spend(text.trim())?, home, is_stored_number };
                grid.entry(row).or_default().insert(column, cell);
            }
            Ok(())
        };
        self.workbook.each_cell(file, name, &mut add)?;
        markup.uncalculated.iter().try_for_each(|&place| add(place, Data::Empty, true))?;
        fill_merged(&mut grid, &markup.merges, spend)?;
        let row = |(index, cells): (usize, BTreeMap<_, _>)| Row {
            index,
            record: index,
            cells: cells.into_values().collect(),
            hidden: markup.hidden_rows.contains(&index),
            totals: markup.totals.get(&index).cloned().unwrap_or_default(),
            ..Row::default()
        };
        let rows = grid.into_iter().map(row).collect();
        let is_hidden = tab.visible != SheetVisible::Visible;
        Ok(Tab { name: name.to_owned(), rows, markup, is_hidden, first_formula })
    }
}

fn names(tabs: &[calamine::Sheet]) -> Vec<&str> {
    tabs.iter().map(|tab| tab.name.as_str()).collect()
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
                cells.insert(column, Cell { column, text: spend(&first.text)?, home, ..first });
            }
        }
    }
    Ok(())
}

/// The cells that show their number times 100, with a `%`.
fn percentages(
    workbook: &mut Xlsx<Bytes>,
    tab: &str,
) -> Result<HashSet<(usize, usize)>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(tab)?;
    let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
    let styles: Vec<_> =
        formats.map(|format| format.is_some_and(|it| is_percent(&it.format_code))).collect();
    let mut cells = HashSet::new();
    if styles.contains(&true) {
        while let Some((row, column, style)) = reader.next_style_id()? {
            cells.extend(styles[style].then_some((row as usize, column as usize)));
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
fn text_of(value: Data, is_percent: bool) -> String {
    match value {
        Data::Int(number) => text_of(Data::Float(number as f64), is_percent),
        Data::Float(number) if is_percent => shown(100.0 * number) + "%",
        Data::Float(number) => shown(number),
        Data::Bool(flag) => flag.to_string(),
        Data::String(text) => text,
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.to_owned(),
        Data::Error(error) => error.to_string(),
        Data::Empty => String::new(),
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
