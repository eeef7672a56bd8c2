//! Steps 1 and 2 of a turn or a reaction: whether a super acts, and by which rule.

use super::scene::Scene;
use super::{Battle, Event, Observer, Obstacle};
use crate::engine::board::Crowd;
use crate::engine::dice::{Dice, share, site};
use crate::formula::down;
use crate::model::limits::MAX_AMOUNT;
use crate::model::program::{Among, Choice, Expression, Need, Occasion, Priority, Rule};

/// A rule that is usable now.
#[derive(Clone, Copy)]
pub struct Usable<'a> {
    pub choice: &'a Choice,
    pub candidates: Crowd,
    /// Those of them who may be its first main target.
    pub mains: Crowd,
    priority: f64,
    pub weight: f64,
}

impl Usable<'_> {
    pub fn aimed_at(self, mains: Crowd) -> Self {
        Self { mains, ..self }
    }
}

impl<'a, D: Dice, O: Observer + ?Sized> Battle<'a, D, O> {
    pub(super) fn choose(&mut self, scene: Scene) -> Option<Usable<'a>> {
        let (actor, occasion) = (scene.a, scene.occasion);
        let can_act = self.scenario.laws().can_act.as_ref().filter(|_| occasion.is_an_act());
        let can_act = can_act.is_none_or(|can_act| self.work_out(can_act, scene) != 0.0);

        self.usable.clear();
        let mut highest = f64::NEG_INFINITY;
        for choice in self.choices(actor).iter().filter(|_| can_act) {
            let rule = &*choice.rule;
            let is_outranked = matches!(rule.priority, Priority::Fixed(it) if it < highest);
            if rule.on != occasion || is_outranked || !self.board.has(rule, actor) {
                continue;
            }
            match (self.try_rule(choice, scene), rule.power.0) {
                (Ok(usable), _) if usable.priority < highest => {}
                (Ok(usable), _) => {
                    if usable.priority > highest {
                        highest = usable.priority;
                        self.usable.clear();
                    }
                    self.usable.push(usable);
                }
                (Err(obstacle), Some(power)) => {
                    self.observer.see(Event::Unusable { actor, power, obstacle })
                }
                (Err(_), None) => {}
            }
        }

        if occasion == Occasion::Turn {
            self.let_the_observer_narrow(scene);
        }
        match self.usable[..] {
            [] if occasion.is_an_act() => {
                let is_reaction = occasion == Occasion::Struck;
                self.observer.see(Event::Passed { actor, can_act, is_reaction })
            }
            [] => {}
            [only] => return Some(only),
            _ => return self.draw_by_weight(scene),
        }
        None
    }

    fn draw_by_weight(&mut self, scene: Scene) -> Option<Usable<'a>> {
        let total = self.usable.iter().map(|usable| usable.weight).sum();
        let mut drawn = match scene.occasion {
            Occasion::Turn if self.board.uses_the_stream(scene.a) => {
                self.dice.power(scene.a, total)
            }
            _ => share(self.dice.words(scene.moment, site::POWER, 0)[0], total),
        };
        self.usable.iter().copied().find(|usable| {
            drawn -= usable.weight;
            drawn < 0.0
        })
    }

    #[inline(always)]
    pub(super) fn try_rule(
        &mut self,
        choice: &'a Choice,
        scene: Scene,
    ) -> Result<Usable<'a>, Obstacle> {
        let (rule, fighter) = (&*choice.rule, &self.fighters[scene.a]);
        for &need in &rule.needs {
            match need {
                Need::Ready { uses } => {
                    let clock = choice.clock.map(|clock| fighter.clocks[clock]).unwrap_or_default();
                    if uses.is_some_and(|uses| clock.used >= uses) {
                        return Err(Obstacle::UsedUp);
                    } else if self.board.now(scene.a) < clock.ready_in {
                        return Err(Obstacle::Cooldown { ready_in: clock.ready_in });
                    }
                }
                Need::Score { attribute, least } => {
                    let has = fighter.current[attribute];
                    if has < least {
                        return Err(Obstacle::Cost { attribute, needs: least, has });
                    }
                }
                Need::Room if !self.board.has_room_for(rule, scene.a) => {
                    return Err(Obstacle::NoRoom);
                }
                Need::Room => {}
            }
        }
        let candidates = self.candidates(rule, scene);
        let mut mains = self.passing(candidates, &rule.selection.can_target, rule, scene);
        if mains.is_empty() {
            return Err(Obstacle::NoCandidate);
        }
        let weight = rule.weight.as_ref().map_or(1.0, |it| down(self.consider(it, rule, scene)));
        if weight < 1.0 {
            return Err(Obstacle::NoWeight);
        }
        let priority = match &rule.priority {
            Priority::Fixed(priority) => *priority,
            Priority::Highest(formula) => {
                let each = Vec::from_iter(
                    mains.map(|b| (b, self.consider(formula, rule, scene.about(b)))),
                );
                let highest = each.iter().fold(f64::MIN, |highest, it| highest.max(it.1));
                mains = each.iter().filter(|it| it.1 == highest).map(|it| it.0).collect();
                highest
            }
        };
        Ok(Usable { choice, candidates, mains, priority, weight: weight.min(MAX_AMOUNT) })
    }

    /// In a reaction, `b` is the attacker.
    #[inline(always)]
    pub(super) fn candidates(&mut self, rule: &Rule, scene: Scene) -> Crowd {
        let mut among = self.board.among(rule, scene.a, scene.b);
        if rule.selection.among == Among::Attacker {
            among = self.within(among, scene.a, rule.selection.range);
        }
        self.passing(among, &rule.selection.when, rule, scene)
    }

    #[inline(always)]
    pub(super) fn passing(
        &mut self,
        among: Crowd,
        test: &Option<Expression>,
        rule: &Rule,
        scene: Scene,
    ) -> Crowd {
        let Some(test) = test else { return among };
        among.those(|b| self.consider(test, rule, scene.about(b)) != 0.0)
    }
}
