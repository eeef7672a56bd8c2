//! What each formula of a battle may read.

use std::sync::Arc;

use super::limits::NAMES_DEEP;
use super::own::{OwnRules, Side};
use super::power::{Affects, Power};
use super::program::{Expression, Input, Operation, slot};
use crate::diagnostic::Problem;
use crate::formula::{Chart, Formula, Meaning, Scope, Type, cycle};

/// When a formula is worked out. Each stage can read all that the earlier ones can.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    /// `pace`.
    Moving,
    /// `initiative`, `can_act` and `upkeep`. Unlike the next two, they may roll dice.
    Turn,
    /// `weight`.
    Weighing,
    /// `when` and `target`.
    Aiming,
    /// `once` and `strikes`.
    Use,
    /// `let`, `hit` and `damage`.
    Blow,
    /// `change` and `effect_when`.
    Hit,
}

const OF_THE_BATTLE: [(&str, Input, Stage); 9] = [
    ("round", Input::Round, Stage::Moving),
    ("allies", Input::Allies, Stage::Moving),
    ("enemies", Input::Enemies, Stage::Moving),
    ("distance", Input::Distance, Stage::Aiming),
    ("strike", Input::Strike, Stage::Blow),
    ("damage", Input::Local(slot::DAMAGE), Stage::Hit),
    ("struck.number", Input::StruckNumber, Stage::Weighing),
    ("struck.hit", Input::StruckHit, Stage::Weighing),
    ("struck.damage", Input::StruckDamage, Stage::Weighing),
];

type Found = Result<(Meaning<Input>, Type), Problem>;

/// Binds the formulas of one power, or those of the rules that belong to none.
pub struct Binding<'a> {
    rules: &'a OwnRules,
    power: Option<&'a Power>,
    /// The key and stage of the formula being bound, after those that led to it.
    open: Vec<(String, Stage)>,
    /// The names bound so far, in the order of their slots.
    locals: Vec<(&'a str, Stage, Expression)>,
}

impl<'a> Binding<'a> {
    pub fn new(rules: &'a OwnRules, power: Option<&'a Power>) -> Self {
        Self { rules, power, open: Vec::new(), locals: Vec::new() }
    }

    pub fn bind(
        &mut self,
        key: &str,
        stage: Stage,
        wanted: Option<Type>,
        formula: &Formula,
    ) -> Result<Expression, Problem> {
        self.open.push((key.to_owned(), stage));
        let program = formula.bind(key, wanted, self);
        self.open.pop();
        program
    }

    /// Binds the power's own names even if nothing reads them. Gives those of `once` and of `let`.
    pub fn finish(mut self) -> Result<[Vec<Operation>; 2], Problem> {
        let own = self.power.into_iter().map(|power| &power.own);
        for name in own.flat_map(|own| own.once.keys().chain(own.overrides.lets.keys())) {
            self.place(name)?;
        }
        let mut both = [Vec::new(), Vec::new()];
        for (slot, (_, stage, value)) in (slot::FIRST_NAMED..).zip(self.locals) {
            both[usize::from(stage == Stage::Blow)].push(Operation::Let { slot, value });
        }
        Ok(both)
    }

    fn is_attack(&self) -> bool {
        self.power.is_none_or(|power| power.affects == Affects::Enemies)
    }

    /// Each name under `once` or `let`. Of two alike, the first counts.
    fn written(&self) -> impl Iterator<Item = (&'a str, Stage, &'a Formula)> + use<'a> {
        let of_power = self.power.into_iter().flat_map(|power| {
            [(Stage::Use, &power.own.once), (Stage::Blow, &power.own.overrides.lets)]
        });
        let tables =
            of_power.chain(self.is_attack().then_some((Stage::Blow, &self.rules.attacks.lets)));
        tables
            .flat_map(|(stage, table)| table.iter().map(move |(name, text)| (&**name, stage, text)))
    }

    /// Of a name that is written, among those that are bound.
    fn place(&mut self, name: &str) -> Result<usize, Problem> {
        if let Some(place) = self.locals.iter().position(|(known, ..)| *known == name) {
            return Ok(place);
        }
        let (name, stage, formula) =
            self.written().find(|(known, ..)| *known == name).expect("the name is written");
        let key = format!("{}.{name}", if stage == Stage::Use { "once" } else { "let" });
        if let Some(first) = self.open.iter().position(|(open, _)| *open == key) {
            return Err(cycle(self.open[first..].iter().map(|(key, _)| key.as_str())));
        }
        if self.open.len() > NAMES_DEEP {
            let mistake =
                Problem::new(format!("names can read each other at most {NAMES_DEEP} deep"));
            return Err(mistake.help("write some of them as one formula"));
        }
        let program = self.bind(&key, stage, None, formula)?;
        self.locals.push((name, stage, program));
        Ok(self.locals.len() - 1)
    }

    fn local(&mut self, name: &str, stage: Stage) -> Found {
        self.require(name, stage)?;
        let place = self.place(name)?;
        let (program, slot) = (&self.locals[place].2, slot::FIRST_NAMED + place);
        let meaning = match program.constant() {
            Some(value) => Meaning::Constant(value),
            None if program.is_fixed() => Meaning::Fixed(Input::Local(slot)),
            None => Meaning::Varying(Input::Local(slot)),
        };
        Ok((meaning, program.gives().clone()))
    }

    fn score(&self, name: &str, side: Side, rest: &str) -> Found {
        self.require(name, if side == Side::A { Stage::Moving } else { Stage::Aiming })?;
        let (game, at_start) = (&self.rules.game, rest.strip_prefix("start."));
        let attribute = game.attribute(at_start.unwrap_or(rest))?;
        let kind = game.type_of(&game.attributes()[attribute]);
        // A label never changes.
        Ok(match at_start.is_some() || kind != Type::Number {
            true => (Meaning::Fixed(Input::Start(side, attribute)), kind),
            false => (Meaning::Varying(Input::Current(side, attribute)), kind),
        })
    }

    fn of_power(&self, name: &str, key: &str) -> Found {
        self.require(name, Stage::Weighing)?;
        let (game, all) = (&self.rules.game, &self.rules.game.power_attributes);
        let Some(place) = all.iter().position(|declared| declared.name == key) else {
            let nouns = ["power attribute", "power attributes"];
            return Err(Problem::unknown(nouns, key, all.iter().map(|declared| &declared.name)));
        };
        let given = self.power.and_then(|power| power.own.attributes.get(&place).copied());
        let value = given.or(all[place].default).ok_or_else(|| {
            Problem::new(format!("the power has no `{key}`"))
                .help("give it one, or give the attribute a default under [power_attributes]")
        })?;
        Ok((Meaning::Constant(game.as_read(&all[place], value)), game.type_of(&all[place])))
    }

    fn of_battle(&self, name: &str, input: Input, stage: Stage) -> Found {
        self.require(name, stage)?;
        let own = self.power.map(|power| &power.own);
        if name.starts_with("struck.") && !own.is_some_and(|own| own.is_reaction) {
            let mistake = Problem::new(format!("`{name}` is available only in a reaction"));
            return Err(mistake.help("give the power `reaction = true`"));
        }
        let deals_damage = self.is_attack()
            && (!self.rules.game.is_blank()
                || self.rules.attacks.damage.is_some()
                || own.is_some_and(|own| own.overrides.damage.is_some()));
        if input == Input::Local(slot::DAMAGE) && !deals_damage {
            let mistake = Problem::new("`damage` is not available, as the power deals none");
            return Err(mistake.help("give it a `damage`, or put the amount under `let`"));
        }
        let kind = if input == Input::StruckHit { Type::Truth } else { Type::Number };
        Ok((Meaning::Varying(input), kind))
    }

    fn current(&self) -> &(String, Stage) {
        self.open.last().expect("a formula is being bound")
    }

    fn require(&self, name: &str, needed: Stage) -> Result<(), Problem> {
        let (key, stage) = self.current();
        let help = match needed {
            _ if *stage >= needed => return Ok(()),
            Stage::Hit => "only `change` and `effect_when` come after the damage",
            Stage::Blow => {
                "it belongs to one blow: read it in `let`, `hit`, `damage`, `change` or `effect_when`"
            }
            Stage::Use => "`once` is worked out after the power and its target are chosen",
            Stage::Aiming => "this formula has no target: it reads the one who acts, as `a`",
            _ => "this formula belongs to no power: it reads the one who acts, as `a`",
        };
        Err(Problem::new(format!("`{name}` is not available in `{key}`")).help(help))
    }
}

impl Scope for Binding<'_> {
    type Input = Input;

    fn name(&mut self, name: &str) -> Found {
        match name.split_once('.') {
            Some(("a", rest)) => return self.score(name, Side::A, rest),
            Some(("b", rest)) => return self.score(name, Side::B, rest),
            Some(("p", rest)) => return self.of_power(name, rest),
            _ => {}
        }
        if let Some(&(_, input, stage)) = OF_THE_BATTLE.iter().find(|(word, ..)| *word == name) {
            return self.of_battle(name, input, stage);
        }
        if let Some((_, stage, _)) = self.written().find(|(known, ..)| *known == name) {
            return self.local(name, stage);
        }
        if let Some(&constant) = self.rules.game.constants.get(name) {
            return Ok((Meaning::Constant(constant), Type::Number));
        }
        if self.rules.attacks.lets.contains_key(name) {
            let mistake = Problem::new(format!("`{name}` is not available in a friendly power"));
            return Err(mistake.help("`let` under [rules] is for attacks: give the power its own"));
        }
        let all = self.written().map(|(word, stage, _)| (word, stage));
        let all = all.chain(OF_THE_BATTLE.map(|(word, _, stage)| (word, stage)));
        let here = all.filter(|(_, stage)| *stage <= self.current().1).map(|(word, _)| word);
        Err(self.rules.game.unknown(name, here))
    }

    fn table(&self, name: &str) -> Result<Arc<Chart>, Problem> {
        self.rules.game.table(name)
    }

    fn labels(&self) -> &[String] {
        self.rules.game.labels()
    }

    fn allow_dice(&self) -> Result<(), Problem> {
        match self.current() {
            (key, Stage::Moving | Stage::Weighing | Stage::Aiming) => {
                Err(Problem::new(format!("`{key}` cannot roll dice"))
                    .help("for a random choice use `weight`, or `target = \"random\"`"))
            }
            _ => Ok(()),
        }
    }
}
