//! Formulas in a battle: what they read, and where their dice come from.

use super::{Battle, Deed, Event, Fighter, Observer, Turn, Working};
use crate::engine::board::{Board, Crowd};
use crate::engine::dice::{Dice, Moment, site};
use crate::formula::{Folding, Source, Throw};
use crate::model::program::{Expression, HIT_DIE, Input, Occasion, Party, Rule};
use crate::model::{Compiled, PowerId, Team};

/// The blow that a reaction answers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Struck {
    pub number: u32,
    pub hit: bool,
    pub damage: i32,
}

/// All that a formula can read besides the state of the battle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scene {
    pub occasion: Occasion,
    pub a: usize,
    pub b: usize,
    pub each: usize,
    pub moment: Moment,
    pub strike: u32,
    /// Whether `b` is a further target of the strike, and not its main one.
    pub is_further: bool,
    /// Only in a reaction.
    pub struck: Struck,
}

impl Scene {
    /// In which a formula is asked about a candidate, which has dice of its own for that.
    pub fn about(self, b: usize) -> Self {
        Self { b, moment: self.moment.blow(self.strike, b), ..self }
    }
}

impl<D: Dice, O: Observer + ?Sized> Battle<'_, D, O> {
    pub(super) fn scene(&self, occasion: Occasion, a: usize) -> Scene {
        let (moment, struck) = (self.board.moment(occasion, a), Struck::default());
        Scene { occasion, a, b: a, each: a, moment, strike: 0, is_further: false, struck }
    }

    pub(super) fn deed(&self, scene: Scene, power: PowerId) -> Deed {
        let credit = self.board.cause(scene.occasion, scene.a, Some(power)).credit;
        Deed { actor: scene.a, power, target: scene.b, credit: credit.map_or(0, |it| it.0) }
    }

    pub(super) fn work_out(&mut self, program: &Expression, scene: Scene) -> f64 {
        let value = self.evaluate(program, scene);
        if scene.occasion != Occasion::Always {
            let working = Working { program, values: &self.values };
            self.observer.see(Event::Worked { member: scene.a, working });
        }
        value
    }

    /// For `when`, `weight` and the like, which are also asked of what is then not chosen.
    pub(super) fn consider(&mut self, program: &Expression, rule: &Rule, scene: Scene) -> f64 {
        let value = self.evaluate(program, scene);
        if let Some(deed) = rule.power.0.map(|power| self.deed(scene, power)) {
            // Only `cover` is asked about an `each`.
            let target = if scene.each == scene.a { scene.b } else { scene.each };
            let working = Working { program, values: &self.values };
            self.observer.see(Event::Considered { deed: Deed { target, ..deed }, working });
        }
        value
    }

    /// A roll that no formula writes: 1..=sides.
    pub(super) fn roll(&mut self, moment: Moment, site: u32, sides: u32) -> u32 {
        Throw::face(self.dice.words(moment, site, 0)[0], sides)
    }

    #[inline(always)]
    pub(super) fn let_the_observer_narrow(&mut self, scene: Scene) {
        let Self { scenario, dice, fighters, board, values, in_a_group, observer, usable, .. } =
            self;
        let read = &mut |program: &Expression, b| {
            let scene = scene.about(b);
            program.evaluate(
                &mut Reader { scenario, dice, fighters, board, locals: &[], in_a_group, scene },
                values,
            )
        };
        let team = Team::BOTH[board.seats[scene.a].team];
        observer.narrow(usable, Turn { actor: scene.a, team, fighters, read });
    }

    pub(super) fn evaluate(&mut self, program: &Expression, scene: Scene) -> f64 {
        let Self { scenario, dice, fighters, board, locals, values, in_a_group, .. } = self;
        let locals = &locals[scene.occasion.depth()];
        program.evaluate(
            &mut Reader { scenario, dice, fighters, board, locals, in_a_group, scene },
            values,
        )
    }
}

struct Reader<'a, D> {
    scenario: &'a Compiled,
    dice: &'a mut D,
    fighters: &'a [Fighter],
    board: &'a Board<'a>,
    locals: &'a [f64],
    in_a_group: &'a mut Vec<f64>,
    scene: Scene,
}

impl<D: Dice> Reader<'_, D> {
    #[inline]
    fn seat(&self, party: Party) -> usize {
        match party {
            Party::A => self.scene.a,
            Party::B => self.scene.b,
            Party::Main => self.board.uses[self.scene.occasion.depth()].main,
            Party::It => self.board.call.it,
            Party::Other => self.board.call.other,
            Party::Each => self.scene.each,
        }
    }

    fn group(&self, group: Input) -> Crowd {
        self.board.group(group, self.scene.a)
    }

    fn hit_roll(&mut self) -> i32 {
        let Scene { occasion, a, b, moment, strike, is_further, .. } = self.scene;
        if strike > 1 || occasion != Occasion::Turn || !self.board.uses_the_stream(a) {
            Throw::face(self.dice.words(moment, site::HIT, 0)[0], HIT_DIE) as i32
        } else if is_further {
            self.dice.to_hit_further(a, self.scenario.seats().position(b))
        } else {
            self.dice.to_hit(a)
        }
    }
}

impl<D: Dice> Source<Input> for Reader<'_, D> {
    #[inline(always)]
    fn read(&mut self, input: Input) -> f64 {
        let (laws, board) = (self.scenario.laws(), self.board);
        let Scene { a, b, strike, struck, .. } = self.scene;
        match input {
            Input::Current(party, at) => {
                laws.scales[at].value(self.fighters[self.seat(party)].current[at])
            }
            Input::Start(party, at) => {
                laws.scales[at].value(self.fighters[self.seat(party)].start[at])
            }
            Input::Of(party, wanted) => board.read(self.seat(party), wanted),
            Input::Local(slot) => self.locals[slot],
            Input::Round => board.round.into(),
            Input::Fight => (board.fight + 1) as f64,
            Input::Distance => {
                self.fighters[a].location.distance_squared(self.fighters[b].location).sqrt().into()
            }
            Input::Allies | Input::Enemies | Input::Fallen => self.group(input).size() as f64,
            Input::Action => board.action.into(),
            Input::Strike => strike.into(),
            Input::StruckNumber => struck.number.into(),
            Input::StruckHit => struck.hit.into(),
            Input::StruckDamage => struck.damage.into(),
            Input::Setting(place) => laws.settings.numbers()[place].into(),
            Input::HitRoll => self.hit_roll().into(),
            Input::Carried(kind) => self.fighters[b].carried[kind as usize],
            Input::Amount => board.call.amount.into(),
            Input::With(attribute) => board.with(attribute),
            Input::Stacks => board.call.stacks.into(),
            Input::Potency => board.call.potency,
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

    #[inline(never)]
    fn fold(&mut self, Folding { fold, group, body }: &Folding<Input>) -> f64 {
        let (outer, mut values) = (self.scene.each, std::mem::take(self.in_a_group));
        let value = fold.of(self.group(*group).map(|each| {
            self.scene.each = each;
            body.evaluate(self, &mut values)
        }));
        (self.scene.each, *self.in_a_group) = (outer, values);
        value
    }
}
