//! Formulas in a battle: what they read, and where their dice come from.

use super::{Battle, Crowd, Deed, Event, Fighter, Observer, Working};
use crate::engine::dice::{Dice, Moment, site};
use crate::formula::{Source, Throw};
use crate::model::program::{Expression, HIT_DIE, Input, Rule};
use crate::model::{Compiled, PowerId};

/// The blow that a reaction answers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Struck {
    pub number: u32,
    pub hit: bool,
    pub damage: i32,
}

/// All that a formula can read besides the state of the battle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scene {
    pub a: usize,
    pub b: usize,
    pub moment: Moment,
    pub strike: u32,
    /// Whether `b` is a further target of the strike, and not its main one.
    pub is_further: bool,
    /// Only in a reaction.
    pub struck: Option<Struck>,
}

impl Scene {
    pub fn of_turn(round: u32, actor: usize) -> Self {
        let moment = Moment::turn(round, actor);
        Self { a: actor, b: actor, moment, strike: 0, is_further: false, struck: None }
    }

    /// A use is under way for the turn, and one for a reaction within it.
    pub fn depth(self) -> usize {
        self.struck.is_some().into()
    }

    pub fn deed(self, power: PowerId) -> Deed {
        Deed { actor: self.a, power, target: self.b }
    }
}

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    pub(super) fn work_out(&mut self, program: &Expression, scene: Scene) -> f64 {
        let value = self.evaluate(program, scene);
        let working = Working { program, values: &self.values };
        self.observer.see(Event::Worked { member: scene.a, working });
        value
    }

    /// For `when`, `weight` and `target`, which are also asked of what is then not chosen.
    pub(super) fn consider(&mut self, program: &Expression, rule: &Rule, scene: Scene) -> f64 {
        let value = self.evaluate(program, scene);
        let working = Working { program, values: &self.values };
        if let Some(power) = rule.power.0 {
            self.observer.see(Event::Considered { deed: scene.deed(power), working });
        }
        value
    }

    /// A roll that no formula writes: 1..=sides.
    pub(super) fn roll(&mut self, moment: Moment, site: u32, sides: u32) -> u32 {
        Throw::face(self.dice.words(moment, site, 0)[0], sides)
    }

    fn evaluate(&mut self, program: &Expression, scene: Scene) -> f64 {
        let Self { scenario, dice, fighters, round, standing, locals, values, .. } = self;
        let (locals, round) = (&locals[scene.depth()], *round);
        program.evaluate(
            &mut Reader { scenario, dice, fighters, round, standing, locals, scene },
            values,
        )
    }
}

struct Reader<'a, D> {
    scenario: &'a Compiled,
    dice: &'a mut D,
    fighters: &'a [Fighter],
    round: u32,
    standing: &'a [Crowd; 2],
    locals: &'a [f64],
    scene: Scene,
}

impl<D: Dice> Reader<'_, D> {
    fn hit_roll(&mut self) -> i32 {
        let Scene { a, b, moment, strike, is_further, struck } = self.scene;
        if strike > 1 || struck.is_some() {
            Throw::face(self.dice.words(moment, site::HIT, 0)[0], HIT_DIE) as i32
        } else if is_further {
            self.dice.to_hit_further(a, b - self.scenario.seats_of(self.scenario.team_of(b)).start)
        } else {
            self.dice.to_hit(a)
        }
    }
}

impl<D: Dice> Source<Input> for Reader<'_, D> {
    #[inline]
    fn read(&mut self, input: Input) -> f64 {
        let (scenario, Scene { a, b, strike, struck, .. }) = (self.scenario, self.scene);
        let score = |steps: &[i32], at: usize| scenario.laws().scales[at].value(steps[at]);
        match input {
            Input::Current(side, at) => score(&self.fighters[[a, b][side as usize]].current, at),
            Input::Start(side, at) => score(&scenario.cast()[[a, b][side as usize]].start, at),
            Input::Local(slot) => self.locals[slot],
            Input::Round => self.round.into(),
            Input::Distance => {
                self.fighters[a].location.distance_squared(self.fighters[b].location).sqrt().into()
            }
            Input::Allies => self.standing[scenario.team_of(a) as usize].size() as f64,
            Input::Enemies => self.standing[scenario.team_of(a).other() as usize].size() as f64,
            Input::Strike => strike.into(),
            Input::StruckNumber => struck.map_or(0.0, |struck| struck.number.into()),
            Input::StruckHit => struck.map_or(0.0, |struck| struck.hit.into()),
            Input::StruckDamage => struck.map_or(0.0, |struck| struck.damage.into()),
            Input::Setting(place) => scenario.laws().settings.numbers()[place].into(),
            Input::HitRoll => self.hit_roll().into(),
            Input::Carried(kind) => self.fighters[b].carried[kind as usize],
        }
    }

    fn roll(&mut self, site: u32, throw: Throw) -> f64 {
        let mut pair = [0; 2];
        throw.result(|die| {
            if die % 2 == 0 {
                pair = self.dice.words(self.scene.moment, site, die / 2);
            }
            pair[die as usize % 2]
        })
    }
}
