//! Which names a file's formulas read.

use std::collections::HashSet;

use super::File;

/// Anyone's score or status counts as `a.NAME`, as does a cost. `with.NAME` counts as `p.NAME`.
pub(crate) struct NamesRead(HashSet<String>);

impl NamesRead {
    pub fn of(file: &File) -> Self {
        let mut names = HashSet::new();
        let mut formulas = Vec::from_iter(file.squads.conditions().chain(&file.squads.order));
        for (field, value) in file.written().chain(file.glossary.defaults.iter()) {
            names.extend(field.key.strip_prefix("cost.").map(|name| format!("a.{name}")));
            formulas.extend(value.formula());
        }
        for name in formulas.into_iter().flat_map(|formula| formula.names()) {
            names.insert(match name.split_once('.') {
                Some(("p" | "with", attribute)) => format!("p.{attribute}"),
                Some((_, rest)) => {
                    let rest = rest.strip_prefix("start.").unwrap_or(rest);
                    format!("a.{}", rest.strip_suffix(".giver").unwrap_or(rest))
                }
                None => name.to_owned(),
            });
        }
        Self(names)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}
