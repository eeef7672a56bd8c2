//! Where versions of a design are measured: the file's battle, a field of its roster, or both.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Result;
use crate::batch::Simulator;
use crate::engine::tally::{Detail, Figure};
use crate::model::Team;
use crate::setting::Design;
use crate::stats::{Estimate, Interval, wilson};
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
/// `run` judges a story on no more battles than this, so a patch needs margins to match.
const STORY_BATTLES: f64 = 4000.0;
const MOST_MATCHUPS: usize = 2_000_000;

/// A number that can be measured. Heroes are places in the field's list.
#[derive(Clone, Debug, PartialEq)]
pub enum Gauge {
    /// A metric of the file's battle.
    Battle(String),
    HeroScore(usize),
    HeroDraws(usize),
    /// Team a's score, where one team is fixed.
    FieldScore,
    FieldDraws,
    FieldRounds,
}

/// An estimate and its interval's ends, in a form that checkpoints can keep.
type Stored = [f64; 3];

/// Everything that one round of battles showed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Measured {
    battle: BTreeMap<String, Stored>,
    /// Each one's score and draw rate.
    heroes: Vec<[Stored; 2]>,
    /// The field's score, draw rate and length.
    overall: [Stored; 3],
}

impl StepValue for Measured {
    type V2 = v2::Measured;

    fn from_v2((battle, heroes, overall): Self::V2) -> Self {
        Self { battle, heroes, overall }
    }
}

impl Measured {
    pub fn get(&self, gauge: &Gauge) -> Interval {
        let [estimate, low, high] = match *gauge {
            Gauge::Battle(ref metric) => self.battle[metric],
            Gauge::HeroScore(hero) => self.heroes[hero][0],
            Gauge::HeroDraws(hero) => self.heroes[hero][1],
            Gauge::FieldScore => self.overall[0],
            Gauge::FieldDraws => self.overall[1],
            Gauge::FieldRounds => self.overall[2],
        };
        Interval { estimate, low, high }
    }
}

/// How many battles a full reading has.
#[derive(Clone, Debug)]
pub struct Extent {
    /// Of the file's battle, if that is played.
    pub battle: Option<u64>,
    /// Whether a goal is about how its fights go.
    pub has_story: bool,
    /// Of all the field's matchups together.
    pub field: Option<(Entry, u64)>,
}

/// One set of battles, on which any version can be played.
pub struct Arena {
    /// The number of the first.
    first: u64,
    battle: Option<u64>,
    /// The battles of its story, if that is told.
    story: Option<u64>,
    /// With the battles of each matchup.
    field: Option<(Field, u64)>,
}

impl Arena {
    /// About `share` of a full reading. Each `luck` has battles, and a sample of matchups, of its own.
    pub fn new(design: &Design, extent: &Extent, share: f64, luck: u64, seed: u64) -> Result<Self> {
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
                let fewest = FEWEST_MATCHUPS * field.heroes().len() / (sides * entry.size);
                field = with(fewest.max((battles / BOUT) as usize))?;
            }
            let each = (battles / field.matchups().len() as u64).max(SHORT_BOUT);
            Ok((field, each - each % SHORT_BOUT))
        };
        Ok(Self {
            first: luck << 44,
            battle: extent.battle.map(scaled),
            story: extent.has_story.then_some(((STORY_BATTLES * share) as u64).max(BOUT)),
            field: extent.field.as_ref().map(field).transpose()?,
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
            if let Some(told) = self.story {
                let story = simulator.story_of(&scenario, self.first..self.first + told)?;
                // With no winner a figure has no value, and meets no goal.
                let unknown = Interval { estimate: 0.0, low: 0.0, high: 1.0 };
                let figure = |figure: Figure| {
                    (figure.key().into(), stored(story.estimate(figure).unwrap_or(unknown)))
                };
                measured.battle.extend(Figure::ALL.map(figure));
            }
            let estimates = Point::new(0, Vec::new(), &scenario, tally).summary().estimates();
            measured
                .battle
                .extend(estimates.map(|(column, interval)| (column.name.into(), stored(interval))));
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
            let [score, draws, rounds] =
                [&overall.score, &overall.draw_rate, &overall.mean_rounds].map(Estimate::interval);
            let score =
                if field.against() == Some(Team::A) { score.mapped(-1.0, 1.0) } else { score };
            measured.overall = [score, draws, rounds].map(stored);
        }
        Ok(measured)
    }
}
