//! A file as text that keeps its line ends, and goes back to the bytes that it came in.

use encoding_rs::{Encoding, GB18030, GBK, UTF_8, UTF_16BE, UTF_16LE};

const MARK: &str = "\u{feff}";

pub struct FileText {
    /// Without a byte-order mark.
    pub text: String,
    pub has_mark: bool,
    encoding: &'static Encoding,
}

impl FileText {
    pub fn of(bytes: &[u8], encoding: &'static Encoding) -> Self {
        let text = encoding.decode_without_bom_handling(bytes).0;
        let has_mark = text.starts_with(MARK);
        Self { text: text.trim_start_matches(MARK).to_owned(), has_mark, encoding }
    }

    /// In its own encoding, or in UTF-8 if that cannot hold the text.
    pub fn bytes(&self) -> Vec<u8> {
        let marked = [MARK, &self.text].concat();
        let text = if self.has_mark { &marked } else { &self.text };
        let encoded = |encoding: &'static Encoding| {
            let (bytes, _, is_lossy) = encoding.encode(text);
            (!is_lossy).then(|| bytes.into_owned())
        };
        let bytes = match self.encoding {
            // encoding_rs writes no UTF-16.
            it if it == UTF_16LE => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            it if it == UTF_16BE => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            // It reads all of GB18030 as GBK, but writes only GBK's own characters.
            it if it == GBK => encoded(GBK).or_else(|| encoded(GB18030)),
            it => encoded(it),
        };
        // A mark outranks the `encoding` that the scenario names.
        bytes.unwrap_or_else(|| marked.clone().into_bytes())
    }

    pub fn is_utf8(&self) -> bool {
        self.encoding == UTF_8
    }
}

/// The line end that a text uses.
pub fn newline(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n")
}
