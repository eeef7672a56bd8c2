//! Own formulas in the kernel: code stands in for the built-in initiative, or hit and damage.

use fearless_simd::Simd;

use super::admission::{Game, Power};
use super::features::Features;
use super::fighter::Fighter;
use super::lookup::Lookup;
use super::pack::Pack;
use crate::engine::code::{Code, Column, FOUR, HIT, InLanes, Register, Writer};
use crate::engine::dice::layout::MEMBER_BITS;
use crate::engine::dice::{Keys, STRIKE_BITS};
use crate::engine::simd::lanes::{Int, Mask, Operand, Word};
use crate::model::limits::{INITIATIVE_DIE, MAX_SCORE};
use crate::model::program::{Input, Party, Rule, Supplied};
use crate::model::{Compiled, Ranges};

/// Each different blow is worked out for all lanes, so with more the general engine is as fast.
const MOST_BLOWS: usize = 6;
/// The output of an attack's one operation that has any: see [`Power::attack`].
const DAMAGE: usize = HIT + 1;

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
            let code = code(Writer { scenario, ranges, is_touched, is_for_kernel: true })?;
            let is_at_hand = code.reads.iter().all(|(_, input)| {
                use Input::{HitRoll, Round, Start, Strike};
                matches!(input, Start(..) | Round | Strike | HitRoll)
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

struct Hook<'a, S: Simd> {
    code: InLanes<'a, S>,
    /// The registers of its first output, and of its last.
    outputs: [Register; 2],
}

/// Its code is run out of line, so that the copies of the kernel share it.
pub struct Hooks<'a, S: Simd> {
    simd: S,
    initiative: Option<Hook<'a, S>>,
    /// Each member's in this round, less the least that it can be. Empty if it is the built-in one.
    pub initiatives: Vec<Int<S>>,
    blows: Vec<Hook<'a, S>>,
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
    key: [Word<S>; 2],
    a: Part<S>,
    b: Part<S>,
    power: Int<S>,
    /// The built-in die, from 0.
    hit_roll: Int<S>,
}

/// `a` or `b`, in each lane.
#[derive(Clone, Copy)]
pub struct Part<S: Simd> {
    member: Int<S>,
    scores: [Int<S>; FOUR],
}

impl<S: Simd> Part<S> {
    #[inline(always)]
    pub fn new(member: Int<S>, fighter: &Fighter<S>, uses: Features) -> Self {
        let mut scores = [member; FOUR];
        for (attribute, score) in scores.iter_mut().enumerate() {
            *score = fighter.current(attribute, uses);
        }
        Self { member, scores }
    }
}

impl<'a, S: Simd> Hooks<'a, S> {
    pub fn new(simd: S, scenario: &'a Compiled, formulas: &'a Formulas, seed: u64) -> Self {
        let starts = (0..scenario.laws().scales.len()).map(|attribute| {
            let scores = scenario.cast().iter().map(|member| member.start[attribute]);
            Lookup::new(simd, &Vec::from_iter(scores.map(|it| [it as i16, (it >> 16) as i16])))
        });
        let (zero, word) = (Int::splat(simd, 0), Word::splat(simd, 0));
        let nobody = Part { member: zero, scores: [zero; FOUR] };
        Self {
            simd,
            initiative: formulas.initiative.as_ref().map(|code| Hook::new(simd, code)),
            initiatives: vec![
                zero;
                formulas.initiative.as_ref().map_or(0, |_| scenario.seat_count())
            ],
            blows: formulas.blows.iter().map(|code| Hook::new(simd, code)).collect(),
            kinds: Lookup::new(simd, &formulas.kinds),
            keys: Keys::new(seed),
            scene: Scene {
                starts: starts.collect(),
                last_member: scenario.cast().len() as i16 - 1,
                round: word,
                key: [word; 2],
                a: nobody,
                b: nobody,
                power: zero,
                hit_roll: zero,
            },
        }
    }

    #[inline(always)]
    pub fn begin_round(&mut self, pack: &Pack<S>, uses: Features) {
        (self.scene.round, self.scene.key) = (pack.round, pack.keys);
        if self.initiative.is_some() {
            self.roll_initiatives(&pack.fighters, uses);
        }
    }

    #[inline(never)]
    fn roll_initiatives(&mut self, fighters: &[Fighter<S>], uses: Features) {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let Self { simd, initiative: Some(hook), initiatives, scene, .. } = self else {
                    return;
                };
                let uses = Features { high_scores: true, ..uses };
                let mut member = Int::splat(*simd, 0);
                for (initiative, fighter) in initiatives.iter_mut().zip(fighters) {
                    hook.run(*simd, scene, &Part::new(member, fighter, uses), None);
                    *initiative = hook.output(*simd, 0).narrow();
                    member = member + 1;
                }
            },
        );
    }

    #[inline(always)]
    pub fn begin_turn(&mut self, actor: Part<S>, power: Int<S>) {
        (self.scene.a, self.scene.power) = (actor, power);
    }

    /// For the actor's power, in the lanes where it is an attack. `roll` is the built-in die's.
    #[inline(always)]
    pub fn blow(&mut self, target: Part<S>, attacks: Mask<S>, roll: Int<S>) -> Verdict<S> {
        (self.scene.b, self.scene.hit_roll) = (target, roll);
        let (mut hits, mut damage) = (Int::splat(self.simd, 0), Word::splat(self.simd, 0));
        let is_one_kind = self.blows.len() == 1;
        for (kind, hook) in self.blows.iter_mut().enumerate() {
            let mut uses_it = attacks;
            if !is_one_kind {
                uses_it = uses_it & self.kinds.read(self.scene.power)[0].eq(kind as i16);
            }
            if uses_it.any() {
                hook.run_for_blow(self.simd, &self.scene);
                let hit = Int::of_mask(uses_it) * hook.output(self.simd, HIT).narrow();
                let amount = hook.output(self.simd, DAMAGE) & Word::from_halves(hit, hit);
                (hits, damage) = (hits | hit, damage | amount);
            }
        }
        Verdict { hits: hits.has_bit(15), damage }
    }
}

impl<'a, S: Simd> Hook<'a, S> {
    fn new(simd: S, code: &'a Code) -> Self {
        Self {
            code: InLanes::new(simd, code),
            outputs: [code.wholes[0], code.wholes[code.wholes.len() - 1]],
        }
    }

    #[inline(always)]
    fn output(&self, simd: S, output: usize) -> Word<S> {
        Word::load(simd, &self.code.registers.wholes[self.outputs[output]].0)
    }

    #[inline(never)]
    fn run_for_blow(&mut self, simd: S, scene: &Scene<S>) {
        simd.vectorize(
            #[inline(always)]
            move || self.run(simd, scene, &scene.a, Some(&scene.b)),
        );
    }

    /// Initiative has no `b`.
    #[inline(always)]
    fn run(&mut self, simd: S, scene: &Scene<S>, a: &Part<S>, b: Option<&Part<S>>) {
        let (InLanes { code, registers, .. }, zero) = (&mut self.code, Int::splat(simd, 0));
        if !code.reads.is_empty() {
            scene.fetch(simd, code, &{ a.member }, &mut registers.wholes);
        }
        // `Moment::turn` and `Moment::blow`, for all lanes.
        let turn = scene.round << MEMBER_BITS | Word::from_halves(a.member, zero);
        if let Some(b) = b {
            let blow = Word::from_halves(b.member << STRIKE_BITS | 1, zero);
            self.code.run([a.scores, b.scores], &scene.key, [turn, blow]);
        } else {
            self.code.run([a.scores], &scene.key, [turn, 0.like(turn)]);
        }
    }
}

impl<S: Simd> Scene<S> {
    #[inline(never)]
    fn fetch(&self, simd: S, code: &Code, a: &Int<S>, columns: &mut [Column<i32>]) {
        simd.vectorize(
            #[inline(always)]
            || {
                for &(register, read) in &code.reads {
                    self.read(read, *a).store(&mut columns[register].0);
                }
            },
        );
    }

    #[inline(always)]
    fn read(&self, read: Input, a: Int<S>) -> Word<S> {
        match read {
            Input::Start(side, attribute) => {
                // A lane with no turn to take may name no member.
                let member = if side == Party::A { a } else { self.b.member };
                let [low, high] = self.starts[attribute].read(member.min(self.last_member));
                Word::from_halves(low, high)
            }
            Input::Round => self.round,
            Input::Strike => 1.like(self.round),
            Input::HitRoll => (self.hit_roll + 1).widen(),
            _ => unreachable!("such a scenario is left to the general engine"),
        }
    }
}
