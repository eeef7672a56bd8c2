//! Formulas of one hero's scores, worked out before any battle.

use super::before_battle::{OfSquad, Sees};
use super::game::{Game, in_steps};
use super::supers::Super;
use crate::diagnostic::Problem;
use crate::formula::{Bounds, Formula, Program, Type, cycle, shown};

impl Game {
    /// Turns the scores that are formulas into numbers.
    pub fn work_out_scores(&self, hero: &mut Super) -> Result<(), Problem> {
        let mut scoring = Scoring { game: self, hero, open: Vec::new() };
        while let Some(&attribute) = scoring.hero.own.formulas.keys().next() {
            scoring.score(attribute)?;
        }
        Ok(())
    }

    pub(super) fn worked_out(&self, hero: &Super) -> Result<Super, Problem> {
        let mut hero = hero.clone();
        self.work_out_scores(&mut hero).map(|()| hero)
    }

    /// The value of a formula such as a `count`, with the hero as `a`. Truth is 0 or 1.
    pub fn work_out(&self, formula: &Formula, wanted: Type, hero: &Super) -> Result<f64, Problem> {
        Scoring { game: self, hero: &mut hero.clone(), open: Vec::new() }.value(formula, wanted)
    }

    /// What is probably a mistake in such a formula, like a division by 0.
    pub fn doubts(&self, formula: &Formula, hero: &Super) -> Vec<Problem> {
        let mut scoring = Scoring { game: self, hero: &mut hero.clone(), open: Vec::new() };
        let program = scoring.bind(formula, None);
        program.map_or(Vec::new(), |it| it.doubts(&it.bounds(|_| Bounds::ANY)))
    }

    /// A hero's own score, before equipment.
    pub fn own_score(&self, hero: &Super, attribute: usize) -> f64 {
        match hero.attributes.0.get(attribute) {
            Some(&score) if !self.is_blank() => score.into(),
            _ => hero.own.scores.get(&attribute).copied().unwrap_or_default(),
        }
    }
}

struct Scoring<'a> {
    game: &'a Game,
    hero: &'a mut Super,
    /// The scores being worked out, each reading the next.
    open: Vec<usize>,
}

impl Scoring<'_> {
    fn bind(
        &mut self,
        formula: &Formula,
        wanted: Option<Type>,
    ) -> Result<Program<OfSquad>, Problem> {
        self.game.bind_before_battle(formula, wanted, Sees::Scores(&mut |it| self.score(it)))
    }

    fn value(&mut self, formula: &Formula, wanted: Type) -> Result<f64, Problem> {
        let program = self.bind(formula, Some(wanted))?;
        Ok(program.constant().expect("it reads only constants"))
    }

    fn score(&mut self, attribute: usize) -> Result<f64, Problem> {
        let (game, declared) = (self.game, &self.game.attributes()[attribute]);
        if let Some(first) = self.open.iter().position(|&open| open == attribute) {
            let names = self.open[first..].iter().map(|&open| &*game.attributes()[open].name);
            return Err(cycle(names));
        }
        let Some(formula) = self.hero.own.formulas.remove(&attribute) else {
            return Ok(game.own_score(self.hero, attribute));
        };
        self.open.push(attribute);
        let score =
            in_steps(self.value(&formula, Type::Number)?, declared.unit()) / declared.unit();
        self.open.pop();
        if !(declared.min..=declared.max).contains(&score) {
            let (name, [score, min, max]) =
                (&declared.name, [score, declared.min, declared.max].map(shown));
            let mistake = Problem::new(format!("`{name}` comes to {score}, outside {min}..={max}"));
            let mistake =
                mistake.help("keep it inside with `clamp`, or widen the attribute's limits");
            return Err(formula.blame(mistake));
        }
        match self.hero.attributes.0.get_mut(attribute) {
            Some(built_in) if !game.is_blank() => *built_in = score as i32,
            _ => drop(self.hero.own.scores.insert(attribute, score)),
        }
        Ok(score)
    }
}
