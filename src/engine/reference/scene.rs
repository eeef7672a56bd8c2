//! Formulas in a battle: what they read, and where their dice come from.

use super::{Battle, Crowd, Deed, Event, Fighter, Observer, Working};
use crate::engine::dice::{Dice, Moment};
use crate::formula::{Source, Throw};
use crate::model::{Compiled, Input, PowerId, Program};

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
    pub damage: i32,
    /// Only in a reaction.
    pub struck: Option<Struck>,
}

impl Scene {
    pub fn of_turn(round: u32, actor: usize) -> Self {
        let moment = Moment::turn(round, actor);
        Self { a: actor, b: actor, moment, strike: 0, damage: 0, struck: None }
    }

    pub fn deed(self, power: PowerId) -> Deed {
        Deed { actor: self.a, power, target: self.b }
    }
}

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    pub(super) fn work_out(&mut self, program: &Program, scene: Scene) -> f64 {
        let value = self.evaluate(program, scene);
        let working = Working { program, values: &self.values };
        self.observer.see(Event::Worked { member: scene.a, working });
        value
    }

    /// For `when`, `weight` and `target`, which are also asked of what is then not chosen.
    pub(super) fn consider(&mut self, program: &Program, power: PowerId, scene: Scene) -> f64 {
        let value = self.evaluate(program, scene);
        let working = Working { program, values: &self.values };
        self.observer.see(Event::Considered { deed: scene.deed(power), working });
        value
    }

    /// A roll that no formula writes: 1..=sides.
    pub(super) fn roll(&mut self, moment: Moment, site: u32, sides: u32) -> u32 {
        Throw::face(self.dice.words(moment, site, 0)[0], sides)
    }

    fn evaluate(&mut self, program: &Program, scene: Scene) -> f64 {
        let Self { scenario, dice, fighters, round, standing, values, .. } = self;
        program.evaluate(
            &mut Reader { scenario, dice, fighters, round: *round, standing, scene },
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
    scene: Scene,
}

impl<D: Dice> Source<Input> for Reader<'_, D> {
    #[inline]
    fn read(&self, input: Input) -> f64 {
        let (scenario, Scene { a, b, strike, damage, struck, .. }) = (self.scenario, self.scene);
        let score =
            |steps: &[i32], at: usize| f64::from(steps[at]) / scenario.laws().scales[at].unit;
        match input {
            Input::Current(side, at) => score(&self.fighters[[a, b][side as usize]].current, at),
            Input::Start(side, at) => score(&scenario.supers()[[a, b][side as usize]].start, at),
            Input::Local(slot) => self.fighters[a].locals[slot],
            Input::Round => self.round.into(),
            Input::Distance => {
                self.fighters[a].location.distance_squared(self.fighters[b].location).sqrt().into()
            }
            Input::Allies => self.standing[scenario.team_of(a) as usize].size() as f64,
            Input::Enemies => self.standing[scenario.team_of(a).other() as usize].size() as f64,
            Input::Strike => strike.into(),
            Input::Damage => damage.into(),
            Input::StruckNumber => struck.map_or(0.0, |struck| struck.number.into()),
            Input::StruckHit => struck.map_or(0.0, |struck| struck.hit.into()),
            Input::StruckDamage => struck.map_or(0.0, |struck| struck.damage.into()),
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
