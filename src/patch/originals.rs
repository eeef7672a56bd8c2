//! The files that a design was read from, laid out so that their copies find each other.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::file_text::FileText;
use super::toml_text;
use crate::scenario::file::origin::Input;
use crate::setting::Design;

pub struct Original<'a> {
    pub input: &'a Input,
    /// Its copy's, within the deepest folder that holds them all, with `/` after a folder.
    pub name: String,
    identity: PathBuf,
}

/// Each file once, however many spellings it has. The scenario is the first.
pub struct Originals<'a>(Vec<Original<'a>>);

impl<'a> Originals<'a> {
    pub fn of(design: &'a Design) -> Self {
        let mut all = Self(Vec::new());
        for input in &design.origins.inputs {
            if all.find(&input.path).is_none() {
                all.0.push(Original {
                    input,
                    name: String::new(),
                    identity: identity(&input.path),
                });
            }
        }
        let paths = Vec::from_iter(all.iter().map(|it| folders_and_name(&it.input.path)));
        let shared = paths.iter().map(|path| shared_folders(path, &paths[0])).min().unwrap_or(0);
        all.0.iter_mut().zip(paths).for_each(|(it, path)| it.name = path[shared..].join("/"));
        all
    }

    pub fn iter(&self) -> impl Iterator<Item = &Original<'a>> {
        self.0.iter()
    }

    pub fn find(&self, path: &Path) -> Option<usize> {
        let identity = identity(path);
        self.iter().position(|original| original.identity == identity)
    }

    /// The TOML files by their places here, each naming the copies of the files that it named.
    pub fn scenario_texts(&self) -> BTreeMap<usize, FileText> {
        let text_of = |(index, original): (usize, &Original)| {
            let mut file = FileText::of(&original.input.bytes, original.input.toml?);
            let name_of_copy = |written: &str| self.name_of_copy(original, written);
            toml_text::rewrite_strings(&mut file.text, &["include", "sheets"], name_of_copy);
            Some((index, file))
        };
        self.iter().enumerate().filter_map(text_of).collect()
    }

    /// What the copy of `from` must say for a file's name, unless what is `written` will do. An
    /// absolute path won't, nor one that goes through a link or a folder that is not copied.
    fn name_of_copy(&self, from: &Original, written: &str) -> Option<String> {
        let folder = from.input.path.parent()?;
        let mut ends =
            [written.len()].into_iter().chain(written.rmatch_indices('#').map(|it| it.0));
        let (file, tab, to) = ends.find_map(|end| {
            let file = written[..end].replace('\\', "/");
            let to = self.find(&folder.join(&file))?;
            Some((file, &written[end..], &self.0[to]))
        })?;
        let [from, to] = [from, to].map(|it| Vec::from_iter(it.name.split('/')));
        let shared = shared_folders(&from, &to);
        let direct = "../".repeat(from.len() - 1 - shared) + &to[shared..].join("/");
        (file.trim_start_matches("./") != direct).then(|| direct + tab)
    }
}

/// A file that is gone by now is known by its name.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// How many folders two files' paths start with alike.
fn shared_folders<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    let most = one.len().min(other.len()).saturating_sub(1);
    one.iter().zip(other).take(most).take_while(|(one, other)| one == other).count()
}

/// From the root down, with `..` worked out.
fn folders_and_name(path: &Path) -> Vec<String> {
    let mut parts = Vec::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(parts.pop()),
            _ => {}
        }
    }
    parts
}
