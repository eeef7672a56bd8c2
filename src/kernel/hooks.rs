//! Own formulas in the kernel: code stands in for the built-in initiative, or hit and damage.

use fearless_simd::Simd;

use super::code::{Addresses, Code, Read, Values, WIDTH, Writer, output};
use super::features::Features;
use super::fighter::Fighter;
use super::lanes::{Int, MOST_LANES, Mask, Word, lanes};
use super::lookup::Lookup;
use crate::dice::{Keys, Moment};
use crate::model::limits::{INITIATIVE_DIE, MAX_SCORE};
use crate::model::{Action, Attribute, Compiled, Input, Ranges, Rounding, Rule, Side};

/// Each different blow is worked out for all lanes, so with more the general engine is as fast.
const MOST_BLOWS: usize = 6;
const FOUR: usize = Attribute::ALL.len();

const _: () = assert!(MOST_LANES <= WIDTH);

/// The code of a scenario that differs from the built-in game only in formulas.
pub struct Formulas {
    /// Its values are whole, and span no more than the built-in ones.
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
        let write = |action: Option<&Action>, code: &dyn Fn(Writer) -> Code| {
            let ranges = Ranges::new(scenario, &swings, action, &everyone);
            let code = code(Writer { scenario, ranges: &ranges, is_touched: &is_touched });
            let is_at_hand = code.reads().all(|(_, read)| {
                !matches!(read, Read::Input(Input::Distance | Input::Allies | Input::Enemies))
            });
            is_at_hand.then_some(code)
        };
        let initiative = match scenario.laws().initiative {
            Rule::BuiltIn => None,
            _ => Some(write(None, &|writer| writer.initiative()).filter(|code| {
                let bounds = code.bounds[0];
                bounds.is_whole
                    && bounds.most - bounds.least < f64::from(MAX_SCORE + INITIATIVE_DIE.end())
            })?),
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
            attacks.into_iter().map(|attack| write(Some(attack), &|writer| writer.blow(attack)));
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
    scenario: &'a Compiled,
    formulas: &'a Formulas,
    kinds: Lookup<S, 1>,
    /// For each blow, and last for initiative. Constants are filled in once.
    registers: Vec<Vec<Values>>,
    addresses: Addresses,
    pub keys: Keys,
    rounds: [u32; MOST_LANES],
    /// `a` and `b`.
    parties: [Party<S>; 2],
    kind: Int<S>,
    hit_roll: Int<S>,
}

impl<'a, S: Simd> Hooks<'a, S> {
    pub fn new(simd: S, scenario: &'a Compiled, formulas: &'a Formulas, seed: u64) -> Self {
        let registers = formulas.blows.iter().chain(&formulas.initiative).map(|code| {
            let mut registers = vec![Values([0.0; WIDTH]); code.lines.len()];
            code.constants().for_each(|(register, value)| registers[register].0 = [value; WIDTH]);
            registers
        });
        let zero = Int::splat(simd, 0);
        Self {
            simd,
            scenario,
            formulas,
            kinds: Lookup::new(simd, &formulas.kinds),
            registers: registers.collect(),
            addresses: Addresses::default(),
            keys: Keys::new(seed),
            rounds: [0; MOST_LANES],
            parties: [(zero, [zero; FOUR]); 2],
            kind: zero,
            hit_roll: zero,
        }
    }

    #[inline(always)]
    pub fn begin_round(&mut self, round: &Word<S>, keys: &[[u32; WIDTH]; 2]) {
        let (low, high) = round.halves();
        for lane in 0..lanes::<S>() {
            self.rounds[lane] = u32::from(low.get(lane) as u16) | (high.get(lane) as u32) << 16;
        }
        self.addresses.keys = *keys;
    }

    #[inline(always)]
    pub fn set(&mut self, side: Side, member: Int<S>, fighter: &Fighter<S>, uses: Features) {
        let party = &mut self.parties[side as usize];
        party.0 = member;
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
    #[inline(never)]
    pub fn initiative(&mut self) -> Int<S> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (mut initiative, place) = (self.kind, self.formulas.blows.len());
                let Some(code) = &self.formulas.initiative else { return initiative };
                self.run(code, place, false);
                let values = &self.registers[place][code.outputs[0]].0;
                for (lane, value) in values[..lanes::<S>()].iter().enumerate() {
                    initiative.set(lane, low_bits(value - code.bounds[0].least) as i16);
                }
                initiative
            },
        )
    }

    /// For `a`'s power on `b`. `roll` is the built-in die, from 0.
    #[inline(never)]
    pub fn blow(&mut self, reached: Mask<S>, roll: Int<S>) -> Verdict<S> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                // Whether it hits, and the halves of its damage.
                let mut all = [Int::splat(self.simd, 0); 3];
                self.hit_roll = roll + 1;
                for (kind, code) in self.formulas.blows.iter().enumerate() {
                    let (uses_it, mut these) = (reached & self.kind.eq(kind as i16), all);
                    if !uses_it.any() {
                        continue;
                    }
                    self.run(code, kind, true);
                    let hits = &self.registers[kind][code.outputs[output::HIT]].0;
                    let amounts = &self.registers[kind][code.outputs[output::DAMAGE]].0;
                    for lane in 0..lanes::<S>() {
                        these[0].set(lane, low_bits(hits[lane]) as i16);
                        these[1].set(lane, low_bits(amounts[lane]) as i16);
                        these[2].set(lane, (low_bits(amounts[lane]) >> 16) as i16);
                    }
                    for (all, these) in all.iter_mut().zip(these) {
                        all.assign(uses_it, these);
                    }
                }
                Verdict { hits: all[0].ne(0), damage: Word::from_halves(all[1], all[2]) }
            },
        )
    }

    #[inline(always)]
    fn run(&mut self, code: &Code, place: usize, is_blow: bool) {
        let (registers, rows) = (&mut self.registers[place], lanes::<S>());
        for (register, read) in code.reads() {
            let values = &mut registers[register].0[..rows];
            let scores = match read {
                Read::Input(Input::Current(side, attribute)) => {
                    self.parties[side as usize].1[attribute]
                }
                Read::Input(Input::Start(side, attribute)) => {
                    for (lane, value) in values.iter_mut().enumerate() {
                        // A lane with no turn to take may name no member.
                        let supers = self.scenario.supers();
                        let member = supers.get(self.parties[side as usize].0.get(lane) as usize);
                        *value = member.unwrap_or(&supers[0]).start[attribute].into();
                    }
                    continue;
                }
                Read::Input(Input::Round) => {
                    values
                        .iter_mut()
                        .zip(self.rounds)
                        .for_each(|(value, round)| *value = round.into());
                    continue;
                }
                Read::Input(Input::Strike) => Int::splat(self.simd, 1),
                Read::HitRoll => self.hit_roll,
                _ => unreachable!("such a scenario is left to the general engine"),
            };
            for (lane, value) in values.iter_mut().enumerate() {
                *value = scores.get(lane).into();
            }
        }
        let [(a, _), (b, _)] = &self.parties;
        for lane in 0..if code.rolls { rows } else { 0 } {
            let turn = Moment::turn(self.rounds[lane], (a.get(lane) as u8).into());
            let moment = if is_blow { turn.blow(1, (b.get(lane) as u8).into()) } else { turn };
            [self.addresses.moments[0][lane], self.addresses.moments[1][lane]] = moment.0;
        }
        code.run(rows, registers, &self.addresses);
    }
}

/// A whole number below 2^31. A cast would check each lane's range, one by one.
#[inline(always)]
fn low_bits(whole: f64) -> i32 {
    (whole + (3_u64 << 51) as f64).to_bits() as i32
}
