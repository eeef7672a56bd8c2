//! The state of all lanes, and the loop that keeps them full of battles.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;

use super::constants::{LaneRules, Member};
use super::counting::Counter;
use super::dice::{Block, Streams, split};
use super::fighter::*;
use super::lanes::{Int, LanesIn, Mask, Real, lanes};
use super::lookup::Lookup;
use super::plan::{Features, Plan};
use crate::dice::layout::{self, BLOCK_WORDS};
use crate::model::{Formation, Team};
use crate::tally::{Detail, Tally};

/// `DUEL` tells the compiler that there are two supers, which unrolls every loop over them.
/// `PLAIN` tells it that the plan uses no more than [`Features::plain`].
pub struct Field<'a, S: Simd, const DUEL: bool, const PLAIN: bool> {
    pub simd: S,
    pub plan: &'a Plan<'a>,
    pub powers: Lookup<S, 6>,
    pub rules: LaneRules<S>,
    pub members: Vec<Member<S>>,

    pub streams: Streams<S>,
    /// The usual words of this round, or of a few rounds if they are short.
    pub blocks: Vec<Block<S>>,
    /// The rolls against further targets of the super whose key is `area_key`.
    pub area_blocks: Vec<Block<S>>,
    pub area_key: Int<S>,
    pub salt: Int<S>,
    pub duel_gap_squared: Real<S>,

    pub fighters: Vec<Fighter<S>>,
    /// This round's keys, highest first.
    pub order: Vec<Int<S>>,
    /// Scratch for finding the nearest: each candidate's key and squared distance.
    pub candidates: Vec<(Int<S>, Real<S>)>,
    /// For each member, its ledger's words after the first.
    pub later_words: Vec<Int<S>>,
    /// Past ledgers, by member, word and `tick`.
    pub ring: Vec<Int<S>>,

    /// Rounds played by the field as a whole, so the same in every lane.
    pub tick: usize,
    pub round: Int<S>,
    pub standing: [Int<S>; 2],
    /// The lanes whose battle is not over.
    pub playing: Mask<S>,
    pub counter: Counter<'a>,
}

impl<'a, S: Simd, const DUEL: bool, const PLAIN: bool> Field<'a, S, DUEL, PLAIN> {
    pub fn new(
        simd: S,
        plan: &'a Plan<'a>,
        seed: u64,
        battles: &Range<u64>,
        detail: Detail,
    ) -> Self {
        let (supers, zero) = (plan.scenario.supers().len(), Int::splat(simd, 0));
        let larger_team = plan.size_of_a.max(supers - plan.size_of_a);
        Self {
            simd,
            plan,
            powers: Lookup::new(simd, &plan.powers),
            rules: LaneRules::new(simd, plan),
            members: (0..supers).map(|member| Member::new(simd, plan, member)).collect(),
            streams: Streams::new(simd, seed),
            blocks: vec![[zero; BLOCK_WORDS]; layout::words_a_round(supers).div_ceil(BLOCK_WORDS)],
            area_blocks: vec![[zero; BLOCK_WORDS]; larger_team.div_ceil(BLOCK_WORDS)],
            area_key: zero,
            salt: zero,
            duel_gap_squared: zero.as_real(),
            fighters: vec![Fighter::nobody(simd); supers],
            order: vec![zero; supers],
            candidates: vec![(zero, zero.as_real()); larger_team],
            later_words: vec![zero; supers * (plan.ledger.words() - 1)],
            ring: vec![zero; plan.ledger.ring_len * supers * plan.ledger.words()],
            tick: 0,
            round: zero,
            standing: [zero; 2],
            playing: zero.ne(0),
            counter: Counter::new(plan, battles, detail),
        }
    }

    #[inline(always)]
    pub fn supers(&self) -> usize {
        if DUEL { 2 } else { self.fighters.len() }
    }

    #[inline(always)]
    pub fn uses(&self) -> Features {
        if PLAIN { Features::plain(DUEL) } else { self.plan.uses }
    }

    #[inline(always)]
    pub fn members(&self, team: Team) -> Range<usize> {
        let size_of_a = if DUEL { 1 } else { self.plan.size_of_a };
        if team == Team::A { 0..size_of_a } else { size_of_a..self.supers() }
    }

    /// `None` if `stop` was raised.
    #[inline(always)]
    pub fn play(mut self, mut battles: Range<u64>, stop: &AtomicBool) -> Option<Tally> {
        let words_a_round = layout::words_a_round(self.supers());
        let (all_lanes, mut occupied) = ((1 << lanes::<S>()) - 1, 0);
        while !stop.load(Ordering::Relaxed) {
            let playing = self.playing.bits();
            if occupied & !playing != 0 {
                let ended = Mask::from_bits(self.simd, occupied & !playing);
                let fighters = &mut self.fighters[..if DUEL { 2 } else { self.order.len() }];
                self.counter.count_endings(
                    ended,
                    &self.streams,
                    &self.round,
                    &self.standing,
                    fighters,
                );
            }
            occupied = playing;
            for (lane, battle) in LanesIn(all_lanes & !playing).zip(&mut battles) {
                self.streams.set_battle(lane, battle);
                occupied |= 1 << lane;
            }
            if occupied == 0 {
                return Some(self.counter.finish(&mut self.fighters));
            }
            if occupied != playing {
                self.begin_battles(Mask::from_bits(self.simd, occupied & !playing));
            }

            // Battles start only where a block does, so all lanes read the same word of theirs.
            let first_block = (self.round * words_a_round as i32).shift_down(BLOCK_WORDS.ilog2());
            for (later, block) in self.blocks.iter_mut().enumerate() {
                self.streams.fill(block, &(first_block + later as i32));
            }
            for first_word in (0..BLOCK_WORDS).step_by(words_a_round) {
                self.play_round(first_word);
            }
        }
        None
    }

    #[inline(always)]
    fn begin_battles(&mut self, fresh: Mask<S>) {
        let (plan, supers, uses) = (self.plan, self.supers(), self.uses());
        self.playing = self.playing | fresh;
        self.round.assign(fresh, 0);
        for team in Team::BOTH {
            let size = self.members(team).len() as i32;
            self.standing[team as usize].assign(fresh, size);
        }
        for member in 0..supers {
            let fighter = &mut self.fighters[member];
            let Member { starting_scores: scores, place, .. } = &self.members[member];
            for attribute in 0..4 {
                fighter[attribute].assign(fresh, scores[attribute]);
            }
            for axis in 0..3 {
                fighter[X + axis].assign(fresh, place[axis]);
            }
            for field in [MISSING, LEDGER, KEY] {
                fighter[field].assign(fresh, 0);
            }
            if uses.base_scores() {
                fighter[CARRIED].assign(fresh, 0);
                for attribute in 0..4 {
                    fighter[BASE + attribute].assign(fresh, scores[attribute]);
                }
            }
        }
        for word in &mut self.later_words {
            word.assign(fresh, 0);
        }
        self.measure_duel_gap();
        if !DUEL && plan.rules.formation == Formation::Shuffled {
            self.shuffle_places(fresh);
        }
    }

    #[inline(always)]
    fn shuffle_places(&mut self, fresh: Mask<S>) {
        let mut block = [self.round; BLOCK_WORDS];
        for member in 0..self.supers() {
            if member % BLOCK_WORDS == 0 {
                let number = layout::FORMATION_BLOCK as usize + member / BLOCK_WORDS;
                self.streams.fill(&mut block, &Int::splat(self.simd, number as i32));
            }
            let first = self.members(self.plan.scenario.team_of(member)).start;
            let (drawn, _) = split(block[member % BLOCK_WORDS], (member - first + 1) as i32);
            let (earlier, rest) = self.fighters[first..].split_at_mut(member - first);
            for (position, other) in earlier.iter_mut().enumerate() {
                let swapped = fresh & drawn.eq(position as i32);
                for axis in [X, Y, Z] {
                    rest[0][axis].swap_in(swapped, &mut other[axis]);
                }
            }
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
}
