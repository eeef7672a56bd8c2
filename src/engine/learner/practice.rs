//! Battles in which one team plays by weights.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::pupil::Pupil;
use super::{Experience, Weights};
use crate::engine::board::{Ending, Listeners, Opening, Player, Sight, as_seen};
use crate::engine::dice::{SeededDice, salt};
use crate::engine::reference::{Battle, Event, Observer, Turn, Usable};
use crate::engine::{Engine, eventful};
use crate::model::{Compiled, Features, Team};

/// The critic sees the health in this many seats.
const SEATS_SEEN: usize = 16;

/// Where a team learns. Its style must leave it every choice: each power of a turn has the same
/// priority, and as its weight its place in the [`Weights`] plus 1.
pub struct Playground {
    pub program: Compiled,
    pub team: Team,
    /// Each battle has one of these.
    pub line_ups: Vec<Vec<usize>>,
    pub features: Features,
    /// `None` if the program is too large for the eventful engine.
    plan: Option<eventful::Plan>,
}

/// How the team plays.
#[derive(Clone, Copy)]
pub struct Manner<'a> {
    pub weights: &'a Weights,
    /// A power that it does without.
    pub without: Option<usize>,
    /// If it explores, it draws each move by its priority, and keeps up to so many numbers of a
    /// battle's decisions. Otherwise it makes the move of the highest priority, and keeps none.
    pub explores: Option<usize>,
}

impl Playground {
    pub fn new(
        program: Compiled,
        team: Team,
        line_ups: Vec<Vec<usize>>,
        features: Features,
    ) -> Self {
        Self {
            plan: eventful::Plan::for_a_player(&program, team, &features),
            program,
            team,
            line_ups,
            features,
        }
    }
    pub fn line_up(&self, battle: u64) -> &[usize] {
        let drawn = salt(&[battle as u32, (battle >> 32) as u32]);
        &self.line_ups[drawn as usize % self.line_ups.len()]
    }

    /// See [`Experience::widths`].
    pub(super) fn widths(&self) -> [usize; 3] {
        let Features { general, aimed } = &self.features;
        let seats = self.program.seat_count().min(SEATS_SEEN);
        [general.len(), general.len() + seats, aimed.len()]
    }

    /// `None` if `stop` was raised. Every engine gives the same.
    pub fn play(
        &self,
        manner: Manner,
        (engine, seed): (Engine, u64),
        battles: Range<u64>,
        stop: &AtomicBool,
    ) -> Option<Experience> {
        if let Some(plan) = self.plan.as_ref().filter(|_| engine != Engine::Scalar) {
            let (mut pupil, mut all) =
                (Pupil::new(self, manner, seed), battles.clone().map(|it| (it, self.line_up(it))));
            if eventful::practise(plan, seed, &mut all, &mut pupil, stop)? {
                return Some(pupil.seen);
            }
        }
        self.on_the_reference(manner, seed, battles, stop).map(|it| it.pupil.seen)
    }

    /// A count of the events and formulas of some battles, which goes with the time that they take.
    pub fn work(
        &self,
        manner: Manner,
        seed: u64,
        battles: Range<u64>,
        stop: &AtomicBool,
    ) -> Option<u64> {
        self.on_the_reference(manner, seed, battles, stop).map(|it| it.events + it.pupil.reads)
    }

    fn on_the_reference<'a>(
        &'a self,
        manner: Manner<'a>,
        seed: u64,
        battles: Range<u64>,
        stop: &AtomicBool,
    ) -> Option<Onlooker<'a>> {
        let mut onlooker =
            Onlooker { playground: self, pupil: Pupil::new(self, manner, seed), events: 0 };
        let together = if self.line_ups.len() == 1 { battles.end - battles.start } else { 1 };
        for first in battles.step_by(together.max(1) as usize) {
            let scenario = self.program.lined_up(self.line_up(first));
            let (listeners, dice) =
                (Listeners::of(&scenario), SeededDice::new(seed, scenario.seat_count()));
            let mut field = Battle::new(&scenario, &listeners, dice, &mut onlooker);
            for battle in first..first + together {
                field.observer.pupil.begin(battle);
                let winner = field.play(battle, stop)?.winner;
                let healths = field.board.seated.map(|seats| {
                    seats.map(|seat| &field.fighters()[seat]).fold([0.0; 2], |sums, it| {
                        let start = it.start[scenario.laws().health];
                        [sums[0] + it.health().max(0) as f32, sums[1] + start as f32]
                    })
                });
                field.observer.pupil.end(Ending { winner, fight: field.board.fight, healths });
            }
        }
        Some(onlooker)
    }
}

/// Lets a pupil play on the reference engine.
struct Onlooker<'a> {
    playground: &'a Playground,
    pupil: Pupil<'a>,
    events: u64,
}

impl Observer for Onlooker<'_> {
    #[inline(always)]
    fn see(&mut self, _: Event<'_>) {
        self.events += 1;
    }

    fn narrow(&mut self, usable: &mut Vec<Usable<'_>>, turn: Turn<'_>) {
        if turn.team == self.playground.team {
            let openings = Vec::from_iter(
                usable.iter().map(|it| Opening { weight: it.weight, mains: it.mains }),
            );
            let chosen = self.pupil.choose(&openings, &mut (turn, &self.playground.features));
            let chosen = chosen.map(|(place, mains)| usable[place].aimed_at(mains));
            usable.clear();
            usable.extend(chosen);
        }
    }
}

impl Sight for (Turn<'_>, &Features) {
    fn read(&mut self, target: Option<usize>, values: &mut Vec<f32>) {
        let (turn, Features { general, aimed }) = self;
        let (features, b) = target.map_or((general, turn.actor), |b| (aimed, b));
        values.extend(features.iter().map(|it| as_seen((turn.read)(it, b))));
    }

    fn health(&self, seat: usize) -> i32 {
        self.0.fighters[seat].health()
    }
}
