//! Own formulas in the kernel: code stands in for the built-in initiative, or hit and damage.

use fearless_simd::Simd;

use super::admission::{Game, Power};
use super::features::Features;
use super::fighter::Fighter;
use super::lookup::Lookup;
use super::pack::Pack;
use crate::engine::code::{BATCH, Code, HIT, Register, Registers, WIDTH, Writer};
use crate::engine::dice::layout::MEMBER_BITS;
use crate::engine::dice::{Keys, STRIKE_BITS};
use crate::engine::simd::lanes::{Int, MOST_LANES, Mask, Operand, Word, lanes};
use crate::model::limits::{INITIATIVE_DIE, MAX_SCORE};
use crate::model::program::{Input, Party, Rule, Supplied};
use crate::model::{Attribute, Compiled, Ranges, Side};

/// Each different blow is worked out for all lanes, so with more the general engine is as fast.
const MOST_BLOWS: usize = 6;
/// The output of an attack's one operation that has any: see [`Power::attack`].
const DAMAGE: usize = HIT + 1;
const FOUR: usize = Attribute::ALL.len();

const _: () = assert!(MOST_LANES <= WIDTH);

/// The code of a scenario that differs from the built-in game only in formulas.
pub struct Formulas {
    /// Its values span no more than the built-in ones.
    initiative: Option<Code>,
    blows: Vec<Code>,
    /// For each power, its place in `blows`, or -1 if it is friendly.
    kinds: Vec<[i16; 1]>,
}

impl Formulas {
    /// `None` if the kernel cannot play the scenario.
    pub fn of(scenario: &Compiled, game: &Game) -> Option<Self> {
        // The four are at hand in every lane, whether they change or not.
        let (swings, is_touched) = (
            scenario.swings(),
            Vec::from_iter((0..scenario.laws().scales.len()).map(|it| it < FOUR)),
        );
        let everyone = Vec::from_iter(0..scenario.seat_count());
        let write = |rule: Option<&Rule>, code: &dyn Fn(Writer) -> Option<Code>| {
            let ranges = Ranges::new(scenario, &swings, rule, &everyone);
            let (ranges, is_touched) = (&ranges, &is_touched);
            let code = code(Writer { scenario, ranges, is_touched, is_for_kernel: false })?;
            let is_at_hand = code.reads.iter().all(|(_, input)| {
                use Input::{Current, HitRoll, Round, Start, Strike};
                matches!(input, Current(..) | Start(..) | Round | Strike | HitRoll)
            });
            is_at_hand.then_some(code)
        };
        let span = MAX_SCORE + INITIATIVE_DIE.end();
        let initiative = match scenario.laws().initiative.as_ref() {
            Some(it) if Supplied::of(it) == Some(Supplied::Speed) => None,
            own => Some(write(None, &|writer| writer.small(own, span))?),
        };
        let (mut attacks, mut kinds) = (Vec::<&Power>::new(), Vec::new());
        for power in &game.powers {
            let is_attack = !power.attack.is_empty();
            let kind =
                attacks.iter().position(|it| it.attack == power.attack).unwrap_or(attacks.len());
            attacks.extend((is_attack && kind == attacks.len()).then_some(power));
            kinds.push([if is_attack { kind as i16 } else { -1 }]);
        }
        if attacks.len() > MOST_BLOWS {
            return None;
        }
        let blows = attacks.into_iter().map(|power| {
            write(Some(power.rule), &|writer| Some(writer.script(power.attack, &[]).code))
        });
        Some(Self { initiative, blows: blows.collect::<Option<_>>()?, kinds })
    }
}

/// What code says of a blow in each lane. Where there is no hit, there is no damage.
#[derive(Clone, Copy)]
pub struct Verdict<S: Simd> {
    pub hits: Mask<S>,
    pub damage: Word<S>,
}

/// A piece of code with registers of its own, so that its constants are set only once.
struct Hook<'a> {
    code: &'a Code,
    registers: Registers,
    /// Where it wants each of the four, of `a` and of `b`.
    scores: [[Option<u8>; FOUR]; 2],
    other_reads: Vec<(Register, Input)>,
}

pub struct Hooks<'a, S: Simd> {
    simd: S,
    initiative: Option<Hook<'a>>,
    /// Each member's in this round, less the least that it can be. Empty if it is the built-in one.
    pub initiatives: Vec<Int<S>>,
    blows: Vec<Hook<'a>>,
    kinds: Lookup<S, 1>,
    pub keys: Keys,
    scene: Scene<S>,
}

/// All that code can read, in each lane.
struct Scene<S: Simd> {
    /// For each attribute, the halves of each member's starting score.
    starts: Vec<Lookup<S, 2>>,
    last_member: i16,
    round: Word<S>,
    /// Of `a` and of `b`.
    members: [Int<S>; 2],
    scores: [[Int<S>; FOUR]; 2],
    power: Int<S>,
    /// The built-in die, from 0.
    hit_roll: Int<S>,
}

impl<'a, S: Simd> Hooks<'a, S> {
    pub fn new(simd: S, scenario: &'a Compiled, formulas: &'a Formulas, seed: u64) -> Self {
        let starts = (0..scenario.laws().scales.len()).map(|attribute| {
            let scores = scenario.cast().iter().map(|member| member.start[attribute]);
            Lookup::new(simd, &Vec::from_iter(scores.map(|it| [it as i16, (it >> 16) as i16])))
        });
        let (zero, word) = (Int::splat(simd, 0), Word::splat(simd, 0));
        Self {
            simd,
            initiative: formulas.initiative.as_ref().map(Hook::new),
            initiatives: vec![
                zero;
                formulas.initiative.as_ref().map_or(0, |_| scenario.seat_count())
            ],
            blows: formulas.blows.iter().map(Hook::new).collect(),
            kinds: Lookup::new(simd, &formulas.kinds),
            keys: Keys::new(seed),
            scene: Scene {
                starts: starts.collect(),
                last_member: scenario.cast().len() as i16 - 1,
                round: word,
                members: [zero; 2],
                scores: [[zero; FOUR]; 2],
                power: zero,
                hit_roll: zero,
            },
        }
    }

    #[inline(always)]
    pub fn begin_round(&mut self, pack: &Pack<S>, uses: Features) {
        self.scene.round = pack.round;
        for hook in &mut self.blows {
            hook.set_keys(pack.keys, 0);
        }
        let Some(hook) = &mut self.initiative else { return };
        // Code runs over a whole batch, so narrow vectors leave room for another member.
        let together = BATCH.div_ceil(lanes::<S>());
        for place in 0..together.min(self.initiatives.len()) {
            hook.set_keys(pack.keys, place * lanes::<S>());
        }
        for (group, initiatives) in self.initiatives.chunks_mut(together).enumerate() {
            for place in 0..initiatives.len() {
                let (member, row) = (group * together + place, place * lanes::<S>());
                let index = Int::splat(self.simd, member as i16);
                self.scene.set(Side::A, index, &pack.fighters[member], uses);
                hook.fetch(self.simd, &self.scene, Side::A, row);
            }
            hook.code.run(self.simd, initiatives.len() * lanes::<S>(), &mut hook.registers);
            for (place, initiative) in initiatives.iter_mut().enumerate() {
                *initiative = hook.output(self.simd, 0, place * lanes::<S>()).narrow();
            }
        }
    }

    #[inline(always)]
    pub fn set(&mut self, side: Side, member: Int<S>, fighter: &Fighter<S>, uses: Features) {
        self.scene.set(side, member, fighter, uses);
    }

    #[inline(always)]
    pub fn set_power(&mut self, power: Int<S>) {
        self.scene.power = power;
    }

    /// For `a`'s power on `b`, in the lanes where it is an attack. `roll` is the built-in die's.
    #[inline(always)]
    pub fn blow(&mut self, attacks: Mask<S>, roll: Int<S>) -> Verdict<S> {
        let (mut hits, mut damage) = (Int::splat(self.simd, 0), Word::splat(self.simd, 0));
        let is_one_kind = self.blows.len() == 1;
        self.scene.hit_roll = roll;
        for (kind, hook) in self.blows.iter_mut().enumerate() {
            let mut uses_it = attacks;
            if !is_one_kind {
                uses_it = uses_it & self.kinds.read(self.scene.power)[0].eq(kind as i16);
            }
            if uses_it.any() {
                hook.fetch(self.simd, &self.scene, Side::B, 0);
                hook.code.run(self.simd, lanes::<S>(), &mut hook.registers);
                hits.add_in(uses_it, hook.output(self.simd, HIT, 0).narrow());
                damage.add_in(uses_it.widen(), hook.output(self.simd, DAMAGE, 0));
            }
        }
        Verdict { hits: hits.gt(0), damage }
    }
}

impl<'a> Hook<'a> {
    fn new(code: &'a Code) -> Self {
        let (mut registers, mut scores) = (Registers::new(code.registers), [[None; FOUR]; 2]);
        code.set_constants(&mut registers);
        let mut other_reads = code.reads.clone();
        other_reads.retain(|&(register, read)| {
            let Input::Current(side, attribute) = read else { return true };
            scores[side as usize][attribute] = register.try_into().ok();
            scores[side as usize][attribute].is_none()
        });
        Self { code, registers, scores, other_reads }
    }

    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, output: usize, row: usize) -> Word<S> {
        Word::load(simd, &self.registers.whole(self.code, output)[row..])
    }

    #[inline(always)]
    fn set_keys<S: Simd>(&mut self, [low, high]: [Word<S>; 2], row: usize) {
        // A plain copy would go by way of the stack.
        (low | 0).store(&mut self.registers.addresses.keys[0][row..]);
        (high | 0).store(&mut self.registers.addresses.keys[1][row..]);
    }

    /// Fills in what it reads, from `row` on. `last` is `a` for initiative, and `b` for a blow.
    #[inline(always)]
    fn fetch<S: Simd>(&mut self, simd: S, scene: &Scene<S>, last: Side, row: usize) {
        let (wholes, addresses) = self.registers.fast();
        for side in 0..=last as usize {
            for (register, score) in self.scores[side].iter().zip(&scene.scores[side]) {
                if let Some(register) = *register {
                    Word::from_halves(*score, 0.like(*score))
                        .store(&mut wholes[usize::from(register)].0[row..]);
                }
            }
        }
        if self.code.rolls {
            // `Moment::turn` and `Moment::blow`, for all lanes.
            let [a, b] = scene.members;
            let blow = if last == Side::B { b << STRIKE_BITS | 1 } else { 0.like(b) };
            (scene.round << MEMBER_BITS | Word::from_halves(a, 0.like(a)))
                .store(&mut addresses.moments[0][row..]);
            Word::from_halves(blow, 0.like(b)).store(&mut addresses.moments[1][row..]);
        }
        if !self.other_reads.is_empty() {
            self.fetch_others(simd, scene, row);
        }
    }

    #[inline(never)]
    fn fetch_others<S: Simd>(&mut self, simd: S, scene: &Scene<S>, row: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                for &(register, read) in &self.other_reads {
                    scene.read(read).store(&mut self.registers.wholes[register].0[row..]);
                }
            },
        );
    }
}

impl<S: Simd> Scene<S> {
    #[inline(always)]
    fn set(&mut self, side: Side, member: Int<S>, fighter: &Fighter<S>, uses: Features) {
        self.members[side as usize] = member;
        for (attribute, score) in self.scores[side as usize].iter_mut().enumerate() {
            *score = fighter.current(attribute, uses);
        }
    }

    #[inline(always)]
    fn read(&self, read: Input) -> Word<S> {
        match read {
            Input::Current(side, at) => self.scores[usize::from(side != Party::A)][at].widen(),
            Input::Start(side, attribute) => {
                // A lane with no turn to take may name no member.
                let member = self.members[usize::from(side != Party::A)].min(self.last_member);
                let [low, high] = self.starts[attribute].read(member);
                Word::from_halves(low, high)
            }
            Input::Round => self.round,
            Input::Strike => 1.like(self.round),
            Input::HitRoll => (self.hit_roll + 1).widen(),
            _ => unreachable!("such a scenario is left to the general engine"),
        }
    }
}
