//! Solves three games of `tests/data/play` exactly, which is where their figures in
//! `expected.json` come from. The coach is measured against those.

use std::collections::HashMap;

/// The hero's health, then what else its game keeps.
type State = [i32; 5];

enum Next {
    Won,
    Lost,
    At(State),
}

/// The chances of what follows a power's use on one target.
type Move = Vec<(f64, Next)>;
/// For each power that can be used, a move for each target.
type Game = fn(State) -> Vec<Vec<Move>>;
type Chances = Vec<(f64, i32)>;

fn die(sides: i32, plus: i32) -> Chances {
    (1..=sides).map(|face| (1.0 / f64::from(sides), face + plus)).collect()
}

fn surely(number: i32) -> Chances {
    vec![(1.0, number)]
}

/// The enemy's turn, after something that had `chance`.
fn struck_back(chance: f64, [hp, a, b, c, d]: State, taken: &Chances) -> Move {
    let next = |taken| if taken >= hp { Next::Lost } else { Next::At([hp - taken, a, b, c, d]) };
    taken.iter().map(|&(p, taken)| (chance * p, next(taken))).collect()
}

fn two_doors([hp, mp, fight, foe, _]: State) -> Vec<Vec<Move>> {
    let taken = if fight == 1 { die(6, 2) } else { die(3, 0) };
    let after = |hp, mp, dealt: Chances| -> Move {
        let each = dealt.into_iter().flat_map(|(p, dealt)| match (dealt >= foe, fight) {
            (true, 1) => vec![(p, Next::Won)],
            (true, _) => vec![(p, Next::At([hp, mp, 1, 25, 0]))],
            (false, _) => struck_back(p, [hp, mp, fight, foe - dealt, 0], &taken),
        });
        each.collect()
    };
    let powers = [(0, hp, die(4, 1)), (2, hp, die(6, 5)), (1, (hp + 6).min(20), surely(0))];
    let paid_for = powers.into_iter().filter(|&(cost, ..)| cost <= mp);
    paid_for.map(|(cost, hp, dealt)| vec![after(hp, mp - cost, dealt)]).collect()
}

fn tides([hp, phase, ready, foe, _]: State) -> Vec<Vec<Move>> {
    let after = |ready, braced, dealt: Chances| -> Vec<Move> {
        let taken = match (phase, braced) {
            (0, true) => surely(1),
            (0, false) => die(6, 6),
            _ => die(3, 0),
        };
        let each = dealt.into_iter().flat_map(|(p, dealt)| match dealt >= foe {
            true => vec![(p, Next::Won)],
            false => struck_back(p, [hp, (phase + 1) % 3, ready, foe - dealt, 0], &taken),
        });
        vec![each.collect()]
    };
    let times = (1 + ready) * (1 + i32::from(phase == 1));
    let spear = die(4, 1).into_iter().map(|(p, roll)| (p, roll * times)).collect();
    vec![after(0, false, spear), after(1, false, surely(0)), after(ready, true, surely(0))]
}

fn elements([hp, storms, foes @ ..]: State) -> Vec<Vec<Move>> {
    let after = |chance, storms, dealt: &dyn Fn(usize) -> i32| -> Move {
        let left: [i32; 3] = std::array::from_fn(|at| (foes[at] - dealt(at)).max(0));
        if left == [0; 3] {
            return vec![(chance, Next::Won)];
        }
        let mights = [2, 5, 3].into_iter().zip(left).filter(|&(_, left)| left > 0);
        let taken = mights.fold(surely(0), |so_far, (might, _)| {
            so_far.iter().flat_map(|&(p, sum)| [(p * 0.3, sum), (p * 0.7, sum + might)]).collect()
        });
        struck_back(chance, [hp, storms, left[0], left[1], left[2]], &taken)
    };
    let shot = |b, chance: f64, plus, times| -> Move {
        let rolled = |(p, roll)| after(chance * p, storms, &|at| roll * times * i32::from(at == b));
        die(3, plus).into_iter().flat_map(rolled).collect()
    };
    let standing: Vec<usize> = (0..3).filter(|&at| foes[at] > 0).collect();
    let bolt = |weak| standing.iter().map(|&b| shot(b, 1.0, 2, 1 + i32::from(b == weak))).collect();
    let wild = standing.iter().flat_map(|&b| shot(b, 1.0 / standing.len() as f64, 5, 1)).collect();
    let mut powers = vec![bolt(2), bolt(1), vec![wild]];
    powers.extend((storms > 0).then(|| vec![after(1.0, 0, &|_| 3)]));
    powers
}

struct Solver {
    game: Game,
    /// What a choice is worth, from what each option is.
    choose: fn(Vec<f64>) -> f64,
    known: HashMap<State, f64>,
}

impl Solver {
    fn worth(&mut self, next: &Next) -> f64 {
        let Next::At(state) = *next else { return f64::from(matches!(next, Next::Won)) };
        if let Some(&worth) = self.known.get(&state) {
            return worth;
        }
        let (powers, choose) = ((self.game)(state), self.choose);
        let mut of_move = |it: &Move| it.iter().map(|(p, next)| p * self.worth(next)).sum();
        let worth =
            choose(powers.iter().map(|it| choose(it.iter().map(&mut of_move).collect())).collect());
        self.known.insert(state, worth);
        worth
    }
}

#[test]
fn the_scores_of_best_and_random_play_are_exact() {
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("../data/play/expected.json")).unwrap();
    let best: fn(Vec<f64>) -> f64 = |all| all.into_iter().fold(0.0, f64::max);
    let random: fn(Vec<f64>) -> f64 = |all| all.iter().sum::<f64>() / all.len() as f64;
    for (name, game, start) in [
        ("two-doors", two_doors as Game, [20, 6, 0, 15, 0]),
        ("tides", tides, [20, 1, 0, 48, 0]),
        ("elements", elements, [22, 1, 16, 9, 14]),
    ] {
        for (play, choose) in [("best", best), ("random", random)] {
            let score = Solver { game, choose, known: HashMap::new() }.worth(&Next::At(start));
            let stored = expected[name][play].as_f64().unwrap();
            assert!((score - stored).abs() < 1e-7, "{name}, {play}: {score}, not {stored}");
        }
    }
}
