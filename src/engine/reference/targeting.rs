//! Whom a strike is aimed at.

use super::scene::Scene;
use super::{Battle, Event, Observer, luck};
use crate::engine::board::Crowd;
use crate::engine::dice::{Dice, site};
use crate::model::program::{Area, Expression, Rule};
use crate::model::{SLACK, Target};

impl<D: Dice, O: Observer + ?Sized> Battle<'_, D, O> {
    /// `None` if there is no candidate.
    pub(super) fn main_target(
        &mut self,
        rule: &Rule,
        mut among: Crowd,
        scene: Scene,
    ) -> Option<usize> {
        match &rule.selection.main {
            _ if among.size() <= 1 => among.next(),
            Target::Nearest => self.nearest(scene, among),
            Target::Random => {
                let moment = scene.moment.blow(scene.strike.max(1), 0);
                among.nth(self.roll(moment, site::TARGET, among.size() as u32) as usize - 1)
            }
            Target::Lowest(measure) => self.lowest(rule, among, scene, measure, 1.0),
            Target::Highest(measure) => self.lowest(rule, among, scene, measure, -1.0),
        }
    }

    /// Of two or more, so never the actor itself.
    fn nearest(&mut self, scene: Scene, among: Crowd) -> Option<usize> {
        let (here, others) = (self.fighters[scene.a].location, among.without(scene.a));
        let squared = |seat: usize| here.distance_squared(self.fighters[seat].location);
        let tied = others.map(squared).reduce(f32::min)?.sqrt() + SLACK;
        let tied = others.those(|seat| squared(seat) <= tied * tied);
        tied.min_by_key(|&seat| self.tie_key(scene, seat))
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
            (sign * self.consider(measure, rule, scene.about(b)), self.tie_key(scene, b), b)
        });
        measured.reduce(|best, next| if next < best { next } else { best }).map(|(.., seat)| seat)
    }

    fn tie_key(&mut self, scene: Scene, seat: usize) -> u32 {
        self.board.tie_key(seat, scene.about(seat).moment, luck(&mut self.dice))
    }

    pub(super) fn within(&self, among: Crowd, centre: usize, range: f32) -> Crowd {
        let centre = self.fighters[centre].location;
        among.those(|member| centre.is_in_range(self.fighters[member].location, range))
    }

    /// Who takes a strike at `b`.
    pub(super) fn cover(&mut self, rule: &Rule, scene: Scene) -> usize {
        let is_open = rule.is_attack && rule.selection.area == Area::None;
        let Some(cover) = self.scenario.laws().cover.as_ref().filter(|_| is_open) else {
            return scene.b;
        };
        let team = self.board.seats[scene.b].team;
        let others =
            Vec::from_iter(self.board.row(team, self.board.standing[team].without(scene.b)));
        let covers = |&each: &usize| {
            self.consider(cover, rule, Scene { each, b: scene.b, ..scene.about(each) }) != 0.0
        };
        let Some(b) = others.into_iter().find(covers) else { return scene.b };
        if let Some(deed) = rule.power.0.map(|power| self.deed(Scene { b, ..scene }, power)) {
            self.observer.see(Event::Covered { deed, covered: scene.b });
        }
        b
    }

    /// Lists a strike's targets: `b`, and then the others from the front.
    pub(super) fn list_targets(&mut self, rule: &Rule, scene: Scene) {
        let depth = scene.occasion.depth();
        self.board.uses[depth].main = scene.b;
        let others = || {
            let among = self.board.among(rule, scene.a, scene.b);
            (self.board.uses[depth].candidates & among).without(scene.b)
        };
        let further = match &rule.selection.area {
            Area::None => None,
            Area::Around(centre, distance) => {
                Some(self.within(others(), [scene.a, scene.b][*centre as usize], *distance))
            }
            Area::Where(holds) => {
                Some(others().those(|b| self.consider(holds, rule, scene.about(b)) != 0.0))
            }
        };
        self.board.list_targets(depth, further);
    }
}
