//! A round: initiative, a turn for everyone, going down, and the close.

use super::scene::Scene;
use super::{Battle, Deed, Event, Initiative, Observer, Outcome};
use crate::engine::dice::Dice;
use crate::model::Deaths;

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    /// Plays one round, and gives the outcome if it was the last.
    pub fn play_round(&mut self) -> Option<Outcome> {
        let laws = self.scenario.laws();
        self.round += 1;
        self.dice.begin_round(self.round);
        if self.round == 1 || laws.reroll_initiative {
            self.roll_initiative();
        } else {
            self.order.retain(|entry| !self.fighters[entry.member].is_down);
        }
        self.observer.see(Event::RoundBegan { round: self.round, order: &self.order });

        for rank in 0..self.order.len() {
            let actor = self.order[rank].member;
            if !self.is_decided() && !self.fighters[actor].is_down {
                self.take_turn(actor);
            }
            if laws.deaths == Deaths::Turn {
                self.put_down_the_fallen();
            }
        }

        if !self.is_decided() {
            self.end_due_effects();
        }
        self.put_down_the_fallen();
        self.observer.see(Event::RoundEnded { round: self.round, fighters: &self.fighters });
        self.outcome()
    }

    fn roll_initiative(&mut self) {
        let laws = self.scenario.laws();
        self.order.clear();
        for member in self.standing.into_iter().flatten() {
            let luck = self.dice.initiative(member, laws.initiative_die);
            self.fighters[member].tie_break = luck.tie_break;
            let scene = Scene::of_turn(self.round, member);
            let own = laws.initiative.as_ref().map_or(0.0, |it| self.work_out(it, scene));
            // Even adding zero turns -0 into 0, which sorts as its equal.
            let value = own + f64::from(luck.roll);
            self.order.push(Initiative { member, value, roll: luck.roll });
        }
        let tie_break = |entry: &Initiative| self.fighters[entry.member].tie_break;
        self.order.sort_unstable_by(|one, other| {
            other.value.total_cmp(&one.value).then_with(|| tie_break(other).cmp(&tie_break(one)))
        });
        for (rank, entry) in self.order.iter().enumerate() {
            self.fighters[entry.member].rank = rank;
        }
    }

    /// Called whenever a super's health may have reached 0.
    pub(super) fn judge(&mut self, member: usize, by: Option<Deed>) {
        if self.fighters[member].is_standing() || !self.stands(member) {
            return;
        }
        let standing = &mut self.standing[self.scenario.team_of(member) as usize];
        *standing = standing.without(member);
        self.fallen.push((member, by));
        match self.scenario.laws().deaths {
            Deaths::AtOnce => self.put_down_the_fallen(),
            Deaths::Turn | Deaths::Round => self.observer.see(Event::Fell { member }),
        }
    }

    fn put_down_the_fallen(&mut self) {
        for (member, by) in self.fallen.drain(..) {
            self.fighters[member].is_down = true;
            self.not_down[self.scenario.team_of(member) as usize] -= 1;
            self.observer.see(Event::Down { member, by });
        }
    }
}
