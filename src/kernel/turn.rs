//! A turn, in the five steps of the rules.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Mask, Real};
use super::plan::{action, flag};

const BASE_SCORES: [usize; 5] = [BASE, BASE + 1, BASE + 2, BASE + 3, CARRIED];

/// The power that each lane's actor uses, and what the actor brings to it.
#[derive(Clone, Copy)]
pub struct Deed<S: Simd> {
    pub action: Int<S>,
    pub flags: Int<S>,
    pub hostile: Mask<S>,
    /// Whether it is aimed at team b.
    pub at_team_b: Mask<S>,
    pub range: Real<S>,
    /// Strength and endurance, then agility and speed, in 16 bits each.
    pub effect_pairs: [Int<S>; 2],
    pub mark: Int<S>,
    pub timer: Int<S>,
    /// The attacker's terms of the to-hit and `raw` formulas, and damage's second factor.
    pub aim: Int<S>,
    pub might: Int<S>,
    pub doubled_factor: Int<S>,
}

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
    /// The turn of the super with this key, in the lanes where it is `due`.
    ///
    /// Fields are picked as late as they can be, so that the CPU has that work to do while it
    /// waits for the step before.
    #[inline(always)]
    pub fn take_turn(&mut self, key: Int<S>, due: Mask<S>) {
        let (supers, uses) = (self.supers(), self.uses());
        let [mut actor, mut target] = [Fighter::nobody(self.simd); 2];

        // 1. Power: it was drawn with the round's other rolls.
        let who = Who { key, salt: self.salt };
        who.pick(&self.fighters[..supers], [KEY, ACTION, X, Y], &mut actor);
        if uses.heights {
            who.pick(&self.fighters[..supers], [Z], &mut actor);
        }
        let acting = due & actor[KEY].eq(key);

        // 2. Main target.
        let nearest = self.nearest_aimed_at(&actor);
        who.pick(&self.fighters[..supers], [STRENGTH, ENDURANCE, AGILITY, SPEED], &mut actor);
        let deed = self.deed(&actor);
        let on_caster = deed.flags.has(flag::ON_CASTER);
        let main = Who { key: if DUEL { nearest } else { key.when(on_caster, nearest) }, ..who };
        target[KEY] = main.key;

        // 3. Move.
        let arrived = self.move_into_range(who, &mut actor, main, &deed, acting);

        // 4 and 5. The main target, then any others.
        if uses.later_words {
            self.swap_ledger_words(&deed);
        }
        main.pick(
            &self.fighters[..supers],
            [ENDURANCE, AGILITY, SPEED, STRENGTH, MISSING, LEDGER, TAKEN],
            &mut target,
        );
        if uses.base_scores() {
            main.pick(&self.fighters[..supers], BASE_SCORES, &mut target);
        }
        let roll = deed.action.shift_down(action::ROLL_SHIFT);
        let blow = deed.strike(&self.rules, uses, &mut target, arrived, roll);
        if uses.base_scores() {
            main.put(&mut self.fighters[..supers], BASE_SCORES, &target, blow.connected);
        }
        // These are known before the damage is.
        main.put(
            &mut self.fighters[..supers],
            [STRENGTH, AGILITY, SPEED, LEDGER],
            &target,
            blow.connected,
        );
        if uses.heals {
            main.put(
                &mut self.fighters[..supers],
                [ENDURANCE, MISSING, TAKEN, KEY],
                &target,
                blow.connected,
            );
        } else {
            main.put(
                &mut self.fighters[..supers],
                [ENDURANCE, TAKEN, KEY],
                &target,
                blow.connected,
            );
        }
        self.count_fallen(blow.felled & !deed.at_team_b, blow.felled & deed.at_team_b);
        self.counter.count_blow(&deed, &blow, main, false);

        if !DUEL && self.plan.has_areas {
            self.strike_area(who, &actor, main, &deed, arrived & deed.flags.has(flag::AREA));
        }
        if uses.later_words {
            self.swap_ledger_words(&deed);
        }
    }

    #[inline(always)]
    fn deed(&self, actor: &Fighter<S>) -> Deed<S> {
        let (rules, uses, action) = (&self.rules, self.uses(), actor[ACTION]);
        let [flags, range, first_pair, second_pair, mark, timer] =
            self.powers.read(action & action::POWER);
        Deed {
            action,
            flags,
            hostile: action.has(action::HOSTILE),
            at_team_b: action.has(action::AT_TEAM_B),
            range: range.as_real(),
            effect_pairs: [first_pair, second_pair],
            mark,
            timer,
            aim: actor.current(SPEED, uses) + actor.current(AGILITY, uses) + rules.hit_base,
            might: actor.current(SPEED, uses) + actor.current(STRENGTH, uses) + rules.damage_base,
            doubled_factor: (actor.current(ENDURANCE, uses) + rules.damage_offset) << 1,
        }
    }
}
