//! The `[sheets]` table: one definition from each row.

use std::collections::BTreeSet;
use std::path::Path;

use super::node::Node;
use super::{Reader, disk};
use crate::config::name::Section;
use crate::config::number::parse_number;
use crate::config::problem::{Problem, column_letters};
use crate::config::record::Record;
use crate::config::sheet::{Header, MOST_TITLE_ROWS, Role, Row, Sheet, Vocabulary, parse_cell};
use crate::words::{MOST_LISTED, any_of, listing, printable, quoted};

/// The names of rows that sum up the others.
const TOTALS: [&str; 5] = ["total", "totals", "grand total", "sum", "average"];

/// What reading a sheet's rows needs to know.
struct Layout<'a> {
    name: &'a str,
    point_is_decimal: bool,
    vocabulary: &'a Vocabulary,
    header: &'a Header<'a>,
}

impl Reader {
    pub(super) fn read_sheets(&mut self, table: &Node, folder: &Path) {
        let known = self.problems.len();
        let entries = self.entries(table, &Section::ALL.map(Section::key));
        self.incomplete |= self.problems.len() > known;
        for section in Section::ALL {
            if let Some((_, node)) = entries.iter().find(|(key, _)| *key == section.key()) {
                let outcome = self
                    .open_sheet(section, node, folder)
                    .map_err(|problem| problem.at(&node.span()));
                self.incomplete |= self.problems.keep(outcome).is_none();
            }
        }
    }

    fn open_sheet(&mut self, section: Section, node: &Node, folder: &Path) -> Result<(), Problem> {
        let Some(text) = self.problems.keep(node.text()) else {
            self.incomplete = true;
            return Ok(());
        };
        let (file, tab) = match text.rsplit_once('#') {
            Some((file, tab)) if !folder.join(text).exists() => (file, Some(tab)),
            _ => (text, None),
        };
        let (path, identity) = disk::locate(file, folder)?;
        if !self.done.insert((identity.join(tab.unwrap_or_default()), Some(section))) {
            return Ok(());
        }
        let vocabulary = Vocabulary { section, fields: self.file.keys.of(section).to_vec() };
        let sheet = Sheet::open(
            &printable(&path.to_string_lossy()),
            &disk::read_bytes(&path)?,
            tab,
            &vocabulary,
        )?;
        self.read_sheet(sheet, &vocabulary)
    }

    pub(super) fn read_sheet(
        &mut self,
        mut sheet: Sheet,
        vocabulary: &Vocabulary,
    ) -> Result<(), Problem> {
        let name = &printable(&sheet.name);
        self.doubt_encoding(name, sheet.doubtful);
        let mut above =
            sheet.rows.by_ref().take(MOST_TITLE_ROWS + 1).collect::<Result<Vec<_>, _>>()?;
        let scores = above.iter().map(|row| vocabulary.score(row)).enumerate().rev();
        let Some((index, 1..)) = scores.max_by_key(|&(_, score)| score) else {
            let fault = if above.is_empty() { "is empty" } else { "has no header row" };
            return Err(Problem::new(format!("`{name}` {fault}")).help(vocabulary.help()));
        };
        let below = above.split_off(index + 1);
        let (header, known) = (Header::new(vocabulary, above.remove(index)), self.problems.len());
        header.check(name, vocabulary, &mut self.problems);
        if self.problems.len() > known || self.problems.is_full() {
            self.incomplete = true;
            return Ok(());
        }
        let has_numbers = |row: &&Row| {
            header.columns.iter().any(|(column, _)| parse_number(row.get(*column)).is_some())
        };
        if let Some(row) = above.iter().filter(|row| row.cells.len() > 2).find(has_numbers) {
            self.notes
                .push(format!("{name}: row {} is skipped, as it is above the header", row.number));
        }
        let layout =
            Layout { name, point_is_decimal: sheet.point_is_decimal, vocabulary, header: &header };
        let mut skipped: BTreeSet<_> = header.row.cells.iter().map(|cell| cell.0).collect();
        let definitions = self.defined.len();
        for row in below.into_iter().map(Ok).chain(sheet.rows) {
            let row = row?;
            skipped.extend(row.cells.iter().map(|cell| cell.0));
            self.read_row(&row, &layout);
            if self.problems.is_full() {
                return Ok(());
            }
        }
        if self.defined.len() == definitions {
            self.notes
                .push(format!("{name}: there is a header, but no {}", vocabulary.section.key()));
        }
        skipped.retain(|&column| !header.knows(column) && !header.row.get(column).starts_with('#'));
        self.note_skipped(&skipped, &layout);
        Ok(())
    }

    fn note_skipped(&mut self, columns: &BTreeSet<usize>, layout: &Layout) {
        let describe = |&column: &usize| match layout.header.row.get(column) {
            "" => format!("{} (no heading)", column_letters(column)),
            heading => quoted(heading),
        };
        let (noun, verb) = match columns.len() {
            0 => return,
            1 => ("column", "is"),
            _ => ("columns", "are"),
        };
        let (name, columns) = (layout.name, listing(columns.iter().map(describe), MOST_LISTED));
        self.notes.push(format!(
            "{name}: {noun} {columns} {verb} not used; start a heading with `#` to mark it as notes"
        ));
    }

    fn read_row(&mut self, row: &Row, layout: &Layout) {
        let Layout { name: sheet, vocabulary, header, .. } = *layout;
        let name_column = header.column_of(Role::Name).unwrap_or_default();
        let name = row.get(name_column);
        if name.starts_with('#')
            || header.columns.iter().all(|(column, _)| row.get(*column).is_empty())
        {
            return;
        }
        if TOTALS.contains(&name.trim_end_matches(':').to_lowercase().as_str()) {
            let row = row.number;
            return self.notes.push(format!(
                "{sheet}: row {row} is skipped, as {} looks like a summary of the others",
                quoted(name)
            ));
        }
        let line = row.quote(sheet, header.columns.iter().map(|(column, _)| *column));
        if name.is_empty() {
            let problem = Problem::new("this row has no name").at(&line.cell(name_column));
            return self
                .problems
                .add(problem.help("give it one, or write `#` there to have the row skipped"));
        }
        let (mut definition, known) = (Record::default(), self.problems.len());
        // In text, one comma too many moves every later cell under the wrong heading.
        if let Some((column, _)) = row
            .cells
            .iter()
            .find(|(column, _)| Some(*column) >= header.row.width.or(Some(usize::MAX)))
        {
            let problem =
                Problem::new("this row has more cells than the header").at(&line.cell(*column));
            self.problems.add(problem.help(
                "join names with `+`, and put quotes around a cell that holds the separator",
            ));
        } else {
            let mut empty = Vec::new();
            for &(column, role) in &header.columns {
                let (Role::Setting(field), cell) = (role, line.cell(column)) else { continue };
                match parse_cell(field, row.get(column), layout.point_is_decimal) {
                    Ok(Some(value)) => {
                        self.refer_to_all(field, &value, &cell);
                        definition.set(field, value);
                    }
                    Ok(None) => {
                        empty.extend(vocabulary.requires(role).then_some((role.title(), cell)))
                    }
                    Err(problem) => self.problems.add(problem.at(&cell)),
                }
            }
            if let Some((_, cell)) = empty.first() {
                let missing = any_of(empty.iter().map(|(title, _)| *title));
                let problem =
                    Problem::new(format!("hero {} has no {missing}", quoted(name))).at(cell);
                self.problems.add(problem.help(
                    "fill in all four scores, or start the name with `#` to have the row skipped",
                ));
            }
        }
        self.define(
            vocabulary.section,
            name,
            &line.cell(name_column),
            definition,
            self.problems.len() == known,
        );
    }
}
