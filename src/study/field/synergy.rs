//! Which two heroes do better or worse together than their own scores predict.

use std::collections::BTreeMap;

use super::Field;
use crate::stats::{Estimate, Moments};

const MOST_FITTING_STEPS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Synergy {
    pub heroes: [usize; 2],
    /// How many entrants hold both, and their mean score.
    pub squads: u64,
    pub score: f64,
    /// That score, less what it would be if each hero added a fixed amount to any squad's.
    pub excess: Estimate,
}

/// Some entrants' scores, and the sum of their variances.
#[derive(Clone, Copy, Default)]
struct Group {
    scores: Moments,
    variances: f64,
}

impl Group {
    fn add(&mut self, entrant: &Estimate) {
        self.scores.add(entrant.value);
        self.variances += entrant.variance();
    }

    fn weight(&self) -> f64 {
        1.0 / self.scores.count as f64
    }

    /// The variance of its mean that comes of which squads were drawn.
    fn unevenness(&self) -> f64 {
        (self.scores.variance_of_mean() - self.variances * self.weight().powi(2)).max(0.0)
    }
}

impl Field {
    /// For every two heroes that were in a squad together, from [`Self::entrant_scores`].
    pub fn synergies(&self, entrants: &[Estimate]) -> Vec<Synergy> {
        let (mut all, mut heroes) = (Group::default(), vec![Group::default(); self.heroes.len()]);
        let mut pairs = BTreeMap::<_, (Group, Moments)>::new();
        let unexplained = self.legality.as_ref().map(|_| self.unexplained(entrants));
        for (number, (squad, scored)) in self.squads.iter().zip(entrants).enumerate() {
            let entrant = &Estimate {
                value: unexplained.as_ref().map_or(scored.value, |it| it[number]),
                ..*scored
            };
            all.add(entrant);
            for (place, &hero) in squad.iter().enumerate() {
                heroes[hero].add(entrant);
                for &partner in &squad[place + 1..] {
                    let (both, scores) = pairs.entry([hero, partner]).or_default();
                    both.add(entrant);
                    scores.add(scored.value);
                }
            }
        }
        let synergy = |(pair, (both, scores)): ([usize; 2], (Group, Moments))| Synergy {
            heroes: pair,
            squads: both.scores.count,
            score: scores.mean(),
            excess: self.excess(&both, pair.map(|hero| &heroes[hero]), &all, &entrants[0]),
        };
        pairs.into_iter().map(synergy).collect()
    }

    /// Each entrant's score, less the best fit by a fixed amount for each hero. Under a `where`, a
    /// hero's own score would be a poor guide, as dear heroes have cheap partners.
    pub fn unexplained(&self, entrants: &[Estimate]) -> Vec<f64> {
        let square = |values: &[f64]| values.iter().map(|it| it * it).sum::<f64>();
        let mut left = Vec::from_iter(entrants.iter().map(|entrant| entrant.value));
        let (mut direction, mut before) = (vec![0.0; self.heroes.len()], f64::INFINITY);
        // Least squares, by conjugate gradients.
        for _ in 0..MOST_FITTING_STEPS {
            let mut slope = vec![0.0; self.heroes.len()];
            for (squad, left) in self.squads.iter().zip(&left) {
                squad.iter().for_each(|&hero| slope[hero] += left);
            }
            let steepness = square(&slope);
            if steepness < 1e-16 {
                break;
            }
            direction
                .iter_mut()
                .zip(slope)
                .for_each(|(it, slope)| *it = slope + steepness / before * *it);
            let moves =
                self.squads.iter().map(|squad| squad.iter().map(|&hero| direction[hero]).sum());
            let moves = Vec::<f64>::from_iter(moves);
            let length = steepness / square(&moves);
            left.iter_mut().zip(moves).for_each(|(left, by)| *left -= length * by);
            before = steepness;
        }
        left
    }

    fn excess(&self, both: &Group, each: [&Group; 2], all: &Group, entrant: &Estimate) -> Estimate {
        // A strong hero's partners are drawn from the weaker rest, so its score understates it.
        let stretch = (self.heroes.len() as f64 - 1.0) / (self.heroes.len() as f64 - 2.0);
        let leads: f64 = each.iter().map(|hero| hero.scores.mean() - all.scores.mean()).sum();

        // The excess is a weighted sum of the entrants' scores, with four weights.
        let of_neither = (2.0 * stretch - 1.0) * all.weight();
        let of_one = each.map(|hero| of_neither - stretch * hero.weight());
        let of_both = both.weight() + of_one[0] + of_one[1] - of_neither;
        let alone = each.map(|hero| (hero.variances - both.variances).max(0.0));
        let rest = (all.variances - alone[0] - alone[1] - both.variances).max(0.0);
        let parts = [
            (of_both, both.variances),
            (of_one[0], alone[0]),
            (of_one[1], alone[1]),
            (of_neither, rest),
        ];
        let mut noise: f64 =
            parts.iter().map(|(weight, variances)| weight * weight * variances).sum();
        if self.against.is_none() {
            // What one entrant gains by luck, the others lose.
            noise /= 1.0 - all.weight();
        }

        let of_heroes = stretch * stretch * (each[0].unevenness() + each[1].unevenness());
        let mut freedom = each[0].scores.count.min(each[1].scores.count);
        let mut of_partners = self.absent() * of_heroes;
        // Two heroes make only one squad of two, but many of a larger size.
        if self.size() > 2 && self.absent() > 0.0 {
            freedom = both.scores.count;
            of_partners += self.absent() * if freedom > 1 { both.unevenness() } else { 0.25 };
        }
        let (luck, sampling, freedom) = match self.is_sampled() && self.against.is_none() {
            true if of_partners < noise => {
                (0.0, noise + of_partners, both.scores.count * entrant.freedom)
            }
            _ => (noise, of_partners, freedom.max(2) - 1),
        };
        Estimate {
            value: both.scores.mean() - all.scores.mean() - stretch * leads,
            luck,
            sampling,
            freedom,
            step: entrant.step * both.weight(),
            bounds: [-3.0, 3.0],
        }
    }
}
