//! Where each definition is written.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::File;
use crate::diagnostic::{Problem, Span};

use crate::scenario::file::condition::Condition;
use crate::sheet::QuotedRow;
use crate::value::Value;
use crate::value::kind::Field;
use crate::value::name::Section;

/// A definition's row of a sheet, and the column of each key that the sheet has.
#[derive(Clone, Debug)]
pub(crate) struct SheetRow {
    pub line: QuotedRow,
    pub columns: Vec<(Arc<Field>, usize)>,
    pub reading: Arc<SheetReading>,
}

/// How a sheet was read, for whoever changes a row of it.
#[derive(Debug)]
pub(crate) struct SheetReading {
    pub header: QuotedRow,
    /// All the columns of each key.
    pub places: HashMap<String, Vec<usize>>,
    /// Its `where`.
    pub filter: Option<Condition>,
}

/// A file that a design was read from.
#[derive(Debug)]
pub(crate) struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Its encoding, unless it is a sheet.
    pub toml: Option<&'static Encoding>,
}

#[derive(Debug, Default)]
pub(crate) struct Origins {
    /// Every file that was read, the scenario first.
    pub inputs: Vec<Input>,
    /// Where each name is given.
    pub names: HashMap<(Section, String), Span>,
    pub rows: HashMap<(Section, String), SheetRow>,
}

impl Origins {
    /// Two tabs of one workbook are one input.
    pub fn keep(
        &mut self,
        path: impl Into<PathBuf>,
        bytes: Vec<u8>,
        toml: Option<&'static Encoding>,
    ) {
        let path = path.into();
        if self.inputs.iter().all(|input| input.path != path) {
            self.inputs.push(Input { path, bytes, toml });
        }
    }

    fn place(&self, section: Section, name: &str, key: &str) -> Option<(&QuotedRow, usize)> {
        let row = self.rows.get(&(section, name.to_owned()))?;
        Some((&row.line, row.columns.iter().find(|(field, _)| field.key == key)?.1))
    }

    /// Adds to a member's `problem` the place where its hero gets no health, if it does.
    pub fn trace(&self, problem: Problem, file: &File, hero: &str) -> Problem {
        let section = Section::Heroes;
        let key = file.health().unwrap_or("endurance");
        let cell = self.place(section, hero, key).map(|(line, column)| line.span(column));
        let span = cell.or_else(|| self.names.get(&(section, hero.to_owned())).cloned());
        let is_cause = file.definition(section, hero).get(key) == Some(&Value::Int(0));
        span.iter().filter(|_| is_cause).fold(problem, Problem::at)
    }
}
