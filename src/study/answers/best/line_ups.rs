//! The teams that may be tried: all of them, some at random, or some that are like a good one.

use std::collections::{HashMap, HashSet};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::wardrobe::{Pick, Wardrobe};
use crate::study::field::{SquadRule, every_squad, shuffled};

/// From the front.
pub type LineUp = Vec<Pick>;

/// For each team that is wanted, so many are made up before giving up.
const TRIES: usize = 40;
/// With items, no more line-ups than this are looked at to list the legal ones.
const MOST_LOOKED_AT: f64 = 400_000.0;

pub struct LineUps<'a> {
    wardrobe: &'a Wardrobe,
    rule: Option<SquadRule>,
    /// Each pick's place in the rule, or `None` if it can't fight.
    known: HashMap<Pick, Option<usize>>,
    /// If not, a team has one line-up: as it is sorted.
    is_order_free: bool,
    rng: ChaCha8Rng,
}

impl<'a> LineUps<'a> {
    /// The `rule` has no heroes yet.
    pub fn new(
        wardrobe: &'a Wardrobe,
        rule: Option<SquadRule>,
        is_order_free: bool,
        seed: u64,
    ) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(3);
        Self { wardrobe, rule, known: HashMap::new(), is_order_free, rng }
    }

    fn below(&mut self, count: usize) -> usize {
        (self.rng.next_u64() % count as u64) as usize
    }

    fn is_legal(&mut self, team: &[Pick]) -> bool {
        let Self { wardrobe, rule, known, .. } = self;
        let place = |pick: &Pick| {
            *known.entry(pick.clone()).or_insert_with(|| {
                wardrobe.values(pick).map(|values| rule.as_mut().map_or(0, |rule| rule.add(values)))
            })
        };
        let places = team.iter().map(place).collect::<Option<Vec<_>>>();
        places.is_some_and(|places| rule.as_ref().is_none_or(|rule| rule.allows(&places)))
    }

    /// Every legal team, unless there are more than `most`. `squads` are all that are legal as written.
    pub fn all(&mut self, squads: &[Vec<usize>], most: usize) -> Option<Vec<LineUp>> {
        let (wardrobe, size) = (self.wardrobe, squads[0].len());
        let orders =
            if self.is_order_free { (1..=size).map(|it| it as f64).product() } else { 1.0 };
        let mut teams = Vec::from_iter(squads.iter().map(|squad| wardrobe.as_written(squad)));
        if wardrobe.items() > 0 {
            let (loadouts, heroes) = (wardrobe.loadouts(most)?, wardrobe.heroes().len());
            let each = (loadouts.len() as f64).powi(size as i32);
            teams.clear();
            for squad in every_squad(heroes, size, (MOST_LOOKED_AT / each) as usize)? {
                let dressed =
                    squad.into_iter().fold(vec![Vec::new()], |teams: Vec<LineUp>, hero| {
                        let picks =
                            loadouts.iter().map(|items| Pick { hero, items: items.clone() });
                        picks
                            .flat_map(|pick| {
                                teams.iter().map(move |team| [team, &[pick.clone()][..]].concat())
                            })
                            .collect()
                    });
                teams.extend(dressed.into_iter().filter(|team| self.is_legal(team)));
            }
        }
        if teams.len() as f64 * orders > most as f64 {
            return None;
        }
        // Each member in turn changes places with each before it, or stays.
        for last in (1..size).filter(|_| self.is_order_free) {
            let swapped = |team: &LineUp, other: usize| {
                let mut team = team.clone();
                team.swap(last, other);
                team
            };
            teams =
                teams.iter().flat_map(|team| (0..=last).map(move |it| swapped(team, it))).collect();
        }
        // Of teams that do alike the first goes on, and that must not follow their names.
        Some(
            shuffled(teams.len(), &mut self.rng)
                .into_iter()
                .map(|it| self.settled(teams[it].clone()))
                .collect(),
        )
    }

    /// Up to `count` of the `squads`, each in a random order and with random items.
    pub fn at_random(&mut self, squads: &[Vec<usize>], count: usize) -> Vec<LineUp> {
        self.made_up(count, &[], |this| {
            let squad = &squads[this.below(squads.len())];
            let squad = Vec::from_iter(
                shuffled(squad.len(), &mut this.rng).into_iter().map(|it| squad[it]),
            );
            let mut team = this.wardrobe.as_written(&squad);
            for _ in 0..if this.wardrobe.items() > 0 { this.below(4 * squad.len()) } else { 0 } {
                let changed = this.changed(&team);
                team = if this.is_legal(&changed) { changed } else { team };
            }
            Some(team)
        })
    }

    /// Up to `count` other teams without the `barred` hero, each a few changes from one of the
    /// `parents`. The first parents have the most.
    pub fn like(&mut self, parents: &[LineUp], barred: Option<usize>, count: usize) -> Vec<LineUp> {
        self.made_up(count, parents, |this| {
            let parent = this.below(parents.len()).min(this.below(parents.len()));
            Some(this.changed(&parents[parent]))
                .filter(|team| team.iter().all(|it| Some(it.hero) != barred))
        })
    }

    fn made_up(
        &mut self,
        count: usize,
        old: &[LineUp],
        mut make: impl FnMut(&mut Self) -> Option<LineUp>,
    ) -> Vec<LineUp> {
        let (mut seen, mut teams) = (HashSet::<_>::from_iter(old.iter().cloned()), Vec::new());
        for _ in 0..TRIES * count {
            let Some(team) = make(self).map(|team| self.settled(team)) else { continue };
            if seen.insert(team.clone()) && self.is_legal(&team) {
                teams.push(team);
            }
            if teams.len() == count {
                break;
            }
        }
        teams
    }

    /// Under a budget one change is seldom legal alone, so there may be several.
    fn changed(&mut self, team: &LineUp) -> LineUp {
        let (mut team, wardrobe) = (team.clone(), self.wardrobe);
        for _ in 0..[1, 1, 1, 2, 2, 2, 3, 4][self.below(8)] {
            let [one, other] = [(); 2].map(|()| self.below(team.len()));
            match self.below(if wardrobe.items() > 0 { 8 } else { 4 }) {
                0 => team.swap(one, other),
                1 => {
                    let moved = team.remove(one);
                    team.insert(other, moved);
                }
                kind @ (2 | 3) => {
                    let hero = self.below(wardrobe.heroes().len());
                    if team.iter().all(|pick| pick.hero != hero) {
                        let old = std::mem::replace(
                            &mut team[one],
                            wardrobe.as_written(&[hero]).remove(0),
                        );
                        if kind == 3 && wardrobe.items() > 0 {
                            team[one].items = old.items;
                        }
                    }
                }
                4 | 5 => wardrobe.toggle(&mut team[one].items, self.below(wardrobe.items())),
                _ if team[one].items.is_empty() => {}
                kind => {
                    let place = self.below(team[one].items.len());
                    let item = team[one].items.remove(place);
                    if kind == 7 {
                        wardrobe.toggle(&mut team[other].items, item);
                    }
                }
            }
        }
        team
    }

    fn settled(&self, mut team: LineUp) -> LineUp {
        if !self.is_order_free {
            self.wardrobe.sort(&mut team);
        }
        team
    }
}
