//! The versions of a battle that price members' attributes, powers and items.

use std::collections::HashSet;
use std::ops::Range;

use crate::batch::paired::Versions;
use crate::model::{Attribute, Power, Scenario, Super, Team};
use crate::setting::Design;
use crate::table::Priced;
use crate::value::{Value, name_list};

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
    pub amount: f64,
    /// For an attribute, how much of it is priced.
    pub per: Option<f64>,
}

/// Some things to price, and everything to play for them.
#[derive(Default)]
pub struct Variants {
    pub versions: Versions,
    pub offers: Vec<Offer>,
}

impl Variants {
    pub fn of_attributes(
        design: &Design,
        scenario: &Scenario,
        members: Range<usize>,
        step: u32,
    ) -> Self {
        let mut variants = Self::default();
        for member in members {
            for Nudge { name, ends, amount, per, held } in nudges(scenario, member, step) {
                // By way of the file, so that scores which follow from this one move with it.
                let [less, more] = ends.map(|score| set(design, scenario, member, name, &score));
                let offer =
                    variants.offer(member, Priced::Attribute, name, [less.clone(), less, more]);
                (offer.amount, offer.per, offer.held) = (amount, Some(per), held);
            }
        }
        variants
    }

    /// Some members' powers and some members' items, with those of `roster` that they lack. The first version is the
    /// battle as written.
    pub fn of_belongings(
        design: &Design,
        scenario: &Scenario,
        [with_powers, with_items]: [Range<usize>; 2],
        roster: &[String],
    ) -> Self {
        let mut variants = Self::default();
        variants.versions.add(scenario.clone());
        with_powers.for_each(|member| variants.offer_powers(scenario, member));
        with_items.for_each(|member| variants.offer_items(design, scenario, member, roster));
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
            amount: 1.0,
            per: None,
        })
    }
}

/// One attribute, moved down and up.
pub struct Nudge<'a> {
    pub name: &'a str,
    pub ends: [Value; 2],
    /// How many of the attribute's smallest steps lie between the ends, and how large one is.
    pub amount: f64,
    pub per: f64,
    /// False for a declared attribute that starts at 0, such as poison.
    pub held: bool,
}

/// A central difference for each of a member's numbers, cut short where it would leave its limits.
pub fn nudges(scenario: &Scenario, member: usize, step: u32) -> impl Iterator<Item = Nudge<'_>> {
    let (game, fighter) = (scenario.game(), &scenario.supers()[member]);
    let start = game.starting_steps(fighter);
    let numbers =
        game.attributes().iter().enumerate().filter(|(_, it)| it.labels.is_empty() && !it.is_team);
    numbers.map(move |(number, declared)| {
        let unit = declared.unit();
        let [own, mut least, most] = [game.own_score(fighter, number), declared.min, declared.max]
            .map(|it| (it * unit).round());
        if number == game.health() {
            least = least.max(own + 1.0 - f64::from(start[number]));
        }
        let ends = [(own - f64::from(step)).max(least), (own + f64::from(step)).min(most)];
        Nudge {
            name: &declared.name,
            ends: ends.map(|steps| Value::number(steps / unit)),
            amount: (ends[1] - ends[0]).max(1.0),
            per: 1.0 / unit,
            held: start[number] != 0 || (!game.is_blank() && number < Attribute::ALL.len()),
        }
    })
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

/// The battle with one more item on a member, in place of any that has its slot.
fn equipped(design: &Design, scenario: &Scenario, member: usize, item: &str) -> Option<Scenario> {
    let [_, with] = outfits(design, &scenario.supers()[member], item);
    set(design, scenario, member, "equipment", &with)
}

/// A super's equipment with the item's slot empty, and with the item.
pub fn outfits(design: &Design, fighter: &Super, item: &str) -> [Value; 2] {
    let (worn, slot) =
        (fighter.equipment.iter().map(|worn| worn.name.as_str()), design.slot_of(item));
    let is_held = worn.clone().any(|name| name == item);
    let stays =
        |name: &&str| *name != item && (is_held || slot.is_none() || design.slot_of(name) != slot);
    let without = Vec::from_iter(worn.clone().filter(stays));
    let with = if is_held { worn.collect() } else { [&without[..], &[item]].concat() };
    [without, with].map(|items| Value::Text(name_list(&items)))
}

/// The battle with one setting of a member changed, unless that is no valid battle.
fn set(
    design: &Design,
    scenario: &Scenario,
    member: usize,
    key: &str,
    value: &Value,
) -> Option<Scenario> {
    let team = scenario.team_of(member);
    let path = design.of_member(team, member - scenario.members(team).start, key)?;
    design.with(&path, value).ok()?.scenario().ok()
}

/// The battle with one member changed, unless that leaves it no health.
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
