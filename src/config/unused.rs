//! Definitions that nothing leads to.

use std::collections::HashSet;

use super::design::Design;
use super::name::Section;
use super::path::Owner;
use super::record::Record;
use super::series::Series;

/// Their paths, such as `powers.drain`.
pub(super) fn definitions(design: &Design) -> Vec<String> {
    let file = &design.file;
    let mut pending: Vec<(Section, String)> = Vec::new();
    if file.teams.is_none() {
        pending.extend(file.heroes.names().map(|hero| (Section::Heroes, hero.to_owned())));
    }
    pending.extend(file.members().flat_map(|(.., member)| named_by(member)));
    for request in design.sweep.iter() {
        if let Series::List(values) = &request.series {
            let named = values.iter().flat_map(|value| request.path.field.kind.references(value));
            pending.extend(named.map(|(section, name)| (section, name.to_owned())));
        }
    }
    let mut used = HashSet::new();
    while let Some((section, name)) = pending.pop() {
        let owner = Owner::Definition(section, name);
        if used.insert(owner.text(file)) {
            pending.extend(named_by(&*owner.effective(file)));
        }
    }
    let paths = |section: Section| {
        file.names(section).into_iter().map(move |name| format!("{}.{name}", section.key()))
    };
    Section::ALL.into_iter().flat_map(paths).filter(|path| !used.contains(path)).collect()
}

fn named_by(record: &dyn Record) -> Vec<(Section, String)> {
    let mut named = Vec::new();
    for field in record.fields() {
        if let Some(value) = record.get(field.key) {
            named.extend(
                field
                    .kind
                    .references(&value)
                    .into_iter()
                    .map(|(section, name)| (section, name.to_owned())),
            );
        }
    }
    named
}

#[cfg(test)]
mod tests {
    use crate::config::Design;
    use crate::config::samples::{SKIRMISH, skirmish};

    #[test]
    fn use_is_followed_through_equipment_and_sweeps() {
        assert_eq!(skirmish(&[]).unused(), ["equipment.shield", "heroes.spare"]);
        assert_eq!(
            skirmish(&["heroes.titan.equipment=shield"]).unused(),
            ["powers.slash", "equipment.sword", "heroes.spare"]
        );
        let swept = format!("{SKIRMISH}[[sweep]]\npath = 'teams.a.vex.hero'\nvalues = 'vex,spare'");
        assert_eq!(Design::parse(&swept).unwrap().unused(), ["equipment.shield"]);
    }
}
