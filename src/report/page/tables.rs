//! The main tables as HTML. Each interval shares a cell with its estimate.

use super::text;
use crate::Result;
use crate::report::record::{Entry, Record, each_record};
use crate::store::{Kind, Stored, TableSpec};
use crate::words::{amount, exact, fixed, grouped};

const MOST_ROWS: u64 = 64;
/// Tables that the charts show better, and that only a program would read.
const LONG_TABLES: [&str; 4] = ["damage", "rounds", "battles", "track"];
/// Those with rows for each member, which drown the page when there are many points.
const MEMBER_TABLES: [&str; 2] = ["supers", "powers"];

pub fn write(stored: &Stored) -> Result<String> {
    let manifest = stored.manifest();
    let is_sweep = manifest.study.command == "sweep";
    let is_main = |table: &&TableSpec| {
        let name = table.name.as_str();
        stored.has(name)
            && !LONG_TABLES.contains(&name)
            && !(is_sweep && MEMBER_TABLES.contains(&name))
    };
    manifest
        .tables
        .iter()
        .filter(is_main)
        .map(|table| write_table(stored, table, is_sweep))
        .collect()
}

fn write_table(stored: &Stored, table: &TableSpec, has_points: bool) -> Result<String> {
    let names: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let is_bound = |name: &str| {
        let stem = name.strip_suffix("_low").or(name.strip_suffix("_high"));
        stem.is_some_and(|stem| names.contains(&stem))
    };
    let shown = table
        .columns
        .iter()
        .filter(|column| !is_bound(&column.name) && (has_points || column.name != "point"));
    let shown: Vec<_> =
        shown.map(|column| (column.name.as_str(), column.kind == Kind::Text)).collect();
    let axes = &stored.manifest().findings.axes;
    let is_setting = |name: &str| name == "value" || axes.iter().any(|axis| axis.path == name);
    let element = |tag: &str, is_text: bool, content: String| {
        format!("<{tag}{}>{content}</{tag}>", if is_text { " class=\"text\"" } else { "" })
    };

    let (mut body, mut rows) = (String::new(), 0);
    each_record(stored, &table.name, ("", &names), |record| {
        rows += 1;
        if rows <= MOST_ROWS {
            let cells = shown.iter().map(|(name, is_text)| {
                element("td", *is_text, cell(record, name, is_setting(name)))
            });
            body += &format!("<tr>{}</tr>\n", cells.collect::<String>());
        }
        Ok(())
    })?;
    let note = match rows {
        0 => return Ok(String::new()),
        1..=MOST_ROWS => String::new(),
        _ => format!(" <small>the first {MOST_ROWS} of {} rows</small>", grouped(rows)),
    };
    // Spaces and breaks let a long heading wrap.
    let heading = |name: &str| match is_setting(name) {
        true => text(name).replace('.', ".<wbr>"),
        false => {
            format!("<span title=\"{0}\">{1}</span>", text(name), text(name).replace('_', " "))
        }
    };
    let head: String =
        shown.iter().map(|(name, is_text)| element("th", *is_text, heading(name))).collect();
    Ok(format!(
        "<h3>{}{note}</h3>\n<div class=\"scroll\" tabindex=\"0\"><table>\n\
         <thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table></div>\n",
        text(&table.name)
    ))
}

fn cell(record: Record, column: &str, is_setting: bool) -> String {
    let is_rate =
        ["rate", "score", "share"].iter().any(|word| column.split('_').any(|part| part == *word));
    let figure = |entry: Entry| match entry {
        Entry::Whole(number) => fixed(number as f64, 0),
        Entry::Real(number) if is_setting => exact(number),
        Entry::Real(0.0) => if is_rate { "0%" } else { "0" }.into(),
        Entry::Real(rate) if is_rate => {
            let is_extreme = rate != 1.0 && !(1e-4..1.0 - 1e-4).contains(&rate);
            fixed(rate * 100.0, if is_extreme { 4 } else { 2 }) + "%"
        }
        Entry::Real(number) if number.abs() >= 100.0 => amount(number),
        Entry::Real(number) => fixed(number, if number.abs() < 1.0 { 4 } else { 2 }),
        Entry::Text(name) => text(name),
        Entry::Null => "–".into(),
    };
    match ["", "_low", "_high"].map(|end| record.entry(&format!("{column}{end}"))) {
        [estimate, Entry::Null, _] => figure(estimate),
        [estimate, low, high] => {
            format!("{}<small>{} to {}</small>", figure(estimate), figure(low), figure(high))
        }
    }
}
