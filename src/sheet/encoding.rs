//! From the bytes that editors and spreadsheets save to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::Problem;
use crate::words::all_of;

/// A few names are too little to tell a code page by. With no such hint, a lone `Irène` would be
/// read as `Irčne`.
const WESTERN_DOMAIN: &[u8] = b"fr";

pub(crate) struct Decoded {
    /// With `\n` for every line end, and plain spaces for no-break ones.
    pub text: String,
    pub encoding: &'static Encoding,
    /// A warning, if some words depend on a code page that was guessed.
    pub doubt: Option<String>,
}

/// A byte-order mark outranks the encoding that the user `named`. `file` is for messages.
pub(crate) fn decode(
    file: &str,
    bytes: &[u8],
    named: Option<&'static Encoding>,
) -> Result<Decoded, Problem> {
    let (encoding, mark) =
        Encoding::for_bom(bytes).unwrap_or_else(|| (named.unwrap_or_else(|| guess(bytes)), 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if let Some(fault) =
        text.find(|character| character == '\0' || (damaged && character == '\u{fffd}'))
    {
        let line = text[..fault].matches('\n').count() + 1;
        let title =
            format!("{file} is not plain text: line {line} has bytes that are no characters");
        return Err(
            Problem::new(title).help("check that it is the right file, and save it as UTF-8")
        );
    }
    let text = tidy(&text);
    let is_guess = named.is_none() && ![UTF_8, UTF_16BE, UTF_16LE].contains(&encoding);
    let doubt = is_guess.then(|| doubt(file, &text, encoding)).flatten();
    Ok(Decoded { text, encoding, doubt })
}

pub(crate) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ")
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// Shows words that the guess decides, so that a wrong one is seen at a glance.
fn doubt(file: &str, text: &str, encoding: &'static Encoding) -> Option<String> {
    let words = text.split(|character: char| character.is_ascii() && !character.is_alphabetic());
    let mut shown = Vec::new();
    for word in words.filter(|word| !word.is_ascii() && word.contains(char::is_alphabetic)) {
        shown.extend((shown.len() < 3 && !shown.contains(&word)).then_some(word));
    }
    let (encoding, words) = (encoding.name(), all_of(shown));
    (!words.is_empty()).then(|| {
        format!(
            "{file} is not UTF-8, and was read as {encoding}, which gives {words}; if that is wrong, save it as UTF-8"
        )
    })
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn read(bytes: &[u8]) -> String {
        decode("file", bytes, None).map_or_else(|problem| problem.title, |decoded| decoded.text)
    }

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "name,Zoë’s\n–4\n";
        let marked = format!("\u{feff}{text}");
        let units = || marked.encode_utf16();
        assert_eq!([read(text.as_bytes()), read(marked.as_bytes())], [text; 2]);
        assert_eq!(read(&units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), text);
        assert_eq!(read(&units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), text);
        assert_eq!(read(b"name,Zo\xeb\x92s\r\n\x964\r"), text);
    }

    #[test]
    fn damaged_and_binary_files_are_refused_by_line() {
        for bytes in [&b"\xef\xbb\xbfa\nb\xff"[..], b"a long line\nand a \0", b"\xff\xfe\n\0a"] {
            assert!(read(bytes).contains("not plain text: line 2"), "{bytes:?}");
        }
    }

    #[test]
    fn code_pages_give_the_names_as_typed_and_a_warning_that_shows_them() {
        for (encoding, names) in [
            (WINDOWS_1252, "Irène"),
            (WINDOWS_1252, "Anaïs Maître Bête"),
            (WINDOWS_1252, "Þór Sigurðr"),
            (WINDOWS_1251, "Титан"),
            (EUC_KR, "마법사"),
            (SHIFT_JIS, "まほうつかい"),
            (GBK, "孙悟空"),
        ] {
            let text = format!("name,hp\n{},50\n", names.replace(' ', ",50\n"));
            let decoded = decode("file", &encoding.encode(&text).0, None).unwrap();
            assert_eq!(decoded.text, text);
            assert!(decoded.doubt.unwrap().contains(names.split(' ').next().unwrap()));
        }
    }
}
