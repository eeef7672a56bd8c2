//! Bounds on measured numbers, and how far a measurement is from them.

/// Keeps the log odds of 0% and 100% finite.
const SOFTENING: f64 = 0.04;
/// This near to 0% or 100%, a rate hardly answers to small changes.
const PLATEAU: f64 = 0.1;
/// A margin takes at most this share of the room between two bounds.
const WIDEST_MARGIN: f64 = 0.4;
/// A hero's score keeps this share of its room to spare as well, and this much at most. A
/// tournament knows it only to half a point, and has many heroes to be unlucky with.
const HERO_SPARE: [f64; 2] = [0.04, 0.004];
/// A guard's miss counts this many times, so that no goal is bought with it.
const GUARD_WEIGHT: f64 = 2.0;

/// A measured number, and its standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub value: f64,
    pub error: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraint {
    /// Infinite where there is no bound.
    pub bounds: [f64; 2],
    /// A share of battles, and not a length.
    pub is_rate: bool,
    /// The search set it, and the designer didn't.
    pub is_guard: bool,
    /// The hero whose figure it bounds.
    pub hero: Option<usize>,
}

impl Constraint {
    /// On the scale where parameters add up best: log odds, or a logarithm.
    pub fn level(&self, value: f64) -> f64 {
        if !value.is_finite() {
            value
        } else if self.is_rate && self.is_guard {
            // Draws come in lumps, which log odds would blow up near 0%.
            4.0 * value
        } else if self.is_rate {
            let rate = value.clamp(-SOFTENING / 2.0, 1.0 + SOFTENING / 2.0);
            ((rate + SOFTENING) / (1.0 - rate + SOFTENING)).ln()
        } else {
            value.max(SOFTENING).ln()
        }
    }

    /// The bounds, drawn in by `margin`, or pushed out if that is negative.
    pub fn aim(&self, margin: f64) -> Aim {
        let [min, max] = self.bounds;
        let (least, most) = if self.is_rate { (0.0, 1.0) } else { (0.0, f64::INFINITY) };
        let room = (max.min(most) - min.max(least)).max(0.0);
        let is_spared = margin > 0.0 && self.hero.is_some() && !self.is_guard;
        let spare = if is_spared { (HERO_SPARE[0] * room).min(HERO_SPARE[1]) } else { 0.0 };
        let margin = (margin + spare).min(WIDEST_MARGIN * room);
        Aim {
            low: if min > least { self.level(min + margin) } else { f64::NEG_INFINITY },
            high: if max < most { self.level(max - margin) } else { f64::INFINITY },
            weight: if self.is_guard { GUARD_WEIGHT } else { 1.0 },
        }
    }

    pub fn is_out_on_a_plateau(&self, value: f64) -> bool {
        self.is_rate && !self.holds(value, value) && value.min(1.0 - value) < PLATEAU
    }

    pub fn holds(&self, low: f64, high: f64) -> bool {
        self.bounds[0] <= low && high <= self.bounds[1]
    }
}

/// Where a goal's level should be.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub low: f64,
    pub high: f64,
    pub weight: f64,
}

/// How far these levels are from their aims, in all.
pub fn miss(aims: &[Aim], levels: impl IntoIterator<Item = f64>) -> f64 {
    let one =
        |(aim, level): (&Aim, f64)| aim.weight * (aim.low - level).max(level - aim.high).max(0.0);
    aims.iter().zip(levels).map(one).sum()
}
