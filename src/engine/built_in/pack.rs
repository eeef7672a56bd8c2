//! The state of a battle in each lane.

use fearless_simd::Simd;

use super::fighter::{Fighter, PLAIN_FIELDS, Post, TAKEN, axes};
use super::plan::KernelPlan;
use super::surplus::Surplus;
use crate::engine::simd::lanes::{Int, MOST_LANES, Mask, Word};
use crate::engine::simd::streams::Streams;

/// What each team has dealt in each lane's battle, as far as it has been banked.
pub type Dealt = [[u64; 2]; MOST_LANES];

pub struct Pack<S: Simd> {
    pub streams: Streams<S>,
    /// The number of each lane's bout.
    pub bout: Int<S>,
    /// The halves of each lane's key to own dice.
    pub keys: [Word<S>; 2],
    pub fighters: Vec<Fighter<S>>,
    pub posts: Vec<Post<S>>,
    /// For each member, if the plan uses vast scores.
    pub surpluses: Vec<Surplus<S>>,
    /// For each member, its timer words after the first.
    pub later_words: Vec<Int<S>>,
    /// Past ledgers, by `tick`.
    pub ring: Vec<Int<S>>,
    /// Rounds played by the pack as a whole, so the same in every lane.
    pub tick: usize,
    pub round: Word<S>,
    pub standing: [Int<S>; 2],
    /// The lanes whose battle is not over.
    pub playing: Mask<S>,
    pub dealt: Box<Dealt>,
}

impl<S: Simd> Pack<S> {
    pub fn new(simd: S, plan: &KernelPlan<'_>, seed: u64) -> Self {
        let (supers, zero) = (plan.scenario.supers.len(), Int::splat(simd, 0));
        Self {
            fighters: vec![Fighter::blank(simd); supers],
            posts: vec![Post::nobody(simd); supers],
            surpluses: vec![
                Surplus([Word::splat(simd, 0); _]);
                if plan.uses.vast_scores { supers } else { 0 }
            ],
            later_words: vec![zero; supers * (plan.effect_timers.words - 1)],
            ring: vec![zero; plan.effect_timers.ring_len * supers * plan.effect_timers.words],
            ..Self::without_supers(simd, seed)
        }
    }

    /// Stands in for a pack that is on loan.
    pub fn without_supers(simd: S, seed: u64) -> Self {
        let zero = Int::splat(simd, 0);
        Self {
            streams: Streams::new(simd, seed),
            bout: zero,
            keys: [Word::splat(simd, 0); 2],
            fighters: Vec::new(),
            posts: Vec::new(),
            surpluses: Vec::new(),
            later_words: Vec::new(),
            ring: Vec::new(),
            tick: 0,
            round: Word::splat(simd, 0),
            standing: [zero; 2],
            playing: zero.ne(0),
            dealt: Box::new([[0; 2]; _]),
        }
    }

    /// Takes those who went down off their team's count, and ends the battles that this decides.
    #[inline(always)]
    pub fn count_fallen(&mut self, of_a: Mask<S>, of_b: Mask<S>) {
        self.standing[0].add_in(of_a, -1);
        self.standing[1].add_in(of_b, -1);
        self.end_decided_battles();
    }

    #[inline(always)]
    pub fn end_decided_battles(&mut self) {
        self.playing = self.playing & self.standing[0].min(self.standing[1]).gt(0);
    }

    /// Copies a battle, between rounds, from lane `from` of `source`. `playing` is left alone.
    #[inline(never)]
    pub fn adopt(
        &mut self,
        to: usize,
        source: &mut Self,
        from: usize,
        plan: &KernelPlan<'_>,
        uncommon: &[usize],
    ) {
        let ring_len = plan.effect_timers.ring_len;
        self.streams.set_battle(to, source.streams.battle(from));
        for (own, other) in self.keys.iter_mut().zip(&source.keys) {
            own.set(to, other.get(from));
        }
        self.bout.set(to, source.bout.get(from));
        self.round.set(to, source.round.get(from));
        std::mem::swap(&mut self.dealt[to], &mut source.dealt[from]);
        for team in 0..2 {
            self.standing[team].set(to, source.standing[team].get(from));
        }
        for (own, other) in self.fighters.iter_mut().zip(&mut source.fighters) {
            // The lane may still hold an earlier battle's damage.
            let unbanked = own[TAKEN].get(to);
            for field in 0..PLAIN_FIELDS {
                own[field].set(to, other[field].get(from));
            }
            for &field in uncommon {
                own[field].set(to, other[field].get(from));
            }
            other[TAKEN].set(from, unbanked);
        }
        for (own, other) in self.posts.iter_mut().zip(&source.posts) {
            for axis in axes(plan.uses.heights) {
                own.place[axis].set(to, other.place[axis].get(from));
            }
        }
        for (own, other) in self.surpluses.iter_mut().zip(&source.surpluses) {
            own.0.iter_mut().zip(&other.0).for_each(|(own, other)| own.set(to, other.get(from)));
        }
        for (own, other) in self.later_words.iter_mut().zip(&source.later_words) {
            own.set(to, other.get(from));
        }
        // The two rings stand at different ticks.
        let ledgers = self.fighters.len() + self.later_words.len();
        for back in 1..ring_len {
            let [own, other] = [self.tick, source.tick]
                .map(|tick| (tick.wrapping_sub(back) & (ring_len - 1)) * ledgers);
            for (own, other) in self.ring[own..][..ledgers].iter_mut().zip(&source.ring[other..]) {
                own.set(to, other.get(from));
            }
        }
    }
}
