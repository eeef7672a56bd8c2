//! Someone who makes one team's choices, in any engine that plays one battle at a time.

use super::Crowd;
use crate::model::Team;

/// A rule that a turn could use.
#[derive(Clone, Copy)]
pub struct Opening {
    pub weight: f64,
    /// Those who may be its main target. An engine may number them in its own way, in the order of seats.
    pub mains: Crowd,
}

/// What a player sees before a choice.
pub trait Sight {
    /// Adds the values of the [features](crate::model::Features) that are aimed at one of the main
    /// targets, or else of the general ones.
    fn read(&mut self, target: Option<usize>, values: &mut Vec<f32>);

    /// In steps, of a listed seat. An empty one has none.
    fn health(&self, seat: usize) -> i32;
}

/// A feature is held to this, so that its square fits.
#[inline(always)]
pub fn as_seen(value: f64) -> f32 {
    const LARGEST: f64 = 1e12;
    value.clamp(-LARGEST, LARGEST) as f32
}

/// How a battle stood at its end.
pub struct Ending {
    pub winner: Option<Team>,
    pub fight: usize,
    /// For each team, the health of those who have a seat: what is left, and what they started with.
    pub healths: [[f32; 2]; 2],
}

pub trait Player {
    fn begin(&mut self, battle: u64);

    /// Gives the place of one of the openings, if any, and who may then be its main target.
    fn choose(&mut self, openings: &[Opening], sight: &mut dyn Sight) -> Option<(usize, Crowd)>;

    fn end(&mut self, ending: Ending);
}
