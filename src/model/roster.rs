//! One program for all the heroes of a roster.

use std::collections::HashMap;

use super::compile::compile;
use super::own::OwnRules;
use super::program::{Compiled, Deal};
use super::{Location, Power, PowerId, Rules, Scenario, Super, Team};
use crate::diagnostic::Problem;

impl Compiled {
    /// The program in which any `size` of some heroes make a squad, in default places and in an
    /// order that is drawn for each battle. Each hero is given as a battle in which it leads each
    /// team. The `fixed` team stays as it is in the first of them.
    pub fn of_roster(
        heroes: &[Scenario],
        size: usize,
        fixed: Option<Team>,
    ) -> Result<Self, Problem> {
        let (first, mut powers) = (&heroes[0], Powers::default());
        let own = powers.of_rules(heroes);
        let rules = Rules { own, ..first.rules().clone() };
        let (mut cast, mut places) = (Vec::new(), [Vec::new(), Vec::new()]);
        let mut deals = first.compiled().seats().deals;
        for (team, places) in Team::BOTH.into_iter().zip(&mut places) {
            if fixed == Some(team) {
                let members = &first.supers()[first.members(team)];
                cast.extend(members.iter().map(|member| (team, powers.of_hero(member, first))));
                places.extend(members.iter().map(|member| member.location));
                continue;
            }
            for battle in heroes {
                cast.push((
                    team,
                    powers.of_hero(&battle.supers()[battle.members(team).start], battle),
                ));
            }
            places.extend((0..size).map(|seat| rules.default_place(team, seat)));
            deals[team as usize] = if size > 1 { Deal::Order } else { Deal::Nothing };
        }
        powers.all.push(Power::plain(Power::UNARMED));
        let (cast, places): (_, [&[Location]; 2]) = (
            Vec::from_iter(cast.iter().map(|(team, hero)| (*team, hero))),
            [&places[0], &places[1]],
        );
        compile(&rules, &powers.all, &cast, places, deals)
    }

    /// The same roster, with each squad in the order of its line-up and dealt as a `battle`'s teams are.
    pub fn in_given_order(mut self, battle: &Scenario) -> Self {
        std::sync::Arc::make_mut(&mut self.seats).deals = battle.compiled().seats().deals;
        self
    }
}

/// The powers of many battles, numbered as one.
#[derive(Default)]
struct Powers<'a> {
    all: Vec<Power>,
    /// Those of each name.
    versions: HashMap<&'a str, Vec<PowerId>>,
}

impl<'a> Powers<'a> {
    fn renumbered(&mut self, ids: &[PowerId], battle: &'a Scenario) -> Vec<PowerId> {
        let number = |&id: &PowerId| {
            let power = &battle.powers()[id];
            let versions = self.versions.entry(&power.name).or_default();
            versions.iter().copied().find(|&known| self.all[known] == *power).unwrap_or_else(|| {
                versions.push(self.all.len());
                self.all.push(power.clone());
                self.all.len() - 1
            })
        };
        ids.iter().map(number).collect()
    }

    fn of_hero(&mut self, hero: &Super, battle: &'a Scenario) -> Super {
        let mut hero = Super { powers: self.renumbered(&hero.powers, battle), ..hero.clone() };
        hero.equipment.iter_mut().for_each(|it| it.powers = self.renumbered(&it.powers, battle));
        hero
    }

    /// With the summons, and the powers of statuses, of all the battles.
    fn of_rules(&mut self, battles: &'a [Scenario]) -> OwnRules {
        let mut own = OwnRules { summons: Vec::new(), ..battles[0].rules().own.clone() };
        own.powers = self.renumbered(&own.powers, &battles[0]);
        for battle in battles {
            let theirs = &battle.rules().own;
            let statuses = own.statuses.iter_mut().zip(&theirs.statuses);
            for (status, known) in statuses.filter(|(_, known)| !known.powers.is_empty()) {
                status.powers = self.renumbered(&known.powers, battle);
            }
            for hero in &theirs.summons {
                if own.summons.iter().all(|known| known.id != hero.id) {
                    own.summons.push(self.of_hero(hero, battle));
                }
            }
        }
        own
    }
}
