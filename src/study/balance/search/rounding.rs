//! From the best mix to whole steps: the nearest, and then better ones as long as moving one or
//! two parameters finds any.

use super::constraint;
use super::model::Stretch;
use super::parameter::{self, Point};
use super::step::{Forecast, Mix};

/// How many other parameters are tried as amends for moving one.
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
    /// For each parameter.
    stretches: Vec<Vec<&'a Stretch>>,
}

/// The point, and its burden plus `price` for each level of miss, as forecast.
pub fn round(forecast: &Forecast, mix: &Mix, price: f64) -> (Point, f64) {
    let Forecast { parameters, point, .. } = *forecast;
    let mut rounder = Rounder { forecast, price, stretches: vec![Vec::new(); parameters.len()] };
    let mut positions = vec![0.0; parameters.len()];
    for (stretch, share) in forecast.stretches.iter().zip(&mix.shares) {
        let [near, far] = stretch.ends.map(f64::from);
        positions[stretch.parameter] += near + share * (far - near);
        rounder.stretches[stretch.parameter].push(stretch);
    }
    let (size, entries) = (parameter::size(parameters, point), parameter::entries(point));
    let start = Guess {
        point: point.clone(),
        levels: forecast.levels.clone(),
        size,
        distance: 0.0,
        entries,
    };
    let free: Vec<_> = (0..parameters.len())
        .filter(|&parameter| !rounder.stretches[parameter].is_empty())
        .collect();
    let mut guess = start.clone();
    free.iter().for_each(|&parameter| {
        rounder.shift(&mut guess, parameter, positions[parameter].round() as i32)
    });
    let guesses = [guess, start].map(|guess| rounder.improve(guess, &free));
    let [rounded, stayed] = guesses;
    let best = if rounder.is_better(&rounded, &stayed) { rounded } else { stayed };
    let merit = rounder.merit(&best);
    (best.point, merit)
}

impl Rounder<'_> {
    fn merit(&self, guess: &Guess) -> f64 {
        let miss = constraint::miss(self.forecast.aims, guess.levels.iter().copied());
        parameter::burden(guess.size, guess.entries) + self.price * miss
    }

    fn is_better(&self, guess: &Guess, than: &Guess) -> bool {
        let toll = self.forecast.inertia * (guess.distance - than.distance);
        self.merit(guess) + toll < self.merit(than) - 1e-9
    }

    /// Moves a parameter, as far as the trust region lets it.
    fn shift(&self, guess: &mut Guess, parameter: usize, to: i32) {
        let ends = || self.stretches[parameter].iter().flat_map(|stretch| stretch.ends);
        let from = guess.point[parameter];
        let to = to.clamp(ends().min().unwrap_or(from), ends().max().unwrap_or(from));
        for stretch in &self.stretches[parameter] {
            let share = stretch.share(to) - stretch.share(from);
            guess
                .levels
                .iter_mut()
                .zip(&stretch.gains)
                .for_each(|(level, gain)| *level += share * gain);
        }
        let [to_cost, from_cost, start] = [to, from, self.forecast.point[parameter]]
            .map(|at| self.forecast.parameters[parameter].cost(at));
        guess.size += to_cost - from_cost;
        guess.distance += (to_cost - start).abs() - (from_cost - start).abs();
        guess.entries = guess.entries + usize::from(to != 0) - usize::from(from != 0);
        guess.point[parameter] = to;
    }

    /// Moves a parameter for as long as that helps.
    fn slide(&self, mut guess: Guess, parameter: usize) -> Guess {
        for sign in [-1, 1] {
            let mut stride = 1;
            while stride > 0 {
                let mut next = guess.clone();
                self.shift(
                    &mut next,
                    parameter,
                    guess.point[parameter].saturating_add(sign * stride),
                );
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
        let partners: Vec<_> =
            free.iter().map(|&parameter| self.partners(parameter, free)).collect();
        for _ in 0..MOST_PASSES {
            let before = guess.clone();
            for (&parameter, partners) in free.iter().zip(&partners) {
                guess = self.slide(guess, parameter);
                let position = guess.point[parameter];
                for to in [0, position - 1, position + 1].into_iter().filter(|&to| to != position) {
                    let mut nudged = guess.clone();
                    self.shift(&mut nudged, parameter, to);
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

    /// The other parameters that move the goals most as this one does, or most against it.
    fn partners(&self, parameter: usize, free: &[usize]) -> Vec<usize> {
        let dot = |one: usize, other: usize| -> f64 {
            let [one, other] = [one, other].map(|parameter| &self.stretches[parameter][0].gains);
            one.iter().zip(other).map(|(one, other)| one * other).sum()
        };
        let likeness =
            |&other: &usize| (dot(parameter, other).powi(2) / (dot(other, other) + 1e-12), other);
        let mut others: Vec<_> =
            free.iter().filter(|&&other| other != parameter).map(likeness).collect();
        others.sort_by(|one, other| other.0.total_cmp(&one.0));
        others.into_iter().take(PARTNERS).map(|(_, other)| other).collect()
    }
}
