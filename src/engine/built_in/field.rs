//! All that a round needs, and the loop that plays rounds until the battles run out.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;

use super::constants::{LaneRules, Member};
use super::counting::Counter;
use super::features::Features;
use super::fighter::DOWN;
use super::hooks::Hooks;
use super::lane_compaction::Compaction;
use super::lookup::Lookup;
use super::pack::Pack;
use super::plan::{KernelPlan, POWER_COLUMNS};
use super::schedule::Schedule;
use crate::engine::dice::layout::{self, BLOCK_WORDS};
use crate::engine::simd::lanes::{Int, Real, Word};
use crate::engine::simd::sorting::RUN;
use crate::engine::simd::streams::Block;
use crate::engine::tally::{Bout, Detail, Tally};
use crate::model::Team;

/// `DUEL` tells the compiler that there are two supers, which unrolls every loop over them.
/// `SCOPE` tells it which features to leave out: see [`scope`](super::features::scope).
pub struct Field<'a, S: Simd, const DUEL: bool, const SCOPE: u8> {
    pub simd: S,
    pub plan: &'a KernelPlan<'a>,
    pub powers: Lookup<S, POWER_COLUMNS>,
    pub rules: LaneRules<S>,
    pub members: Vec<Member<S>>,

    /// The pack that is playing, on loan from the tiers.
    pub pack: Pack<S>,
    /// The usual words of this round, or of a few rounds if they are short.
    pub blocks: Vec<Block<S>>,
    /// The words against further targets of the super whose key is `area_key`.
    pub area_blocks: Vec<Block<S>>,
    pub area_key: Word<S>,
    /// The byte that this round's member indices are XORed with.
    pub salt: Int<S>,
    pub duel_gap: Real<S>,
    pub duel_gap_squared: Real<S>,

    /// This round's keys, highest first, and then `DOWN` to the end of a [`RUN`].
    pub order: Vec<Word<S>>,
    /// The keys and squared distances of the team that this turn is aimed at.
    pub candidates: Vec<(Word<S>, Real<S>)>,
    pub counter: Counter<'a>,
    pub hooks: Option<Box<Hooks<'a, S>>>,
}

impl<'a, S: Simd, const DUEL: bool, const SCOPE: u8> Field<'a, S, DUEL, SCOPE> {
    pub fn new(
        simd: S,
        plan: &'a KernelPlan<'a>,
        seed: u64,
        bouts: &'a [&'a Bout],
        detail: Detail,
    ) -> Self {
        let supers = plan.scenario.supers.len();
        // A duel needs no scratch, and in a short batch each allocation shows.
        let larger_team = if DUEL { 0 } else { plan.larger_team };
        let (zero, word) = (Int::splat(simd, 0), Word::splat(simd, 0));
        Self {
            simd,
            plan,
            powers: Lookup::new(simd, &plan.powers),
            rules: LaneRules::new(simd, plan),
            members: (0..supers).map(|member| Member::new(simd, plan, member)).collect(),
            pack: Pack::without_supers(simd, seed),
            blocks: vec![[word; BLOCK_WORDS]; layout::words_a_round(supers).div_ceil(BLOCK_WORDS)],
            area_blocks: vec![[word; BLOCK_WORDS]; larger_team.div_ceil(BLOCK_WORDS)],
            area_key: word,
            salt: zero,
            duel_gap: word.as_real(),
            duel_gap_squared: word.as_real(),
            order: vec![
                Word::splat(simd, DOWN);
                if DUEL { 0 } else { supers.next_multiple_of(RUN) }
            ],
            candidates: vec![(word, word.as_real()); larger_team],
            counter: Counter::new(plan, bouts, detail),
            hooks: plan.formulas.as_ref().map(|it| Hooks::new(simd, plan.battle, it, seed).into()),
        }
    }

    #[inline(always)]
    pub fn supers(&self) -> usize {
        if DUEL { 2 } else { self.pack.fighters.len() }
    }

    #[inline(always)]
    pub fn uses(&self) -> Features {
        self.plan.uses.within(SCOPE, DUEL)
    }

    #[inline(always)]
    pub fn members(&self, team: Team) -> Range<usize> {
        let size_of_a = if DUEL { 1 } else { self.plan.size_of_a };
        if team == Team::A { 0..size_of_a } else { size_of_a..self.supers() }
    }

    /// A tally for each bout, or `None` if `stop` was raised.
    #[inline(always)]
    pub fn play(
        mut self,
        mut tiers: Compaction<S>,
        mut schedule: Schedule,
        stop: &AtomicBool,
    ) -> Option<Vec<Tally>> {
        while let Some(tier) = tiers.next(!schedule.is_over()) {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            std::mem::swap(&mut self.pack, &mut tiers.packs[tier]);
            loop {
                // If it can see this test, the compiler makes a copy of the rounds for each answer.
                if std::hint::black_box(tier) == 0 {
                    self.fill_lanes(&mut schedule);
                }
                self.play_block();
                // A duel has only one pack, which need not go back after every block.
                if !DUEL || schedule.is_over() || stop.load(Ordering::Relaxed) {
                    break;
                }
            }
            std::mem::swap(&mut self.pack, &mut tiers.packs[tier]);
            if !DUEL {
                tiers.settle(self.plan);
            }
        }
        Some(self.counter.finish(&mut tiers.packs))
    }

    /// A round, or as many as share a block of dice. Battles start only where a block does, so
    /// all lanes read the same word of theirs.
    #[inline(always)]
    fn play_block(&mut self) {
        let (words_a_round, were_playing) =
            (layout::words_a_round(self.supers()), self.pack.playing);
        let first_block = (self.pack.round * words_a_round as i32) >> BLOCK_WORDS.ilog2();
        for (later, block) in self.blocks.iter_mut().enumerate() {
            self.pack.streams.fill(block, &(first_block + later as i32));
        }
        for first_word in (0..BLOCK_WORDS).step_by(words_a_round) {
            self.play_round(first_word);
        }
        self.counter.keep_up(self.supers(), &mut self.pack);
        let ended = were_playing & !self.pack.playing;
        if ended.any() {
            if DUEL {
                self.mark_fallen_duellists();
            }
            self.counter.count_endings(ended, &mut self.pack);
        }
    }
}
