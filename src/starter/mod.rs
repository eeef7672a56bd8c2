//! A first scenario for a sheet of heroes, from a look at what its columns hold.

mod column;
mod draft;
mod parts;

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use column::Column;

use crate::Result;
use crate::diagnostic::Problem;
use crate::scenario::read::disk;
use crate::scenario::read::sheets::{Header, Line, Role, Vocabulary};
use crate::sheet::{Heading, Request, Row, Table, is_number};
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};

/// Headings of a column that tells apart the rows of one name.
const FORMS: [&str; 4] = ["form", "forme", "variant", "version"];
/// Columns past these are left to a warning.
const MOST_COLUMNS: usize = 256;

/// What a sheet holds.
struct Survey {
    /// As the scenario will name it.
    file: String,
    title: String,
    name: Vec<Heading>,
    /// Each definition's name, in order.
    names: Vec<String>,
    has_nameless_rows: bool,
    columns: Vec<Column>,
}

/// The text of a scenario that is to be kept in `folder`. `sheet` may end in `#TAB`.
pub(crate) fn scenario_for_sheet(sheet: &str, folder: &Path) -> Result<String> {
    let (file, tab) = disk::file_and_tab(sheet, Path::new(""));
    let (path, identity) = disk::locate(file, Path::new(""))?;
    let words = parts::all_words().map(|word| Arc::new(Field::new(word, Kind::Flag)));
    let usual = Vocabulary::new(Section::Heroes, words.collect());
    let request = Request { path: &path, tab, encoding: None };
    let mut table = Table::read(request, &disk::read_bytes(&path)?, &usual)?;
    let headed = Header::new(&mut table, &usual, None).places(Role::Name).first().copied();
    let rows = table.rows.by_ref().collect::<Result<Vec<_>, _>>()?;
    let place = headed.unwrap_or_else(|| likeliest_names(&rows));

    let mut file = relative(&identity, folder);
    file.extend(table.source.tab.iter().map(|tab| format!("#{tab}")));
    let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let survey = Survey::of(&mut table, &rows, place, file, title);
    if survey.names.is_empty() {
        let problem =
            Problem::new(format!("`{}` has no heroes under its header", table.source.name));
        return Err(problem.help("check that it is the right file").into());
    }
    Ok(draft::write(survey)?)
}

impl Survey {
    fn of(table: &mut Table, rows: &[Row], place: usize, file: String, title: String) -> Self {
        let is_form = |text: &str| FORMS.contains(&text.to_lowercase().as_str());
        let form = table.header.distinct().find(|cell| is_form(&cell.text)).map(|it| it.column);
        let typed = rows.iter().map(|row| row.get(place)).filter(|name| !name.is_empty());
        let repeats = typed.clone().collect::<HashSet<_>>().len() < typed.count();
        let places: Vec<_> = [place].into_iter().chain(form.filter(|_| repeats)).collect();
        let name: Vec<_> = places.iter().map(|&it| Heading::of(&table.header, it)).collect();

        // Rows are told from captions as they will be once a score is required.
        let score = Field { required: true, ..Field::new("score", Kind::Flag) };
        let mut vocabulary = Vocabulary::new(Section::Heroes, vec![score.into()]);
        vocabulary.mapped = vec![(Role::Name, name.clone()), (Role::Setting(0), name.clone())];
        let header = Header::new(table, &vocabulary, None);
        let (heroes, names): (Vec<_>, Vec<_>) = (rows.iter())
            .filter_map(|row| match header.line_of(row) {
                Line::Definition(name) => Some((row, name::normal(&name))),
                _ => None,
            })
            .unzip();

        let cells = rows.iter().chain([&header.row]).flat_map(Row::distinct);
        let filled: std::collections::BTreeSet<_> = cells.map(|cell| cell.column).collect();
        let others = filled.into_iter().filter(|&column| {
            header.is_unknown(column) && header.row.cell(column).is_none_or(|it| !it.is_spread())
        });
        let columns =
            others.take(MOST_COLUMNS).map(|it| Column::of(&header, it, &heroes)).collect();
        let has_nameless_rows = rows.iter().any(|row| row.get(place).is_empty());
        Self { file, title, name, names, has_nameless_rows, columns }
    }
}

/// The first of the columns with the most different words, or else the first of all.
fn likeliest_names(rows: &[Row]) -> usize {
    let variety = |column: &usize| {
        let texts = rows.iter().take(1000).map(|row| row.get(*column));
        let words = texts.filter(|text| !text.is_empty() && text.len() < 100 && !is_number(text));
        // A few repeats are no reason to prefer a later column of notes.
        (4 * words.collect::<HashSet<_>>().len()).div_ceil(rows.len().clamp(1, 1000))
    };
    let first = rows.first().into_iter().flat_map(|row| &row.cells).map(|cell| cell.column);
    (first.min().unwrap_or(0)..MOST_COLUMNS).rev().max_by_key(variety).unwrap_or(0)
}

/// The way from `folder` to `file`, which is in canonical form. Between drives there is none.
fn relative(file: &Path, folder: &Path) -> String {
    let folder = Path::new(".").join(folder).canonicalize().unwrap_or_default();
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = match shared {
        0 => file.into(),
        _ => up.chain(file.components().skip(shared)).collect(),
    };
    // Windows marks a canonical path with a prefix that only works with backslashes.
    path.to_string_lossy().replace(r"\\?\UNC", r"\").replace(r"\\?\", "").replace('\\', "/")
}
