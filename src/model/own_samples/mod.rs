//! Random scenarios with own rules, for tests: every key, random formulas, and values at the limits.

mod eventful;

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use eventful::{random_dungeon, random_eventful_scenario};

use super::own::{Inherited, OwnPower, OwnRules, OwnSuper};
use super::samples::{assemble, random_scenario};
use super::*;
use crate::formula::{Formula, Table};

/// One of [`random_scenario`]'s, with own rules on top. Half are blank games.
///
/// Frozen, as that is: a signature is taken over these.
pub fn random_own_scenario(seed: u64, most_a_side: usize) -> Scenario {
    let (base, mut rng) = (random_scenario(seed, most_a_side), ChaCha8Rng::seed_from_u64(!seed));
    let game = game(rng.random(), seed.is_multiple_of(3));
    let mut draw =
        Draw { rng, game: &game, extreme: seed.is_multiple_of(3), names: Vec::new(), dice: false };
    let powers = base.powers().iter().map(|power| draw.power(power)).collect();
    let teams = Team::BOTH
        .map(|team| base.supers()[base.members(team)].iter().map(|it| draw.hero(it)).collect());
    let own = draw.rules();
    let max_rounds = base.rules().max_rounds.min(if most_a_side > 20 { 7 } else { 30 });
    assemble(
        Rules { own: OwnRules { game: game.into(), ..own }, max_rounds, ..base.rules().clone() },
        powers,
        teams,
    )
}

/// One of [`random_scenario`]'s, with own formulas for initiative and attacks, and nothing else.
pub fn random_formulas(seed: u64, most_a_side: usize) -> Scenario {
    let (base, extreme) = (random_scenario(seed, most_a_side), seed.is_multiple_of(3));
    let (game, rng) = (game(false, extreme), ChaCha8Rng::seed_from_u64(!seed));
    let mut draw = Draw { rng, game: &game, extreme, names: Vec::new(), dice: true };
    let teams = Team::BOTH.map(|team| {
        let heroes = base.supers()[base.members(team)].iter().map(|plain| draw.hero(plain));
        heroes.map(|hero| Super { own: OwnSuper { target: None, ..hero.own }, ..hero }).collect()
    });
    (draw.dice, draw.names) = (true, vec!["round".into()]);
    draw.read_scores_of("a");
    let initiative = draw.maybe(2, |draw| format!("clamp({} // 1, -5000, 5000)", draw.number(2)));
    draw.read_the_target();
    draw.names.retain(|name| name != "distance");
    let lets = [("roll".into(), draw.amount())].into();
    draw.read_too(&["roll", "roll", "strike"]);
    let (hit, damage) = (draw.maybe(2, Draw::condition), draw.maybe(2, Draw::amount));
    let mut powers = base.powers().to_vec();
    for attack in powers.iter_mut().filter(|power| power.affects == Affects::Enemies).take(3) {
        attack.own.overrides.damage = draw.maybe(2, Draw::amount);
    }
    let own = OwnRules {
        game: game.into(),
        initiative: initiative.map(|text| Formula::parse(&text).unwrap()),
        attacks: Inherited { hit, damage, lets, ..Inherited::default() },
        ..OwnRules::default()
    };
    assemble(Rules { own, ..base.rules().clone() }, powers, teams)
}

fn game(is_blank: bool, extreme: bool) -> Game {
    Game::new(declarations(is_blank, extreme))
}

fn declarations(is_blank: bool, extreme: bool) -> Declarations {
    let limit = if extreme { 1e6 } else { 99.0 };
    let labelled = Declared {
        labels: ["water", "fire", "air"].map(String::from).into(),
        ..Declared::plain("kind")
    };
    let key = |words: &str| words.split('.').map(String::from).collect();
    let cells = [(key("fire.air"), 2.0), (key("water.fire"), 1.5), (key("air.air"), 0.0)].into();
    Declarations {
        attributes: vec![
            Declared { max: limit, ..Declared::plain("hp") },
            Declared { is_pool: true, ..Declared::plain("mana") },
            Declared { min: -limit, max: limit, ..Declared::plain("mood") },
            Declared {
                min: -limit,
                max: limit,
                decimals: if extreme { 3 } else { 1 },
                ..Declared::plain("luck")
            },
            labelled.clone(),
        ],
        health: is_blank.then_some(0),
        power_attributes: [Declared::plain("might"), labelled]
            .map(|it| Declared { default: Some(1.0), ..it })
            .into(),
        constants: [("level".into(), 3.0)].into(),
        tables: [("chart".into(), Table { cells, default: Some(1.0) })].into(),
        statuses: Vec::new(),
    }
}

struct Draw<'a> {
    rng: ChaCha8Rng,
    game: &'a Game,
    extreme: bool,
    /// What the formula being drawn may read, and whether it may roll.
    names: Vec<String>,
    dice: bool,
}

impl Draw<'_> {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.rng).unwrap().clone()
    }

    fn maybe<T>(&mut self, one_in: u32, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.rng.random_ratio(1, one_in).then(|| draw(self))
    }

    /// The number of an attribute that holds no label.
    fn attribute(&mut self) -> usize {
        let (health, any) =
            (self.game.health(), self.rng.random_range(0..self.game.attributes().len() - 1));
        self.pick(&[health, any, any])
    }

    fn amounts(&mut self, usual: [i32; 2]) -> BTreeMap<usize, f64> {
        let count = self.pick(&[0, 0, 1, 2]);
        let entries = (0..count).map(|_| {
            let (attribute, amount) =
                (self.attribute(), f64::from(self.rng.random_range(usual[0]..=usual[1])));
            let large = if self.extreme { amount.signum() * 1e6 } else { amount };
            (attribute, self.pick(&[amount, amount, large]))
        });
        entries.collect()
    }

    fn start_reading(&mut self, dice: bool) {
        (self.dice, self.names) = (dice, Vec::new());
        self.read_too(&["round", "allies", "enemies", "level"]);
        self.read_scores_of("a");
    }

    fn read_scores_of(&mut self, side: &str) {
        let numbers = self.game.attributes().iter().filter(|it| it.labels.is_empty());
        self.names.extend(numbers.map(|it| format!("{side}.{}", it.name)));
        self.names.push(format!("{side}.start.mana"));
    }

    fn read_too(&mut self, names: &[&str]) {
        self.names.extend(names.iter().map(|name| name.to_string()));
    }

    fn read_the_target(&mut self) {
        self.read_scores_of("b");
        self.read_too(&["distance", "p.might", "chart[p.kind, b.kind]", "chart[a.kind, b.kind]"]);
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.random_ratio(1, 4) {
            let literal = self.pick(if self.extreme {
                &["0", "3", "1e9", "1e300"]
            } else {
                &["0", "1", "2.5", "7"]
            });
            let (name, die) = (
                self.pick(&self.names.clone()),
                self.pick(&["d6", "3d8", "2d20kh1", "3d6kl1", "4d6kh3"]),
            );
            return self
                .pick(&[literal, &name, &name, if self.dice { die } else { &name }])
                .to_owned();
        }
        let [x, y] = [(); 2].map(|()| self.number(depth - 1));
        match self.rng.random_range(0..if self.dice { 12 } else { 10 }) {
            0..=4 => format!("({x} {} {y})", self.pick(&["+", "+", "-", "*", "/", "//", "%"])),
            5 => format!("{}({x})", self.pick(&["abs", "floor", "ceil", "round", "sqrt", "-"])),
            6 => format!("{}({x}, {y})", self.pick(&["min", "max"])),
            7 => format!("clamp({x} ^ 2, {y}, 20)"),
            8 | 9 => format!("({} ? {x} : {y})", self.truth(depth - 1)),
            10 => format!("dice({x} % 7, {y})"),
            _ => format!("random({x}, {y})"),
        }
    }

    fn truth(&mut self, depth: u32) -> String {
        let [x, y] = [(); 2].map(|()| self.number(depth));
        let test = format!("{x} {} {y}", self.pick(&["<", "<=", ">", ">=", "==", "!="]));
        match self.rng.random_range(0..5) {
            0 if self.dice => format!("chance(40 + {x})"),
            1 => format!("(not {test} or a.kind == 'fire')"),
            2 => format!("({test} and round != 2)"),
            _ => test,
        }
    }

    fn amount(&mut self) -> Formula {
        Formula::parse(&self.number(3)).unwrap()
    }

    fn condition(&mut self) -> Formula {
        Formula::parse(&self.truth(1)).unwrap()
    }

    fn target(&mut self) -> Target {
        self.start_reading(false);
        self.read_the_target();
        let measure = self.amount();
        self.pick(&[
            Target::Nearest,
            Target::Random,
            Target::Lowest(measure.clone()),
            Target::Highest(measure),
        ])
    }

    fn rules(&mut self) -> OwnRules {
        let target = self.maybe(2, Self::target);
        self.start_reading(false);
        let pace = self.maybe(3, Self::amount);
        self.dice = true;
        let (initiative, can_act) = (self.maybe(2, Self::amount), self.maybe(5, Self::condition));
        let upkeep =
            self.amounts([0, 0]).into_keys().map(|attribute| (attribute, self.amount())).collect();
        self.read_the_target();
        let lets = [("roll".into(), self.amount())].into();
        self.read_too(&["roll", "roll", "strike"]);
        let damage =
            if self.game.is_blank() { Some(self.amount()) } else { self.maybe(2, Self::amount) };
        OwnRules {
            initiative,
            reroll_initiative: self.rng.random(),
            can_act,
            upkeep,
            deaths: self.pick(&[Deaths::AtOnce, Deaths::Turn, Deaths::Round]),
            space: self.maybe(2, |draw| draw.rng.random()),
            pace,
            attacks: Inherited {
                hit: self.maybe(2, Self::condition),
                damage,
                lets,
                target,
                can_target: None,
            },
            ..OwnRules::default()
        }
    }

    fn power(&mut self, plain: &Power) -> Power {
        let (is_attack, is_reaction) =
            (plain.affects == Affects::Enemies, self.rng.random_ratio(1, 5));
        let mut own = OwnPower {
            attributes: [(0, self.pick(&[0.0, 1.5, 9.0])), (1, self.pick(&[0.0, 2.0]))].into(),
            effect: self.amounts([-20, 15]),
            priority: Formula::parse(self.pick(&["0", "0", "0", "1", "-1"])).ok(),
            cooldown: self.pick(&[0, 0, 1, 3]),
            uses: self.maybe(4, |draw| draw.pick(&[0, 1, 3])),
            cost: self.maybe(2, |draw| draw.amounts([0, 9])).unwrap_or_default(),
            spread: self.rng.random(),
            radius: self.maybe(2, |draw| draw.pick(&[0.0, 5.0, 40.0])),
            is_reaction,
            ..OwnPower::default()
        };
        own.effect
            .retain(|&attribute, _| self.game.is_blank() || attribute >= Attribute::ALL.len());
        own.overrides.target = self.maybe(3, Self::target);
        self.start_reading(false);
        self.read_too(if is_reaction {
            &["struck.number", "struck.damage", "if(struck.hit, 2, 0)"]
        } else {
            &[]
        });
        own.weight = self.maybe(4, Self::amount);
        self.read_the_target();
        own.when = self.maybe(4, Self::condition);
        self.dice = true;
        own.once.extend(self.maybe(3, |draw| ("blast".into(), draw.amount())));
        self.read_too(if own.once.is_empty() { &[] } else { &["blast"; 3] });
        own.strikes = self.maybe(3, |draw| {
            let few = format!("1 + {} % 4", draw.number(1));
            Formula::parse(draw.pick(&[&few, &few, "3", if draw.extreme { "99" } else { "0" }]))
                .unwrap()
        });
        self.read_too(&["strike"]);
        own.overrides.lets.extend(self.maybe(3, |draw| ("roll".into(), draw.amount())));
        self.read_too(if is_attack || !own.overrides.lets.is_empty() { &["roll"; 2] } else { &[] });
        own.overrides.hit = self.maybe(4, Self::condition);
        own.overrides.damage = self.maybe(2, Self::amount).filter(|_| is_attack);
        self.read_too(if is_attack { &["damage"; 2] } else { &[] });
        own.effect_when = self.maybe(3, Self::condition);
        for attribute in self.amounts([0, 0]).into_keys() {
            own.change
                .insert((self.pick(&[Side::A, Side::B]), Changed::Score(attribute)), self.amount());
        }
        Power {
            own,
            effect: if self.game.is_blank() { Effect::NONE } else { plain.effect },
            ..plain.clone()
        }
    }

    fn hero(&mut self, plain: &Super) -> Super {
        let declared = self.game.attributes().iter().enumerate();
        let scores = declared.map(|(number, it)| {
            let usual =
                f64::from(self.rng.random_range(1..=if it.labels.is_empty() { 40 } else { 2 }));
            let is_extreme = self.extreme && it.labels.is_empty() && self.rng.random_ratio(1, 6);
            (number, if is_extreme { it.max } else { usual })
        });
        let own = OwnSuper {
            scores: scores.collect(),
            target: self.maybe(4, Self::target),
            ..OwnSuper::default()
        };
        Super { own, ..plain.clone() }
    }
}
