//! Where versions of a design are measured: the file's battle, a field of its roster, or both.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Result;
use crate::batch::Simulator;
use crate::engine::tally::Detail;
use crate::goal::Quantity;
use crate::setting::Design;
use crate::stats::{Confidence, Interval, wilson};
use crate::store::{StepValue, v2};
use crate::study::field::{Entry, Field, Played};
use crate::table::Point;

/// A matchup of fewer battles would leave vector lanes empty, and cost nearly as much.
const BOUT: u64 = 32;
/// Every matchup is played, if that leaves this many battles for each.
const SHORT_BOUT: u64 = 16;
/// The fewest battles of one reading, and the fewest matchups of one hero in it.
const FEWEST_BATTLES: u64 = 256;
const FEWEST_MATCHUPS: usize = 48;
const MOST_MATCHUPS: usize = 2_000_000;

/// What [`Measured`] holds of each hero, and of the whole field.
const OF_A_HERO: [Quantity; 2] = [Quantity::HeroScore, Quantity::DrawRate];
const OF_THE_FIELD: [Quantity; 3] = [Quantity::ScoreA, Quantity::DrawRate, Quantity::MeanRounds];

/// A number that can be measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Battle(Quantity),
    Field(Quantity),
    /// By its place in the field's list.
    Hero(usize, Quantity),
}

/// An estimate and its interval's ends, in a form that checkpoints can keep.
type StoredInterval = [f64; 3];

/// Everything that one round of battles showed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Measured {
    battle: BTreeMap<String, StoredInterval>,
    heroes: Vec<[StoredInterval; 2]>,
    overall: [StoredInterval; 3],
}

impl StepValue for Measured {
    type V2 = v2::Measured;

    fn from_v2((mut battle, heroes, overall): Self::V2) -> Self {
        // Format 2 stored this for a figure with no value.
        battle.retain(|_, interval| *interval != [0.0, 0.0, 1.0]);
        Self { battle, heroes, overall }
    }
}

impl Measured {
    /// `None` for a figure of the story, if no battle had a winner.
    pub fn get(&self, statistic: Statistic) -> Option<Interval> {
        let place = |held: &[Quantity], quantity| {
            held.iter().position(|it| *it == quantity).expect("its scope has that quantity")
        };
        let [estimate, low, high] = match statistic {
            Statistic::Battle(quantity) => *self.battle.get(quantity.key())?,
            Statistic::Field(quantity) => self.overall[place(&OF_THE_FIELD, quantity)],
            Statistic::Hero(hero, quantity) => self.heroes[hero][place(&OF_A_HERO, quantity)],
        };
        Some(Interval { estimate, low, high })
    }
}

/// How many battles a full reading has.
#[derive(Clone, Debug)]
pub struct BattleCounts {
    /// Of the file's battle, if that is played.
    pub battle: Option<u64>,
    /// Of its story, if a goal is about how its fights go.
    pub story: Option<u64>,
    /// Of all the field's matchups together.
    pub field: Option<(Entry, u64)>,
}

/// One set of battles, on which any version can be played.
pub struct BattleSet {
    /// The number of the first.
    first: u64,
    battle: Option<u64>,
    /// The battles of its story, if that is told.
    story: Option<u64>,
    /// With the battles of each matchup.
    field: Option<(Field, u64)>,
}

impl BattleSet {
    /// About `share` of a full reading. Each `luck` has battles, and a sample of matchups, of its own.
    pub fn new(
        design: &Design,
        counts: &BattleCounts,
        share: f64,
        luck: u64,
        seed: u64,
    ) -> Result<Self> {
        let scaled =
            |battles: u64| ((battles as f64 * share) as u64).max(FEWEST_BATTLES.min(battles));
        let field = |(entry, battles): &(Entry, u64)| -> Result<_> {
            let (battles, seed) = (scaled(*battles), seed.wrapping_add(luck));
            let with = |most: usize| {
                Field::new(
                    design,
                    &Entry { max_matchups: Some(most.clamp(1, MOST_MATCHUPS)), ..entry.clone() },
                    seed,
                )
            };
            let mut field = with((battles / SHORT_BOUT) as usize)?;
            if field.is_sampled() {
                let sides = if field.against().is_some() { 1 } else { 2 };
                let fewest = FEWEST_MATCHUPS * field.heroes().len() / (sides * field.size());
                field = with(fewest.max((battles / BOUT) as usize))?;
            }
            let each = (battles / field.matchups().len() as u64).max(SHORT_BOUT);
            Ok((field, each - each % SHORT_BOUT))
        };
        Ok(Self {
            first: luck << 44,
            battle: counts.battle.map(scaled),
            story: counts.story.map(|battles| ((battles as f64 * share) as u64).max(BOUT)),
            field: counts.field.as_ref().map(field).transpose()?,
        })
    }

    pub fn battles(&self) -> u64 {
        let of_field =
            self.field.as_ref().map(|(field, each)| field.matchups().len() as u64 * each);
        self.battle.into_iter().chain(of_field).sum()
    }

    /// The field's matchups. Those that play as in `like` are not played again.
    pub fn play_field(
        &self,
        design: &Design,
        like: Option<&Played>,
        simulator: &Simulator,
    ) -> Result<Option<Played>> {
        let play = |(field, each): &(Field, u64)| match like {
            Some(like) => field.replay(like, design, simulator),
            None => field.play(design, self.first..self.first + each, simulator),
        };
        self.field.as_ref().map(play).transpose()
    }

    pub fn measure(
        &self,
        design: &Design,
        like: Option<&Played>,
        simulator: &Simulator,
    ) -> Result<Measured> {
        let stored = |Interval { estimate, low, high }| [estimate, low, high];
        let mut measured = Measured::default();
        if let Some(battles) = self.battle {
            let scenario = design.scenario()?;
            let tally =
                simulator.tally(&scenario, self.first..self.first + battles, Detail::default())?;
            let mut point = Point::new(0, Vec::new(), &scenario, tally);
            if let Some(told) = self.story {
                point
                    .tell(&scenario, simulator.story_of(&scenario, self.first..self.first + told)?);
            }
            let read = |quantity: Quantity| {
                let value = point.evidence().read(quantity, Confidence::USUAL)?;
                Some((quantity.key().into(), stored(value)))
            };
            let told =
                Quantity::of_a_battle().filter(|it| self.story.is_some() || !it.is_of_story());
            measured.battle.extend(told.filter_map(read));
        }
        if let (Some((field, _)), Some(played)) =
            (&self.field, self.play_field(design, like, simulator)?)
        {
            // A hero's draws are only a guard, so the luck of the dice will do for their interval.
            let battles =
                (self.battles() * field.size() as u64 / field.heroes().len() as u64).max(1);
            let draws = |rate: f64| Interval {
                estimate: rate,
                ..wilson((rate * battles as f64).round() as u64, battles)
            };
            let heroes = field.scores(&played).into_iter().zip(field.draw_rates(&played));
            measured
                .heroes
                .extend(heroes.map(|(score, rate)| [score.interval(), draws(rate)].map(stored)));
            let overall = field.overall(&played);
            measured.overall = OF_THE_FIELD.map(|it| stored(overall.read(it).unwrap_or_default()));
        }
        Ok(measured)
    }
}
