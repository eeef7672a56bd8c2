//! The markup of an OpenDocument file, of which calamine gives only the values.

use std::collections::HashMap;
use std::ops::Range;

use calamine::Dimensions;

use super::MOST_CELLS;
use super::markup::{Archive, Element, Markup, each_element};

pub(super) const CONTENT: &str = "content.xml";

/// Each tab's markup, or `None` if the tabs span more cells than calamine should make.
pub(super) fn markup(archive: &mut Archive) -> Option<HashMap<String, Markup>> {
    let (mut tabs, mut room) = (Vec::new(), Some(MOST_CELLS));
    each_element(archive, CONTENT, |name, element| match (name, tabs.last_mut(), room) {
        ("table", ..) => tabs.push((element.get("name").unwrap_or_default(), Walk::default())),
        (_, Some((_, walk)), Some(left)) => room = walk.visit(name, &element, left),
        _ => {}
    });
    room.map(|_| tabs.into_iter().map(|(name, walk)| (name, walk.markup)).collect())
}

/// The way through one tab. An element may stand for many rows, columns or cells that are alike.
#[derive(Default)]
struct Walk {
    markup: Markup,
    rows: Range<usize>,
    columns: Range<usize>,
    is_hidden: bool,
    /// Of the smallest rectangle from A1 that holds every filled cell.
    width: usize,
    area: usize,
    /// How many formulas lacked a result before this cell.
    uncalculated: usize,
}

impl Walk {
    /// Gives what is left of the `room` for cells.
    fn visit(&mut self, name: &str, element: &Element, room: usize) -> Option<usize> {
        let next = |last: &Range<usize>, key| {
            last.end..last.end.saturating_add(element.number(key).unwrap_or(1).max(1))
        };
        let is_hidden = || element.get("visibility").is_some_and(|it| it != "visible");
        match name {
            "table-column" => {
                self.columns = next(&self.columns, "number-columns-repeated");
                self.markup.hidden_columns.extend(is_hidden().then(|| self.columns.clone()));
            }
            "table-row" => {
                self.rows = next(&self.rows, "number-rows-repeated");
                (self.columns, self.is_hidden) = (0..0, is_hidden());
            }
            "table-cell" | "covered-table-cell" => {
                self.columns = next(&self.columns, "number-columns-repeated");
                self.uncalculated = self.markup.uncalculated.len();
                return self.cell(element, room);
            }
            // A formula whose result is the empty text has no type, but has a paragraph.
            "p" => self.markup.uncalculated.truncate(self.uncalculated),
            _ => {}
        }
        Some(room)
    }

    fn cell(&mut self, element: &Element, room: usize) -> Option<usize> {
        let kind = element.get("value-type");
        if kind.is_none() && element.get("formula").is_none() {
            return Some(room);
        }
        self.width = self.width.max(self.columns.end);
        let area = self.width.checked_mul(self.rows.end)?;
        let room = room.checked_sub(area - std::mem::replace(&mut self.area, area))?;
        let columns = &self.columns;
        let places = self.rows.clone().flat_map(|row| columns.clone().map(move |it| (row, it)));
        match kind.as_deref() {
            Some("percentage") => self.markup.percentages.extend(places),
            None => self.markup.uncalculated.extend(places),
            Some(_) => {}
        }
        if self.is_hidden {
            self.markup.hidden_rows.extend(self.rows.clone());
        }
        let start = (self.rows.start as u32, columns.start as u32);
        let more = |key| element.number(key).unwrap_or(1).clamp(1, MOST_CELLS) as u32 - 1;
        let end = (start.0 + more("number-rows-spanned"), start.1 + more("number-columns-spanned"));
        self.markup.merges.extend((end != start).then_some(Dimensions { start, end }));
        Some(room)
    }
}
