//! From the best mix to whole steps: the nearest, and then better ones as long as moving one or
//! two knobs finds any.

use super::goal;
use super::knob::{self, Point};
use super::model::Stretch;
use super::step::{Forecast, Mix};

/// How many other knobs are tried as amends for moving one.
const PARTNERS: usize = 10;
const MOST_PASSES: usize = 12;

/// A point, with what the model says of it.
#[derive(Clone)]
pub struct Guess {
    pub point: Point,
    levels: Vec<f64>,
    size: f64,
    /// From the forecast's point, in size.
    distance: f64,
    entries: usize,
}

struct Rounder<'a> {
    forecast: &'a Forecast<'a>,
    price: f64,
    /// For each knob.
    stretches: Vec<Vec<&'a Stretch>>,
}

/// The point, and its burden plus `price` for each level of miss, as forecast.
pub fn round(forecast: &Forecast, mix: &Mix, price: f64) -> (Point, f64) {
    let Forecast { knobs, point, .. } = *forecast;
    let mut rounder = Rounder { forecast, price, stretches: vec![Vec::new(); knobs.len()] };
    let mut positions = vec![0.0; knobs.len()];
    for (stretch, share) in forecast.stretches.iter().zip(&mix.shares) {
        let [near, far] = stretch.ends.map(f64::from);
        positions[stretch.knob] += near + share * (far - near);
        rounder.stretches[stretch.knob].push(stretch);
    }
    let (size, entries) = (knob::size(knobs, point), knob::entries(point));
    let start = Guess {
        point: point.clone(),
        levels: forecast.levels.clone(),
        size,
        distance: 0.0,
        entries,
    };
    let free: Vec<_> =
        (0..knobs.len()).filter(|&knob| !rounder.stretches[knob].is_empty()).collect();
    let mut guess = start.clone();
    free.iter().for_each(|&knob| rounder.shift(&mut guess, knob, positions[knob].round() as i32));
    let guesses = [guess, start].map(|guess| rounder.improve(guess, &free));
    let [rounded, stayed] = guesses;
    let best = if rounder.is_better(&rounded, &stayed) { rounded } else { stayed };
    let merit = rounder.merit(&best);
    (best.point, merit)
}

impl Rounder<'_> {
    fn merit(&self, guess: &Guess) -> f64 {
        let miss = goal::miss(self.forecast.aims, guess.levels.iter().copied());
        knob::burden(guess.size, guess.entries) + self.price * miss
    }

    fn is_better(&self, guess: &Guess, than: &Guess) -> bool {
        let toll = self.forecast.inertia * (guess.distance - than.distance);
        self.merit(guess) + toll < self.merit(than) - 1e-9
    }

    /// Moves a knob, as far as the trust region lets it.
    fn shift(&self, guess: &mut Guess, knob: usize, to: i32) {
        let ends = || self.stretches[knob].iter().flat_map(|stretch| stretch.ends);
        let from = guess.point[knob];
        let to = to.clamp(ends().min().unwrap_or(from), ends().max().unwrap_or(from));
        for stretch in &self.stretches[knob] {
            let share = stretch.share(to) - stretch.share(from);
            guess
                .levels
                .iter_mut()
                .zip(&stretch.gains)
                .for_each(|(level, gain)| *level += share * gain);
        }
        let [to_cost, from_cost, start] =
            [to, from, self.forecast.point[knob]].map(|at| self.forecast.knobs[knob].cost(at));
        guess.size += to_cost - from_cost;
        guess.distance += (to_cost - start).abs() - (from_cost - start).abs();
        guess.entries = guess.entries + usize::from(to != 0) - usize::from(from != 0);
        guess.point[knob] = to;
    }

    /// Moves a knob for as long as that helps.
    fn slide(&self, mut guess: Guess, knob: usize) -> Guess {
        for sign in [-1, 1] {
            let mut stride = 1;
            while stride > 0 {
                let mut next = guess.clone();
                self.shift(&mut next, knob, guess.point[knob].saturating_add(sign * stride));
                if self.is_better(&next, &guess) {
                    (guess, stride) = (next, stride.saturating_mul(2));
                } else {
                    stride /= 2;
                }
            }
        }
        guess
    }

    fn improve(&self, mut guess: Guess, free: &[usize]) -> Guess {
        let partners: Vec<_> = free.iter().map(|&knob| self.partners(knob, free)).collect();
        for _ in 0..MOST_PASSES {
            let before = guess.clone();
            for (&knob, partners) in free.iter().zip(&partners) {
                guess = self.slide(guess, knob);
                let position = guess.point[knob];
                for to in [0, position - 1, position + 1].into_iter().filter(|&to| to != position) {
                    let mut nudged = guess.clone();
                    self.shift(&mut nudged, knob, to);
                    let amended = partners.iter().map(|&other| self.slide(nudged.clone(), other));
                    for next in [nudged.clone()].into_iter().chain(amended) {
                        if self.is_better(&next, &guess) {
                            guess = next;
                        }
                    }
                }
            }
            if !self.is_better(&guess, &before) {
                break;
            }
        }
        guess
    }

    /// The other knobs that move the goals most as this one does, or most against it.
    fn partners(&self, knob: usize, free: &[usize]) -> Vec<usize> {
        let dot = |one: usize, other: usize| -> f64 {
            let [one, other] = [one, other].map(|knob| &self.stretches[knob][0].gains);
            one.iter().zip(other).map(|(one, other)| one * other).sum()
        };
        let likeness =
            |&other: &usize| (dot(knob, other).powi(2) / (dot(other, other) + 1e-12), other);
        let mut others: Vec<_> =
            free.iter().filter(|&&other| other != knob).map(likeness).collect();
        others.sort_by(|one, other| other.0.total_cmp(&one.0));
        others.into_iter().take(PARTNERS).map(|(_, other)| other).collect()
    }
}
