//! Whom a turn is aimed at.

use super::Battle;
use crate::model::{Affects, Power, SLACK, Team};

impl<D, O> Battle<'_, D, O> {
    pub(super) fn main_target(&self, actor: usize, affects: Affects) -> usize {
        let own = self.scenario.team_of(actor);
        let nearest = match affects {
            Affects::Enemies => self.nearest(actor, own.other()),
            Affects::Allies => self.nearest(actor, own),
            Affects::Caster => None,
        };
        nearest.unwrap_or(actor)
    }

    /// The nearest other standing member of a team. A tie goes to the earliest in the round.
    fn nearest(&self, actor: usize, team: Team) -> Option<usize> {
        let here = self.fighters[actor].hero.location;
        let squared = |member: usize| here.distance_squared(self.fighters[member].hero.location);
        let members = self.scenario.members(team);
        let others =
            members.filter(|&member| member != actor && self.fighters[member].is_standing());

        let least = others.clone().map(squared).reduce(f32::min)?;
        let tied = least.sqrt() + SLACK;
        others
            .filter(|&member| squared(member) <= tied * tied)
            .min_by_key(|&member| self.fighters[member].rank)
    }

    /// Fills the actor's list of current targets.
    pub(super) fn list_targets(&mut self, actor: usize, main: usize, power: &Power) {
        self.fighters[actor].hero.targets.push(main);
        if !power.has_area() {
            return;
        }
        let here = self.fighters[actor].hero.location;
        for member in self.scenario.members(self.scenario.team_of(main)) {
            let other = &self.fighters[member];
            if member != main
                && other.is_standing()
                && here.is_in_range(other.hero.location, power.range)
            {
                self.fighters[actor].hero.targets.push(member);
            }
        }
    }
}
