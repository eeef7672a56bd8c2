//! What each formula of a battle may read.

use std::sync::Arc;

use super::limits::NAMES_DEEP;
use super::own::{Order, OwnRules};
use super::power::Power;
use super::program::{Expression, Input, Operation, Party, Trait, slot};
use crate::diagnostic::Problem;
use crate::formula::{Chart, Formula, Meaning, Scope, Type, cycle};

/// When a formula is worked out. Each stage can read all that the earlier ones can.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    /// `pace`, `tempo` and a status's `effect`.
    Moving,
    /// `initiative`, `can_act`, `actions` and `upkeep`. Unlike the next three, they may roll dice.
    Turn,
    /// `weight`.
    Weighing,
    /// `when`, `can_target`, `priority`, `target`, an `aura` and `cover`.
    Aiming,
    /// `area`.
    Area,
    /// `once` and `strikes`.
    Use,
    /// `let`, `hit` and `damage`.
    Blow,
    /// `change`, `effect_when`, `revive` and `summon`.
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

/// What only a trigger reads, and of those the last two only a status's.
const OF_AN_EVENT: [(&str, Input); 3] =
    [("amount", Input::Amount), ("stacks", Input::Stacks), ("potency", Input::Potency)];

const PARTIES: [(&str, Party); 6] = [
    ("a", Party::A),
    ("b", Party::B),
    ("main", Party::Main),
    ("it", Party::It),
    ("other", Party::Other),
    ("each", Party::Each),
];

/// A formula that is being bound.
struct Open {
    key: String,
    stage: Stage,
    is_in_a_group: bool,
}

type Found = Result<(Meaning<Input>, Type), Problem>;

/// Binds the formulas of one power, or those of the rules that belong to none.
pub struct Binding<'a> {
    rules: &'a OwnRules,
    power: Option<&'a Power>,
    /// Whether a status gives the power.
    pub is_of_a_status: bool,
    /// Whom `b` stands for.
    pub b: Party,
    /// The formula being bound, after those that led to it.
    open: Vec<Open>,
    /// The names bound so far, in the order of their slots.
    locals: Vec<(&'a str, Stage, Expression)>,
}

impl<'a> Binding<'a> {
    pub fn new(rules: &'a OwnRules, power: Option<&'a Power>) -> Self {
        Self {
            rules,
            power,
            is_of_a_status: false,
            b: Party::B,
            open: Vec::new(),
            locals: Vec::new(),
        }
    }

    pub fn bind(
        &mut self,
        key: &str,
        stage: Stage,
        wanted: Option<Type>,
        formula: &Formula,
    ) -> Result<Expression, Problem> {
        self.open.push(Open { key: key.to_owned(), stage, is_in_a_group: false });
        let program = formula.bind(key, wanted, self);
        self.open.pop();
        program
    }

    /// How many slots its names can take.
    pub fn names(&self) -> usize {
        self.written().count()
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
        self.power.is_none_or(Power::is_attack)
    }

    fn is_trigger(&self) -> bool {
        self.power.is_some_and(|power| !power.own.on.is_empty())
    }

    /// Each name under `once` or `let`. Of two alike, the first counts.
    fn written(&self) -> impl Iterator<Item = (&'a str, Stage, &'a Formula)> + use<'a> {
        let of_power = self.power.into_iter().flat_map(|power| {
            [(Stage::Use, &power.own.once), (Stage::Blow, &power.own.overrides.lets)]
        });
        let tables = of_power.chain([(Stage::Blow, &self.rules.attacks.lets)]);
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
        if let Some(first) = self.open.iter().position(|open| open.key == key) {
            return Err(cycle(self.open[first..].iter().map(|open| open.key.as_str())));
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

    /// `rest` is what follows the party's word and its dot.
    fn of_party(&self, name: &str, party: Party, rest: Option<&str>) -> Found {
        let Open { key, is_in_a_group, .. } = self.current();
        match party {
            Party::A => {}
            Party::B => self.require(name, Stage::Aiming)?,
            Party::Main => self.require(name, Stage::Area)?,
            Party::It | Party::Other => self.require_a_trigger(name)?,
            Party::Each if *is_in_a_group || key == "cover" => {}
            Party::Each => {
                let mistake = Problem::new(format!("`{name}` is available only inside a group"));
                return Err(mistake.help("write it like `count(enemies, each.hp < 10)`"));
            }
        }
        let party = if party == Party::B { self.b } else { party };
        let Some(rest) = rest else {
            return Ok((Meaning::Varying(Input::Of(party, Trait::Seat)), Type::Someone));
        };
        let (game, at_start) = (&self.rules.game, rest.strip_prefix("start."));
        if game.number_of(at_start.unwrap_or(rest)).is_none()
            && let Some(found) = self.trait_named(rest)
        {
            let found = found?;
            let kind = if matches!(found, Trait::Giver(_)) { Type::Someone } else { Type::Number };
            return Ok((Meaning::Varying(Input::Of(party, found)), kind));
        }
        let attribute = game.attribute(at_start.unwrap_or(rest))?;
        let kind = game.type_of(&game.attributes()[attribute]);
        // A label never changes.
        Ok(match at_start.is_some() || kind != Type::Number {
            true if party == Party::Each => {
                (Meaning::Varying(Input::Start(party, attribute)), kind)
            }
            true => (Meaning::Fixed(Input::Start(party, attribute)), kind),
            false => (Meaning::Varying(Input::Current(party, attribute)), kind),
        })
    }

    fn trait_named(&self, name: &str) -> Option<Result<Trait, Problem>> {
        let game = &self.rules.game;
        let status = |name| game.statuses().iter().position(|known| known == name);
        let declared = (status(name).map(Trait::Stacks))
            .or_else(|| game.tags().position(|(tag, _)| tag == name).map(Trait::Tagged))
            .or_else(|| name.strip_suffix(".giver").and_then(status).map(Trait::Giver));
        declared.map(Ok).or_else(|| match name {
            "slot" => Some(Ok(Trait::Slot)),
            "start.slot" => Some(Ok(Trait::StartSlot)),
            "meter" if self.rules.order == Order::Clock => Some(Ok(Trait::Meter)),
            "meter" => Some(Err(Problem::new("only the clock has a `meter`")
                .help("set `order = \"clock\"` under [rules], or declare the attribute"))),
            _ => None,
        })
    }

    fn require_a_trigger(&self, name: &str) -> Result<(), Problem> {
        let mistake = Problem::new(format!("`{name}` is available only in a trigger"));
        let help = "give the power an `on`, such as `on = \"is hit\"`, or read its target as `b`";
        if self.is_trigger() { Ok(()) } else { Err(mistake.help(help)) }
    }

    fn of_event(&self, name: &str, input: Input) -> Found {
        if input != Input::Amount && !(self.is_of_a_status && self.is_trigger()) {
            let mistake = Problem::new(format!("`{name}` is available only in a status's trigger"));
            return Err(mistake.help(
                "give the power an `on`, and list it only under the `powers` of a status; or read the stacks as `a.NAME`",
            ));
        }
        self.require_a_trigger(name).map(|()| (Meaning::Varying(input), Type::Number))
    }

    /// The place of a power attribute.
    fn power_attribute(&self, key: &str) -> Result<usize, Problem> {
        let all = &self.rules.game.power_attributes;
        all.iter().position(|declared| declared.name == key).ok_or_else(|| {
            let nouns = ["power attribute", "power attributes"];
            Problem::unknown(nouns, key, all.iter().map(|declared| &declared.name))
        })
    }

    fn of_cause(&self, name: &str, key: &str) -> Found {
        self.require_a_trigger(name)?;
        let (game, place) = (&self.rules.game, self.power_attribute(key)?);
        if game.power_attributes[place].default.is_none() {
            let mistake = Problem::new(format!("not every event has a power with a `{key}`"));
            return Err(mistake.help("give the attribute a default under [power_attributes]"));
        }
        Ok((Meaning::Varying(Input::With(place)), game.type_of(&game.power_attributes[place])))
    }

    fn of_power(&self, name: &str, key: &str) -> Found {
        self.require(name, if self.power.is_some() { Stage::Weighing } else { Stage::Hit })
            .map_err(|mistake| match self.current().stage {
                Stage::Aiming => {
                    Problem::new(mistake.title).help("this formula belongs to no power")
                }
                _ => mistake,
            })?;
        let (game, all) = (&self.rules.game, &self.rules.game.power_attributes);
        let place = self.power_attribute(key)?;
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
        let deals_damage = own.is_some_and(|own| own.overrides.damage.is_some())
            || (self.is_attack()
                && (!self.rules.game.is_blank() || self.rules.attacks.damage.is_some()));
        if input == Input::Distance && self.b == Party::A {
            return Ok((Meaning::Constant(0.0), Type::Number));
        }
        if input == Input::Local(slot::DAMAGE) && !deals_damage {
            let mistake = Problem::new("`damage` is not available, as the power deals none");
            return Err(mistake.help("give it a `damage`, or put the amount under `let`"));
        }
        let kind = if input == Input::StruckHit { Type::Truth } else { Type::Number };
        Ok((Meaning::Varying(input), kind))
    }

    fn current(&self) -> &Open {
        self.open.last().expect("a formula is being bound")
    }

    fn require(&self, name: &str, needed: Stage) -> Result<(), Problem> {
        let Open { key, stage, .. } = self.current();
        let help = match needed {
            _ if *stage >= needed => return Ok(()),
            Stage::Hit => "only `change` and `effect_when` come after the damage",
            Stage::Blow => {
                "it belongs to one blow: read it in `let`, `hit`, `damage`, `change` or `effect_when`"
            }
            Stage::Use => "`once` is worked out after the power and its target are chosen",
            Stage::Area => "there is a main target only in `area`, and in the formulas of a blow",
            Stage::Aiming => "this formula has no target: it reads the one who acts, as `a`",
            _ => "this formula belongs to no power: it reads the one who acts, as `a`",
        };
        Err(Problem::new(format!("`{name}` is not available in `{key}`")).help(help))
    }
}

impl Scope for Binding<'_> {
    type Input = Input;

    fn name(&mut self, name: &str) -> Found {
        let (first, rest) =
            name.split_once('.').map_or((name, None), |(it, rest)| (it, Some(rest)));
        let party = PARTIES.iter().find(|(word, _)| *word == first).map(|&(_, party)| party);
        match (first, party, rest) {
            (_, Some(party), Some(_)) => return self.of_party(name, party, rest),
            ("p", _, Some(rest)) => return self.of_power(name, rest),
            ("with", _, Some(rest)) => return self.of_cause(name, rest),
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
        // A name that the scenario declares wins over these.
        if let Some(party) = party {
            return self.of_party(name, party, None);
        }
        if let Some(&(_, input)) = OF_AN_EVENT.iter().find(|(word, _)| *word == name) {
            return self.of_event(name, input);
        }
        match name {
            "action" => return Ok((Meaning::Varying(Input::Action), Type::Number)),
            "fight" if self.rules.fights.is_empty() => {
                return Ok((Meaning::Constant(1.0), Type::Number));
            }
            "fight" => return Ok((Meaning::Varying(Input::Fight), Type::Number)),
            _ => {}
        }
        let all = self.written().map(|(word, stage, _)| (word, stage));
        let all = all.chain(OF_THE_BATTLE.map(|(word, _, stage)| (word, stage)));
        let here = all.filter(|(_, stage)| *stage <= self.current().stage).map(|(word, _)| word);
        Err(self.rules.game.unknown(name, here))
    }

    fn table(&self, name: &str) -> Result<Arc<Chart>, Problem> {
        self.rules.game.table(name)
    }

    fn labels(&self) -> &[String] {
        self.rules.game.labels()
    }

    fn allow_dice(&self) -> Result<(), Problem> {
        let Open { key, stage, is_in_a_group } = self.current();
        let is_a_gamble = match &**key {
            "when" => self.is_trigger(),
            key => key == "cover" || (key.starts_with("statuses.") && *stage == Stage::Aiming),
        };
        let (subject, help) = match stage {
            _ if *is_in_a_group => ("a group".into(), "roll them under `let`, and read that name"),
            _ if is_a_gamble => return Ok(()),
            _ if self.power.is_some_and(|it| !it.own.aura.is_empty())
                || key.starts_with("statuses.") =>
            {
                (
                    format!("`{key}`"),
                    "it is worked out again and again, so roll them in a trigger's `change`",
                )
            }
            Stage::Moving | Stage::Weighing | Stage::Aiming | Stage::Area => {
                (format!("`{key}`"), "for a random choice use `weight`, or `target = \"random\"`")
            }
            Stage::Turn | Stage::Use | Stage::Blow | Stage::Hit => return Ok(()),
        };
        Err(Problem::new(format!("{subject} cannot roll dice")).help(help))
    }

    fn enter_group(&mut self, name: &str) -> Result<Input, Problem> {
        let groups =
            [("allies", Input::Allies), ("enemies", Input::Enemies), ("fallen", Input::Fallen)];
        let group = groups.iter().find(|(known, _)| *known == name);
        let unknown = || Problem::unknown(["group", "groups"], name, groups.map(|it| it.0));
        let &(_, group) = group.ok_or_else(unknown)?;
        self.open.last_mut().into_iter().for_each(|open| open.is_in_a_group = true);
        Ok(group)
    }

    fn leave_group(&mut self) {
        self.open.last_mut().into_iter().for_each(|open| open.is_in_a_group = false);
    }
}
