//! The main tables as HTML. Each interval shares a cell with its estimate.

use super::text;
use crate::Result;
use crate::store::Stored;
use crate::table::{
    BattleRow, Cell, ColumnType, Command, DamageRow, Declared, HealthRow, POINT, PoolRow, PowerRow,
    RoleRow, RoundRow, StatusRow, StoredRow, SummonRow, SuperRow, Tables, TrackRow, Unit,
};
use crate::words::{amount, exact, fixed, grouped, percent_figure};

const MOST_ROWS: u64 = 64;
/// Tables that the charts show better, and that only a program would read.
const LONG_TABLES: [Declared; 5] =
    [HealthRow::TABLE, DamageRow::TABLE, RoundRow::TABLE, BattleRow::TABLE, TrackRow::TABLE];
/// Those with rows for each member, which drown the page when there are many points.
const MEMBER_TABLES: [Declared; 5] =
    [RoleRow::TABLE, SuperRow::TABLE, PowerRow::TABLE, StatusRow::TABLE, SummonRow::TABLE];

/// As in [`Declared::columns`].
type ShownColumn<'a> = (&'a str, Unit, ColumnType, &'a [&'a str]);

pub fn write(stored: &Stored) -> Result<String> {
    let manifest = stored.manifest();
    let (mut hidden, mut leading) = (LONG_TABLES.to_vec(), Vec::<ShownColumn>::new());
    if let Command::Sweep(options) = &manifest.study.command {
        hidden.extend(MEMBER_TABLES.into_iter().chain([PoolRow::TABLE]));
        leading.push((POINT.name, POINT.unit, ColumnType::Int, &[]));
        leading.extend(
            options.axes.iter().map(|axis| (&*axis.path, Unit::Setting, axis.kind, &[][..])),
        );
    }
    let declared = manifest.study.command.tables();
    let tables = manifest.tables.iter().filter_map(|spec| {
        let table = declared.iter().find(|table| table.name == spec.name)?;
        // An earlier release may have stored fewer columns.
        let mut columns = [&leading, table.columns].concat();
        columns.retain(|column| spec.columns.iter().any(|stored| stored.name == column.0));
        let is_shown = hidden.iter().all(|hidden| hidden.name != table.name);
        is_shown.then(|| write_table(stored, table.name, &columns))
    });
    tables.collect()
}

fn write_table(stored: &Stored, table: &str, columns: &[ShownColumn]) -> Result<String> {
    let row = |tag: &str, content: &dyn Fn(&ShownColumn) -> String| {
        let cells = columns.iter().map(|column| {
            let class = if column.2 == ColumnType::Text { " class=\"text\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", content(column))
        });
        format!("<tr>{}</tr>", cells.collect::<String>())
    };
    let (mut body, mut rows) = (String::new(), 0);
    stored.each_record(table, &[], |record| {
        rows = record.row;
        if rows <= MOST_ROWS {
            body += &(row("td", &|column| cell(record, column)) + "\n");
        }
        Ok(())
    })?;
    let note = match rows {
        0 => return Ok(String::new()),
        1..=MOST_ROWS => String::new(),
        _ => format!(" <small>the first {MOST_ROWS} of {} rows</small>", grouped(rows)),
    };
    // Spaces and breaks let a long heading wrap.
    let head = row("th", &|&(name, unit, ..)| match unit {
        Unit::Setting => text(name).replace('.', ".<wbr>"),
        _ => format!("<span title=\"{name}\">{}</span>", name.replace('_', " ")),
    });
    Ok(format!(
        "<h3>{table}{note}</h3>\n<div class=\"scroll\" tabindex=\"0\"><table>\n\
         <thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table></div>\n"
    ))
}

fn cell(record: StoredRow, &(name, unit, _, ends): &ShownColumn) -> String {
    let figure = |cell: &Cell| match (cell, unit) {
        (&Cell::Int(number), _) => fixed(number as f64, 0),
        (&Cell::Real(number), Unit::Setting) => exact(number),
        (Cell::Real(0.0), _) => if unit == Unit::Rate { "0%" } else { "0" }.into(),
        (&Cell::Real(rate), Unit::Rate) => {
            let is_extreme = rate != 1.0 && !(1e-4..1.0 - 1e-4).contains(&rate);
            text(&percent_figure(rate, if is_extreme { 4 } else { 2 })) + "%"
        }
        (&Cell::Real(number), _) if number.abs() >= 100.0 => amount(number),
        (&Cell::Real(number), _) => fixed(number, if number.abs() < 1.0 { 4 } else { 2 }),
        (Cell::Null, _) => "–".into(),
        (words, _) => text(&words.to_string()),
    };
    match record.cells_from(name) {
        [estimate, low, high] if ends.len() == 3 && *low != Cell::Null => {
            format!("{}<small>{} to {}</small>", figure(estimate), figure(low), figure(high))
        }
        [only, ..] => figure(only),
    }
}
