//! Definitions that nothing leads to.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::axis::AxisRequest;
use super::design::Design;
use super::grid::Grid;
use super::path::Owner;
use super::series::Series;
use crate::diagnostic::Problems;
use crate::model::Power;
use crate::scenario::file::File;
use crate::scenario::file::glossary::Bearer;
use crate::scenario::file::names_read::NamesRead;
use crate::scenario::file::reach::Definition;
use crate::scenario::keys::record::Record;
use crate::scenario::resolve::review;
use crate::value::kind::Field;
use crate::value::name::Section;

impl Design {
    /// The paths of the definitions that neither the teams nor the file's sweep lead to. Without
    /// teams, or with `[squads]`, every hero counts as used.
    pub(crate) fn unused(&self) -> Vec<String> {
        let file = &self.file;
        let all = |section| file.names(section).into_iter().map(move |name| (section, name));
        let heroes = all(Section::Heroes).filter(|_| !self.has_teams() || self.has_squads());
        let given = self.given_axes();
        let used = self.used(heroes.chain(given.iter().flat_map(tried_by)).collect());
        let unused = Section::ALL.into_iter().flat_map(all).filter(|one| !used.contains(one));
        let unused =
            unused.map(|(section, name)| Owner::Definition(section, name.into()).text(file));
        let reading = NamesRead::of(file);
        let constants = file.glossary.constants.keys().filter(|name| !reading.has(name));
        let others = Owner::declarations(file).filter(|it| !reading.reaches(file, it, ""));
        let others = others.filter(|owner| *owner != Owner::Constants).map(|it| it.text(file));
        constants.map(|name| format!("constants.{name}")).chain(others).chain(unused).collect()
    }

    /// If the rules read nothing in which these heroes differ, the keys in which they do.
    pub(crate) fn unread_differences(&self, heroes: &[String]) -> Option<Vec<&str>> {
        let (file, reading) = (&self.file, NamesRead::of(&self.file));
        let differs = |field: &&Arc<Field>| {
            let usual = file.glossary.defaults.get(&field.key).or(field.default.as_ref());
            let value =
                |hero: &String| file.definition(Section::Heroes, hero).get(&field.key).or(usual);
            heroes.iter().any(|hero| value(hero) != value(&heroes[0]))
        };
        let keys = file.keys.of(Section::Heroes).iter().filter(differs).map(|it| it.key.as_str());
        let owner = Owner::Definition(Section::Heroes, String::new());
        keys.map(|key| (!reading.reaches(file, &owner, key)).then_some(key)).collect()
    }

    /// A copy with only what its battle needs, and these heroes and items.
    pub(crate) fn trimmed(&self, heroes: &[String], equipment: &[String]) -> Self {
        let heroes = heroes.iter().map(|name| (Section::Heroes, name.as_str()));
        let equipment = equipment.iter().map(|name| (Section::Equipment, name.as_str()));
        let given = self.given_axes();
        self.keeping(&given, heroes.chain(equipment).collect())
    }

    fn given_axes(&self) -> Vec<AxisRequest> {
        self.expectations().iter().flat_map(|it| self.axes_of(it).unwrap_or_default()).collect()
    }

    /// What a setting or an axis names stays too, so that the same command runs on the copy.
    fn keeping<'a>(&'a self, axes: &'a [AxisRequest], mut kept: Vec<Definition<'a>>) -> Self {
        kept.extend(axes.iter().flat_map(tried_by));
        let varied = self.sweep.iter().chain(axes).map(|request| &request.path);
        for path in varied.chain(self.named.0.iter().map(|(path, _)| path)) {
            match &path.owner {
                Owner::Definition(section, name) => kept.push((*section, name)),
                Owner::Tactic(_, power) => kept.push((Section::Powers, power)),
                _ => {}
            }
        }
        // Formulas may read a status that nothing gives.
        kept.extend(
            self.file.names(Section::Statuses).into_iter().map(|it| (Section::Statuses, it)),
        );
        let mut copy = self.clone();
        copy.file.definitions = Default::default();
        for (section, name) in self.used(kept) {
            let definition = self.file.definition(section, name).clone();
            copy.file.definitions[section as usize].insert(name.to_owned(), definition);
        }
        let powers = &copy.file.definitions[Section::Powers as usize];
        for style in copy.file.styles.defined.values_mut().map(Arc::make_mut) {
            style.tactics.retain(|it, _| it == Power::UNARMED || powers.get(it).is_some());
        }
        // A formula of the rules must suit some attack, which may be one that nobody has.
        let mut problems = Problems::default();
        if copy.file.has_own_rules() {
            review::formulas(&copy.file, &mut problems);
        }
        if problems.is_empty() { copy } else { self.clone() }
    }

    /// All that the teams, the file's sweep and `pending` lead to.
    fn used<'a>(&'a self, mut pending: Vec<Definition<'a>>) -> BTreeSet<Definition<'a>> {
        for (.., member) in self.file.members() {
            pending.extend(member.own.leads_to());
            pending.extend(member.tweaks.values().flat_map(Record::leads_to));
            pending.extend(member.tweaks.keys().map(|power| (Section::Powers, power.as_str())));
        }
        pending.extend(self.file.rules.leads_to());
        pending.extend(self.sweep.iter().flat_map(tried_by));
        if self.sweep.iter().any(|request| matches!(request.series, Series::Loadouts)) {
            let items = self.file.names(Section::Equipment);
            pending.extend(items.into_iter().map(|item| (Section::Equipment, item)));
        }
        self.file.reached_from(pending)
    }
}

impl NamesRead {
    /// False if a setting belongs to something declared that nothing reads.
    pub fn reaches(&self, file: &File, owner: &Owner, key: &str) -> bool {
        let is_read = |bearer: Bearer, name: &str| {
            file.glossary.place(bearer, name).is_none()
                || self.has(&format!("{}.{name}", ["a", "p"][bearer as usize]))
                || (bearer == Bearer::Heroes && file.health() == Some(name))
        };
        match (owner, key.rsplit_once('.')) {
            (Owner::Constants, _) => self.has(key),
            (Owner::Table(name), _) => self.has(name),
            (Owner::Attribute(bearer, at), _) => {
                is_read(*bearer, &file.glossary.of(*bearer)[*at].declared.name)
            }
            (_, Some((group, score))) if !["let", "once", "at"].contains(&group) => {
                is_read(Bearer::Heroes, score) || group == "cost"
            }
            (Owner::Definition(Section::Heroes, _) | Owner::Member(..), _) => {
                is_read(Bearer::Heroes, key)
            }
            (Owner::Definition(Section::Powers, _) | Owner::Tweak(..), _) => {
                is_read(Bearer::Powers, key)
            }
            _ => true,
        }
    }
}

impl Grid {
    /// The design with only what some point needs.
    pub(crate) fn trimmed(&self) -> Design {
        self.design().keeping(self.requests(), Vec::new())
    }

    /// False only if nobody is summoned at any point.
    pub(crate) fn may_summon(&self) -> bool {
        self.requests().iter().any(|it| it.path.field.key.starts_with("summon"))
            || !self.trimmed().summoned_heroes().is_empty()
    }
}

fn tried_by(request: &AxisRequest) -> impl Iterator<Item = Definition<'_>> {
    let values = if let Series::List(values) = &request.series { &values[..] } else { &[] };
    values.iter().flat_map(|value| request.path.field.leads_to(value))
}

#[cfg(test)]
mod tests {
    use crate::setting::Design;
    use crate::setting::samples::{SKIRMISH, skirmish};

    #[test]
    fn use_is_followed_through_equipment_and_sweeps() {
        assert_eq!(skirmish(&[]).unused(), ["equipment.shield", "heroes.spare"]);
        assert_eq!(
            skirmish(&["heroes.titan.equipment=shield"]).unused(),
            ["powers.slash", "equipment.sword", "heroes.spare"]
        );
        let swept = format!("{SKIRMISH}[[sweep]]\npath = 'teams.a.vex.hero'\nvalues = 'vex,spare'");
        assert_eq!(Design::parse(&swept).unwrap().unused(), ["equipment.shield"]);
        let all = format!("{SKIRMISH}[[sweep]]\npath = 'heroes.vex.equipment'\nvalues = '*'");
        assert_eq!(Design::parse(&all).unwrap().unused(), ["heroes.spare"]);
    }
}
