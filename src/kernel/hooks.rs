//! Own formulas in the kernel: code stands in for the built-in initiative, or hit and damage.

use fearless_simd::Simd;

use super::code::{Code, Read, Registers, WIDTH, Writer, output};
use super::features::Features;
use super::fighter::Fighter;
use super::lanes::{Int, MOST_LANES, Mask, Word, lanes};
use super::lookup::Lookup;
use crate::dice::layout::MEMBER_BITS;
use crate::dice::{Keys, STRIKE_BITS};
use crate::model::limits::{INITIATIVE_DIE, MAX_SCORE};
use crate::model::{Action, Attribute, Compiled, Input, Ranges, Rounding, Rule, Side};

/// Each different blow is worked out for all lanes, so with more the general engine is as fast.
const MOST_BLOWS: usize = 6;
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
    pub fn of(scenario: &Compiled) -> Option<Self> {
        if scenario.rules().damage_rounding == Rounding::Carry
            || !scenario.differs_only_in_formulas()
        {
            return None;
        }
        // The four are at hand in every lane, whether they change or not.
        let (swings, is_touched) = (
            scenario.swings(),
            Vec::from_iter((0..scenario.laws().scales.len()).map(|it| it < FOUR)),
        );
        let everyone = Vec::from_iter(0..scenario.supers().len());
        let write = |action: Option<&Action>, code: &dyn Fn(Writer) -> Option<Code>| {
            let ranges = Ranges::new(scenario, &swings, action, &everyone);
            let code = code(Writer { scenario, ranges: &ranges, is_touched: &is_touched })?;
            let is_at_hand = code.reads.iter().all(|(_, read)| {
                !matches!(read, Read::Input(Input::Distance | Input::Allies | Input::Enemies))
            });
            is_at_hand.then_some(code)
        };
        let span = MAX_SCORE + INITIATIVE_DIE.end();
        let initiative = match scenario.laws().initiative {
            Rule::BuiltIn => None,
            _ => Some(write(None, &|writer| writer.small_initiative(span))?),
        };
        let (mut attacks, mut kinds) = (Vec::<&Action>::new(), Vec::new());
        for action in scenario.powers() {
            let kind =
                attacks.iter().position(|known| known.own == action.own).unwrap_or(attacks.len());
            attacks.extend((action.is_attack() && kind == attacks.len()).then_some(&**action));
            kinds.push([if action.is_attack() { kind as i16 } else { -1 }]);
        }
        if attacks.len() > MOST_BLOWS {
            return None;
        }
        let blows =
            attacks.into_iter().map(|attack| write(Some(attack), &|it| Some(it.blow(attack))));
        Some(Self { initiative, blows: blows.collect::<Option<_>>()?, kinds })
    }
}

/// What code says of a blow in each lane.
#[derive(Clone, Copy)]
pub struct Verdict<S: Simd> {
    pub hits: Mask<S>,
    pub damage: Word<S>,
}

/// A member in each lane, and its current scores.
type Party<S> = (Int<S>, [Int<S>; FOUR]);

pub struct Hooks<'a, S: Simd> {
    simd: S,
    formulas: &'a Formulas,
    kinds: Lookup<S, 1>,
    /// For each attribute, the halves of each member's starting score.
    starts: Vec<Lookup<S, 2>>,
    last_member: i16,
    /// For each blow, and last for initiative, so that constants are set only once.
    registers: Vec<Registers>,
    pub keys: Keys,
    lane_keys: [Word<S>; 2],
    round: Word<S>,
    /// `a` and `b`.
    parties: [Party<S>; 2],
    kind: Int<S>,
    hit_roll: Int<S>,
}

impl<'a, S: Simd> Hooks<'a, S> {
    pub fn new(simd: S, scenario: &'a Compiled, formulas: &'a Formulas, seed: u64) -> Self {
        let registers = formulas.blows.iter().chain(&formulas.initiative).map(|code| {
            let mut registers = Registers::new(code.registers);
            code.set_constants(&mut registers);
            registers
        });
        let starts = (0..scenario.laws().scales.len()).map(|attribute| {
            let scores = scenario.supers().iter().map(|member| member.start[attribute]);
            Lookup::new(simd, &Vec::from_iter(scores.map(|it| [it as i16, (it >> 16) as i16])))
        });
        let (zero, word) = (Int::splat(simd, 0), Word::splat(simd, 0));
        Self {
            simd,
            formulas,
            kinds: Lookup::new(simd, &formulas.kinds),
            starts: starts.collect(),
            last_member: scenario.supers().len() as i16 - 1,
            registers: registers.collect(),
            keys: Keys::new(seed),
            lane_keys: [word; 2],
            round: word,
            parties: [(zero, [zero; FOUR]); 2],
            kind: zero,
            hit_roll: zero,
        }
    }

    #[inline(always)]
    pub fn begin_round(&mut self, round: Word<S>, keys: [Word<S>; 2]) {
        (self.round, self.lane_keys) = (round, keys);
    }

    #[inline(always)]
    pub fn set(&mut self, side: Side, member: Int<S>, fighter: &Fighter<S>, uses: Features) {
        let party = &mut self.parties[side as usize];
        // A lane with no turn to take may name no member.
        party.0 = member.min(self.last_member);
        for (attribute, score) in party.1.iter_mut().enumerate() {
            *score = fighter.current(attribute, uses);
        }
    }

    #[inline(always)]
    pub fn set_power(&mut self, power: Int<S>) {
        [self.kind] = self.kinds.read(power);
    }

    #[inline(always)]
    pub fn has_initiative(&self) -> bool {
        self.formulas.initiative.is_some()
    }

    /// That of `a`, less the least that it can be.
    #[inline(always)]
    pub fn initiative(&mut self) -> Int<S> {
        let Some(code) = &self.formulas.initiative else { return self.kind };
        let place = self.formulas.blows.len();
        self.run(code, place);
        Word::load(self.simd, self.registers[place].whole(code, 0)).narrow()
    }

    /// For `a`'s power on `b`. `roll` is the built-in die, from 0.
    #[inline(always)]
    pub fn blow(&mut self, reached: Mask<S>, roll: Int<S>) -> Verdict<S> {
        let [mut hits, mut damage] = [Word::splat(self.simd, 0); 2];
        self.hit_roll = roll + 1;
        for (kind, code) in self.formulas.blows.iter().enumerate() {
            let uses_it = reached & self.kind.eq(kind as i16);
            if uses_it.any() {
                self.run(code, kind);
                let (registers, uses_it) = (&self.registers[kind], uses_it.widen());
                hits.assign(uses_it, Word::load(self.simd, registers.whole(code, output::HIT)));
                damage
                    .assign(uses_it, Word::load(self.simd, registers.whole(code, output::DAMAGE)));
            }
        }
        Verdict { hits: hits.ne(0).narrow(), damage }
    }

    #[inline(never)]
    fn run(&mut self, code: &Code, place: usize) {
        self.simd.vectorize(
            #[inline(always)]
            || self.fetch(code, place),
        );
        code.run(self.simd, lanes::<S>(), &mut self.registers[place]);
    }

    #[inline(always)]
    fn fetch(&mut self, code: &Code, place: usize) {
        let Registers { wholes, addresses, .. } = &mut self.registers[place];
        for &(register, read) in &code.reads {
            let values = match read {
                Read::Input(Input::Current(side, attribute)) => {
                    self.parties[side as usize].1[attribute].widen()
                }
                Read::Input(Input::Start(side, attribute)) => {
                    let [low, high] = self.starts[attribute].read(self.parties[side as usize].0);
                    Word::from_halves(low, high)
                }
                Read::Input(Input::Round) => self.round,
                Read::Input(Input::Strike) => Word::splat(self.simd, 1),
                Read::HitRoll => self.hit_roll.widen(),
                _ => unreachable!("such a scenario is left to the general engine"),
            };
            values.store(&mut wholes[register].0);
        }
        if code.rolls {
            // `Moment::turn` and `Moment::blow`, for all lanes.
            let [(a, _), (b, _)] = self.parties;
            let is_blow = i16::from(place < self.formulas.blows.len());
            (self.round << MEMBER_BITS | a.widen()).store(&mut addresses.moments[0]);
            ((b << STRIKE_BITS | 1) * is_blow).widen().store(&mut addresses.moments[1]);
            self.lane_keys[0].store(&mut addresses.keys[0]);
            self.lane_keys[1].store(&mut addresses.keys[1]);
        }
    }
}
