//! From the best mix to whole steps: the nearest, and then better ones as long as moving one or
//! two parameters finds any. Round values count as better.

use super::constraint;
use super::model::Stretch;
use super::parameter::{self, Point};
use super::step::{Forecast, Mix};
use crate::stats::Sorting;

/// How many other parameters are tried as amends for moving one.
const PARTNERS: usize = 10;
const MOST_PASSES: usize = 12;

/// A point, with what the model says of it.
#[derive(Clone)]
pub struct Guess {
    pub point: Point,
    levels: Vec<f64>,
    size: f64,
    untidiness: f64,
    /// From the forecast's point, in size.
    distance: f64,
    entries: usize,
}

struct Rounder<'a> {
    forecast: &'a Forecast<'a>,
    price: f64,
    /// For each parameter.
    stretches: Vec<Vec<&'a Stretch>>,
    /// For each parameter, the others that might make amends for moving it.
    partners: Vec<Vec<usize>>,
    /// Whether those that should be round move only by their largest grain.
    is_coarse: bool,
}

/// The point, and its bulk plus `price` for each level of miss, as forecast.
pub fn round(forecast: &Forecast, mix: &Mix, price: f64) -> (Point, f64) {
    let Forecast { parameters, point, .. } = *forecast;
    let stretches = vec![Vec::new(); parameters.len()];
    let mut rounder = Rounder { forecast, price, stretches, partners: Vec::new(), is_coarse: true };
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
        untidiness: 0.0,
        distance: 0.0,
        entries,
    };
    let free: Vec<_> = (0..parameters.len())
        .filter(|&parameter| !rounder.stretches[parameter].is_empty())
        .collect();
    rounder.partners = rounder.partners(&free);
    let (mut nearest, mut tidied) = (start.clone(), start.clone());
    for &parameter in &free {
        let position = positions[parameter].round() as i32;
        rounder.shift(&mut nearest, parameter, position);
        let tidy = rounder.minds(parameter).then(|| parameters[parameter].tidied(position));
        rounder.shift(&mut tidied, parameter, tidy.unwrap_or(position));
    }
    let is_minded = free.iter().any(|&parameter| rounder.minds(parameter));
    let tidied = is_minded.then(|| rounder.improve(tidied, &free));
    rounder.is_coarse = false;
    let guesses = [start, nearest].into_iter().chain(tidied);
    let guesses = guesses.map(|guess| rounder.improve(guess, &free));
    let best =
        guesses.reduce(|best, next| if rounder.is_better(&next, &best) { next } else { best });
    let best = best.expect("there are two at least");
    let merit = rounder.merit(&best);
    (best.point, merit)
}

impl Rounder<'_> {
    fn merit(&self, guess: &Guess) -> f64 {
        let miss = constraint::miss(self.forecast.aims, guess.levels.iter().copied());
        parameter::bulk(guess.size, guess.entries) + self.price * miss
    }

    fn is_better(&self, guess: &Guess, than: &Guess) -> bool {
        let toll = self.forecast.inertia * (guess.distance - than.distance)
            + (guess.untidiness - than.untidiness);
        self.merit(guess) + toll < self.merit(than) - 1e-9
    }

    /// Whether a parameter should be round in this step.
    fn minds(&self, parameter: usize) -> bool {
        let Forecast { parameters, is_final, .. } = *self.forecast;
        let [near, far] = self.stretches[parameter][0].ends;
        let grain = parameters[parameter].strides().next();
        grain.is_some_and(|grain| is_final || 2 * grain <= (far - near).abs())
    }

    /// The steps by which a parameter slides, the longest first.
    fn strides(&self, parameter: usize) -> impl Iterator<Item = i32> {
        let is_minded = self.minds(parameter);
        let grains = self.forecast.parameters[parameter].strides().filter(move |_| is_minded);
        grains.chain([1]).take(if self.is_coarse { 1 } else { usize::MAX })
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
        if self.minds(parameter) {
            let untidiness = |at| self.forecast.parameters[parameter].untidiness(at);
            guess.untidiness += untidiness(to) - untidiness(from);
        }
        guess.distance += (to_cost - start).abs() - (from_cost - start).abs();
        guess.entries = guess.entries + usize::from(to != 0) - usize::from(from != 0);
        guess.point[parameter] = to;
    }

    /// Moves a parameter for as long as that helps.
    fn slide(&self, mut guess: Guess, parameter: usize) -> Guess {
        for unit in self.strides(parameter).flat_map(|unit| [-unit, unit]) {
            let mut stride = 1;
            while stride > 0 {
                let mut next = guess.clone();
                self.shift(
                    &mut next,
                    parameter,
                    guess.point[parameter].saturating_add(unit.saturating_mul(stride)),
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
        for _ in 0..MOST_PASSES {
            let before = guess.clone();
            for (&parameter, partners) in free.iter().zip(&self.partners) {
                guess = self.slide(guess, parameter);
                let position = guess.point[parameter];
                let around = self.forecast.parameters[parameter].round_around(position).flatten();
                let beside = self.strides(parameter).flat_map(|it| [position - it, position + it]);
                let others = [0].into_iter().chain(beside).chain(around);
                for to in others.filter(|&to| to != position) {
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

    /// For each of the `free`, the others that move the goals most as it does, or most against it.
    fn partners(&self, free: &[usize]) -> Vec<Vec<usize>> {
        let gains = |parameter: usize| &self.stretches[parameter][0].gains;
        let squares = free.iter().map(|&it| gains(it).iter().map(|gain| gain * gain).sum::<f64>());
        let squares = Vec::from_iter(free.iter().copied().zip(squares));
        let of = |&parameter: &usize| {
            let own = gains(parameter).iter().enumerate().filter(|(_, gain)| **gain != 0.0);
            let own = Vec::from_iter(own);
            let likeness = |&(other, square): &(usize, f64)| {
                let dot: f64 = own.iter().map(|&(goal, gain)| gain * gains(other)[goal]).sum();
                (other != parameter && dot != 0.0).then(|| (dot * dot / square, other))
            };
            let mut others = Vec::from_iter(squares.iter().filter_map(likeness));
            others.sort_falling(|it| it.0);
            others.into_iter().take(PARTNERS).map(|(_, other)| other).collect()
        };
        free.iter().map(of).collect()
    }
}
