//! Whom a strike is aimed at.

use super::scene::Scene;
use super::{Battle, Crowd, Observer};
use crate::engine::dice::{Dice, site};
use crate::model::{Action, Program, SLACK, Target};

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    /// `None` if there is no candidate. Every tie goes to the earliest in the round.
    pub(super) fn main_target(
        &mut self,
        action: &Action,
        mut among: Crowd,
        scene: Scene,
    ) -> Option<usize> {
        match &action.own.target {
            _ if among.size() <= 1 => among.next(),
            None | Some(Target::Nearest) => self.nearest(scene.a, among),
            Some(Target::Random) => {
                let moment = scene.moment.blow(scene.strike.max(1), 0);
                among.nth(self.roll(moment, site::TARGET, among.size() as u32) as usize - 1)
            }
            Some(Target::Lowest(measure)) => self.lowest(action, among, scene, measure, 1.0),
            Some(Target::Highest(measure)) => self.lowest(action, among, scene, measure, -1.0),
        }
    }

    /// Of two or more, so never the actor itself.
    fn nearest(&self, actor: usize, among: Crowd) -> Option<usize> {
        let here = self.fighters[actor].location;
        let squared = |member: usize| here.distance_squared(self.fighters[member].location);
        let others = among.filter(|&member| member != actor);

        let least = others.clone().map(squared).reduce(f32::min)?;
        let tied = least.sqrt() + SLACK;
        others
            .filter(|&member| squared(member) <= tied * tied)
            .min_by_key(|&member| self.fighters[member].rank)
    }

    fn lowest(
        &mut self,
        action: &Action,
        among: Crowd,
        scene: Scene,
        measure: &Program,
        sign: f64,
    ) -> Option<usize> {
        let measured = among.map(|b| {
            (
                sign * self.consider(measure, action.id.0, Scene { b, ..scene }),
                self.fighters[b].rank,
                b,
            )
        });
        measured
            .reduce(|best, next| if next < best { next } else { best })
            .map(|(.., member)| member)
    }

    pub(super) fn within(&self, among: Crowd, centre: usize, range: f32) -> Crowd {
        let centre = self.fighters[centre].location;
        among.those(|member| centre.is_in_range(self.fighters[member].location, range))
    }

    /// Fills the actor's list of current targets.
    pub(super) fn list_targets(
        &mut self,
        action: &Action,
        actor: usize,
        main: usize,
        among: Crowd,
    ) {
        let further = match action.own.radius {
            _ if !action.has_area() => Crowd::default(),
            Some(radius) => self.within(among.without(main), main, radius),
            None => self.within(among.without(main), actor, action.range),
        };
        let targets = &mut self.fighters[actor].targets;
        targets.clear();
        targets.push(main);
        targets.extend(further);
    }
}
