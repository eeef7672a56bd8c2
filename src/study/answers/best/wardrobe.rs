//! The heroes who may be picked, what they may wear, and the battle that a pick stands for.

use crate::error::option;
use crate::model::{Scenario, Team};
use crate::setting::Design;
use crate::study::field::from_the_front;
use crate::value::{Value, name_list};
use crate::{Error, Result};

/// A hero with its items, as places in a [`Wardrobe`]'s lists. The items are in rising order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pick {
    pub hero: usize,
    pub items: Vec<usize>,
}

pub struct Wardrobe {
    design: Design,
    /// The team that stays as written.
    against: Option<Team>,
    heroes: Vec<String>,
    /// Each hero's own items.
    written: Vec<Vec<usize>>,
    /// Empty unless items are searched.
    items: Vec<String>,
    /// Whether a team stands in the `order` of the file's squads.
    keeps_order: bool,
}

impl Wardrobe {
    pub fn new(
        design: &Design,
        against: Option<Team>,
        heroes: Vec<String>,
        with_items: bool,
        keeps_order: bool,
    ) -> Result<Self> {
        let items = if with_items { design.equipment_names() } else { Vec::new() };
        if with_items && items.is_empty() {
            let why = "needs equipment to try; add an [equipment.NAME] table, or drop it";
            return Err(Error::input(format!("{} {why}", option("items"))));
        }
        let own = |hero: &String| {
            let mut own = Vec::from_iter(
                design.worn_by(hero).filter_map(|worn| items.iter().position(|it| it == worn)),
            );
            own.sort_unstable();
            own
        };
        let written = heroes.iter().map(own).collect();
        Ok(Self { design: design.clone(), against, heroes, written, items, keeps_order })
    }

    pub fn heroes(&self) -> &[String] {
        &self.heroes
    }

    /// How many there are to choose from.
    pub fn items(&self) -> usize {
        self.items.len()
    }

    /// The side that a team takes against a fixed one.
    pub fn side(&self) -> Team {
        self.against.map_or(Team::A, Team::other)
    }

    pub fn as_written(&self, squad: &[usize]) -> Vec<Pick> {
        squad.iter().map(|&hero| Pick { hero, items: self.written[hero].clone() }).collect()
    }

    /// Takes an item off, or puts it on in place of any that has its slot.
    pub fn toggle(&self, worn: &mut Vec<usize>, item: usize) {
        let (slot, had) =
            (|item: usize| self.design.slot_of(&self.items[item]), worn.contains(&item));
        worn.retain(|&other| {
            other != item && (had || slot(item).is_none() || slot(other) != slot(item))
        });
        worn.extend((!had).then_some(item));
        worn.sort_unstable();
    }

    /// All that a hero may wear, unless there are more than `most`.
    pub fn loadouts(&self, most: usize) -> Option<Vec<Vec<usize>>> {
        let grown = |all: Vec<Vec<usize>>, item| {
            let mut more = all.clone();
            more.iter_mut().for_each(|worn| self.toggle(worn, item));
            more.extend(all);
            more.sort_unstable();
            more.dedup();
            Some(more).filter(|all| all.len() <= most)
        };
        (0..self.items()).try_fold(vec![Vec::new()], grown)
    }

    /// Puts a team whose order is not free into its one order.
    pub fn sort(&self, team: &mut Vec<Pick>) {
        team.sort_unstable();
        if self.keeps_order {
            let values =
                team.iter().map(|pick| self.values_unchecked(pick)).collect::<Result<Vec<_>>>();
            let Ok(Some(precedence)) = values.and_then(|it| self.design.precedence(&it)) else {
                return;
            };
            let places = from_the_front(&self.names(team), &precedence);
            *team = places.into_iter().map(|place| team[place].clone()).collect();
        }
    }

    /// Its attributes at the start, unless it could not fight.
    pub fn values(&self, pick: &Pick) -> Option<Vec<f64>> {
        self.battle(std::slice::from_ref(pick)).and_then(|_| self.values_unchecked(pick)).ok()
    }

    fn values_unchecked(&self, pick: &Pick) -> Result<Vec<f64>> {
        let hero = &self.heroes[pick.hero];
        match self.design.of_hero(hero, "equipment").zip(self.loadout(pick)) {
            Some((path, loadout)) => self.design.with(&path, &loadout)?.starting_values(hero),
            None => self.design.starting_values(hero),
        }
    }

    fn loadout(&self, pick: &Pick) -> Option<Value> {
        (self.items() > 0).then(|| Value::Text(name_list(&self.worn(pick))))
    }

    /// Against the fixed team, or else against itself.
    pub fn battle(&self, team: &[Pick]) -> Result<Scenario> {
        let heroes = self.names(team);
        let (mut design, sides) = match self.against {
            Some(_) => (self.design.with_squad(self.side(), &heroes)?, vec![self.side()]),
            None => (self.design.with_teams(&heroes, &heroes)?, Team::BOTH.to_vec()),
        };
        for (side, (position, pick)) in
            sides.into_iter().flat_map(|side| team.iter().enumerate().map(move |it| (side, it)))
        {
            if let Some((path, loadout)) =
                design.of_member(side, position, "equipment").zip(self.loadout(pick))
            {
                design = design.with(&path, &loadout)?;
            }
        }
        design.scenario()
    }

    pub fn names(&self, team: &[Pick]) -> Vec<String> {
        team.iter().map(|pick| self.heroes[pick.hero].clone()).collect()
    }

    /// Nothing, unless items are searched.
    pub fn worn(&self, pick: &Pick) -> Vec<String> {
        pick.items.iter().map(|&item| self.items[item].clone()).collect()
    }
}
