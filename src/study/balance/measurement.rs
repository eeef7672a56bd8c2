//! Where versions of a design are measured: the file's battle, a field of its roster, or both.

use std::collections::BTreeMap;
use std::ops::{Add, Range};

use serde::Serialize;

use super::counts::in_a_step;
use super::plan::CasePlan;
use super::steps::Steps;
use crate::Result;
use crate::engine::tally::Detail;
use crate::goal::{Evidence, Quantity};
use crate::model::Team;
use crate::setting::Design;
use crate::stats::{Confidence, Interval, mean_interval, wilson};
use crate::store::{StepValue, short_hash, v2};
use crate::study::field::{Cast, Entry, Field, Played, Totals};

/// A reading has an eighth of a full one's battles, within these limits, or more.
const FEWEST_BATTLES: [u64; 2] = [32, 256];
/// Of one hero in a reading.
const FEWEST_MATCHUPS: usize = 48;
const MOST_MATCHUPS: usize = 2_000_000;
/// Of a hero who is in none of a sample's squads.
const UNKNOWN: StoredInterval = [0.5, 0.0, 1.0];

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

impl Statistic {
    pub fn quantity(self) -> Quantity {
        let (Self::Battle(quantity) | Self::Field(quantity) | Self::Hero(_, quantity)) = self;
        quantity
    }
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

/// One set of a case's battles, on which any version can be played.
pub struct BattleSet<'a> {
    case: &'a CasePlan,
    /// The number of the first.
    first: u64,
    battle: Option<u64>,
    /// The battles of its story, if that is told.
    story: Option<u64>,
    /// With the battles of each matchup.
    field: Option<(Field, u64)>,
}

/// One version of a roster, and how each matchup went.
pub struct Version(Cast, Vec<Totals>);

impl<'a> BattleSet<'a> {
    /// About `share` of a full reading. Each `luck` has battles, and a sample of matchups, of its own.
    pub fn new(case: &'a CasePlan, share: f64, luck: u64, seed: u64) -> Result<Self> {
        let scaled = |battles: u64| {
            let fewest = (battles / 8).clamp(FEWEST_BATTLES[0], FEWEST_BATTLES[1]).min(battles);
            ((battles as f64 * share) as u64).max(fewest)
        };
        let field = |[battles, bout]: [u64; 2]| -> Result<_> {
            let (battles, seed) = (scaled(battles), seed.wrapping_add(luck));
            let with = |most: usize| {
                let max_matchups = Some(most.clamp(1, MOST_MATCHUPS));
                Field::new(&case.design, &Entry { max_matchups, ..case.entry.clone() }, seed)
            };
            // Every matchup is played, if that leaves half a bout for each.
            let short = (bout / 2).max(2);
            let mut field = with((battles / short) as usize)?;
            if field.is_sampled() {
                let sides = if field.against().is_some() { 1 } else { 2 };
                let fewest = FEWEST_MATCHUPS * field.heroes().len() / (sides * field.size());
                field = with(fewest.max((battles / bout) as usize))?;
            }
            let each = (battles / field.matchups().len() as u64).max(short);
            Ok((field, each - each % short))
        };
        let story = |battles| ((battles as f64 * share) as u64).max(FEWEST_BATTLES[0]);
        Ok(Self {
            case,
            first: luck << 44,
            battle: case.counts.battle.map(scaled),
            story: case.counts.story.map(story),
            field: case.counts.field.map(field).transpose()?,
        })
    }

    pub fn battles(&self) -> u64 {
        let of_field =
            self.field.as_ref().map(|(field, each)| field.matchups().len() as u64 * each);
        self.battle.into_iter().chain(of_field).sum()
    }

    /// The battles of one of the `parts` into which so many are cut.
    fn part(&self, battles: u64, part: u64, parts: u64) -> Range<u64> {
        let end = |part: u64| self.first + (part * battles.div_ceil(parts)).min(battles);
        end(part)..end(part + 1)
    }

    /// The field's matchups, as parts of the step `key`. Those that play as in `like` are not played
    /// again.
    pub fn play_field(
        &self,
        design: &Design,
        like: Option<&Version>,
        key: &str,
        steps: Steps,
    ) -> Result<Option<Version>> {
        let Some((field, each)) = &self.field else { return Ok(None) };
        let (cast, all) = (field.cast(design)?, field.matchups());
        let differs = like.map(|Version(old, _)| cast.differences(old));
        let is_new =
            |&place: &usize| differs.as_ref().is_none_or(|it| field.involves(all[place], it));
        let new = Vec::from_iter((0..all.len()).filter(is_new));
        let step = in_a_step(cast.members());
        let groups = Vec::from_iter(new.chunks((step / each).max(1) as usize));
        let spans = each.div_ceil(step);
        let group = |part: u64| groups[(part / spans) as usize];
        let play = |part: u64| {
            let matchups = Vec::from_iter(group(part).iter().map(|&place| all[place]));
            field.play_some(
                &cast,
                &matchups,
                self.part(*each, part % spans, spans),
                steps.simulator,
            )
        };
        let key = short_hash(&format!("{key} {differs:?}"));
        let parts = steps.parts(&key, groups.len() as u64 * spans, play)?;

        let mut totals = like.map_or(vec![Totals::default(); all.len()], |like| like.1.clone());
        new.iter().for_each(|&place| totals[place] = Totals::default());
        for (part, played) in (0..).zip(parts) {
            let each = group(part).iter().zip(played);
            each.for_each(|(&place, more)| totals[place] = totals[place] + more);
        }
        Ok(Some(Version(cast, totals)))
    }

    pub fn measure(
        &self,
        design: &Design,
        like: Option<&Version>,
        key: &str,
        steps: Steps,
    ) -> Result<Measured> {
        let mut measured = Measured::default();
        if let Some(battles) = self.battle {
            measured.battle = self.measure_battle(design, battles, key, steps)?;
        }
        if let (Some((field, _)), Some(Version(_, totals))) =
            (&self.field, self.play_field(design, like, key, steps)?)
        {
            let played = Played::from(totals);
            // A hero's draws are only a guard, so the luck of the dice will do for their interval.
            let battles =
                (self.battles() * field.size() as u64 / field.heroes().len() as u64).max(1);
            let draws = |rate: f64| Interval {
                estimate: rate,
                ..wilson((rate * battles as f64).round() as u64, battles)
            };
            let (scores, rates) = (field.scores(&played), field.draw_rates(&played));
            let of_hero = |hero: &String| match field.heroes().binary_search(hero) {
                Ok(place) => [scores[place].interval(), draws(rates[place])].map(stored),
                Err(_) => [UNKNOWN, [0.0, 0.0, 1.0]],
            };
            measured.heroes.extend(self.case.heroes().iter().map(of_hero));
            let overall = field.overall(&played);
            measured.overall = OF_THE_FIELD.map(|it| stored(overall.read(it).unwrap_or_default()));
        }
        Ok(measured)
    }

    fn measure_battle(
        &self,
        design: &Design,
        battles: u64,
        key: &str,
        steps: Steps,
    ) -> Result<BTreeMap<String, StoredInterval>> {
        let (scenario, simulator) = (design.scenario()?, steps.simulator);
        let parts = battles.div_ceil(in_a_step(scenario.supers().len()));
        let play = |part| {
            let tally =
                simulator.tally(&scenario, self.part(battles, part, parts), Detail::default())?;
            Ok(Totals::of(&tally, Team::A))
        };
        let totals = steps.parts(&short_hash(key), parts, play)?;
        let Totals { outcomes, rounds, squared_rounds } =
            totals.into_iter().fold(Totals::default(), Add::add);
        let mean_rounds = mean_interval(battles, rounds, squared_rounds).within(1.0, f64::INFINITY);
        let story = self.story.map(|told| simulator.story_of(&scenario, self.part(told, 0, 1)));
        let story = story.transpose()?;
        let evidence = Evidence { outcomes, mean_rounds: Some(mean_rounds), story: story.as_ref() };
        let read = |quantity: Quantity| {
            Some((quantity.key().into(), stored(evidence.read(quantity, Confidence::USUAL)?)))
        };
        Ok(Quantity::of_a_battle().filter_map(read).collect())
    }
}

fn stored(Interval { estimate, low, high }: Interval) -> StoredInterval {
    [estimate, low, high]
}
