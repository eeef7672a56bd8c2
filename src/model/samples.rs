//! Scenarios for tests: built by hand, or drawn at random.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// A super on the x axis.
pub fn hero(scores: [i32; 4], x: f32, powers: &[PowerId]) -> Super {
    let plain = Super::new("hero", Scores(scores), Location([x, 0.0, 0.0]));
    Super { powers: powers.to_vec(), ..plain }
}

pub fn assemble(rules: Rules, powers: Vec<Power>, teams: [Vec<Super>; 2]) -> Scenario {
    Scenario::new("sample".into(), ["A".into(), "B".into()], rules, powers, teams).unwrap()
}

/// A scenario with up to `most_a_side` members a team and every setting in play. One in three
/// mixes in values up to the limits.
///
/// Frozen: the signature of rules 1 is taken over these. New keys get a generator of their own.
pub fn random_scenario(seed: u64, most_a_side: usize) -> Scenario {
    let mut draw = Draw { rng: ChaCha8Rng::seed_from_u64(seed), extreme: seed.is_multiple_of(3) };
    let rules = draw.rules();
    let powers: Vec<_> = (0..draw.pick(&[1, 3, 6, 12, 40])).map(|id| draw.power(id)).collect();
    let most = draw.pick(&[1, 2, 4, most_a_side]).min(most_a_side);
    let depth = draw.pick(&[0.0, 1.0]);
    let teams = Team::BOTH.map(|team| {
        let places = (0..draw.rng.random_range(1..=most)).map(|i| rules.default_place(team, i));
        places.map(|place| draw.member(place, depth, powers.len())).collect()
    });
    assemble(rules, powers, teams)
}

struct Draw {
    rng: ChaCha8Rng,
    extreme: bool,
}

impl Draw {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.rng).unwrap()
    }

    fn number(&mut self, usual: [i32; 2], limit: [i32; 2]) -> i32 {
        match self.rng.random_range(0..8) {
            0 if self.extreme => self.pick(&limit),
            1 if self.extreme => self.rng.random_range(limit[0]..=limit[1]),
            _ => self.rng.random_range(usual[0]..=usual[1]),
        }
    }

    fn rules(&mut self) -> Rules {
        use Rounding::{Carry, Down, Nearest, Up};
        Rules {
            initiative_die: self.pick(&[0, 1, 3, 20, 1000]),
            movement: self.pick(&[Movement::Speed, Movement::Unlimited]),
            hit_base: self.number([30, 90], [-9999, 9999]),
            damage_base: self.number([30, 90], [-9999, 9999]),
            damage_offset: self.number([50, 150], [0, 9999]),
            damage_divisor: self.number([300, 2500], [1, 1_000_000]),
            damage_rounding: self.pick(&[Down, Nearest, Up, Carry]),
            min_damage: self.number([0, 2], [0, 9999]),
            lethal_drain: self.rng.random(),
            formation: self.pick(&[Formation::Listed, Formation::Shuffled]),
            max_rounds: self.pick(&[1, 2, 7, 30, 61]),
            start_distance: self.number([0, 120], [-10_000, 10_000]) as f32,
            own: Default::default(),
        }
    }

    fn power(&mut self, id: usize) -> Power {
        let effect = [(); 4].map(|()| self.pick(&[0, 1]) * self.number([-20, 15], [-9999, 9999]));
        let timed = Duration::Rounds(self.number([0, 4], [0, 500]) as u32);
        let duration = self.pick(&[timed, timed, timed, Duration::Permanent]);
        Power {
            // A shared name is what changing a power for one member leaves behind.
            name: format!("power-{}", self.pick(&[id, id, id / 3])),
            effect: self.pick(&[Effect(effect), Effect(effect), Effect::NONE]),
            duration,
            kind: self.pick(&[PowerType::Single, PowerType::Multiple]),
            range: self.number([0, 60], [0, 20_000]) as f32 / 2.0,
            affects: self.pick(&[
                Affects::Enemies,
                Affects::Enemies,
                Affects::Allies,
                Affects::Caster,
            ]),
            stacks: duration == Duration::Permanent || self.rng.random(),
            own: Default::default(),
        }
    }

    fn member(&mut self, default_place: Location, depth: f32, powers: usize) -> Super {
        let scores = [0, 1, 0, 0].map(|least| self.number([25, 75], [least, 9999]));
        let [x, y, z] = [(); 3].map(|()| self.number([-90, 90], [-30_000, 30_000]) as f32 / 3.0);
        let place = self.pick(&[default_place, Location([x, y, z * depth])]);
        let count = self.number([0, 4], [0, 64]);
        let powers = (0..count).map(|_| self.rng.random_range(0..powers)).collect();
        Super { powers, ..Super::new("hero", Scores(scores), place) }
    }
}
