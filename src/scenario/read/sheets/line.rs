//! Which rows under a header are definitions, and which of their cells count.

use super::{Header, Role};
use crate::sheet::{Reason, Row, fault_in, is_blank};
use crate::value::name::Section;

/// The names of rows that sum up the others, as spreadsheets write them in their languages.
const TOTALS: &str = "total,totals,grand total,subtotal,sum,average,summe,gesamt,ergebnis,\
    gesamtergebnis,mittelwert,durchschnitt,total général,moyenne,total general,promedio,totale,\
    totaal,итог,итого,всего,合计,总计,汇总,合計,総計,集計,平均,平均值,합계,요약,평균";

/// What a row is, with its name.
pub(crate) enum Line {
    /// A code fence, the header again, or nothing new under any known heading.
    Nothing,
    LeftOut(String, Reason),
    /// Its name may be empty.
    Definition(String),
}

impl Header<'_> {
    pub fn line_of(&self, row: &Row) -> Line {
        let places = self.places(Role::Name);
        let (name, home) = (name_in(row, places), row.cell(places[0]).map(|cell| cell.home));
        let is_sound = fault_in(row.get(places[0])).is_none();
        let is_json = self.source.is_json();
        let mut filled = self.all_places().filter(|&place| row.cell(place).is_some());
        let is_header = self.all_places().all(|place| row.get(place) == self.row.get(place));
        if (name.starts_with('#') && is_sound) || (!is_json && row.is_comment(&self.row)) {
            return Line::LeftOut(name, Reason::Comment);
        }
        if name.starts_with("```")
            || filled.all(|place| row.continues(place))
            || home.is_some_and(|home| home.1 < places[0])
            || (is_header && self.columns.len() > 1)
        {
            return Line::Nothing;
        }
        let label = if name.is_empty() { &row.cells[0].text } else { &name };
        let word = label.trim_end_matches([':', '：']).to_lowercase();
        if row.totals.iter().any(|columns| columns.contains(&places[0]))
            || (!is_json && TOTALS.split(',').any(|total| total == word))
        {
            return Line::LeftOut(label.clone(), Reason::Summary);
        }
        let has_digits = row.cells.iter().any(|cell| cell.text.contains(|c: char| c.is_numeric()));
        if name.is_empty() && row.index == self.row.index + 1 && !has_digits {
            return Line::LeftOut(name, Reason::Description);
        }
        let needs_more = self.vocabulary.roles().skip(1).any(|role| self.vocabulary.requires(role));
        let has_scores = self.vocabulary.section == Section::Heroes && self.columns.len() > 1;
        let is_alone = row.cells.iter().all(|cell| Some(cell.home) == home);
        if is_alone && is_sound && (needs_more || has_scores) {
            return Line::LeftOut(name, Reason::Caption);
        }
        Line::Definition(name)
    }

    /// Those of `places` where `row` has a value, with a merged cell counted once.
    pub fn given(&self, row: &Row, places: &[usize]) -> Vec<usize> {
        let name = row.cell(self.places(Role::Name)[0]);
        let mut cells: Vec<_> = places.iter().filter_map(|&place| row.cell(place)).collect();
        // A name that is merged across other columns is no value of theirs.
        cells.retain(|cell| name.is_none_or(|it| it.column == cell.column || it.home != cell.home));
        cells.dedup_by_key(|cell| cell.home);
        cells.iter().filter(|cell| !is_blank(&cell.text)).map(|cell| cell.column).collect()
    }
}

/// `Moss` and `Mega` give `Moss Mega`. A cell may wrap a name over lines.
fn name_in(row: &Row, places: &[usize]) -> String {
    let parts = places.iter().map(|&place| row.get(place));
    let parts = parts.filter(|part| !part.is_empty() && (places.len() == 1 || !is_blank(part)));
    parts.flat_map(str::lines).map(str::trim).collect::<Vec<_>>().join(" ")
}
