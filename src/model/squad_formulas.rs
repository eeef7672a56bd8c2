//! Formulas of a squad, worked out before any battle.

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
        let mut scope = SquadScope { game: self, sees_allies, is_in_a_group: false };
        formula.bind("", Some(wanted), &mut scope)
    }
}

struct SquadScope<'a> {
    game: &'a Game,
    sees_allies: bool,
    is_in_a_group: bool,
}

impl Scope for SquadScope<'_> {
    type Input = OfSquad;

    fn name(&mut self, name: &str) -> Result<(Meaning<OfSquad>, Type), Problem> {
        let game = self.game;
        if let Some(&constant) = game.constants.get(name) {
            return Ok((Meaning::Constant(constant), Type::Number));
        }
        let (first, rest) =
            name.split_once('.').map_or((name, None), |(it, rest)| (it, Some(rest)));
        // A formula of one hero may call it either.
        let is_each = first == "each" && self.sees_allies;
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
            _ if Game::is_reserved(first) => {
                let mistake = Problem::new(format!("`{name}` is not available before the battle"));
                return Err(
                    mistake.help("read constants, tables, and a hero's attributes as `a.NAME`")
                );
            }
            _ => return Err(game.unknown(name, std::iter::empty())),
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

impl SquadScope<'_> {
    fn group(&self, name: &str) -> Result<OfSquad, Problem> {
        let help = match name {
            "allies" if self.sees_allies => return Ok(OfSquad::Size),
            "allies" => {
                "this formula is of one hero, `a`; a rule for the whole squad goes in `where`"
            }
            _ => "the only group here is `allies`, the members of the squad",
        };
        Err(Problem::new(format!("the group `{name}` is not available here")).help(help))
    }
}
