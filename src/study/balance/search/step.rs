//! The smallest patch that the model says will do: a linear program.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::constraint::{self, Aim};
use super::model::Stretch;
use super::parameter::{Parameter, Point};

/// What missing a goal by one level may cost, in size: from the first to the second.
const PRICES: [f64; 2] = [1.0 / 64.0, 16384.0];
/// When the goals are out of reach, a step gives up this share of the progress that it could
/// make. The last of it takes every parameter that seems to help at all.
const FORGONE: f64 = 0.15;
/// Less than this is the solver's rounding, or too little to give it.
const NEGLIGIBLE: f64 = 1e-6;

/// The model, laid through the levels that were measured at one point.
pub struct Forecast<'a> {
    pub parameters: &'a [Parameter],
    pub stretches: &'a [Stretch],
    pub aims: &'a [Aim],
    pub point: &'a Point,
    pub levels: Vec<f64>,
    /// The toll on moving away from `point`, as a share of the distance in size. Many patches are
    /// about as good as each other, and without it noise would send each step to another.
    pub inertia: f64,
    /// Whether every value should be round. Otherwise only those whose grain is small beside a step.
    pub is_final: bool,
}

/// The best mix of the stretches, with no regard for whole steps.
pub struct Mix {
    pub shares: Vec<f64>,
    /// What a level of miss costs: little more than it takes to make meeting the goals worthwhile.
    pub price: f64,
    /// What raising each goal's level would save.
    pub worths: Vec<f64>,
    pub miss: f64,
}

impl Forecast<'_> {
    /// `None` if the solver fails, which the search takes as a step that leads nowhere.
    pub fn mix(&self) -> Option<Mix> {
        let utmost = self.solve(PRICES[1])?;
        let now = constraint::miss(self.aims, self.levels.iter().copied());
        let forgone =
            if utmost.miss > NEGLIGIBLE { FORGONE * (now - utmost.miss).max(0.0) } else { 0.0 };
        let tolerated = utmost.miss + forgone + NEGLIGIBLE;
        let (mut too_low, mut enough) = (PRICES[0], utmost);
        while enough.price > 1.5 * too_low {
            let price = (enough.price * too_low).sqrt();
            match self.solve(price) {
                Some(mix) if mix.miss <= tolerated => enough = mix,
                _ => too_low = price,
            }
        }
        Some(enough)
    }

    /// The levels with every stretch at its near end.
    pub fn floor(&self) -> Vec<f64> {
        let mut levels = self.levels.clone();
        for stretch in self.stretches {
            let share = stretch.share(self.point[stretch.parameter]);
            levels.iter_mut().zip(&stretch.gains).for_each(|(level, gain)| *level -= share * gain);
        }
        levels
    }

    fn solve(&self, price: f64) -> Option<Mix> {
        let mut program = Problem::new(OptimizationDirection::Minimize);
        // A stretch's share has two parts: as far as the point, and beyond it.
        let parts = |stretch: &Stretch| {
            let (cost, share) =
                (stretch.cost(self.parameters), stretch.share(self.point[stretch.parameter]));
            [(-self.inertia, share), (self.inertia, 1.0 - share)]
                .map(|(toll, length)| program.add_var(cost * (1.0 + toll), (0.0, length)))
        };
        let shares: Vec<_> = self.stretches.iter().map(parts).collect();
        let mut rows = Vec::new();
        for (goal, (aim, floor)) in self.aims.iter().zip(self.floor()).enumerate() {
            let gains = shares
                .iter()
                .zip(self.stretches)
                .map(|(&share, stretch)| (share, stretch.gains[goal]));
            let gains: Vec<_> = gains.filter(|(_, gain)| gain.abs() > 100.0 * NEGLIGIBLE).collect();
            for (bound, sign) in [(aim.low, 1.0), (aim.high, -1.0)] {
                let worst: f64 = gains.iter().map(|(_, gain)| (sign * gain).min(0.0)).sum();
                if worst >= sign * (bound - floor) {
                    continue;
                }
                let short = program.add_var(price * aim.weight, (0.0, f64::INFINITY));
                let terms =
                    gains.iter().flat_map(|&(parts, gain)| parts.map(|part| (part, sign * gain)));
                let terms: Vec<_> = terms.chain([(short, 1.0)]).collect();
                let row = program.add_constraint(terms, ComparisonOp::Ge, sign * (bound - floor));
                rows.push((goal, sign, row, short));
            }
        }
        let solution = program.solve().ok()?.into_solution().ok()?;
        let (mut worths, mut miss) = (vec![0.0; self.aims.len()], 0.0);
        for (goal, sign, row, short) in rows {
            worths[goal] += sign * solution.dual(row)?;
            miss += self.aims[goal].weight * solution.var_value(short);
        }
        let shares = shares
            .iter()
            .map(|parts| parts.iter().map(|&part| solution.var_value(part)).sum())
            .collect();
        Some(Mix { shares, price, worths, miss })
    }
}
