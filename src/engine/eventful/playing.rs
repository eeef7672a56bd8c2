//! Battles in which a [`Player`] makes one team's choices.

use std::sync::atomic::AtomicBool;

use super::Battle;
use super::cells::role;
use super::choice::Offer;
use super::crowd::{Crowd, Id};
use super::plan::Plan;
use crate::engine::board::{self, Ending, Opening, Player, Sight, as_seen};

/// Plays some battles, each with its line-up, and says whether none was too crowded for this engine.
/// `None` if `stop` was raised.
pub fn practise<'a>(
    plan: &'a Plan,
    seed: u64,
    battles: &mut dyn Iterator<Item = (u64, &[usize])>,
    player: &'a mut dyn Player,
    stop: &AtomicBool,
) -> Option<bool> {
    let mut battle = Battle::new(plan, seed);
    battle.player = Some(player);
    for (index, line_up) in battles {
        battle.player.as_mut()?.begin(index);
        battle.listen_for(line_up);
        let winner = battle.play(line_up, index, stop)?.winner;
        if battle.is_too_crowded {
            return Some(false);
        }
        let healths = plan.teams.map(|seats| {
            let all = (battle.seated & seats).map(|id| battle.steps(id, plan.health()));
            all.fold([0.0; 2], |sums, [start, left]| {
                [sums[0] + left.max(0) as f32, sums[1] + start as f32]
            })
        });
        battle.player.as_mut()?.end(Ending { winner, fight: battle.fight, healths });
    }
    Some(true)
}

impl<'a> Battle<'a> {
    /// Among the offers of the turn.
    #[inline(never)]
    pub(super) fn ask_the_player(&mut self) -> Option<Offer<'a>> {
        self.offers.sort_unstable_by_key(|it| it.used.place);
        let opening =
            |it: &Offer| Opening { weight: it.weight, mains: board::Crowd::of_bits(it.mains.0) };
        let (mut openings, player) = (std::mem::take(&mut self.openings), self.player.take()?);
        openings.clear();
        openings.extend(self.offers.iter().map(opening));
        let chosen = player.choose(&openings, self);
        (self.openings, self.player) = (openings, Some(player));
        chosen
            .map(|(place, mains)| Offer { mains: Crowd(mains.first_bits()), ..self.offers[place] })
    }
}

impl Sight for Battle<'_> {
    fn read(&mut self, target: Option<Id>, values: &mut Vec<f32>) {
        let actor = self.actor.into();
        self.cast(role::B, target.unwrap_or(actor));
        let features = &self.fighters[actor].kit.features[usize::from(target.is_some())];
        values.extend(features.iter().map(|it| as_seen(self.number(it))));
    }

    fn health(&self, seat: usize) -> i32 {
        if self.seated.has(seat) { self.steps(seat, self.plan.health())[1] } else { 0 }
    }
}
