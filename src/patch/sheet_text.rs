//! A sheet's file with its edits made, in whichever form it has.

use super::file_text::FileText;
use super::sheet_edit::SheetEdit;
use super::{csv_text, json_text};

/// The file with all its edits made, if they can be. A workbook cannot be written.
pub fn apply(bytes: &[u8], edits: &[SheetEdit]) -> Option<Vec<u8>> {
    let source = edits.first()?.source();
    let mut file = FileText::of(bytes, source.encoding?);
    match source.separator {
        Some(separator) => {
            file.text = csv_text::edited(&file.text, separator.into(), edits)?;
            // Excel needs one for the first text beyond ASCII.
            file.has_mark |= file.is_utf8() && bytes.is_ascii() && !file.text.is_ascii();
        }
        None => edits.iter().try_for_each(|edit| json_text::set(&mut file.text, edit))?,
    }
    Some(file.bytes())
}
