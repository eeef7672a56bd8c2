//! Formulas that are legal, but cannot do in a battle what they say.

use super::analysis::Ranges;
use super::limits::{MAX_ACTIONS, MAX_AMOUNT, MAX_STRIKES};
use super::program::{Expression, Input, Lasting, Party, Rule};
use super::{Affects, Power, Scenario};
use crate::diagnostic::Problem;
use crate::formula::{Bounds, Op, Step, down, shown};

impl Scenario {
    /// In one formula of `power`, or of the rules.
    pub(super) fn doubts_in(
        &self,
        program: &Expression,
        ranges: &Ranges,
        power: Option<&Power>,
    ) -> Vec<Problem> {
        let value = ranges.value(program);
        let mut doubts =
            program.doubts(&program.bounds(|input| self.as_a_rule(input, ranges, power)));
        doubts.extend(past_its_limit(program, value));
        doubts.extend(self.asks_for_the_fallen(program, ranges));
        doubts.extend(self.undoes_an_effect(program, value, power));
        doubts
    }

    /// What an input can be, leaving aside the moment at which a whole team or a target has fallen.
    fn as_a_rule(&self, input: Input, ranges: &Ranges, power: Option<&Power>) -> Bounds {
        let (bounds, health) = (ranges.input(input), self.game().health());
        let is_there = match input {
            Input::Allies | Input::Enemies => true,
            Input::Start(_, score) => score == health,
            Input::Current(Party::B | Party::Main | Party::Each, score) => {
                score == health && power.is_none_or(|it| it.own.revive.is_none())
            }
            _ => false,
        };
        match is_there && self.compiled().laws().is_eventful {
            true => Bounds { least: bounds.least.max(1.0), ..bounds },
            false => bounds,
        }
    }

    /// As in `b.hp <= 0`, for a revival or for a reward on a kill.
    fn asks_for_the_fallen(&self, program: &Expression, ranges: &Ranges) -> Option<Problem> {
        let health = self.game().health();
        if self.compiled().laws().is_eventful {
            return None;
        }
        let [standing, fallen] = [false, true].map(|has_fallen| {
            program.bounds(|input| match input {
                Input::Current(_, score) if score == health => {
                    let least = if has_fallen { -1.0 } else { ranges.input(input).least.min(1.0) };
                    Bounds::whole(least, MAX_AMOUNT)
                }
                _ => Bounds::ANY,
            })
        });
        let step = program.steps().iter().zip(standing.iter().zip(&fallen)).position(
            |(step, (standing, fallen))| {
                use Op::{AtLeast, AtMost, Equal, Greater, Less, Not};
                matches!(step, Step::Apply(Less | AtMost | Greater | AtLeast | Equal | Not, _))
                    && standing.most < fallen.most
            },
        )?;
        let (text, health) = (program.text_of(step), self.health());
        let title = format!(
            "`{text}` can never hold, as a member whose {health} has reached 0 is no target and stays down"
        );
        let help = match program.key() {
            "when" => {
                format!("nothing revives it, so heal it before then, as with `b.{health} < 10`")
            }
            key if key == "effect_when" || key.starts_with("change.") => format!(
                "a blow reads the values as they were before it, so a kill is `damage >= b.{health}`"
            ),
            _ => "compare with a number above 0".to_owned(),
        };
        Some(program.blame(step, Problem::new(title).help(help)))
    }

    /// A change or an upkeep moves the base score, and a timed effect lies on top of that.
    fn undoes_an_effect(
        &self,
        program: &Expression,
        amount: Bounds,
        power: Option<&Power>,
    ) -> Option<Problem> {
        let (group, name) = program.key().rsplit_once('.')?;
        let side = match group {
            "change.b" => Party::B,
            "change.a" | "upkeep" => Party::A,
            _ => return None,
        };
        let compiled = self.compiled();
        let score = self.game().number_of(name).filter(|&it| it != self.game().health())?;
        let scale = compiled.laws().scales[score];
        let is_cleanse = power.is_some_and(|it| it.affects != Affects::Enemies)
            && program.inputs().any(|input| input == Input::Current(side, score));
        // The base is at its limit from the start, and nothing ever moves it away.
        let is_stuck = |is_raised: bool| {
            let limit = if is_raised { scale.min } else { scale.max };
            compiled.cast().iter().all(|member| member.start[score] == limit)
                && compiled.swings()[score].current[usize::from(is_raised)].is_finite()
        };
        let is_undone = |&(other, part): &(usize, i32)| {
            let is_against = if part > 0 { amount.least < 0.0 } else { amount.most > 0.0 };
            other == score && is_against && (is_cleanse || is_stuck(part > 0))
        };
        let gives = |rule: &&Rule| {
            rule.modifier().is_some_and(|it| {
                it.lasting != Lasting::Permanent && it.parts.iter().any(is_undone)
            })
        };
        let giver = compiled.cast().iter().flat_map(|member| member.rules()).find(gives)?.power.0?;
        let (giver, noun) = (&self.powers()[giver].name, ["an upkeep", "a change"]);
        let title = format!(
            "{} cannot remove a timed effect, such as the one on `{name}` from power `{giver}`",
            noun[usize::from(power.is_some())]
        );
        let help = format!(
            "it moves only the base value, so have `{giver}` use a `change`, or counter it with another `effect`"
        );
        Some(program.formula().blame(Problem::new(title).help(help)))
    }
}

fn past_its_limit(program: &Expression, value: Bounds) -> Option<Problem> {
    let key = program.key();
    // Bounds on amounts are loose, and one that is held still fells anyone, so these must be sure.
    let least_size = value.least.max(-value.most);
    let (size, limit) = match key.split('.').next()? {
        "strikes" => (value.most, MAX_STRIKES.into()),
        "actions" => (value.least, MAX_ACTIONS.into()),
        "weight" => (value.most, MAX_AMOUNT),
        "damage" => (value.least, MAX_AMOUNT),
        "change" | "upkeep" => (least_size, MAX_AMOUNT),
        _ => return None,
    };
    (down(size) > limit).then(|| {
        let (size, limit) = (shown(down(size)), shown(limit));
        let title = format!("`{key}` can come to {size}, and is then held to {limit}");
        let help = match key {
            "strikes" => {
                format!("let fewer strikes deal more, or write `min({limit}, …)` if you mean that")
            }
            _ => "scale it down".to_owned(),
        };
        program.formula().blame(Problem::new(title).help(help))
    })
}
