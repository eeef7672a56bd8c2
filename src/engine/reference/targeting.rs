//! Whom a strike is aimed at.

use super::scene::Scene;
use super::{Battle, Crowd, Observer};
use crate::engine::dice::{Dice, site};
use crate::model::program::{Area, Expression, Rule};
use crate::model::{SLACK, Target};

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    /// `None` if there is no candidate. Every tie goes to the earliest in the round.
    pub(super) fn main_target(
        &mut self,
        rule: &Rule,
        mut among: Crowd,
        scene: Scene,
    ) -> Option<usize> {
        match &rule.selection.main {
            _ if among.size() <= 1 => among.next(),
            Target::Nearest => self.nearest(scene.a, among),
            Target::Random => {
                let moment = scene.moment.blow(scene.strike.max(1), 0);
                among.nth(self.roll(moment, site::TARGET, among.size() as u32) as usize - 1)
            }
            Target::Lowest(measure) => self.lowest(rule, among, scene, measure, 1.0),
            Target::Highest(measure) => self.lowest(rule, among, scene, measure, -1.0),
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
        rule: &Rule,
        among: Crowd,
        scene: Scene,
        measure: &Expression,
        sign: f64,
    ) -> Option<usize> {
        let measured = among.map(|b| {
            (sign * self.consider(measure, rule, Scene { b, ..scene }), self.fighters[b].rank, b)
        });
        measured
            .reduce(|best, next| if next < best { next } else { best })
            .map(|(.., member)| member)
    }

    pub(super) fn within(&self, among: Crowd, centre: usize, range: f32) -> Crowd {
        let centre = self.fighters[centre].location;
        among.those(|member| centre.is_in_range(self.fighters[member].location, range))
    }

    /// Fills the actor's list of current targets: `b`, and then the others from the front.
    pub(super) fn list_targets(&mut self, area: Area, Scene { a, b, .. }: Scene, among: Crowd) {
        let further = match area {
            Area::None => None,
            Area::Around(centre, distance) => {
                Some(self.within(among.without(b), [a, b][centre as usize], distance))
            }
        };
        let targets = &mut self.fighters[a].targets;
        targets.clear();
        targets.push(b);
        if let Some(further) = further {
            let row = &self.rows[self.scenario.team_of(b) as usize];
            targets.extend(row.iter().filter(|&&seat| further.has(seat)));
        }
    }
}
