//! One row, read as a definition.

use super::{Column, Layout, Role, parse_cell};
use crate::diagnostic::Problem;
use crate::scenario::file::origin::SheetRow;
use crate::scenario::keys::record::Record;
use crate::scenario::read::Reader;
use crate::sheet::{Notation, QuotedRow, Row, fault_in, is_placeholder};
use crate::value::kind::{Field, Kind};
use crate::value::{Value, name};
use crate::words::quoted;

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

impl Entry {
    /// Whether this role's cell is empty though required, or is wrong.
    pub fn lacks(&self, role: Role) -> bool {
        self.missing.iter().any(|missing| missing.0 == role)
            || self.mistakes.iter().any(|mistake| mistake.0.is_none_or(|other| other == role))
    }
}

impl Reader {
    pub(super) fn read_row(&self, row: &Row, name: String, layout: &Layout) -> Entry {
        let (header, vocabulary) = (&layout.header, layout.header.vocabulary);
        let name_place = header.places(Role::Name)[0];
        let line = QuotedRow::new(&header.source, row, header.all_places());
        let mut entry = Entry {
            missing: Vec::from_iter(name.is_empty().then_some((Role::Name, name_place))),
            name,
            name_place,
            record: Record::default(),
            origin: SheetRow { line, columns: Vec::new(), reading: layout.reading.clone() },
            mistakes: Vec::new(),
        };
        // In text, one comma too many moves every later cell under the wrong heading.
        let width = header.row.width.unwrap_or(usize::MAX);
        if let Some(cell) = row.cells.iter().find(|cell| cell.column >= width) {
            let problem = Problem::new("this row has more cells than the header")
                .help("put quotes around a cell that holds the separator");
            entry.mistakes.push((None, cell.column, problem));
            return entry;
        }
        for (role, value) in &layout.defaults {
            let field = vocabulary.field(*role).expect("only settings have defaults");
            entry.record.set(field, value.clone());
        }
        for Column { role, places } in &header.columns {
            self.read_column(row, *role, &header.given(row, places), layout, &mut entry);
        }
        entry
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
            match self.cell_value(field, row.get(place), header.source.notation(row, place)) {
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
        notation: Notation,
    ) -> Result<Value, Problem> {
        match field.kind {
            Kind::Names(_) => {
                field.parse_among(text, &|section, name| self.file.defines(section, name))
            }
            _ => parse_cell(field, text, notation),
        }
    }
}

/// Lists in several columns make one list. Other values must agree.
fn one_value(field: &Field, mut values: Vec<Value>) -> Result<Option<Value>, Problem> {
    if let (Kind::Names(section), 2..) = (&field.kind, values.len()) {
        let names = values.iter().flat_map(|value| field.references(value));
        let names: Vec<_> = names.map(|(_, name)| name.to_owned()).collect();
        field.check_length(*section, names.len())?;
        return Ok(Some(Value::Text(name::joined(&names))));
    }
    if field.kind.is_list() && values.len() > 1 {
        let words = values.iter().filter_map(Value::as_text).flat_map(name::split);
        return field.parse(&name::joined(&Vec::from_iter(words))).map(Some);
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
