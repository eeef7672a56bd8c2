//! What calamine doesn't tell of a workbook: hidden rows and columns, and stale formulas.

use std::collections::BTreeSet;
use std::io::{BufReader, Cursor};
use std::ops::Range;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

pub(super) type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// Rows and columns from 0.
#[derive(Default)]
pub(super) struct Markup {
    /// Whether the program that wrote the file left its formulas for a spreadsheet to work out.
    pub needs_calculation: bool,
    pub hidden_rows: BTreeSet<usize>,
    pub hidden_columns: Vec<Range<usize>>,
}

impl Markup {
    /// Damage is left for calamine to report, which reads the same parts.
    pub fn of(archive: &mut Archive, tab: &str) -> Self {
        let (mut markup, mut workbook) = (Self::default(), "xl/workbook.xml".to_owned());
        each_element(archive, "_rels/.rels", |_, element| {
            if element.get("Type").is_some_and(|kind| kind.ends_with("/officeDocument")) {
                workbook = element.get("Target").unwrap_or_default().trim_start_matches('/').into();
            }
        });
        let mut id = None;
        each_element(archive, &workbook, |name, element| match name {
            "sheet" if element.get("name").as_deref() == Some(tab) => id = element.get("id"),
            "calcPr" => markup.needs_calculation = element.flag("fullCalcOnLoad"),
            _ => {}
        });
        let (folder, file) = workbook.split_at(workbook.rfind('/').map_or(0, |slash| slash + 1));
        let mut part = String::new();
        each_element(archive, &format!("{folder}_rels/{file}.rels"), |_, element| {
            if let Some(target) = element.get("Target").filter(|_| element.get("Id") == id) {
                part = target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned);
            }
        });
        let mut row = 0_usize;
        each_element(archive, &part, |name, element| match name {
            "row" => {
                row = element.number("r").unwrap_or(row.saturating_add(1));
                markup.hidden_rows.extend(row.checked_sub(1).filter(|_| element.flag("hidden")));
            }
            "col"
                if element.flag("hidden") && markup.hidden_columns.len() < super::MOST_COLUMNS =>
            {
                let [first, last] = ["min", "max"].map(|key| element.number(key).unwrap_or(0));
                markup.hidden_columns.push(first.saturating_sub(1)..last);
            }
            _ => {}
        });
        markup
    }
}

struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    fn get(&self, key: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let mut sound = attributes.with_checks(false).map_while(Result::ok);
        let found = sound.find(|attribute| attribute.key.local_name().as_ref() == key)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
    }

    fn flag(&self, key: &str) -> bool {
        matches!(self.get(key).as_deref(), Some("1" | "true"))
    }

    fn number(&self, key: &str) -> Option<usize> {
        self.get(key)?.parse().ok()
    }
}

fn each_element(archive: &mut Archive, part: &str, mut visit: impl FnMut(&str, Element)) {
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
