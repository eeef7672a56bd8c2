//! Some teams, ready to play the same battles.

use std::ops::{Add, Range};

use super::line_ups::LineUp;
use super::wardrobe::Wardrobe;
use crate::Result;
use crate::batch::{Simulator, each_item, each_number};
use crate::engine::Prepared;
use crate::engine::tally::{Bout, Tally, Winner};
use crate::model::{Compiled, Team};
use crate::stats::{Outcomes, sorted_set};
use crate::study::field::{Cast, Field, Totals};

/// The most battles of one bout, and of the bouts that a thread plays at one go.
const LONGEST_BOUT: u64 = 1024;
const LONGEST_PART: u64 = 8192;
/// A battle's margin is counted in so many parts, so that sums are exact.
const PARTS: f64 = 1e6;

/// How a team did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Showing {
    pub outcomes: Outcomes,
    /// The sum of each battle's, from no damage dealt to a win without a scratch.
    margin: u64,
}

impl Showing {
    /// What a race goes by. The margin tells much of a few battles, and then only breaks ties.
    pub fn merit(&self) -> f64 {
        let Outcomes { draws, wins, .. } = self.outcomes;
        let battles = self.outcomes.battles() as f64;
        (wins as f64 + draws as f64 / 2.0 + self.margin as f64 / PARTS * 2.0 / battles.sqrt())
            / battles
    }
}

impl Add for Showing {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { outcomes: self.outcomes + other.outcomes, margin: self.margin + other.margin }
    }
}

/// Whom the teams play, and with what.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub wardrobe: &'a Wardrobe,
    /// Unless a team is fixed.
    pub field: Option<(&'a Field, &'a Cast)>,
    pub simulator: &'a Simulator,
}

pub struct Heat<'a> {
    stage: Stage<'a>,
    roster: Prepared,
    /// Each team, and the field's heroes, as places in the roster.
    teams: Vec<Vec<usize>>,
    opponents: Vec<usize>,
}

impl<'a> Heat<'a> {
    pub fn new(stage: Stage<'a>, teams: &[LineUp]) -> Result<Self> {
        let wardrobe = stage.wardrobe;
        let heroes = stage.field.iter().flat_map(|(field, _)| field.heroes());
        let heroes = heroes.map(|hero| wardrobe.heroes().partition_point(|it| it < hero));
        let opponents = wardrobe.as_written(&Vec::from_iter(heroes));
        let picks = sorted_set(teams.iter().flatten().chain(&opponents));
        let battles = each_item(&picks, |&pick| wardrobe.battle(std::slice::from_ref(pick)))?;
        let fixed = stage.field.is_none().then(|| wardrobe.side().other());
        let roster =
            Compiled::of_roster(&battles, teams[0].len(), fixed)?.in_given_order(&battles[0]);
        let places = |team: &LineUp| {
            team.iter().map(|pick| picks.partition_point(|it| *it < pick)).collect()
        };
        Ok(Self {
            stage,
            roster: Prepared::new(&roster),
            teams: teams.iter().map(places).collect(),
            opponents: places(&opponents),
        })
    }

    pub fn order_matters(&self) -> bool {
        self.roster.scenario().order_matters()
    }

    /// For each of the `chosen` teams. In a field, a battle's number draws its opponent and its side.
    pub fn play(&self, chosen: &[usize], battles: Range<u64>) -> Result<Vec<Showing>> {
        let (Stage { wardrobe, field, simulator }, roster) = (self.stage, self.roster.scenario());
        let length = if field.is_some() { 1 } else { LONGEST_BOUT };
        let meeting = |first: u64| {
            let drawn = field.map(|(field, cast)| field.drawn(cast, simulator.seed(), first));
            let opponent =
                drawn.map(|squad| Vec::from_iter(squad.into_iter().map(|it| self.opponents[it])));
            let side =
                if field.is_some() { Team::BOTH[first as usize % 2] } else { wardrobe.side() };
            (side, opponent, first..battles.end.min(first + length))
        };
        let meetings = Vec::from_iter(battles.clone().step_by(length as usize).map(meeting));
        let (count, size) =
            (chosen.len() * meetings.len(), chosen.len() as u64 * (battles.end - battles.start));
        let each =
            count.div_ceil(simulator.parts(roster, size).max(size / LONGEST_PART) as usize).max(1);
        let bout = |number: usize| {
            let (side, opponent, battles) = &meetings[number % meetings.len()];
            let mut teams =
                [Some(&self.teams[chosen[number / meetings.len()]][..]), opponent.as_deref()];
            teams.rotate_left(*side as usize);
            (*side, Bout { line_up: roster.line_up(teams), battles: battles.clone() })
        };
        let play = |part: usize| -> Result<Vec<_>> {
            let (sides, bouts): (Vec<_>, Vec<_>) =
                (part * each..count.min((part + 1) * each)).map(bout).unzip();
            let tallies = simulator.play_bouts(&self.roster, &bouts, true)?;
            Ok((0..bouts.len())
                .map(|it| showing(roster, &bouts[it], sides[it], &tallies[it]))
                .collect())
        };
        let parts = each_number(count.div_ceil(each) as u64, |part| play(part as usize))?;
        let of_team = |bouts: &[Showing]| bouts.iter().copied().fold(Showing::default(), Add::add);
        Ok(parts.concat().chunks(meetings.len()).map(of_team).collect())
    }
}

fn showing(roster: &Compiled, bout: &Bout, side: Team, tally: &Tally) -> Showing {
    let mut health = [0.0; 2];
    for member in bout.line_up.iter().map(|&member| &roster.cast()[member]) {
        health[member.team as usize] += f64::from(member.start[roster.laws().health]);
    }
    let (seats, [own, other]) = (roster.seats_of(side), [side, side.other()].map(|it| it as usize));
    let margins = tally.records.iter().map(|record| {
        let [dealt, taken] = [own, other].map(|team| record.damage[team] as f64);
        let standing = seats.clone().filter(|&seat| record.survivors.contains(seat)).count();
        let margin = match record.winner == Winner::from(Some(side)) {
            true => {
                0.5 + (standing as f64 / seats.len() as f64 + health[own] / (health[own] + taken))
                    / 4.0
            }
            false => dealt / (dealt + health[other]) / 2.0,
        };
        (margin * PARTS) as u64
    });
    Showing { outcomes: Totals::of(tally, side).outcomes, margin: margins.sum() }
}
