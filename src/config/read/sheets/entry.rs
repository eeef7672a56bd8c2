//! One row, read as a definition.

use super::Layout;
use crate::config::kind::{Field, Kind};
use crate::config::name;
use crate::config::origin::SheetRow;
use crate::config::problem::Problem;
use crate::config::read::Reader;
use crate::config::record::Record;
use crate::config::sheet::{
    Column, QuotedRow, Role, Row, fault_in, is_blank, is_placeholder, parse_cell,
};
use crate::config::value::Value;
use crate::words::quoted;

/// The names of rows that sum up the others.
const TOTALS: [&str; 5] = ["total", "totals", "grand total", "sum", "average"];

pub(super) enum Reading {
    /// A comment, or nothing under any known heading.
    Nothing,
    Summary(String),
    /// A few words between the rows, such as `Tanks` or `Last changed in May`.
    Caption,
    Entry(Entry),
}

pub(super) struct Entry {
    /// Empty if it has none.
    pub name: String,
    pub name_place: usize,
    pub record: Record,
    pub origin: SheetRow,
    /// The required cells that are empty.
    pub missing: Vec<(Role, usize)>,
    /// What is wrong with its cells. A mistake of the whole row has no role.
    pub mistakes: Vec<(Option<Role>, usize, Problem)>,
}

impl Reader {
    pub(super) fn read_row(&self, row: &Row, layout: &Layout) -> Reading {
        let (header, vocabulary) = (&layout.header, layout.header.vocabulary);
        let name_places = header.places(Role::Name);
        let (name_place, name) = (name_places[0], name_in(row, name_places));
        let banner = row.cell(name_place).map(|cell| cell.home);
        // A name that is merged across other columns is no value of theirs.
        let is_value = |place: &usize| {
            row.cell(*place).is_some_and(|it| *place == name_place || Some(it.home) != banner)
        };
        let mut filled = header.all_places().filter(|&place| row.cell(place).is_some());
        if (name.starts_with('#') && fault_in(row.get(name_place)).is_none())
            || filled.all(|place| row.continues(place))
            || banner.is_some_and(|home| home.1 < name_place)
            || (header.columns.len() > 1
                && header.all_places().all(|place| row.get(place) == header.row.get(place)))
        {
            return Reading::Nothing;
        }
        if TOTALS.contains(&name.trim_end_matches(':').to_lowercase().as_str()) {
            return Reading::Summary(name);
        }
        let needs_more = vocabulary.roles().skip(1).any(|role| vocabulary.requires(role));
        let is_alone = row.cells.iter().all(|cell| Some(cell.home) == banner);
        let is_hero = vocabulary.section == name::Section::Heroes;
        if is_alone && fault_in(&name).is_none() && (needs_more || (is_hero && row.cells.len() > 2))
        {
            return Reading::Caption;
        }
        let line = QuotedRow::new(&header.source, row, header.all_places());
        let mut entry = Entry {
            missing: Vec::from_iter(name.is_empty().then_some((Role::Name, name_place))),
            name,
            name_place,
            record: Record::default(),
            origin: SheetRow { line, columns: Vec::new() },
            mistakes: Vec::new(),
        };
        // In text, one comma too many moves every later cell under the wrong heading.
        let width = header.row.width.unwrap_or(usize::MAX);
        if let Some(cell) = row.cells.iter().find(|cell| cell.column >= width) {
            let problem = Problem::new("this row has more cells than the header")
                .help("put quotes around a cell that holds the separator");
            entry.mistakes.push((None, cell.column, problem));
            return Reading::Entry(entry);
        }
        for (role, value) in &layout.defaults {
            let field = vocabulary.field(*role).expect("only settings have defaults");
            entry.record.set(field, value.clone());
        }
        for Column { role, places } in &header.columns {
            let mut given: Vec<_> = places.iter().copied().filter(is_value).collect();
            given.dedup_by_key(|place| row.cell(*place).map(|cell| cell.home));
            given.retain(|&place| !is_blank(row.get(place)));
            self.read_column(row, *role, &given, layout, &mut entry);
        }
        Reading::Entry(entry)
    }

    /// Reads the cells that are `given` for one role.
    fn read_column(
        &self,
        row: &Row,
        role: Role,
        given: &[usize],
        layout: &Layout,
        entry: &mut Entry,
    ) {
        let header = &layout.header;
        let place = *given.first().unwrap_or(&header.places(role)[0]);
        if let Some((place, fault)) =
            given.iter().find_map(|&it| Some((it, fault_in(row.get(it))?)))
        {
            return entry.mistakes.push((Some(role), place, fault));
        }
        let Some(field) = header.vocabulary.field(role) else { return };
        entry.origin.columns.push((field.clone(), place));
        let is_unknown = field.kind.bounds().is_some() && is_placeholder(row.get(place));
        if (given.is_empty() && header.vocabulary.requires(role))
            || (is_unknown && layout.spec.skip_incomplete)
        {
            return entry.missing.push((role, place));
        }
        let mut values = Vec::new();
        for &place in given {
            match self.cell_value(field, row.get(place), header.source.point_is_decimal()) {
                Ok(value) => values.push(value),
                Err(problem) => return entry.mistakes.push((Some(role), place, problem)),
            }
        }
        match one_value(field, values) {
            Ok(Some(value)) => entry.record.set(field, value),
            Ok(None) => {}
            Err(problem) => entry.mistakes.push((Some(role), place, problem)),
        }
    }

    pub(super) fn cell_value(
        &self,
        field: &Field,
        text: &str,
        point_is_decimal: bool,
    ) -> Result<Value, Problem> {
        match field.kind {
            Kind::Names(_) => {
                field.parse_among(text, &|section, name| self.file.defines(section, name))
            }
            _ => parse_cell(field, text, point_is_decimal),
        }
    }
}

/// `Charizard` and `Mega` give `Charizard Mega`. A cell may wrap a name over lines.
fn name_in(row: &Row, places: &[usize]) -> String {
    let parts = places.iter().map(|&place| row.get(place));
    let parts = parts.filter(|part| !part.is_empty() && (places.len() == 1 || !is_blank(part)));
    parts.flat_map(str::lines).map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Lists in several columns make one list. Other values must agree.
fn one_value(field: &Field, mut values: Vec<Value>) -> Result<Option<Value>, Problem> {
    if let (Kind::Names(section), 2..) = (&field.kind, values.len()) {
        let names = values.iter().flat_map(|value| field.kind.references(value));
        let names: Vec<_> = names.map(|(_, name)| name.to_owned()).collect();
        field.check_length(*section, names.len())?;
        return Ok(Some(Value::Text(name::joined(&names))));
    }
    values.dedup();
    match &values[..] {
        [one, other, ..] => {
            let title = format!("{} has two values, {one} and {other}", quoted(&field.key));
            Err(Problem::new(title).help("its heading is merged over both; choose one under `columns`, by its place, such as \"$C\""))
        }
        _ => Ok(values.pop()),
    }
}
