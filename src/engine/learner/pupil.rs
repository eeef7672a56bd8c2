//! The player who chooses by weights, and keeps each decision.

use super::experience::{Decision, Move, Offer, soften};
use super::{Experience, Manner, Playground, Usage, uniform};
use crate::engine::board::{Crowd, Ending, Opening, Player, Sight};
use crate::engine::dice::salt;
use crate::model::Team;
use crate::stats::Outcome;

pub struct Pupil<'a> {
    playground: &'a Playground,
    manner: Manner<'a>,
    seed: u64,
    pub seen: Experience,
    /// About how many formulas it has had worked out.
    pub reads: u64,
    /// What the next draw follows from.
    luck: [u32; 3],
    /// This battle's first decision, and the size of `seen` from which it keeps no more of them.
    first: usize,
    full_at: usize,
    /// In this decision: one opening of each power with its place, and whose each target's row is.
    open: Vec<(usize, Opening)>,
    targets: Vec<usize>,
}

impl Player for Pupil<'_> {
    fn begin(&mut self, battle: u64) {
        let halves = [self.seed, battle].map(|it| salt(&[it as u32, (it >> 32) as u32]));
        self.luck = [halves[0], halves[1], 0];
        self.full_at = self.size() + self.manner.explores.unwrap_or(0);
        self.first = self.seen.decisions.len();
    }

    fn choose(&mut self, openings: &[Opening], sight: &mut dyn Sight) -> Option<(usize, Crowd)> {
        let mut open = std::mem::take(&mut self.open);
        open.clear();
        for (place, it) in openings.iter().enumerate() {
            let is_new = open.iter().all(|(_, known)| power_of(known) != power_of(it));
            open.extend(
                (is_new && Some(power_of(it)) != self.manner.without).then_some((place, *it)),
            );
        }
        let (chosen, mains) = match open[..] {
            [] => return None,
            [(_, only)] if !self.is_aimed(power_of(&only)) || only.mains.size() < 2 => {
                (0, only.mains)
            }
            _ => self.decide(&open, sight),
        };
        let (place, power) = (open[chosen].0, power_of(&open[chosen].1));
        if open.len() > 1 {
            open.iter().for_each(|(_, it)| self.seen.usage[power_of(it)].contests += 1);
            self.seen.usage[power].chosen += 1;
        }
        self.seen.usage[power].uses += 1;
        self.open = open;
        Some((place, mains))
    }

    fn end(&mut self, Ending { winner, fight, healths }: Ending) {
        let (team, seen) = (self.playground.team, &mut self.seen);
        let [a, b] = healths.map(|[left, whole]| (left / whole.max(1.0)).min(1.0));
        let fights = self.playground.program.seats().fight_count();
        let of_a = (fight as f32 + (1.0 + a - b) / 2.0) / fights as f32;
        seen.battles.push((
            self.first..seen.decisions.len(),
            if team == Team::A { of_a } else { 1.0 - of_a },
        ));
        seen.outcomes.push(match winner {
            None => Outcome::Draw,
            Some(winner) if winner == team => Outcome::Win,
            Some(_) => Outcome::Loss,
        });
    }
}

fn power_of(opening: &Opening) -> usize {
    opening.weight as u32 as usize - 1
}

impl<'a> Pupil<'a> {
    pub fn new(playground: &'a Playground, manner: Manner<'a>, seed: u64) -> Self {
        let usage = vec![Usage::default(); manner.weights.len()];
        let seen = Experience { widths: playground.widths(), usage, ..Experience::default() };
        let (reads, luck, first, full_at, open, targets) = Default::default();
        Self { playground, manner, seed, seen, reads, luck, first, full_at, open, targets }
    }

    fn size(&self) -> usize {
        let seen = &self.seen;
        seen.states.len() + seen.targets.len() + 4 * seen.moves.len() + 8 * seen.offers.len()
    }

    fn is_aimed(&self, power: usize) -> bool {
        self.manner.weights[power].len() > self.seen.widths[0]
    }

    /// One of those that are open, and who may then be its main target.
    fn decide(&mut self, open: &[(usize, Opening)], sight: &mut dyn Sight) -> (usize, Crowd) {
        let (is_kept, seen) = (self.size() < self.full_at, &self.seen);
        let [states, targets, offers, moves] =
            [seen.states.len(), seen.targets.len(), seen.offers.len(), seen.moves.len()];
        self.look(open, sight);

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
        let mut mains = open[place].1.mains;
        if self.is_aimed(power_of(&open[place].1)) {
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
    fn look(&mut self, open: &[(usize, Opening)], sight: &mut dyn Sight) {
        let [general, state, aimed] = self.seen.widths;
        sight.read(None, &mut self.seen.states);
        self.seen.states.extend((0..state - general).map(|seat| sight.health(seat).max(0) as f32));

        self.targets.clear();
        let first_row = self.seen.targets.len() / aimed;
        for (_, it) in open {
            let (power, first) = (power_of(it), self.seen.moves.len());
            if !self.is_aimed(power) {
                self.seen.moves.push(Move::default());
            }
            for b in if self.is_aimed(power) { it.mains } else { Crowd::default() } {
                let row = self.targets.iter().position(|&known| known == b).unwrap_or_else(|| {
                    sight.read(Some(b), &mut self.seen.targets);
                    self.targets.push(b);
                    self.targets.len() - 1
                });
                self.seen.moves.push(Move { row: (first_row + row) as u32, ..Move::default() });
            }
            let (decision, moves) = (self.seen.decisions.len(), first..self.seen.moves.len());
            self.seen.offers.push(Offer { decision, power, moves });
        }
        // Many general features go through a whole team.
        let seats = self.playground.program.seats().count();
        self.reads += (general * (2 + seats / 8) + self.targets.len() * aimed) as u64;
    }
}
