//! From the bytes that editors and spreadsheets save to text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::problem::Problem;

pub(super) struct Decoded {
    /// With `\n` for every line end, and plain spaces for no-break ones.
    pub text: String,
    /// Whether the bytes were taken for Windows-1252 but look like another script's code page.
    pub doubtful: bool,
}

/// Reads UTF-8, UTF-16 or Windows-1252. `file` is for messages.
pub(super) fn decode(file: &str, bytes: &[u8]) -> Result<Decoded, Problem> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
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
    // Western words seldom have four accented letters in a row; Cyrillic and Greek ones always do.
    let doubtful = encoding == WINDOWS_1252
        && bytes.windows(4).any(|run| run.iter().all(|&byte| byte >= 0xc0));
    Ok(Decoded { text: tidy(&text), doubtful })
}

pub(super) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ")
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Keys, digits and line ends are ASCII, so in UTF-16 every other byte of them is zero.
    let start = &bytes[..bytes.len().min(1024)];
    let zeros = |offset| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if even.max(odd) * 8 > start.len() => {
            if even > odd {
                UTF_16BE
            } else {
                UTF_16LE
            }
        }
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> String {
        decode("file", bytes).map_or_else(|problem| problem.title, |decoded| decoded.text)
    }

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "name,Zoë’s\n–4\n";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            let units = || marked.encode_utf16();
            assert_eq!(read(marked.as_bytes()), text);
            assert_eq!(read(&units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), text);
            assert_eq!(read(&units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), text);
        }
        assert_eq!(read(b"name,Zo\xeb\x92s\r\n\x964\r"), text);
    }

    #[test]
    fn damaged_and_binary_files_are_refused_by_line() {
        for bytes in [&b"\xef\xbb\xbfa\nb\xff"[..], b"a long line\nand a \0", b"\xff\xfe\n\0a"] {
            assert!(read(bytes).contains("not plain text: line 2"), "{bytes:?}");
        }
    }

    #[test]
    fn a_cyrillic_code_page_is_doubted() {
        let doubtful = |bytes: &[u8]| decode("file", bytes).unwrap().doubtful;
        assert!(doubtful(b"\xd2\xe8\xf2\xe0\xed,70"));
        assert!(!doubtful(b"cr\xe9\xe9e,70"));
    }
}
