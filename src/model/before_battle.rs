//! What a formula of a hero or a squad can read before any battle.

use std::sync::Arc;

use super::game::Game;
use crate::diagnostic::Problem;
use crate::formula::{Chart, Formula, Meaning, Program, Scope, Type};

/// What such a formula reads. Attributes are as a member starts a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfSquad {
    Size,
    A(usize),
    Each(usize),
    /// Who `a` and `each` are.
    WhoA,
    WhoEach,
}

impl Game {
    /// Unless it `sees_allies`, the formula is of one hero.
    pub fn bind_to_squad(
        &self,
        formula: &Formula,
        wanted: Type,
        sees_allies: bool,
    ) -> Result<Program<OfSquad>, Problem> {
        let sees = if sees_allies { Sees::Squad } else { Sees::Member };
        self.bind_before_battle(formula, Some(wanted), sees)
    }

    pub(super) fn bind_before_battle(
        &self,
        formula: &Formula,
        wanted: Option<Type>,
        sees: Sees,
    ) -> Result<Program<OfSquad>, Problem> {
        formula.bind("", wanted, &mut BeforeBattle { game: self, sees, is_in_a_group: false })
    }
}

pub(super) enum Sees<'a> {
    /// The own scores of one hero, which this gives. They are bound as constants.
    Scores(&'a mut dyn FnMut(usize) -> Result<f64, Problem>),
    Member,
    Squad,
}

struct BeforeBattle<'a, 'b> {
    game: &'a Game,
    sees: Sees<'b>,
    is_in_a_group: bool,
}

impl Scope for BeforeBattle<'_, '_> {
    type Input = OfSquad;

    fn name(&mut self, name: &str) -> Result<(Meaning<OfSquad>, Type), Problem> {
        let game = self.game;
        if let Some(&constant) = game.constants.get(name) {
            return Ok((Meaning::Constant(constant), Type::Number));
        }
        let (first, rest) =
            name.split_once('.').map_or((name, None), |(it, rest)| (it, Some(rest)));
        let refusal = || match Game::is_reserved(first) {
            true => Problem::new(format!("`{name}` is not available before the battle")).help(
                "this formula reads constants, tables and the hero's attributes, as `a.NAME`",
            ),
            false => game.unknown(name, std::iter::empty()),
        };
        if let Sees::Scores(score) = &mut self.sees {
            let own = rest.filter(|rest| first == "a" && !rest.starts_with("start."));
            let number = game.attribute(own.ok_or_else(refusal)?)?;
            let declared = &game.attributes()[number];
            let value = game.as_read(declared, score(number)?);
            return Ok((Meaning::Constant(value), game.type_of(declared)));
        }
        // A formula of one member may call it either.
        let is_each = first == "each" && matches!(self.sees, Sees::Squad);
        let (input, kind) = match (first, rest) {
            ("each", _) if is_each && !self.is_in_a_group => {
                let mistake = Problem::new(format!("`{name}` is available only inside a group"));
                return Err(mistake.help("write it like `sum(allies, each.gold) <= 15`"));
            }
            ("a" | "each", Some(rest)) => {
                let number = game.attribute(rest.strip_prefix("start.").unwrap_or(rest))?;
                let input = if is_each { OfSquad::Each(number) } else { OfSquad::A(number) };
                (input, game.type_of(&game.attributes()[number]))
            }
            ("a" | "each", None) => {
                (if is_each { OfSquad::WhoEach } else { OfSquad::WhoA }, Type::Someone)
            }
            ("allies", None) => (self.group(name)?, Type::Number),
            _ => return Err(refusal()),
        };
        Ok((Meaning::Fixed(input), kind))
    }

    fn table(&self, name: &str) -> Result<Arc<Chart>, Problem> {
        self.game.table(name)
    }

    fn labels(&self) -> &[String] {
        self.game.labels()
    }

    fn allow_dice(&self) -> Result<(), Problem> {
        Err(Problem::new("no dice are rolled before the battle").help("write the roll's mean"))
    }

    fn enter_group(&mut self, name: &str) -> Result<OfSquad, Problem> {
        self.is_in_a_group = true;
        self.group(name)
    }

    fn leave_group(&mut self) {
        self.is_in_a_group = false;
    }
}

impl BeforeBattle<'_, '_> {
    fn group(&self, name: &str) -> Result<OfSquad, Problem> {
        let (place, help) = match (&self.sees, name) {
            (Sees::Squad, "allies") => return Ok(OfSquad::Size),
            (Sees::Scores(_), _) => {
                ("before the battle", "for a bonus that depends on the team, write an `aura`")
            }
            (_, "allies") => (
                "here",
                "this formula is of one hero, `a`; a rule for the whole squad goes in `where`",
            ),
            _ => ("here", "the only group here is `allies`, the members of the squad"),
        };
        Err(Problem::new(format!("the group `{name}` is not available {place}")).help(help))
    }
}
