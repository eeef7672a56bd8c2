//! What calamine doesn't tell of a workbook: hidden rows and columns, totals and stale formulas.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{BufReader, Cursor};
use std::ops::Range;

use calamine::Dimensions;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::sheet::MOST_COLUMNS;
use crate::sheet::heading::column_of_letters;

pub(super) type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

const MOST_TABLES: usize = 256;

/// Why the results of a workbook's formulas may be out of date.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Staleness {
    /// The program that wrote the file left its formulas for a spreadsheet to work out.
    Marked,
    /// It is calculated only on request, and wasn't when it was saved.
    Manual,
}

/// All that counts of a tab besides its values. Rows and columns are from 0.
#[derive(Default)]
pub(super) struct Markup {
    pub staleness: Option<Staleness>,
    pub hidden_rows: BTreeSet<usize>,
    pub hidden_columns: Vec<Range<usize>>,
    /// The rows that end a table with its totals, and that table's columns.
    pub totals: BTreeMap<usize, Vec<Range<usize>>>,
    pub merges: Vec<Dimensions>,
    pub percentages: HashSet<(usize, usize)>,
    /// Formulas without a result, where calamine takes them for empty cells.
    pub uncalculated: Vec<(usize, usize)>,
}

impl Markup {
    /// For an .xlsx file. Damage is left for calamine to report, which reads the same parts.
    pub fn of(archive: &mut Archive, tab: &str) -> Self {
        let is_of_type =
            |link: &Element, kind| link.get("Type").is_some_and(|it| it.ends_with(kind));
        let workbook = linked(archive, "", |link| is_of_type(link, "/officeDocument")).pop();
        let workbook = workbook.unwrap_or("xl/workbook.xml".into());
        let (mut markup, mut id) = (Self::default(), None);
        each_element(archive, &workbook, |name, element| match name {
            "sheet" if element.get("name").as_deref() == Some(tab) => id = element.get("id"),
            "calcPr" => markup.staleness = staleness(&element),
            _ => {}
        });
        let part =
            linked(archive, &workbook, |link| link.get("Id") == id).pop().unwrap_or_default();
        let tables = linked(archive, &part, |link| is_of_type(link, "/table"));
        for table in BTreeSet::from_iter(tables).iter().take(MOST_TABLES) {
            each_element(archive, table, |name, element| {
                if let ("table", Some((row, columns))) = (name, totals(&element)) {
                    markup.totals.entry(row).or_default().push(columns);
                }
            });
        }
        let mut row = 0_usize;
        each_element(archive, &part, |name, element| match name {
            "row" => {
                row = element.number("r").unwrap_or(row.saturating_add(1));
                markup.hidden_rows.extend(row.checked_sub(1).filter(|_| element.flag("hidden")));
            }
            "col" if element.flag("hidden") && markup.hidden_columns.len() < MOST_COLUMNS => {
                let [first, last] = ["min", "max"].map(|key| element.number(key).unwrap_or(0));
                markup.hidden_columns.push(first.saturating_sub(1)..last);
            }
            _ => {}
        });
        markup
    }
}

fn staleness(settings: &Element) -> Option<Staleness> {
    let is_off = |key| settings.get(key).is_some() && !settings.flag(key);
    let is_manual = settings.get("calcMode").as_deref() == Some("manual");
    if settings.flag("fullCalcOnLoad") {
        Some(Staleness::Marked)
    } else {
        (is_off("calcCompleted") || (is_manual && is_off("calcOnSave")))
            .then_some(Staleness::Manual)
    }
}

/// The last row of a table such as `A1:E4`, and its columns, if that row has the totals.
fn totals(table: &Element) -> Option<(usize, Range<usize>)> {
    let corner = |cell: &str| {
        let (letters, digits) = cell.split_at(cell.find(|it: char| it.is_ascii_digit())?);
        Some((digits.parse::<usize>().ok()?.checked_sub(1)?, column_of_letters(letters)?))
    };
    let range = table.get("ref").filter(|_| table.flag("totalsRowCount"))?;
    let (start, end) = range.split_once(':')?;
    let ((_, first), (row, last)) = (corner(start)?, corner(end)?);
    Some((row, first..last + 1))
}

/// The parts that `part` has such links to.
fn linked(archive: &mut Archive, part: &str, is_wanted: impl Fn(&Element) -> bool) -> Vec<String> {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    let mut parts = Vec::new();
    each_element(archive, &format!("{folder}_rels/{file}.rels"), |_, link| {
        let Some(target) = link.get("Target").filter(|_| is_wanted(&link)) else { return };
        let path = if target.starts_with('/') { target } else { format!("{folder}{target}") };
        let mut steps = Vec::new();
        for step in path.split('/').filter(|step| !step.is_empty()) {
            match step {
                ".." => steps.truncate(steps.len().saturating_sub(1)),
                _ => steps.push(step),
            }
        }
        parts.push(steps.join("/"));
    });
    parts
}

pub(super) struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub fn get(&self, key: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let mut sound = attributes.with_checks(false).map_while(Result::ok);
        let found = sound.find(|attribute| attribute.key.local_name().as_ref() == key)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
    }

    fn flag(&self, key: &str) -> bool {
        matches!(self.get(key).as_deref(), Some("1" | "true"))
    }

    pub fn number(&self, key: &str) -> Option<usize> {
        self.get(key)?.parse().ok()
    }
}

pub(super) fn each_element(
    archive: &mut Archive,
    part: &str,
    mut visit: impl FnMut(&str, Element),
) {
    // The names of parts are in any case, and some programs write them with backslashes.
    let is_part =
        |name: &[u8]| String::from_utf8_lossy(name).replace('\\', "/").eq_ignore_ascii_case(part);
    let index = (0..archive.len())
        .find(|&index| archive.by_index_raw(index).is_ok_and(|entry| is_part(entry.name_raw())));
    let Some(Ok(entry)) = index.map(|index| archive.by_index(index)) else { return };
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(entry)), vec![]);
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(start) | Event::Empty(start)) => {
                visit(start.local_name().as_ref(), Element(&start));
            }
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
        buffer.clear();
    }
}
