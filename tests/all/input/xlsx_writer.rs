//! Writes small .xlsx and .ods files.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// A worksheet from lines of cells joined by commas. A cell in angle brackets is taken as XML.
pub fn worksheet(rows: &str, after: &str) -> String {
    let cell = |cell: &str| match cell {
        "" => "<c></c>".to_owned(),
        _ if cell.starts_with('<') => cell.to_owned(),
        _ if cell.parse::<f64>().is_ok() => format!("<c><v>{cell}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{cell}</t></is></c>"),
    };
    let row = |row: &str| format!("<row>{}</row>", row.split(',').map(cell).collect::<String>());
    format!(
        "<worksheet><sheetData>{}</sheetData>{after}</worksheet>",
        rows.lines().map(row).collect::<String>()
    )
}

/// A workbook of named worksheets. Style 1 is a date, and style 2 a percentage.
pub fn workbook(tabs: &[(&str, String)]) -> Vec<u8> {
    workbook_with(tabs, "")
}

pub fn workbook_with(tabs: &[(&str, String)], settings: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let relation = |id: usize, kind: &str, target: &str| {
        format!("<Relationship Id='r{id}' Type='{RELATION}/{kind}' Target='{target}'/>")
    };
    let (mut sheets, mut relations) = (String::new(), String::new());
    for (id, (name, xml)) in tabs.iter().enumerate() {
        sheets += &format!("<sheet name='{name}' r:id='r{id}'/>");
        relations += &relation(id, "worksheet", &format!("worksheets/{id}.xml"));
        add(&format!("xl/worksheets/{id}.xml"), xml);
    }
    add(
        "_rels/.rels",
        &format!(
            "<Relationships>{}</Relationships>",
            relation(0, "officeDocument", "xl/workbook.xml")
        ),
    );
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{relations}</Relationships>"));
    add(
        "xl/workbook.xml",
        &format!("<workbook xmlns:r='{RELATION}'><sheets>{sheets}</sheets>{settings}</workbook>"),
    );
    add(
        "xl/styles.xml",
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='9'/></cellXfs></styleSheet>",
    );
    archive.finish().unwrap().into_inner()
}

/// The archive with more parts.
pub fn with_parts(archive: Vec<u8>, parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_append(Cursor::new(archive)).unwrap();
    for (name, text) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An .ods file from lines of cells joined by commas. After `@` come a cell's attributes.
pub fn open_document(rows: &str) -> Vec<u8> {
    let cell = |cell: &str| {
        let (text, more) = cell.split_once('@').unwrap_or((cell, ""));
        let value = match text {
            "" => String::new(),
            _ if text.parse::<f64>().is_ok() => {
                format!("office:value-type='float' office:value='{text}'")
            }
            _ => format!("office:value-type='string' office:string-value='{text}'"),
        };
        format!("<table:table-cell {value} {more}/>")
    };
    let row = |row: &str| match row.strip_prefix('@') {
        Some(more) => format!("<table:table-row {more}/>"),
        None => format!(
            "<table:table-row>{}</table:table-row>",
            String::from_iter(row.split(',').map(cell))
        ),
    };
    let content = format!(
        "<table:table table:name='Tab'>{}</table:table>",
        String::from_iter(rows.lines().map(row))
    );
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", ""),
        ("content.xml", &content),
    ];
    with_parts(zip::ZipWriter::new(Cursor::new(Vec::new())).finish().unwrap().into_inner(), &parts)
}
