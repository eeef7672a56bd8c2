//! Formulas over three inputs, `x`, `y` and `z`, with a few labels and a table.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::diagnostic::Problem;

struct Plain(Vec<String>);

impl Scope for Plain {
    type Input = usize;

    fn name(&mut self, name: &str) -> Result<(Meaning<usize>, Type), Problem> {
        Ok(match (name, ["x", "y", "z"].iter().position(|known| *known == name)) {
            (_, Some(input)) => (Meaning::Varying(input), Type::Number),
            ("start", _) => (Meaning::Fixed(0), Type::Number),
            ("level", _) => (Meaning::Constant(3.0), Type::Number),
            ("kind", _) => (Meaning::Constant(2.0), Type::Label([0, 2].into())),
            _ => return Err(Problem::unknown(["name", "names"], name, ["x", "y", "z"])),
        })
    }

    fn table(&self, name: &str) -> Result<Arc<Chart>, Problem> {
        let key = |words: &str| words.split('.').map(str::to_owned).collect();
        let (cells, default): (&[_], _) = match name {
            "chart" => (&[("water.fire", 2.0), ("fire.water", 0.5)], Some(1.0)),
            _ => (&[("water", 7.0)], None),
        };
        let cells = cells.iter().map(|(words, value)| (key(words), *value)).collect();
        Ok(Chart::new(&Table { cells, default }, &self.0).into())
    }

    fn labels(&self) -> &[String] {
        &self.0
    }

    fn allow_dice(&self) -> Result<(), Problem> {
        Ok(())
    }
}

fn labels() -> Vec<String> {
    ["fire", "plant", "water"].map(str::to_owned).into()
}

fn bound(text: &str) -> Result<Program<usize>, Problem> {
    Formula::parse(text)?.bind("test", None, &mut Plain(labels()))
}

struct Given<F>([f64; 3], F);

impl<F: FnMut(Throw) -> f64> Source<usize> for Given<F> {
    fn read(&mut self, input: usize) -> f64 {
        self.0[input]
    }

    fn roll(&mut self, _: u32, throw: Throw) -> f64 {
        self.1(throw)
    }

    /// Every group has three members, whose inputs are all alike.
    fn fold(&mut self, folding: &super::Folding<usize>) -> f64 {
        let each = folding.body.evaluate(self, &mut Vec::new());
        folding.fold.of([each; 3].into_iter())
    }
}

/// With x = 7, y = -2 and z = 0, and every die on its highest face.
fn worked(text: &str) -> (Program<usize>, Vec<f64>) {
    let (program, mut values) = (bound(text).unwrap(), Vec::new());
    program.evaluate(
        &mut Given([7.0, -2.0, 0.0], |throw: Throw| throw.result(|_| u32::MAX)),
        &mut values,
    );
    (program, values)
}

#[test]
fn operators_bind_and_round_as_the_manual_says() {
    for (text, expected) in [
        ("1 + 2 * 3 - 4 / 8", "6.5"),
        ("-2 ^ 2 + 2 * -3 + +1", "-9"),
        ("2 ^ 3 ^ 2", "64"),
        ("x - 2 - 1 + 0 ^ 0 + 2 ^ level", "13"),
        ("x // y + x % y * 10", "-14"),
        ("1 / z + x // z + x % z + sqrt(y) + 1e308 * 10 + 1e30 ^ 100", "0"),
        ("floor(100 * 1.15) + ceil(0.1 * 3 * 10) + round(2.5) + round(-2.5)", "119"),
        ("floor(-0.5) + abs(y) + .5 + 25e-2", "1.75"),
        ("min(3, x, y) + max(1, 2, x, 4) + clamp(0, 10, 1) + clamp(x, 1, 5)", "20"),
        ("not x < 3 and y == -2 or false", "true"),
        ("true or true and false", "true"),
        ("(x > 1) != (y > 1)", "true"),
        ("x < 0 ? 1 : y < 0 ? 2 : 3", "2"),
        ("if(kind == 'water', 'fire', \"plant\")", "'fire'"),
        ("chart[kind, 'fire'] + chart['fire', kind] + chart['plant', kind] + one['water']", "10.5"),
        ("d20 + 2D6 + 4d6kl3 + dice(2.9, x) + random(y, 3) + random(4, 2)", "71"),
        ("dice(1000, 1) + dice(-1, 6) + dice(1, 1e9) + dice(2, 0)", "1000102"),
        ("chance(100) and not chance(99.9)", "true"),
        ("2 / 3", "0.6666..."),
    ] {
        let (program, values) = worked(text);
        assert_eq!(
            program.result_in_words(&values, Legend { labels: &labels(), supers: &[] }),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_mistake_is_underlined_and_has_a_remedy() {
    let deep = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    let long = |length: usize| format!("{} 1", "1+".repeat(length / 2 - 1));
    assert!(bound(&deep(32)).is_ok() && bound(&long(2000)).is_ok());
    for (text, marked, title) in [
        ("", "", "is empty"),
        ("1 +", "+", "no value after"),
        ("x * 30%", "%", "no value after"),
        ("2 x", "x", "expected an operator"),
        ("2x + 1", "2x", "no number, die or name"),
        ("1e999", "1e999", "too large"),
        ("(x + 1", "(", "never closed"),
        ("x + 1)", ")", "expected an operator"),
        ("x > 1 ? 2", "?", "has no `:`"),
        ("x = 1", "=", "means nothing"),
        ("x > 1 && y > 1", "&&", "means nothing"),
        ("x \u{2212} 1", "\u{2212}", "means nothing"),
        ("kind == 'fire", "'fire", "no closing quote"),
        ("1 < x <= 3", "<=", "cannot be chained"),
        ("flor(x)", "flor", "unknown function"),
        ("1 + min(x)", "min(x)", "two values or more"),
        ("clamp(x, 1)", "clamp(x, 1)", "three values"),
        ("101d6", "101d6", "1 to 100 dice"),
        ("d0", "d0", "sides"),
        ("d99999999999", "d99999999999", "sides"),
        ("2d20kh3", "2d20kh3", "can be kept"),
        ("x + lvl", "lvl", "unknown name"),
        ("kind == 'fier'", "'fier'", "unknown label"),
        ("'plant' != kind", "'plant'", "can never be"),
        ("1 + (x > 2)", "x > 2", "a truth value, where a number"),
        ("x and true", "x", "a number, where a truth value"),
        ("x > 0 ? 1 : 'fire'", "'fire'", "a label, where a number"),
        ("kind < 'fire'", "kind", "a label, where a number"),
        ("2 ^ x", "x", "known before the battle"),
        ("x ^ (level / 2)", "level / 2", "not 1.5"),
        ("x ^ -1", "-1", "not -1"),
        ("chart[kind]", "chart[kind]", "takes two labels"),
        ("one[x]", "x", "where a label"),
        ("one[kind]", "one[kind]", "has no `fire`"),
        (&deep(33), "(", "32 deep"),
        (&long(2002), " 1", "2000 characters"),
    ] {
        let mistake = bound(text).err().unwrap_or_else(|| panic!("{text} is accepted"));
        assert_eq!(mistake.underlined(), Some(marked), "{text}");
        assert!(mistake.title.contains(title), "{text}: {mistake:?}");
    }
}

#[test]
fn an_explanation_fills_in_names_and_dice() {
    let (program, values) = worked("dice(x, 2) - y * (chance(50) ? 1 : chart[kind, 'fire']) + 2d6");
    assert_eq!(
        program.filled_in(&values, Legend { labels: &labels(), supers: &[] }),
        "[14] - (-2) * ([false] ? 1 : 2) + [12]"
    );
}

#[test]
fn likely_mistakes_are_doubted_and_their_neighbours_are_not() {
    let inputs = [Bounds::whole(0.0, 5.0), Bounds::whole(1.0, 200.0), Bounds::ANY];
    for (text, expected) in [
        ("1 / x + 1 // y + 1 % (y - 1)", &["x", "y - 1"][..]),
        ("1 / (level - 3) + 1 / max(1, x) + 1 / d6", &["level - 3"]),
        ("(1 / z > 1 ? 1 / x : 2 / x) > 0 and 3 / x > 0", &["z"]),
        ("dice(y, 6) + dice(y / 2, y) + dice(x - 3, x) + random(-y, z)", &["y", "x", "z"]),
        ("y < 9 ? dice(y, 6) : dice(y + 100, 6)", &["y + 100"]),
        ("chance(0.75) or (x > 1 and chance(x / 5))", &["0.75", "x / 5"]),
        ("chance(1) or chance(0) or chance(1.5) or chance(x / 4) or chance(z)", &[]),
    ] {
        let program = bound(text).unwrap();
        let doubts = program.doubts(&program.bounds(|input| inputs[input]));
        assert_eq!(Vec::from_iter(doubts.iter().filter_map(Problem::underlined)), expected);
    }
    let program = bound("2 ^ (start + 1)").unwrap();
    let allows =
        |most| program.check_exponents(&program.bounds(|_| Bounds::whole(0.0, most))).is_ok();
    assert!(program.has_open_exponent() && allows(99.0) && !allows(100.0));
}

#[test]
fn odds_and_rolled_dice_have_the_known_means() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (text, mean) in [
        ("2d20kh1", 13.825),
        ("4d6kh3", 15869.0 / 1296.0),
        ("2d20kl1", 7.175),
        ("dice(d4, 6)", 8.75),
        ("11d6 + d8 + d10 + d12 + d20 - d20", 55.0),
        ("chance(d2 * 50) ? clamp(d4, 2, 3) : 0", 0.75 * 2.5),
        ("chance(30) ? random(-3, 8) : 8d6", 0.3 * 2.5 + 0.7 * 28.0),
    ] {
        let (program, mut values) = (bound(text).unwrap(), Vec::new());
        let outcomes = Odds::new(20_000).of(&program, |_| 0.0, |_| 0.0).unwrap();
        let exact: f64 = outcomes.iter().map(|(value, chance)| value * chance).sum();
        let mut dice = Given([0.0; 3], |throw: Throw| throw.result(|_| rng.next_u32()));
        let rolled: f64 = (0..40_000).map(|_| program.evaluate(&mut dice, &mut values)).sum();
        assert!((exact - mean).abs() < 1e-9, "{text}: {exact}");
        assert!((rolled / 40_000.0 - mean).abs() < 0.25, "{text}: {rolled}");
    }
}

/// A random formula, and its value by plain arithmetic. Every die shows its highest face.
fn number(rng: &mut ChaCha8Rng, inputs: [f64; 3], depth: u32) -> (String, f64) {
    if depth == 0 || rng.random_ratio(1, 5) {
        let literal = *[0.0, 1.0, 2.0, 0.1, 1.15, 7.0, 100.0, 1e9, 1e300].choose(rng).unwrap();
        let leaves = [("x", inputs[0]), ("y", inputs[1]), ("z", inputs[2]), ("3d6kh2", 12.0)];
        let leaf = leaves.get(rng.random_range(0..7));
        return leaf
            .map_or((format!("{literal:e}"), literal), |(name, value)| (name.to_string(), *value));
    }
    let [(p, x), (q, y), (r, z)] = [(); 3].map(|()| number(rng, inputs, depth - 1));
    let finite = |value: f64| if value.is_finite() { value } else { 0.0 };
    let floor = |value: f64| (finite(value) + 1e-9).floor();
    let held = |value: f64, least: f64, most: f64| floor(value).clamp(least, most);
    let (text, value) = match rng.random_range(0..21) {
        0 => (format!("({p} + {q})"), x + y),
        1 => (format!("({p} - {q})"), x - y),
        2 => (format!("({p} * {q})"), x * y),
        3 => (format!("({p} / {q})"), x / y),
        4 => (format!("({p} // {q})"), floor(x / y)),
        5 => (format!("({p} % {q})"), if y == 0.0 { 0.0 } else { x - finite(y * floor(x / y)) }),
        6 => (format!("(-{p} ^ 3)"), -(x * x * x)),
        7 => (format!("({p} - {q} * {r})"), x - finite(y * z)),
        8 => (format!("min({p}, {q}, {r})"), x.min(y).min(z)),
        9 => (format!("max({p}, {q})"), x.max(y)),
        10 => (format!("clamp({p}, {q}, {r})"), if z < y { y } else { x.clamp(y, z) }),
        11 => (format!("abs({p})"), x.abs()),
        12 => (format!("floor({p})"), floor(x)),
        13 => (format!("ceil({p})"), (x - 1e-9).ceil()),
        14 => (format!("round({p})"), floor(x + 0.5)),
        15 => (format!("sqrt({p})"), x.sqrt()),
        16 => {
            (format!("({p} < {q} or {p} == {r} ? {q} : {r})"), if x < y || x == z { y } else { z })
        }
        17 => (
            format!("if(not {p} >= {q} and {q} != {r}, 1, {p})"),
            if x < y && y != z { 1.0 } else { x },
        ),
        18 => (format!("dice({p}, {q})"), held(x, 0.0, 100.0) * held(y, 1.0, 1e6)),
        19 => (format!("random({p}, {q})"), held(x, -1e6, 1e6).max(held(y, -1e6, 1e6))),
        _ => (format!("({p} ^ 2)"), x * x),
    };
    (text, finite(value))
}

#[test]
fn values_are_those_of_plain_arithmetic_and_within_their_bounds() {
    let (mut rng, mut values) = (ChaCha8Rng::seed_from_u64(2), Vec::new());
    let ends = [-1e200, -1e6, -3.0, -1.0, -0.25, 0.0, 0.001, 1.0, 2.0, 99.0, 9999.0, 1e200];
    for _ in 0..20_000 {
        let draws = [(); 3].map(|()| [(); 3].map(|()| *ends.choose(&mut rng).unwrap()));
        let limits =
            draws.map(|draws| draws.map(Bounds::exactly).into_iter().reduce(Bounds::or).unwrap());
        let inputs = draws.map(|draws| draws[0]);
        let (text, expected) = number(&mut rng, inputs, 3);
        let program = bound(&text).unwrap();
        let bounds = program.bounds(|input| limits[input]);
        for highest in [true, false] {
            let roll =
                |throw: Throw| throw.result(|_| if highest { u32::MAX } else { rng.next_u32() });
            let value = program.evaluate(&mut Given(inputs, roll), &mut values);
            assert!(!highest || value == expected, "{text} at {inputs:?}: {value}, not {expected}");
            assert!(program.constant().is_none_or(|constant| constant == value), "{text}");
            for (value, bounds) in values.iter().zip(&bounds) {
                assert!(
                    bounds.holds(*value),
                    "{text} at {inputs:?} in {limits:?}: {value}, {bounds:?}"
                );
            }
        }
    }
}

/// `FAIRFIGHT_FORMULAS=100000000` makes this a long search.
#[test]
fn no_text_breaks_the_parser() {
    let count = std::env::var("FAIRFIGHT_FORMULAS").map_or(20_000, |count| count.parse().unwrap());
    let pieces: Vec<_> = "( ) [ ] , ? : ' \" + - * / // % ^ < == != = ! and or not true . e 1e 0 7 99999999999 \
        d kh kl d6 x kind 'fire' chart[ one[ min( if( dice( chance( level start é \u{301} \u{2212} \u{0} 鳞 \n"
        .split(' ')
        .chain([" ", "((((((((((((((((", "----------------"])
        .collect();
    let (mut rng, mut values, mut accepted) = (ChaCha8Rng::seed_from_u64(3), Vec::new(), 0_u64);
    for _ in 0..count {
        let depth = rng.random_range(0..3);
        let mut text = number(&mut rng, [1.0; 3], depth).0;
        for _ in 0..rng.random_range(1..6) {
            let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
            let end = text.ceil_char_boundary(start + rng.random_range(0..3));
            text.replace_range(start..end, pieces.choose(&mut rng).unwrap());
        }
        match bound(&text) {
            Err(mistake) => assert!(mistake.underlined().is_some(), "{text}"),
            Ok(program) => {
                let roll = |throw: Throw| throw.result(|_| rng.next_u32());
                let value = program.evaluate(&mut Given([7.0, -2.5, 0.0], roll), &mut values);
                let bounds = program.bounds(|_| Bounds::ANY);
                assert!(bounds[bounds.len() - 1].holds(value), "{text}");
                assert!(
                    !program
                        .filled_in(&values, Legend { labels: &labels(), supers: &[] })
                        .is_empty(),
                    "{text}"
                );
                assert!(
                    program.doubts(&bounds).into_iter().all(|doubt| doubt.underlined().is_some())
                );
                accepted += 1;
            }
        }
    }
    assert!(accepted * 100 > count, "only {accepted} were formulas");
}
