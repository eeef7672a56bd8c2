//! The settings under `[rules]`, and the two formulas that they feed.

use super::Attribute::{Agility, Endurance, Speed, Strength};
use super::own::OwnRules;
use super::{Location, Scores, Team};

/// How far a super can move in one turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movement {
    #[default]
    Speed,
    Unlimited,
}

/// What happens to the fraction of a hit's damage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rounding {
    #[default]
    Down,
    Nearest,
    Up,
    /// Rounds down, and adds the remainder to the next hit on the same defender.
    Carry,
}

/// Who starts in which of a team's places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Formation {
    #[default]
    Listed,
    Shuffled,
}

/// The settings of a battle. `docs/rules.md` explains each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    pub initiative_die: i32,
    pub movement: Movement,
    pub hit_base: i32,
    pub damage_base: i32,
    pub damage_offset: i32,
    pub damage_divisor: i32,
    pub damage_rounding: Rounding,
    pub min_damage: i32,
    pub lethal_drain: bool,
    pub formation: Formation,
    pub max_rounds: i32,
    pub start_distance: f32,
    pub(crate) own: OwnRules,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            initiative_die: 20,
            movement: Movement::Speed,
            hit_base: 50,
            damage_base: 50,
            damage_offset: 100,
            damage_divisor: 2000,
            damage_rounding: Rounding::Down,
            min_damage: 0,
            lethal_drain: true,
            formation: Formation::Listed,
            max_rounds: 1000,
            start_distance: 50.0,
            own: OwnRules::default(),
        }
    }
}

/// The arithmetic of one hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Damage {
    pub raw: i32,
    /// `damage_offset` plus the attacker's endurance.
    pub factor: i32,
    pub carried_in: i32,
    pub carried_out: i32,
    pub amount: i32,
}

impl Rules {
    /// A roll of 1..=100 hits when it is at most this.
    pub(crate) fn needed_to_hit(&self, attacker: Scores, defender: Scores) -> i32 {
        self.hit_base + (attacker[Speed] + attacker[Agility])
            - (defender[Speed] + defender[Agility])
    }

    /// The damage of a hit on a defender whose earlier hits left the remainder `carried`.
    pub(crate) fn damage(&self, attacker: Scores, defender: Scores, carried: i32) -> Damage {
        let might = attacker[Strength] + attacker[Speed];
        let raw = (self.damage_base + might - (defender[Agility] + defender[Endurance])).max(0);
        let factor = self.damage_offset + attacker[Endurance];
        let dividend = raw * factor + self.rounding_bias() + carried;
        let carries = self.damage_rounding == Rounding::Carry;
        Damage {
            raw,
            factor,
            carried_in: carried,
            carried_out: if carries { dividend % self.damage_divisor } else { 0 },
            amount: (dividend / self.damage_divisor).max(self.min_damage),
        }
    }

    /// Added to a dividend, it turns rounding down into the chosen rounding.
    pub(crate) fn rounding_bias(&self) -> i32 {
        match self.damage_rounding {
            Rounding::Down | Rounding::Carry => 0,
            Rounding::Nearest => self.damage_divisor / 2,
            Rounding::Up => self.damage_divisor - 1,
        }
    }

    /// Where the member at `position` (from 0) of a team starts when it has no `at`.
    pub(crate) fn default_place(&self, team: Team, position: usize) -> Location {
        let x = if team == Team::A { 0.0 } else { self.start_distance };
        Location([x, 5.0 * position as f32, 0.0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AVERAGE: Scores = Scores([50; 4]);

    fn four_hits(rules: Rules) -> [i32; 4] {
        let mut carried = 0;
        [(); 4].map(|()| {
            let damage = rules.damage(AVERAGE, AVERAGE, carried);
            carried = damage.carried_out;
            damage.amount
        })
    }

    #[test]
    fn hit_chance_follows_speed_and_agility() {
        let rules = Rules::default();
        assert_eq!(rules.needed_to_hit(AVERAGE, AVERAGE), 50);
        assert_eq!(rules.needed_to_hit(Scores([0, 1, 56, 45]), Scores([99, 99, 52, 52])), 47);
    }

    #[test]
    fn each_rounding_treats_three_and_three_quarters_its_own_way() {
        for (damage_rounding, hits) in [
            (Rounding::Down, [3; 4]),
            (Rounding::Nearest, [4; 4]),
            (Rounding::Up, [4; 4]),
            (Rounding::Carry, [3, 4, 4, 4]),
        ] {
            assert_eq!(four_hits(Rules { damage_rounding, ..Rules::default() }), hits);
        }
    }

    #[test]
    fn nearest_rounds_halves_up_and_up_leaves_whole_numbers() {
        let hit = |damage_rounding, damage_divisor| {
            four_hits(Rules { damage_rounding, damage_divisor, ..Rules::default() })[0]
        };
        assert_eq!([hit(Rounding::Nearest, 3000), hit(Rounding::Nearest, 3001)], [3, 2]);
        assert_eq!([hit(Rounding::Up, 2500), hit(Rounding::Up, 2499)], [3, 4]);
    }

    #[test]
    fn the_remainder_is_kept_when_min_damage_raises_a_hit() {
        let rules = Rules { damage_rounding: Rounding::Carry, min_damage: 9, ..Rules::default() };
        let damage = rules.damage(AVERAGE, AVERAGE, 0);
        assert_eq!((damage.amount, damage.carried_out), (9, 1500));
    }

    #[test]
    fn a_hit_never_heals_and_never_overflows() {
        let (giant, speck) = (Scores([9999; 4]), Scores([0, 1, 0, 0]));
        assert_eq!(Rules::default().damage(speck, giant, 0).amount, 0);
        let rules =
            Rules { damage_base: 9999, damage_offset: 9999, damage_divisor: 1, ..Rules::default() };
        assert_eq!(rules.damage(giant, speck, 0).amount, 599_860_008);
    }
}
