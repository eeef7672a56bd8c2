//! Battles in which one team plays by weights.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::experience::{Decision, Move, Offer, soften};
use super::{Experience, Usage, Weights, uniform};
use crate::engine::board::{Crowd, Listeners};
use crate::engine::dice::{SeededDice, salt};
use crate::engine::reference::{Battle, Event, Observer, Turn, Usable};
use crate::model::program::Expression;
use crate::model::{Compiled, Features, Team};
use crate::stats::Outcome;

/// The critic sees the health in this many seats.
const SEATS_SEEN: usize = 16;
/// A feature is held to this, so that its square fits.
const LARGEST: f64 = 1e12;

/// Where a team learns. Its style must leave it every choice: each power of a turn has the same
/// priority, and as its weight its place in the [`Weights`] plus 1.
pub struct Playground {
    pub program: Compiled,
    pub team: Team,
    /// Each battle has one of these.
    pub line_ups: Vec<Vec<usize>>,
    pub features: Features,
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

    /// `None` if `stop` was raised.
    pub fn play(
        &self,
        manner: Manner,
        seed: u64,
        battles: Range<u64>,
        stop: &AtomicBool,
    ) -> Option<Experience> {
        let usage = vec![Usage::default(); manner.weights.len()];
        let seen = Experience { widths: self.widths(), usage, ..Experience::default() };
        let mut pupil =
            Pupil { playground: self, manner, seen, luck: [0; 3], full_at: 0, seats: Vec::new() };
        let together = if self.line_ups.len() == 1 { battles.end - battles.start } else { 1 };
        for first in battles.step_by(together.max(1) as usize) {
            let scenario = self.program.lined_up(self.line_up(first));
            let (listeners, dice) =
                (Listeners::of(&scenario), SeededDice::new(seed, scenario.seat_count()));
            let mut field = Battle::new(&scenario, &listeners, dice, &mut pupil);
            for battle in first..first + together {
                let start = field.observer.begin(seed, battle);
                let outcome = match field.play(battle, stop)?.winner {
                    None => Outcome::Draw,
                    Some(team) if team == self.team => Outcome::Win,
                    Some(_) => Outcome::Loss,
                };
                let [a, b] = field.board.seated.map(|seats| {
                    let fighters = seats.map(|seat| &field.fighters()[seat]);
                    let health = scenario.laws().health;
                    let both = fighters.map(|it| [it.health().max(0), it.start[health]]);
                    let [left, whole] = both.fold([0.0, 0.0], |sums, it| {
                        [sums[0] + it[0] as f32, sums[1] + it[1] as f32]
                    });
                    (left / whole.max(1.0)).min(1.0)
                });
                let of_a = (field.board.fight as f32 + (1.0 + a - b) / 2.0)
                    / scenario.seats().fight_count() as f32;
                let seen = &mut field.observer.seen;
                let went = if self.team == Team::A { of_a } else { 1.0 - of_a };
                seen.battles.push((start..seen.decisions.len(), went));
                seen.outcomes.push(outcome);
            }
        }
        Some(pupil.seen)
    }
}

struct Pupil<'a> {
    playground: &'a Playground,
    manner: Manner<'a>,
    seen: Experience,
    /// What the next draw follows from.
    luck: [u32; 3],
    /// The size of `seen` from which it keeps no more of this battle.
    full_at: usize,
    /// The seat of each target's row in this decision.
    seats: Vec<usize>,
}

impl Observer for Pupil<'_> {
    #[inline(always)]
    fn see(&mut self, _: Event<'_>) {
        self.seen.work += 1;
    }

    fn narrow(&mut self, usable: &mut Vec<Usable<'_>>, mut turn: Turn<'_>) {
        if turn.team != self.playground.team {
            return;
        }
        let mut kept = 0;
        for at in 0..usable.len() {
            let power = power_of(&usable[at]);
            let is_new = usable[..kept].iter().all(|it| power_of(it) != power);
            if is_new && Some(power) != self.manner.without {
                usable.swap(kept, at);
                kept += 1;
            }
        }
        usable.truncate(kept);
        let is_aimed = |it: &Usable| self.is_aimed(power_of(it)) && it.mains.size() > 1;
        if kept > 1 || usable.iter().any(is_aimed) {
            let (chosen, mains) = self.decide(usable, &mut turn);
            if kept > 1 {
                usable.iter().for_each(|it| self.seen.usage[power_of(it)].contests += 1);
                self.seen.usage[power_of(&usable[chosen])].chosen += 1;
            }
            usable.swap(0, chosen);
            usable.truncate(1);
            usable[0].mains = mains;
        }
        usable.iter().for_each(|it| self.seen.usage[power_of(it)].uses += 1);
    }
}

fn power_of(usable: &Usable) -> usize {
    usable.weight as usize - 1
}

impl Pupil<'_> {
    /// Gives the number of the battle's first decision.
    fn begin(&mut self, seed: u64, battle: u64) -> usize {
        let halves = [seed, battle].map(|it| salt(&[it as u32, (it >> 32) as u32]));
        self.luck = [halves[0], halves[1], 0];
        self.full_at = self.size() + self.manner.explores.unwrap_or(0);
        self.seen.decisions.len()
    }

    fn size(&self) -> usize {
        let seen = &self.seen;
        seen.states.len() + seen.targets.len() + 4 * seen.moves.len() + 8 * seen.offers.len()
    }

    fn is_aimed(&self, power: usize) -> bool {
        self.manner.weights[power].len() > self.seen.widths[0]
    }

    /// One of `usable`, and who may then be its main target.
    fn decide(&mut self, usable: &[Usable], turn: &mut Turn) -> (usize, Crowd) {
        let (is_kept, seen) = (self.size() < self.full_at, &self.seen);
        let [states, targets, offers, moves] =
            [seen.states.len(), seen.targets.len(), seen.offers.len(), seen.moves.len()];
        self.look(usable, turn);

        let seen = &mut self.seen;
        seen.rank(offers..seen.offers.len(), self.manner.weights);
        let options = &mut seen.moves[moves..];
        let chosen = moves
            + if self.manner.explores.is_some() {
                soften(options);
                options.iter_mut().for_each(|it| it.played = it.chance);
                self.luck[2] += 1;
                let mut drawn = uniform(&self.luck);
                let found = options.iter().position(|it| {
                    drawn -= it.chance;
                    drawn < 0.0
                });
                found.unwrap_or(0)
            } else {
                let higher = |best: usize, at: usize| {
                    if options[at].chance > options[best].chance { at } else { best }
                };
                (0..options.len()).fold(0, higher)
            };

        let place = seen.offers[offers..].partition_point(|offer| offer.moves.end <= chosen);
        let mut mains = usable[place].mains;
        if self.is_aimed(power_of(&usable[place])) {
            // As in a style, the target rule decides among those of one priority.
            let (all, own) = (&self.seen.moves, self.seen.offers[offers + place].moves.clone());
            let is_level =
                |at: usize| self.manner.explores.is_none() && all[at].chance == all[chosen].chance;
            mains = own
                .zip(mains)
                .filter(|&(at, _)| at == chosen || is_level(at))
                .map(|it| it.1)
                .collect();
        }
        let seen = &mut self.seen;
        if is_kept {
            seen.decisions.push(Decision { moves: moves..seen.moves.len(), chosen, worth: 0.0 });
        } else {
            seen.states.truncate(states);
            seen.targets.truncate(targets);
            seen.offers.truncate(offers);
            seen.moves.truncate(moves);
        }
        (place, mains)
    }

    /// Adds a decision's state, its targets and its moves.
    fn look(&mut self, usable: &[Usable], turn: &mut Turn) {
        let Features { general, aimed } = &self.playground.features;
        let (actor, fighters, [_, state, _]) = (turn.actor, turn.fighters, self.seen.widths);
        let mut read = |it: &Expression, b| (turn.read)(it, b).clamp(-LARGEST, LARGEST) as f32;
        self.seen.states.extend(general.iter().map(|it| read(it, actor)));
        let healths = fighters[..state - general.len()].iter().map(|it| it.health().max(0) as f32);
        self.seen.states.extend(healths);

        self.seats.clear();
        let first_row = self.seen.targets.len() / aimed.len();
        for it in usable {
            let (power, first) = (power_of(it), self.seen.moves.len());
            if !self.is_aimed(power) {
                self.seen.moves.push(Move::default());
            }
            for b in if self.is_aimed(power) { it.mains } else { Crowd::default() } {
                let row = self.seats.iter().position(|&seat| seat == b).unwrap_or_else(|| {
                    self.seen.targets.extend(aimed.iter().map(|it| read(it, b)));
                    self.seats.push(b);
                    self.seats.len() - 1
                });
                self.seen.moves.push(Move { row: (first_row + row) as u32, ..Move::default() });
            }
            let (decision, moves) = (self.seen.decisions.len(), first..self.seen.moves.len());
            self.seen.offers.push(Offer { decision, power, moves });
        }
        // Many general features go through a whole team.
        let reads = general.len() * (2 + fighters.len() / 8) + self.seats.len() * aimed.len();
        self.seen.work += reads as u64;
    }
}
