//! Definitions that nothing leads to.

use std::collections::HashSet;

use super::design::Design;
use super::name::Section;
use super::record::Record;
use super::series::Series;

impl Design {
    /// The paths of the definitions that neither the teams nor the file's sweep lead to. Without
    /// teams, every hero counts as used.
    pub(crate) fn unused(&self) -> Vec<String> {
        let file = &self.file;
        let all = |section| file.names(section).into_iter().map(move |name| (section, name));
        let mut pending: Vec<_> = file.members().flat_map(|(.., one)| named_by(&one.own)).collect();
        if file.teams.is_none() {
            pending.extend(all(Section::Heroes));
        }
        for request in self.sweep.iter() {
            if let Series::List(values) = &request.series {
                pending
                    .extend(values.iter().flat_map(|one| request.path.field.kind.references(one)));
            }
        }
        let mut used = HashSet::new();
        while let Some((section, name)) = pending.pop() {
            if used.insert((section, name)) {
                pending.extend(named_by(file.definition(section, name)));
            }
        }
        let unused = Section::ALL.into_iter().flat_map(all).filter(|one| !used.contains(one));
        unused
            .map(|(section, name)| format!("{}.{}", section.key(), super::name::in_path(name)))
            .collect()
    }
}

fn named_by(record: &Record) -> impl Iterator<Item = (Section, &str)> {
    record.iter().flat_map(|(field, value)| field.kind.references(value))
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
