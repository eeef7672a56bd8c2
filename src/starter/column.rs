//! What one column of a sheet holds.

use std::collections::BTreeMap;

use crate::diagnostic::Problem;
use crate::model::limits::{DECIMALS, LABELS, MAX_COUNT};
use crate::scenario::file::glossary::check_label;
use crate::scenario::read::sheets::{Header, parse_cell};
use crate::sheet::{Heading, QuotedRow, Row, fault_in, is_number, is_placeholder};
use crate::value::kind::{Field, Kind};
use crate::value::name;
use crate::words::quoted;

/// A column with this few short words holds labels even if none is repeated.
const FEW_WORDS: usize = 16;
const LONGEST_LABEL: usize = 40;

pub(super) struct Column {
    pub heading: Heading,
    /// Its heading as it is typed, which may be nothing.
    pub text: String,
    pub content: Content,
    /// How many of its cells are empty.
    pub gaps: usize,
    /// The first cell that shows no value, such as `#REF!`.
    pub fault: Option<Problem>,
}

pub(super) enum Content {
    Numbers(Numbers),
    Labels(Vec<String>),
    /// Why it is neither.
    Other(String),
}

pub(super) struct Numbers {
    /// One for each hero.
    pub values: Vec<Option<f64>>,
    pub decimals: u32,
    /// Whether some cell says that its number isn't known.
    pub has_unknowns: bool,
}

impl Numbers {
    pub fn sorted(&self) -> Vec<f64> {
        let mut sorted: Vec<_> = self.values.iter().flatten().copied().collect();
        sorted.sort_by(f64::total_cmp);
        sorted
    }

    pub fn bounds(&self) -> [f64; 2] {
        let values = || self.values.iter().flatten().copied();
        [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)]
    }
}

impl Column {
    pub fn of(header: &Header, place: usize, heroes: &[&Row]) -> Self {
        let cell = |row: &&'_ Row| header.given(row, &[place]).len() == 1;
        let texts: Vec<_> = heroes.iter().map(|row| cell(row).then(|| row.get(place))).collect();
        let line = |index: usize| QuotedRow::new(&header.source, heroes[index], [].into_iter());
        let given = || texts.iter().enumerate().filter_map(|(index, text)| Some((index, (*text)?)));
        let fault = given().find_map(|(index, text)| Some((index, fault_in(text)?)));
        let known = given().filter(|(_, text)| !is_placeholder(text)).count();
        let content = if let Some((index, _)) = fault {
            Err((index, "shows no value".to_owned()))
        } else if known == 0 {
            Ok(Content::Other("it is empty".into()))
        } else if 2 * given().filter(|(_, text)| is_number(text)).count() > known {
            numbers(&texts, header.source.point_is_decimal()).map(Content::Numbers)
        } else {
            labels(given(), heroes.len())
        };
        let blame = |(index, why)| format!("cell {} {why}", line(index).cell(place).address());
        Self {
            heading: Heading::of(&header.row, place),
            text: header.row.get(place).to_owned(),
            content: content.unwrap_or_else(|odd| Content::Other(blame(odd))),
            gaps: texts.len() - given().count(),
            fault: fault.map(|(index, problem)| problem.at(&line(index).span(place))),
        }
    }

    pub fn numbers(&self) -> Option<&Numbers> {
        if let Content::Numbers(numbers) = &self.content { Some(numbers) } else { None }
    }
}

/// The numbers with the fewest decimals that will do, or else a hero whose cell is none.
fn numbers(texts: &[Option<&str>], point_is_decimal: bool) -> Result<Numbers, (usize, String)> {
    let has_unknowns = texts.iter().flatten().any(|text| is_placeholder(text));
    let read = |decimals| {
        let field = Field::new(
            "",
            match decimals {
                0 => Kind::Whole(-MAX_COUNT..=MAX_COUNT),
                _ => Kind::Decimal(f64::from(-MAX_COUNT)..=MAX_COUNT.into(), decimals),
            },
        );
        let value = |(index, text): (usize, &Option<&str>)| {
            let Some(text) = text.filter(|text| !is_placeholder(text)) else { return Ok(None) };
            let odd = |_| (index, format!("holds {}, which no attribute can", quoted(text)));
            parse_cell(&field, text, point_is_decimal).map(|value| value.as_f64()).map_err(odd)
        };
        let values = texts.iter().enumerate().map(value).collect::<Result<_, _>>()?;
        Ok(Numbers { values, decimals, has_unknowns })
    };
    (1..=DECIMALS).fold(read(0), |found, decimals| found.or_else(|_| read(decimals)))
}

fn labels<'a>(
    cells: impl Iterator<Item = (usize, &'a str)>,
    heroes: usize,
) -> Result<Content, (usize, String)> {
    let (mut words, mut odd) = (BTreeMap::new(), None);
    for (index, text) in cells {
        let word = name::normal(text);
        if word.chars().count() > LONGEST_LABEL || check_label(&word).is_err() {
            odd.get_or_insert_with(|| {
                (index, format!("holds {}, which is no label", quoted(text)))
            });
        }
        words.entry(word.to_lowercase()).or_insert(word);
    }
    if words.len() >= LABELS || words.len() > FEW_WORDS.max(heroes / 2) {
        return Ok(Content::Other(format!("it has {} different texts", words.len())));
    }
    odd.map_or(Ok(Content::Labels(words.into_values().collect())), Err)
}
