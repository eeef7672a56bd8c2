//! What one column of a sheet holds.

use std::collections::BTreeMap;

use crate::diagnostic::Problem;
use crate::model::limits::{DECIMALS, LABELS, most_score};
use crate::scenario::file::glossary::check_label;
use crate::scenario::read::sheets::{Header, parse_cell};
use crate::sheet::{Heading, QuotedRow, Row, fault_in, is_number, is_placeholder};
use crate::value::kind::{Field, Kind};
use crate::value::{Value, name};
use crate::words::quoted;

/// A column with this few short words holds labels even if none is repeated.
const FEW_WORDS: usize = 16;
const LONGEST_LABEL: usize = 40;
const A_SCORE: &str = "a value is one number, of at most nine digits and three decimals";

pub(super) struct Column {
    /// In the sheet.
    pub place: usize,
    pub heading: Heading,
    /// Its heading as it is typed, which may be nothing.
    pub text: String,
    pub content: Content,
    /// How many of its cells are empty.
    pub gaps: usize,
}

pub(super) enum Content {
    Numbers(Numbers),
    /// Numbers, but for a cell: "cell B2 holds `45 (6d10)`", and the error if it must be read.
    Odd(String, Problem),
    Labels(Vec<String>),
    /// Why it is none of those.
    Other(String),
}

pub(super) struct Numbers {
    /// One for each hero.
    pub values: Vec<Option<f64>>,
    /// The bounds of those and of 0.
    pub least: f64,
    pub most: f64,
    pub decimals: u32,
}

/// A hero's place among the others, and its cell in one column.
type Cell<'a> = (usize, &'a str);

impl Column {
    pub fn of(header: &Header, place: usize, heroes: &[(String, &Row)]) -> Self {
        let rows = heroes.iter().map(|hero| hero.1).enumerate();
        let given = rows.filter(|(_, row)| header.given(row, &[place]).len() == 1);
        let given: Vec<Cell> = given.map(|(hero, row)| (hero, row.get(place))).collect();
        let known: Vec<Cell> = given.iter().copied().filter(|it| !is_placeholder(it.1)).collect();
        let is_numeric =
            |it| is_number(it) || it.starts_with(char::is_numeric) || fault_in(it).is_some();
        let line = |hero: usize| QuotedRow::new(&header.source, heroes[hero].1, [].into_iter());
        let blame = |(hero, it): Cell| {
            format!("cell {} holds {}", line(hero).cell(place).address(), quoted(it))
        };
        let (text, gaps) = (header.row.get(place).to_owned(), heroes.len() - given.len());
        let read = |(hero, cell): Cell, decimals| {
            let kind = Kind::in_steps([-most_score(decimals), most_score(decimals)], decimals);
            let notation = header.source.notation(heroes[hero].1, place);
            let value = parse_cell(&Field::new(&text, kind), cell, notation);
            fault_in(cell).map_or(value.map_err(|problem| problem.help(A_SCORE)), Err)
        };
        let odd =
            |(it, why): (Cell, Problem)| Content::Odd(blame(it), why.at(&line(it.0).span(place)));
        let content = if known.is_empty() {
            Content::Other("it is empty".into())
        } else if 2 * known.iter().filter(|it| is_numeric(it.1)).count() >= known.len() {
            numbers(&known, heroes.len(), read).unwrap_or_else(odd)
        } else {
            labels(&given, heroes.len()).unwrap_or_else(|it| Content::Other(blame(it)))
        };
        Self { place, heading: Heading::of(&header.row, place), text, content, gaps }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.content, Content::Numbers(_) | Content::Odd(..))
    }

    pub fn numbers(&self) -> Option<&Numbers> {
        if let Content::Numbers(numbers) = &self.content { Some(numbers) } else { None }
    }
}

/// The numbers with the fewest decimals that will do, or else a cell that is none.
fn numbers<'a>(
    cells: &[Cell<'a>],
    heroes: usize,
    read: impl Fn(Cell<'a>, u32) -> Result<Value, Problem>,
) -> Result<Content, (Cell<'a>, Problem)> {
    let needed = |cell: &Cell<'a>| (0..=DECIMALS).find(|&decimals| read(*cell, decimals).is_ok());
    let (decimals, mut values) =
        (cells.iter().filter_map(needed).max().unwrap_or(0), vec![None; heroes]);
    for &cell in cells {
        values[cell.0] = read(cell, decimals).map_err(|problem| (cell, problem))?.as_f64();
    }
    let [least, most] =
        [f64::min, f64::max].map(|end| values.iter().flatten().copied().fold(0.0, end));
    Ok(Content::Numbers(Numbers { values, least, most, decimals }))
}

fn labels<'a>(cells: &[Cell<'a>], heroes: usize) -> Result<Content, Cell<'a>> {
    let mut words = BTreeMap::new();
    for word in cells.iter().map(|(_, text)| name::normal(text)) {
        words.entry(word.to_lowercase()).or_insert(word);
    }
    let is_prose = words.keys().any(|word| word.chars().count() > LONGEST_LABEL);
    if is_prose || words.len() >= LABELS || words.len() > FEW_WORDS.max(heroes / 2) {
        return Ok(Content::Other("it is free text".into()));
    }
    let is_odd = |it: &Cell| fault_in(it.1).is_some() || check_label(&name::normal(it.1)).is_err();
    let odd = cells.iter().copied().find(is_odd);
    odd.map_or(Ok(Content::Labels(words.into_values().collect())), Err)
}
