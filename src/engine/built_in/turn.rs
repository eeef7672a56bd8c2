//! A turn, in the five steps of the rules.

use fearless_simd::Simd;

use super::counting::Aim;
use super::field::Field;
use super::fighter::*;
use super::hooks::Part;
use super::picking::Who;
use super::plan::{action, flag, slot};
use super::surplus::split_scores;
use crate::engine::simd::lanes::{Int, Mask, Real, Word};

/// The power that each lane's actor uses, and what the actor brings to it.
#[derive(Clone, Copy)]
pub struct Deed<S: Simd> {
    pub slot: Int<S>,
    pub flags: Int<S>,
    pub hostile: Mask<S>,
    /// Whether it is aimed at team b.
    pub at_team_b: Mask<S>,
    pub range: Real<S>,
    pub effect: [Int<S>; 4],
    pub mark: Int<S>,
    pub timer: Int<S>,
    /// The attacker's terms of the to-hit and `raw` formulas, and damage's second factor.
    pub aim: Int<S>,
    pub might: Int<S>,
    pub factor: Int<S>,
}

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// The turn of `who`, in the lanes where it is `due`.
    #[inline(always)]
    pub fn take_turn(&mut self, who: Who<S>, due: Mask<S>) {
        let (supers, uses) = (self.supers(), self.uses());

        // 1. Power: it was drawn with the round's other rolls.
        let mut actor = Fighter::blank(self.simd);
        who.pick(
            &self.pack.fighters[..supers],
            [ACTION, SLOT, STRENGTH, ENDURANCE, AGILITY, SPEED],
            &mut actor,
        );
        let (mut post, mut acting) = (Post::nobody(self.simd), due);
        if !DUEL {
            post = who.find(&self.pack.posts, uses.heights);
            acting = due & !post.is_down().narrow();
        }
        let deed = self.deed(&actor);
        if uses.hooks
            && let Some(hooks) = &mut self.hooks
        {
            hooks.begin_turn(Part::new(who.member, &actor, uses), actor[ACTION] & action::POWER);
        }

        // 2 and 3. Main target, and moving into its range.
        let (main, (arrived, moved)) = if DUEL {
            let member = (who.member ^ 1).when(deed.hostile, who.member);
            (Who { member, ..who }, (self.close_duel_gap(who, &actor, &deed, acting), acting))
        } else {
            let (main, within) = self.main_target(who, &post, &deed, acting);
            (main, self.move_into_range(who, &actor, &mut post, (main, within), &deed, acting))
        };

        // 4 and 5. The main target and any others. No blow depends on another, so the main one can
        // come last and be counted with the gifts.
        if uses.later_words {
            self.swap_ledger_words(&deed);
        }
        let mut gifts = Int::splat(self.simd, 0);
        if !DUEL && self.plan.has_areas {
            let area = arrived & deed.flags.has(flag::AREA);
            if (area & moved).any() {
                self.measure(&post, deed.at_team_b, area, uses.heights);
            }
            gifts = self.strike_area(who, main, &deed, area);
        }
        self.strike_main(main, &deed, arrived, actor[ACTION] >> action::ROLL_SHIFT, gifts);
        if uses.later_words {
            self.swap_ledger_words(&deed);
        }
        if uses.vast_scores {
            split_scores(self.simd, &mut self.pack.fighters, &mut self.pack.surpluses);
        }
    }

    #[inline(always)]
    fn deed(&self, actor: &Fighter<S>) -> Deed<S> {
        let (rules, uses) = (&self.rules, self.uses());
        let [flags, range_low, range_high, mark, timer, effect @ ..] =
            self.powers.read(actor[ACTION] & action::POWER);
        Deed {
            slot: actor[SLOT] & slot::NUMBER,
            flags,
            hostile: flags.has(flag::HOSTILE),
            at_team_b: actor[SLOT].has(slot::AT_TEAM_B),
            range: Word::from_halves(range_low, range_high).as_real(),
            effect,
            mark,
            timer,
            aim: actor.current(SPEED, uses) + actor.current(AGILITY, uses) + rules.hit_base,
            might: actor.current(SPEED, uses) + actor.current(STRENGTH, uses) + rules.damage_base,
            factor: actor.current(ENDURANCE, uses) + rules.damage_offset,
        }
    }

    #[inline(always)]
    fn strike_main(
        &mut self,
        main: Who<S>,
        deed: &Deed<S>,
        arrived: Mask<S>,
        roll: Int<S>,
        gifts: Int<S>,
    ) {
        let (supers, uses) = (self.supers(), self.uses());
        let (fighters, mut before) = (&mut self.pack.fighters[..supers], Fighter::blank(self.simd));
        if uses.heals {
            main.pick(fighters, [ENDURANCE, AGILITY, SPEED, LEDGER, MISSING], &mut before);
        } else {
            main.pick(fighters, [ENDURANCE, AGILITY, SPEED, LEDGER], &mut before);
        }
        if uses.gentle_drain {
            main.pick(fighters, [BASE_ENDURANCE], &mut before);
        }
        if uses.carry {
            main.pick(fighters, CARRIED, &mut before);
        }
        if uses.permanent_scores {
            main.pick(fighters, BASE_SCORES, &mut before);
        }

        let (mut after, mut verdict) = (before, None);
        if uses.hooks
            && let Some(hooks) = &mut self.hooks
        {
            let mut target = before;
            main.pick(fighters, [STRENGTH], &mut target);
            let target = Part::new(main.member, &target, uses);
            verdict = Some(hooks.blow(target, arrived & deed.hostile, roll));
        }
        let blow = deed.strike(&self.rules, uses, &mut after, arrived, roll, verdict);

        let (change, changed) = ([&before, &after], blow.connected);
        if uses.heals {
            main.put(
                fighters,
                [STRENGTH, ENDURANCE, AGILITY, SPEED, LEDGER, TAKEN, MISSING],
                change,
                changed,
            );
        } else {
            main.put(
                fighters,
                [STRENGTH, ENDURANCE, AGILITY, SPEED, LEDGER, TAKEN],
                change,
                changed,
            );
        }
        if uses.gentle_drain {
            main.put(fighters, [BASE_ENDURANCE], change, changed);
        }
        if uses.carry {
            main.put(fighters, CARRIED, change, changed);
        }
        if uses.permanent_scores {
            main.put(fighters, BASE_SCORES, change, changed);
        }
        if !DUEL {
            main.fell(&mut self.pack.posts, blow.felled);
        }
        self.pack.count_fallen(blow.felled & !deed.at_team_b, blow.felled & deed.at_team_b);
        self.counter.count_blow(
            deed,
            &blow,
            main.member,
            Aim::Main { gifts },
            &mut self.pack.dealt,
        );
    }
}
