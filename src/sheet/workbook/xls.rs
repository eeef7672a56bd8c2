//! The markup of an .xls file, of which calamine gives only the values and merged cells.
//!
//! The records are those of Microsoft's [MS-XLS], as Excel has written them since 1997.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::is_percent;
use super::markup::Markup;

const FORMULA: usize = 0x006;
const END: usize = 0x00a;
const COLUMNS: usize = 0x07d;
const TAB: usize = 0x085;
const NUMBER_RUN: usize = 0x0bd;
const STYLE: usize = 0x0e0;
const NUMBER: usize = 0x203;
const ROW: usize = 0x208;
const SHORT_NUMBER: usize = 0x27e;
const FORMAT: usize = 0x41e;
/// `0%` and `0.00%`, which a file need not define.
const BUILT_IN_FORMATS: [(usize, bool); 2] = [(9, true), (10, true)];

/// The stream that holds the records. Damage is left for calamine to report.
pub(super) fn stream(bytes: &[u8]) -> Option<Vec<u8>> {
    let (mut file, mut stream) = (cfb::CompoundFile::open(Cursor::new(bytes)).ok()?, Vec::new());
    file.open_stream("Workbook").ok()?.take(bytes.len() as u64).read_to_end(&mut stream).ok()?;
    Some(stream)
}

/// That of the tab at this place among all.
pub(super) fn markup(stream: &[u8], tab: usize) -> Markup {
    let (mut formats, mut styles, mut tabs) = (HashMap::from(BUILT_IN_FORMATS), vec![], vec![]);
    for (kind, words) in records(stream, 0) {
        match (kind, &words[..]) {
            (FORMAT, &[id, _, ref text @ ..]) => drop(formats.insert(id, is_percent(&code(text)))),
            (STYLE, &[_, format, ..]) => styles.push(format),
            (TAB, &[low, high, ..]) => tabs.push(high << 16 | low),
            _ => {}
        }
    }
    let scales = |style| styles.get(style).and_then(|it| formats.get(it)) == Some(&true);
    let mut markup = Markup::default();
    for (kind, words) in records(stream, tabs.get(tab).copied().unwrap_or(stream.len())) {
        match (kind, &words[..]) {
            (NUMBER | SHORT_NUMBER | FORMULA, &[row, column, style, ..]) if scales(style) => {
                markup.percentages.insert((row, column));
            }
            (NUMBER_RUN, &[row, first, ref cells @ ..]) => {
                let cells = cells.chunks_exact(3).zip(first..).filter(|(cell, _)| scales(cell[0]));
                markup.percentages.extend(cells.map(|(_, column)| (row, column)));
            }
            (ROW, &[row, _, _, _, _, _, flags, ..]) if flags & 0x20 != 0 => {
                markup.hidden_rows.insert(row);
            }
            (COLUMNS, &[first, last, _, _, flags, ..]) if flags & 1 != 0 => {
                markup.hidden_columns.push(first..last + 1);
            }
            _ => {}
        }
    }
    markup
}

/// The kind and the 16-bit words of each record, from `start` to the end of its part.
fn records(stream: &[u8], start: usize) -> impl Iterator<Item = (usize, Vec<usize>)> {
    let word = |pair: &[u8]| usize::from(u16::from_le_bytes([pair[0], *pair.get(1).unwrap_or(&0)]));
    let mut rest = stream.get(start..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (head, tail) = rest.split_at_checked(4)?;
        let (kind, body);
        (kind, (body, rest)) = (word(head), tail.split_at_checked(word(&head[2..]))?);
        (kind != END).then(|| (kind, body.chunks(2).map(word).collect()))
    })
}

/// A format's text. Its first byte says whether each character takes two.
fn code(words: &[usize]) -> String {
    let bytes = Vec::from_iter(words.iter().flat_map(|&word| (word as u16).to_le_bytes()));
    match bytes.split_first() {
        Some((0, text)) => encoding_rs::mem::decode_latin1(text).into(),
        Some((_, text)) => encoding_rs::UTF_16LE.decode_without_bom_handling(text).0.into(),
        None => String::new(),
    }
}
