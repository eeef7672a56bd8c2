//! The versions of a battle that price members' attributes, powers and items.

use std::collections::HashSet;
use std::ops::Range;

use crate::batch::paired::Versions;
use crate::config::{Design, Value};
use crate::model::limits::MAX_SCORE;
use crate::model::{Attribute, Power, Scenario, Super, Team};
use crate::table::Priced;

/// One thing to price, and the versions of the battle that tell its price.
pub struct Offer {
    pub member: usize,
    pub kind: Priced,
    pub name: String,
    /// Whether the member has it in the file.
    pub held: bool,
    /// Places in [`Variants::versions`]: without it; with an item's modifiers alone, or else
    /// without it again; with it. `None` if one of those is not a valid battle.
    pub steps: Option<[usize; 3]>,
    /// How many of it lie between the first and last step.
    pub amount: i32,
}

/// Some things to price, and everything to play for them.
#[derive(Default)]
pub struct Variants {
    pub versions: Versions,
    pub offers: Vec<Offer>,
}

impl Variants {
    pub fn of_attributes(scenario: &Scenario, members: Range<usize>, step: i32) -> Self {
        let mut variants = Self::default();
        for member in members {
            for attribute in Attribute::ALL {
                variants.offer_attribute(scenario, member, attribute, step);
            }
        }
        variants
    }

    /// Powers and items, and those of `roster` that a member lacks. The first version is the
    /// battle as written.
    pub fn of_belongings(
        design: &Design,
        scenario: &Scenario,
        members: Range<usize>,
        roster: &[String],
    ) -> Self {
        let mut variants = Self::default();
        variants.versions.add(scenario.clone());
        for member in members {
            variants.offer_powers(scenario, member);
            variants.offer_items(design, scenario, member, roster);
        }
        variants
    }

    fn offer_powers(&mut self, scenario: &Scenario, member: usize) {
        let name_of = |power: usize| &scenario.powers()[power].name;
        for name in distinct(scenario.supers()[member].all_powers().map(name_of)) {
            let without = edited(scenario, member, |fighter| {
                let carried = fighter.equipment.iter_mut().map(|item| &mut item.powers);
                for powers in carried.chain([&mut fighter.powers]) {
                    powers.retain(|&power| name_of(power) != name);
                }
            });
            self.offer(
                member,
                Priced::Power,
                name,
                [without.clone(), without, Some(scenario.clone())],
            );
        }
    }

    fn offer_items(
        &mut self,
        design: &Design,
        scenario: &Scenario,
        member: usize,
        roster: &[String],
    ) {
        let worn = distinct(scenario.supers()[member].equipment.iter().map(|item| &item.name));
        for &name in &worn {
            self.offer(member, Priced::Equipment, name, item_steps(scenario, member, name));
        }
        for name in roster.iter().filter(|name| !worn.contains(name)) {
            let steps = equipped(design, scenario, member, name)
                .map(|with| item_steps(&with, member, name));
            self.offer(member, Priced::Equipment, name, steps.unwrap_or_default()).held = false;
        }
    }

    /// A central difference, cut short where a score would leave its limits.
    fn offer_attribute(
        &mut self,
        scenario: &Scenario,
        member: usize,
        attribute: Attribute,
        step: i32,
    ) {
        let fighter = &scenario.supers()[member];
        let own = fighter.attributes[attribute];
        let worn: i32 = fighter.equipment.iter().map(|item| item.effect[attribute]).sum();
        let least = if attribute == Attribute::Endurance { (1 - worn).max(0) } else { 0 };
        let ends = [(own - step).max(least), (own + step).min(MAX_SCORE)];
        let [less, more] = ends
            .map(|score| edited(scenario, member, |fighter| fighter.attributes[attribute] = score));
        let offer =
            self.offer(member, Priced::Attribute, attribute.name(), [less.clone(), less, more]);
        offer.amount = (ends[1] - ends[0]).max(1);
    }

    fn offer(
        &mut self,
        member: usize,
        kind: Priced,
        name: &str,
        steps: [Option<Scenario>; 3],
    ) -> &mut Offer {
        let steps = match steps {
            [Some(without), Some(between), Some(with)] => {
                Some([without, between, with].map(|version| self.versions.add(version)))
            }
            _ => None,
        };
        self.offers.push_mut(Offer {
            member,
            kind,
            name: name.to_owned(),
            held: true,
            steps,
            amount: 1,
        })
    }
}

/// From a battle in which the member has the item: without it, with its modifiers alone, with it.
fn item_steps(with: &Scenario, member: usize, name: &str) -> [Option<Scenario>; 3] {
    let without =
        edited(with, member, |fighter| fighter.equipment.retain(|item| item.name != name));
    let powerless = edited(with, member, |fighter| {
        let copies = fighter.equipment.iter_mut().filter(|item| item.name == name);
        copies.for_each(|item| item.powers.clear());
    });
    [without, powerless, Some(with.clone())]
}

/// The battle with one more item on a member, unless that leaves it no endurance or too many powers.
fn equipped(design: &Design, scenario: &Scenario, member: usize, item: &str) -> Option<Scenario> {
    let fighter = &scenario.supers()[member];
    let items: Vec<_> =
        fighter.equipment.iter().map(|worn| worn.name.as_str()).chain([item]).collect();
    let team = scenario.team_of(member);
    let path = design.of_member(team, member - scenario.members(team).start, "equipment")?;
    design.with(&path, &Value::Text(crate::config::name_list(&items))).ok()?.scenario().ok()
}

/// The battle with one member changed, unless that leaves it no endurance.
fn edited(scenario: &Scenario, member: usize, edit: impl FnOnce(&mut Super)) -> Option<Scenario> {
    let mut supers = scenario.supers().to_vec();
    edit(&mut supers[member]);
    let team_b = supers.split_off(scenario.members(Team::B).start);
    let powers = scenario.powers().iter().filter(|power| power.name != Power::UNARMED).cloned();
    let names = Team::BOTH.map(|team| scenario.team_name(team).to_owned());
    Scenario::new(
        scenario.name().to_owned(),
        names,
        scenario.rules().clone(),
        powers.collect(),
        [supers, team_b],
    )
    .ok()
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut seen = HashSet::new();
    names.filter(|&name| seen.insert(name)).collect()
}
