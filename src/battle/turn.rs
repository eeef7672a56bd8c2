//! A turn, in the five steps of the rules.

use super::{Battle, Deed, Event, Observer};
use crate::dice::Dice;
use crate::model::Attribute::Speed;
use crate::model::{Affects, Movement, SLACK};

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    pub(super) fn take_turn(&mut self, actor: usize) {
        // 1. Power.
        let choices = self.scenario.choices(actor);
        let power = match choices {
            [only] => *only,
            _ => choices[self.dice.power(actor, choices.len())],
        };
        let details = &self.scenario.powers()[power];

        // 2. Main target.
        let main = self.main_target(actor, details.affects);
        self.observer.see(Event::Chose(Deed { actor, power, target: main }));

        // 3. Move.
        self.fighters[actor].hero.targets.clear();
        if !self.move_into_range(actor, main, details.range) {
            return;
        }

        // 4. Targets.
        self.list_targets(actor, main, details);
        let targets = &self.fighters[actor].hero.targets;
        self.observer.see(Event::Targeted { actor, power, targets });

        // 5. Friends get the effect, and each enemy an attack.
        for index in 0..targets.len() {
            let deed = Deed { actor, power, target: self.fighters[actor].hero.targets[index] };
            match details.affects {
                Affects::Enemies => self.attack(deed, deed.target == main),
                Affects::Allies | Affects::Caster => self.land_effect(deed),
            }
        }
    }

    /// Moves if necessary, and says whether the target is then in range.
    fn move_into_range(&mut self, actor: usize, target: usize, range: f32) -> bool {
        let [from, goal] = [actor, target].map(|member| self.fighters[member].hero.location);
        if from.is_in_range(goal, range) {
            return true;
        }
        let distance = from.distance_squared(goal).sqrt();
        let step = match self.scenario.rules().movement {
            Movement::Speed => (distance - range).min(self.fighters[actor].current[Speed] as f32),
            Movement::Unlimited => distance - range,
        };
        let to = from.toward(goal, step / distance);
        self.fighters[actor].hero.location = to;
        let gap = distance - step;
        let arrived = gap <= range + SLACK;
        self.observer.see(Event::Moved { actor, from, to, step, gap, arrived });
        arrived
    }
}
