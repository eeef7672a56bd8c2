//! Each top-level module uses only those that `src/lib.rs` lists before it, in its tests too.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::project_file;

fn files_in(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|&it| it == "rs").map(|_| path.into())),
    }
}

/// The first step of each path that follows `start`, as in `crate::a::b` and `crate::{a, b::c}`.
fn names_after(start: &str, code: &str) -> Vec<String> {
    let code = Regex::new("//.*").unwrap().replace_all(code, "");
    let mut names = Vec::new();
    for rest in code.split(start).skip(1) {
        let (mut depth, mut is_first) = (0, true);
        for piece in rest.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_') {
            let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_');
            if !word.is_empty() && std::mem::take(&mut is_first) {
                names.push(word.to_owned());
            }
            depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            is_first |= depth == 1 && piece.ends_with(',');
            if depth <= 0 {
                break;
            }
        }
    }
    names
}

#[test]
fn names_are_found_in_paths_and_in_lists() {
    let code = "use crate::{a::{x, y}, B,\n c::z};\n// crate::d\nf(crate::e::G { h }, i);";
    assert_eq!(names_after("crate::", code), ["a", "B", "c", "e"]);
}

#[test]
fn no_module_uses_one_from_a_higher_floor() {
    let lib = fs::read_to_string(project_file("src/lib.rs")).unwrap();
    let declared = Regex::new(r"(?m)^(?:pub )?mod ([a-z_]+);").unwrap();
    let modules = Vec::from_iter(declared.captures_iter(&lib).map(|it| it[1].to_owned()));
    let mut floors: HashMap<_, _> = modules.iter().cloned().zip(0..).collect();
    for (floor, module) in modules.iter().enumerate() {
        // What the crate exports is on the floor that it comes from.
        let exports = lib.split(';').filter(|it| it.contains(&format!("pub use {module}::")));
        let words =
            exports.flat_map(|it| it.rsplit("pub use").next().unwrap().split([':', '{', ',', '}']));
        let types = words.map(str::trim).filter(|it| it.starts_with(char::is_uppercase));
        floors.extend(types.map(|name| (name.to_owned(), floor)));
    }
    assert!(floors["Design"] > floors["model"] && floors["Error"] == floors["error"]);

    let mut upward = Vec::new();
    for (floor, module) in modules.iter().enumerate() {
        let folder = project_file(&format!("src/{module}"));
        let top = if folder.is_dir() { folder.join("mod.rs") } else { folder.with_extension("rs") };
        for file in files_in(if folder.is_dir() { &folder } else { &top }) {
            let code = fs::read_to_string(&file).unwrap();
            let mut names = names_after("crate::", &code);
            names.extend(names_after("\nuse super::", &code).into_iter().filter(|_| file == top));
            let higher =
                names.iter().filter(|&name| floors.get(name).is_some_and(|&it| it > floor));
            upward.extend(higher.map(|name| format!("{} uses {name}", file.display())));
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
