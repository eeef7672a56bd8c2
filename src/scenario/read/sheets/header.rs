//! A header row, understood and checked.

use std::sync::Arc;

use super::vocabulary::{Column, Role, Vocabulary};
use crate::diagnostic::Problem;
use crate::error::option;
use crate::sheet::{
    Cell, Heading, Parts, QuotedRow, Row, Source, Table, Wanted, fault_in, is_number,
};
use crate::value::name::Section;
use crate::words::{all_of, quoted};

pub(crate) struct Header<'a> {
    pub vocabulary: &'a Vocabulary,
    pub source: Arc<Source>,
    pub row: Row,
    pub line: QuotedRow,
    pub columns: Vec<Column>,
    /// The column that was taken for the names without a heading to say so.
    pub presumed_names: Option<usize>,
    ignored: Vec<usize>,
    short_form: Option<ShortForm<'a>>,
}

/// The file as the scenario names it, if that is all it says: it has no table to add to.
#[derive(Clone, Copy)]
pub(crate) struct ShortForm<'a> {
    pub file: &'a str,
    /// Whether it is one of a list of sheets.
    pub is_listed: bool,
}

impl<'a> Header<'a> {
    pub fn new(
        table: &mut Table,
        vocabulary: &'a Vocabulary,
        short_form: Option<ShortForm<'a>>,
    ) -> Self {
        let (row, source) = (table.header.clone(), table.source.clone());
        let (mut columns, mut ignored) = (vocabulary.columns(&row), vocabulary.ignored_in(&row));
        let spread = |places: &[usize]| -> Vec<_> {
            let under = |cell: &&Cell| cell.is_spread() && places.contains(&cell.home.1);
            row.cells.iter().filter(under).map(|cell| cell.column).collect()
        };
        ignored.extend(spread(&ignored));
        for column in columns.iter_mut().filter(|column| column.role != Role::Name) {
            column.places.extend(spread(&column.places));
        }
        let line = QuotedRow::new(&source, &row, [].into_iter());
        let mut header = Self {
            vocabulary,
            source,
            row,
            line,
            columns,
            presumed_names: None,
            ignored,
            short_form,
        };
        if header.places(Role::Name).is_empty() && !header.columns.is_empty() {
            let first = table.rows.peek().and_then(|row| row.as_ref().ok());
            header.presumed_names = first.and_then(|row| header.unheaded_names(row));
            let names = header.presumed_names.map(|place| vec![place]);
            header.columns.extend(names.map(|places| Column { role: Role::Name, places }));
        }
        header
    }

    /// The corner of a table is often empty, and says `Stat` or the like in one that runs across.
    fn unheaded_names(&self, first: &Row) -> Option<usize> {
        let place = first.distinct().find(|cell| !is_number(&cell.text))?.column;
        let is_corner = self.row.get(place).is_empty() || self.source.runs_across();
        (is_corner && self.all_places().all(|other| place < other)).then_some(place)
    }

    pub fn places(&self, role: Role) -> &[usize] {
        self.columns.iter().find(|column| column.role == role).map_or(&[], |column| &column.places)
    }

    pub fn all_places(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().flat_map(|column| column.places.iter().copied())
    }

    /// Whether a column is neither read nor marked as one to pass over.
    pub fn is_unknown(&self, column: usize) -> bool {
        let heading = self.row.get(column);
        !self.all_places().any(|place| place == column)
            && !self.ignored.contains(&column)
            && (!heading.starts_with('#') || fault_in(heading).is_some())
    }

    fn unknown(&self) -> impl Iterator<Item = &Cell> {
        self.row.distinct().filter(|cell| self.is_unknown(cell.column))
    }

    /// What to write in the scenario so that the sheet's table has this `entry`.
    pub fn remedy(&self, entry: &str) -> String {
        let Some(ShortForm { file, is_listed }) = self.short_form else { return entry.to_owned() };
        let table = format!("{{ file = {}, {entry} }}", toml::Value::from(file));
        if is_listed { table } else { format!("{} = {table}", self.vocabulary.section.key()) }
    }

    /// A whole `columns` table: the scenario's own, with these entries added or replaced.
    pub fn columns_remedy(&self, entries: &[(Role, Option<usize>)]) -> String {
        let entry = |role| {
            let headings = match entries.iter().find(|entry| entry.0 == role) {
                Some((_, Some(_))) if self.vocabulary.is_list(role) => {
                    let columns = entries.iter().filter(|it| it.0 == role).filter_map(|it| it.1);
                    columns.map(|column| Heading::of(&self.row, column)).collect()
                }
                Some((_, Some(column))) => vec![Heading::of(&self.row, *column)],
                Some((_, None)) => vec![Heading::new("?")],
                None => self.vocabulary.mapped.iter().find(|entry| entry.0 == role)?.1.clone(),
            };
            let (title, list) = (self.vocabulary.title(role), join(&headings));
            let title = if title.is_ascii() { title.to_owned() } else { format!("\"{title}\"") };
            Some(if headings.len() > 1 {
                format!("{title} = [{list}]")
            } else {
                format!("{title} = {list}")
            })
        };
        let entries: Vec<_> = self.vocabulary.roles().filter_map(entry).collect();
        self.remedy(&format!("columns = {{ {} }}", entries.join(", ")))
    }

    pub fn ignore_remedy(&self, column: usize) -> String {
        let headings = [&self.vocabulary.ignored[..], &[Heading::of(&self.row, column)]].concat();
        self.remedy(&format!("ignore = [{}]", join(&headings)))
    }

    /// Columns that are repeated, in doubt, misspelt or missing. Skipping a misspelt column with a
    /// warning would still give a confident wrong answer.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for cell in self.unknown() {
            let fault = fault_in(&cell.text).filter(|_| cell.text.starts_with('#'));
            problems.extend(fault.map(|fault| {
                let help = format!("or pass over it: {}", self.ignore_remedy(cell.column));
                fault.at(&self.line.span(cell.column)).help(help)
            }));
        }
        problems.extend(self.columns.iter().filter_map(|column| self.rivalry(column)));
        problems
            .extend(self.vocabulary.costly.iter().filter_map(|&roles| self.cost_or_effect(roles)));
        let is_absent = |role: &Role| {
            self.places(*role).is_empty()
                && !self.vocabulary.defaulted.contains(role)
                && self.vocabulary.is_offered(*role)
        };
        let (missing, mut absent): (Vec<_>, Vec<_>) =
            self.vocabulary.roles().filter(is_absent).partition(|&it| self.vocabulary.requires(it));
        if !missing.is_empty() {
            problems.push(self.missing(&missing));
            return problems;
        }
        for cell in self.unknown() {
            problems.extend(self.near_miss(cell, &mut absent));
        }
        problems
    }

    /// Another column with as good a claim to the same role.
    fn rivalry(&self, column: &Column) -> Option<Problem> {
        let (role, place, [_, noun]) = (column.role, column.places[0], self.source.nouns());
        let (title, first) = (self.vocabulary.title(role), self.places(role)[0]);
        let is_mapped = self.vocabulary.mapped.iter().any(|entry| entry.0 == role);
        let shortens = |cell: &&Cell| {
            let parts = Parts::of(&cell.text);
            let word = parts.words.concat();
            word.len() >= 3 && title.starts_with(&word) && !parts.adds && !parts.scales
        };
        let (one, other) = if first != place {
            (first, place)
        } else if !is_mapped && self.vocabulary.is_short_form(self.row.get(place), role) {
            (place, self.unknown().find(shortens)?.column)
        } else {
            return None;
        };
        let [one_text, other_text] = [one, other].map(|place| quoted(self.row.get(place)));
        let likelier =
            if self.vocabulary.is_short_form(self.row.get(one), role) { other } else { one };
        let remedy = self.columns_remedy(&[(role, Some(likelier))]);
        Some(
            Problem::new(format!("{noun}s {one_text} and {other_text} could both be `{title}`"))
                .at(&self.line.span(other))
                .at(&self.line.span(one))
                .help(format!("say which, as in {remedy}")),
        )
    }

    /// `Mana` over a power's 5 is likelier to be its cost than a gift to its target.
    fn cost_or_effect(&self, [effect, cost]: [Role; 2]) -> Option<Problem> {
        let (place, title) = (*self.places(effect).first()?, self.vocabulary.title(effect));
        let parts = Parts::of(self.row.get(place));
        let is_said = self.vocabulary.mapped.iter().any(|entry| entry.0 == effect);
        if is_said
            || parts.adds
            || parts.words[0].starts_with("effect")
            || !self.places(cost).is_empty()
        {
            return None;
        }
        let [as_cost, as_effect] =
            [cost, effect].map(|role| self.columns_remedy(&[(role, Some(place))]));
        let problem = Problem::new(format!("`{title}` could be a power's cost or its effect"));
        let problem =
            problem.at(&self.line.span(place)).help(format!("for a cost, write {as_cost}"));
        Some(problem.help(format!("for an effect, write {as_effect}")))
    }

    fn missing(&self, roles: &[Role]) -> Problem {
        let mut entries: Vec<(Role, Option<usize>)> = Vec::new();
        for &role in roles {
            let free = self.unknown().filter(|it| entries.iter().all(|e| e.1 != Some(it.column)));
            let rated = free.map(|it| (self.vocabulary.likelihood(&it.text, role), it.column));
            let best = rated.max_by_key(|&(likelihood, column)| (likelihood, !column));
            let guess = best.filter(|best| best.0 > 0 || role == Role::Name).map(|best| best.1);
            entries.push((role, guess));
        }
        let titles = all_of(roles.iter().map(|&role| self.vocabulary.title(role)));
        let ([_, noun], titles) = (self.source.nouns(), titles.replace("` and `", "` or `"));
        let [whole, label] = if self.source.is_json() {
            ["file", "the keys of its objects"]
        } else {
            ["header", "taken for the header"]
        };
        let mut problem = Problem::new(format!("the {whole} has no {titles} {noun}"))
            .marking(&self.line.whole(), label);
        if entries.iter().any(|entry| entry.1.is_some()) {
            let remedy = self.columns_remedy(&entries);
            problem = problem.help(format!("say which {noun} is which, as in {remedy}"));
        } else {
            problem = problem.help(self.vocabulary.help());
        }
        let unguessed = entries.iter().find(|entry| entry.1.is_none() && entry.0 != Role::Name);
        if let Some(&(role, _)) = unguessed {
            let entry = format!("defaults = {{ {} = 50 }}", self.vocabulary.title(role));
            problem = problem.help(format!("or give all one value: {}", self.remedy(&entry)));
        }
        if self.vocabulary.section == Section::Heroes && roles.len() > 1 {
            problem = problem.help(format!(
                "`fairfight init` with {} SHEET writes a scenario with the sheet's own attributes",
                option("from")
            ));
        }
        problem
    }

    fn near_miss(&self, cell: &Cell, absent: &mut Vec<Role>) -> Option<Problem> {
        let vocabulary = self.vocabulary;
        let mut fields = self.columns.iter().filter_map(|column| vocabulary.field(column.role));
        let help = if let Some(role) = vocabulary.meant(&cell.text, absent) {
            absent.retain(|other| *other != role);
            let remedy = self.columns_remedy(&[(role, Some(cell.column))]);
            format!("if it is `{}`, rename it or write {remedy}", vocabulary.title(role))
        } else if cell.text.eq_ignore_ascii_case("effect")
            && vocabulary.section != Section::Heroes
            && !fields.any(|field| field.key.starts_with("effect."))
        {
            "an effect takes a column for each attribute that it changes, under its name".to_owned()
        } else {
            return None;
        };
        let ([_, noun], ignore) = (self.source.nouns(), self.ignore_remedy(cell.column));
        Some(
            Problem::new(format!("unknown {noun} {}", quoted(&cell.text)))
                .at(&self.line.span(cell.column))
                .help(help)
                .help(format!("if it holds notes, start its heading with `#` or write {ignore}")),
        )
    }

    /// What is wrong with a heading that the scenario names for a role, or else to be ignored.
    pub fn problem_with(&self, heading: &Heading, role: Option<Role>) -> Option<Problem> {
        let [_, noun] = self.source.nouns();
        let may_nest = role.is_none_or(|role| self.vocabulary.is_list(role));
        match heading.find(&self.row)[..] {
            [] if may_nest && !heading.find_with_parts(&self.row).is_empty() => None,
            [] => {
                let headings = self.row.distinct().map(|cell| cell.text.as_str());
                Some(Problem::unknown(
                    ["heading", "the sheet's headings"],
                    heading.text(),
                    headings,
                ))
            }
            [first, second, ..] if role.is_some() => {
                let [first, second] = [first, second].map(|place| self.source.column_label(place));
                let title = format!("two {noun}s are headed {}", quoted(heading.text()));
                Some(
                    Problem::new(title)
                        .help(format!("name one by its place: \"${first}\" or \"${second}\"")),
                )
            }
            _ => None,
        }
    }
}

fn join(headings: &[Heading]) -> String {
    headings.iter().map(Heading::to_string).collect::<Vec<_>>().join(", ")
}
