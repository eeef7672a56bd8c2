//! A sheet's heroes and columns.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::chosen::Chosen;
use super::column::Column;
use super::parts::{NAME, rank};
use crate::diagnostic::Problem;
use crate::scenario::read::disk;
use crate::scenario::read::sheets::{Header, Line, Role, Vocabulary};
use crate::sheet::{Heading, Request, Row, Table, is_number, words};
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};

/// Headings of a column that tells apart the rows of one name.
const FORMS: &str = "form forme variant version";
/// Headings of numbers that only count the rows, and can name them if nothing else does.
pub(super) const COUNTERS: [&str; 8] = ["", "no", "nr", "id", "index", "number", "num", "unnamed0"];
pub(super) const NAMELESS: &str = "it has no name";
/// Columns past these are left to a warning.
const MOST_COLUMNS: usize = 256;

pub(super) struct Survey {
    /// As the scenario will name it.
    pub file: String,
    pub title: String,
    /// Its rows have been taken.
    pub table: Table,
    pub name: Vec<Heading>,
    /// Each one's name, and the index of its row.
    pub heroes: Vec<(String, usize)>,
    /// The rows that hold no hero, and why.
    pub skipped: Vec<(usize, String)>,
    /// All but those of the name.
    pub columns: Vec<Column>,
}

impl Survey {
    pub fn read(sheet: &str, chosen: Chosen, folder: &Path) -> Result<Self, Problem> {
        let (file, tab) = disk::file_and_tab(sheet, Path::new(""));
        let (path, identity) = disk::locate(file, Path::new(""))?;
        let request = Request { path: &path, tab, encoding: None };
        let mut table = Table::read(request, &disk::read_bytes(&path)?, &chosen)?;
        let all = table.rows.by_ref().collect::<Result<Vec<_>, _>>()?;
        let name = name_columns(&table, &all)?;

        // Rows are told from captions as they will be once a score is required.
        let score = Field { required: true, ..Field::new("score", Kind::Flag) };
        let mut vocabulary = Vocabulary::new(Section::Heroes, vec![score.into()]);
        vocabulary.mapped = vec![(Role::Name, name.clone()), (Role::Setting(0), name.clone())];
        let header = Header::new(&mut table, &vocabulary, None);
        let mut skipped =
            Vec::from_iter(table.left_out.iter().map(|(row, why)| (row.index, why.to_string())));
        let mut heroes = Vec::new();
        for row in &all {
            match header.line_of(row) {
                Line::Definition(name) => heroes.push((name::normal(&name), row)),
                Line::LeftOut(_, why) => skipped.push((row.index, why.to_string())),
                Line::Nothing if row.get(header.places(Role::Name)[0]).is_empty() => {
                    skipped.push((row.index, NAMELESS.into()));
                }
                Line::Nothing => {}
            }
        }
        if heroes.is_empty() {
            let title = format!("`{}` has no heroes under its header", table.source.name);
            return Err(Problem::new(title).help("check that it is the right file"));
        }
        let cells = all.iter().chain([&header.row]).flat_map(Row::distinct);
        let others = BTreeSet::from_iter(cells.map(|cell| cell.column)).into_iter().filter(|&it| {
            header.is_unknown(it) && header.row.cell(it).is_none_or(|cell| !cell.is_spread())
        });
        let columns =
            others.take(MOST_COLUMNS).map(|it| Column::of(&header, it, &heroes)).collect();
        let mut file = disk::relative(&identity, folder);
        file.extend(table.source.tab.iter().map(|tab| format!("#{tab}")));
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let heroes = heroes.into_iter().map(|(name, row)| (name, row.index)).collect();
        Ok(Self { file, title, table, name, heroes, skipped, columns })
    }
}

/// The column of the names, and if some are repeated, that of their forms.
fn name_columns(table: &Table, rows: &[Row]) -> Result<Vec<Heading>, Problem> {
    let header = &table.header;
    let headed = |words| {
        let filled =
            header.distinct().filter(|it| rows.iter().any(|row| row.cell(it.column).is_some()));
        let ranked = filled.filter_map(|it| Some((rank(&it.text, words)?, it.column)));
        ranked.min().map(|(_, column)| column)
    };
    let place = headed(NAME).or_else(|| likeliest_names(header, &rows[..rows.len().min(1000)]));
    let place = place.ok_or_else(|| {
        Problem::new(format!("`{}` has no heroes with names under its header", table.source.name))
            .help("give each hero a name, under the heading `Name`")
    })?;
    let typed = rows.iter().map(|row| row.get(place)).filter(|name| !name.is_empty());
    let repeats = typed.clone().collect::<HashSet<_>>().len() < typed.count();
    let form = headed(FORMS).filter(|&form| repeats && form != place);
    Ok([place].into_iter().chain(form).map(|it| Heading::of(header, it)).collect())
}

/// The first of the columns with the most different words, or else one that counts the rows.
fn likeliest_names(header: &Row, rows: &[Row]) -> Option<usize> {
    let variety = |column: &usize| {
        let texts = rows.iter().map(|row| row.get(*column));
        let words = texts.filter(|text| !text.is_empty() && text.len() < 100 && !is_number(text));
        // A few repeats are no reason to prefer a later column of notes.
        (4 * words.collect::<HashSet<_>>().len()).div_ceil(rows.len())
    };
    let mut filled = rows.first()?.cells.iter().map(|cell| cell.column);
    let counter = filled.find(|&it| COUNTERS.contains(&&*words(header.get(it)).concat()));
    // A `?` among scores is no name.
    let scores = |column| rows.iter().filter(|row| is_number(row.get(column))).count();
    let is_wordy = |&column: &usize| variety(&column) > 0 && 2 * scores(column) < rows.len();
    (0..MOST_COLUMNS).rev().filter(is_wordy).max_by_key(variety).or(counter)
}
