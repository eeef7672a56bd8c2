//! Input files: finding them, and reading no more than the limit.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Problem, closest};
use crate::model::limits::FILE_BYTES;
use crate::sheet::is_named_as_sheet;
use crate::words::{quoted, shortened};

pub(crate) const ESCAPES: &str = r"in double quotes, TOML reads `\` as the start of an escape, such as `\n` for a new line; write `/`, or use single quotes: 'data\new.csv'";

pub(crate) fn shown(path: &Path) -> String {
    format!("`{}`", shortened(&path.to_string_lossy(), 300))
}

/// The file that `name` stands for, and the one spelling of its path.
pub(crate) fn locate(name: &str, folder: &Path) -> Result<(PathBuf, PathBuf), Problem> {
    // A scenario written on Windows should work everywhere.
    let path = folder.join(name.replace('\\', "/"));
    let identity = path.canonicalize().map_err(|error| {
        if name.contains(char::is_control) {
            Problem::new(format!("there is no file {}", quoted(name))).help(ESCAPES)
        } else {
            unreadable(&path, &error)
        }
    })?;
    if !identity.is_file() {
        return Err(Problem::new(format!("{} is not a file", shown(&path))));
    }
    Ok((path, identity))
}

/// The way from `folder` to `file`, which is in canonical form. Between drives there is none.
pub(crate) fn relative(file: &Path, folder: &Path) -> String {
    // The folder may be yet to be made.
    let folder = Path::new(".").join(folder);
    let made = |it: &Path| Some(it.canonicalize().ok()?.join(folder.strip_prefix(it).ok()?));
    let folder = folder.ancestors().find_map(made).unwrap_or_default();
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = match shared {
        0 => file.into(),
        _ => up.chain(file.components().skip(shared)).collect(),
    };
    // Windows marks a canonical path with a prefix that only works with backslashes.
    path.to_string_lossy().replace(r"\\?\UNC", r"\").replace(r"\\?\", "").replace('\\', "/")
}

/// Parts `FILE#TAB`, in which either may have a `#` of its own.
pub(crate) fn file_and_tab<'a>(text: &'a str, folder: &Path) -> (&'a str, Option<&'a str>) {
    let exists = |name: &str| folder.join(name.replace('\\', "/")).is_file();
    if exists(text) {
        return (text, None);
    }
    let splits = text.rmatch_indices('#').take(64).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let found = splits.clone().find(|(file, _)| exists(file));
    let found =
        found.or_else(|| splits.clone().find(|(file, _)| is_named_as_sheet(Path::new(file))));
    found.map_or((text, None), |(file, tab)| (file, Some(tab)))
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let fail = |error| unreadable(path, &error);
    let file = fs::File::open(path).map_err(fail)?;
    check_size(&shown(path), file.metadata().map_err(fail)?.len())?;
    // A pipe has no size until it has been read.
    let mut bytes = Vec::new();
    file.take(FILE_BYTES + 1).read_to_end(&mut bytes).map_err(fail)?;
    check_size(&shown(path), bytes.len() as u64).map(|()| bytes)
}

pub(crate) fn check_size(what: &str, bytes: u64) -> Result<(), Problem> {
    if bytes <= FILE_BYTES {
        return Ok(());
    }
    let problem = Problem::new(format!(
        "{what} is larger than {} MiB, the limit for an input file",
        FILE_BYTES >> 20
    ));
    Err(problem.help("check that it is the right file, or split it and use `include`"))
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    if error.kind() != io::ErrorKind::NotFound {
        return Problem::new(format!("cannot read {}: {error}", shown(path)));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let neighbours: Vec<_> =
        entries.take(10_000).filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let problem = Problem::new(format!("cannot read {}: there is no such file", shown(path)));
    match closest(&wanted, neighbours.iter().map(String::as_str)) {
        Some(name) => problem.help(format!("did you mean {}?", quoted(name))),
        None => problem,
    }
}
