//! A battle put together from heroes that are compiled already.

use std::sync::Arc;

use super::compiled::{Action, Choice, Compiled, Member};
use super::{Scenario, Team, limits};
use crate::formula::Aside;

impl Compiled {
    /// The battle of these teams, in default places. Each hero is given as its duel with itself,
    /// under the same rules. `None` if the battle may have a flaw that those duels lack.
    pub fn line_up(teams: [&[&Scenario]; 2]) -> Option<Self> {
        let (rules, first) = (teams[0][0].rules(), teams[0][0].compiled());
        let mut powers = Powers::default();
        let mut supers = Vec::with_capacity(teams[0].len() + teams[1].len());
        for (team, heroes) in Team::BOTH.into_iter().zip(teams) {
            for (position, hero) in heroes.iter().enumerate() {
                let Member { start, choices, .. } = &hero.compiled().supers[0];
                let place = rules.own.has_space().then(|| rules.default_place(team, position));
                supers.push(Member {
                    location: place.unwrap_or_default(),
                    start: start.clone(),
                    choices: choices.iter().map(|choice| powers.adopt(hero, choice)).collect(),
                });
            }
        }
        let compiled = Self {
            rules: first.rules.clone(),
            laws: first.laws.clone(),
            supers,
            size_of_a: teams[0].len(),
            powers: Aside(powers.actions),
        };
        (powers.names.len() <= limits::POWERS_A_BATTLE && !compiled.has_open_exponent())
            .then_some(compiled)
    }
}

/// The powers of a battle, numbered as members turn out to have them.
#[derive(Default)]
struct Powers<'a> {
    names: Vec<&'a str>,
    actions: Vec<Arc<Action>>,
    families: usize,
}

impl<'a> Powers<'a> {
    fn adopt(&mut self, hero: &'a Scenario, choice: &Choice) -> Choice {
        let name = hero.powers()[choice.power()].name.as_str();
        let original = &hero.compiled().powers()[choice.power()];
        let id = self.names.iter().position(|&known| known == name).unwrap_or_else(|| {
            let (id, family) = (self.names.len(), original.family.map(|_| self.families));
            self.families += usize::from(family.is_some());
            self.names.push(name);
            self.actions.push(Arc::new(Action {
                id: Aside(id),
                family,
                ..Action::clone(original)
            }));
            id
        });
        let mut action = self.actions[id].clone();
        if !Arc::ptr_eq(original, &choice.action) {
            Arc::make_mut(&mut action).own.target.clone_from(&choice.action.own.target);
        }
        Choice { action, clock: choice.clock }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Design;

    #[test]
    fn a_line_up_is_what_the_file_would_compile_to() {
        let mut lined_up = 0;
        for folder in ["tests/data/cases", "tests/data/games"] {
            let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            for path in files.filter(|path| path.extension().is_some_and(|it| it == "toml")) {
                let design = Design::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
                let battle = |a: &[String], b: &[String]| design.with_teams(a, b)?.scenario();
                let names = design.hero_names();
                let duels = Vec::from_iter(names.chunks(1).map(|it| battle(it, it).unwrap()));
                let duels = Vec::from_iter(&duels);
                for cut in 0..names.len() {
                    if let Some(found) = Compiled::line_up([&duels[cut..], &duels[..=cut]]) {
                        let expected = battle(&names[cut..], &names[..=cut]).unwrap();
                        assert_eq!(&found, expected.compiled(), "{}", path.display());
                        assert!(found.powers().iter().enumerate().all(|(id, it)| it.id.0 == id));
                        lined_up += 1;
                    }
                }
            }
        }
        assert!(lined_up > 30);
    }
}
