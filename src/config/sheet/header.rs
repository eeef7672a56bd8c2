//! What the columns of a sheet mean.

use std::sync::Arc;

use super::Row;
use crate::config::kind::Field;
use crate::config::name::Section;
use crate::config::problem::{Problem, Problems};
use crate::config::suggest::closest;
use crate::words::{all_of, any_of, quoted};

const NAME: &str = "name";
const SHORT_FORMS: [(&str, &str); 5] = [
    ("str", "strength"),
    ("end", "endurance"),
    ("agi", "agility"),
    ("spd", "speed"),
    ("power", "powers"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::config) enum Role<'a> {
    Name,
    Setting(&'a Arc<Field>),
}

impl<'a> Role<'a> {
    /// The column's heading. An effect's parts go under the attributes' names.
    pub fn title(self) -> &'a str {
        match self {
            Self::Name => NAME,
            Self::Setting(field) => field.key.trim_start_matches("effect."),
        }
    }
}

/// The columns that one section's sheets may have.
pub(in crate::config) struct Vocabulary {
    pub section: Section,
    pub fields: Vec<Arc<Field>>,
}

impl Vocabulary {
    fn roles(&self) -> impl Iterator<Item = Role<'_>> + Clone {
        [Role::Name].into_iter().chain(self.fields.iter().map(Role::Setting))
    }

    /// Whether every row needs a value in this column.
    pub fn requires(&self, role: Role) -> bool {
        !matches!(role, Role::Setting(field) if !field.required)
    }

    fn role_of_word(&self, word: &str) -> Option<Role<'_>> {
        let word =
            SHORT_FORMS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long);
        self.roles().find(|role| role.title() == word)
    }

    /// Case, spacing, punctuation and a unit in brackets make no difference.
    fn role(&self, heading: &str) -> Option<Role<'_>> {
        let word = words(heading.split(['(', '[']).next().filter(|start| !start.starts_with('#'))?)
            .concat();
        let names_the_row = word.strip_prefix(self.section.noun()) == Some(NAME);
        self.role_of_word(if names_the_row {
            NAME
        } else {
            word.strip_prefix("effect").unwrap_or(&word)
        })
    }

    /// The columns of a row, if it were the header.
    fn columns(&self, row: &Row) -> Vec<(usize, Role<'_>)> {
        let mut columns: Vec<_> = row
            .cells
            .iter()
            .filter_map(|(column, text)| Some((*column, self.role(text)?)))
            .collect();
        // Without a `name`, a column headed `hero` in a sheet of heroes can only be that.
        if !columns.iter().any(|(_, role)| *role == Role::Name) {
            let noun =
                row.cells.iter().find(|(_, text)| text.eq_ignore_ascii_case(self.section.noun()));
            columns.extend(noun.map(|(column, _)| (*column, Role::Name)));
        }
        columns
    }

    /// How much a row looks like the header: the number of different columns that it names.
    pub fn score(&self, row: &Row) -> usize {
        let columns = self.columns(row);
        self.roles().filter(|role| columns.iter().any(|(_, other)| other == role)).count()
    }

    /// Whether a row has all that a header needs.
    pub fn fits(&self, row: &Row) -> bool {
        let columns = self.columns(row);
        let has = |role| columns.iter().any(|(_, other)| *other == role);
        columns.len() > 1 && self.roles().all(|role| has(role) || !self.requires(role))
    }

    /// The absent column that an unknown heading was probably meant to be.
    fn meant(&self, heading: &str, absent: &[Role]) -> Option<Role<'_>> {
        let words = words(heading);
        if heading.starts_with('#') || words.iter().any(|word| word.starts_with("note")) {
            return None;
        }
        let near = closest(&words.concat(), absent.iter().map(|role| role.title()));
        let first = words.first().filter(|word| *word != "power").map(String::as_str);
        near.or(first).and_then(|word| self.role_of_word(word)).filter(|role| absent.contains(role))
    }

    pub fn help(&self) -> String {
        let titles = all_of(self.roles().map(Role::title));
        format!("a sheet of {} has the columns {titles}", self.section.key())
    }
}

fn words(heading: &str) -> Vec<String> {
    let words = heading.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// A header row, understood.
pub(in crate::config) struct Header<'a> {
    pub row: Row,
    pub columns: Vec<(usize, Role<'a>)>,
}

impl<'a> Header<'a> {
    pub fn new(vocabulary: &'a Vocabulary, row: Row) -> Self {
        Self { columns: vocabulary.columns(&row), row }
    }

    pub fn column_of(&self, role: Role) -> Option<usize> {
        self.columns.iter().find(|(_, other)| *other == role).map(|(column, _)| *column)
    }

    pub fn knows(&self, column: usize) -> bool {
        self.columns.iter().any(|(other, _)| *other == column)
    }

    /// Notes columns that are repeated, misspelt or missing. Skipping a misspelt column with a
    /// warning would still give a confident wrong answer.
    pub fn check(&self, sheet: &str, vocabulary: &Vocabulary, problems: &mut Problems) {
        let line = self.row.quote(sheet, [].into_iter());
        for &(column, role) in &self.columns {
            if let Some(first) = self.column_of(role).filter(|&first| first != column) {
                let problem = Problem::new(format!("two columns are both `{}`", role.title()));
                problems.add(
                    problem
                        .at(&line.cell(column))
                        .at(&line.cell(first))
                        .help("start one's heading with `#` to have it skipped"),
                );
            }
        }
        let mut absent: Vec<_> =
            vocabulary.roles().filter(|&role| self.column_of(role).is_none()).collect();
        let has_parts = self
            .columns
            .iter()
            .any(|(_, role)| matches!(role, Role::Setting(field) if field.key.contains('.')));
        for (column, heading) in self.row.cells.iter().filter(|(column, _)| !self.knows(*column)) {
            let help = if let Some(role) = vocabulary.meant(heading, &absent) {
                absent.retain(|other| *other != role);
                format!("did you mean `{}`?", role.title())
            } else if heading.eq_ignore_ascii_case("effect")
                && vocabulary.section != Section::Heroes
                && !has_parts
            {
                "an effect takes a column for each part: `strength`, `endurance`, `agility` and `speed`".to_owned()
            } else {
                continue;
            };
            let problem =
                Problem::new(format!("unknown column {}", quoted(heading))).at(&line.cell(*column));
            problems.add(problem.help(help).help("if it holds notes, start its heading with `#`"));
        }
        let missing = absent.into_iter().filter(|&role| vocabulary.requires(role));
        let missing = any_of(missing.map(Role::title));
        if !missing.is_empty() {
            problems.add(
                Problem::new(format!("the header has no {missing} column"))
                    .at(&line.line)
                    .help(vocabulary.help()),
            );
        }
    }
}
