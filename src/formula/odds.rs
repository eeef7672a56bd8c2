//! Every value that a formula can give, each with its chance.

use std::rc::Rc;

use super::arithmetic::Op;
use super::fold::Folding;
use super::program::{Program, Step};
use super::throw::{Keep, Throw};

/// How many results one throw may have, and how many steps it may take to find them.
const MOST_RESULTS: u64 = 5_000;
const MOST_STEPS: u64 = 200_000;

/// Different values, each with its chance.
pub type Outcomes = Vec<(f64, f64)>;

/// Works out chances exactly, step by step. No two steps share a die, so a step's outcomes follow
/// from its operands' alone, and equal values merge: a sum of many dice has few.
pub struct Odds {
    /// How many more outcomes it may look at.
    pub work_left: usize,
    /// The throws that take long to work out.
    known: Vec<(Throw, Rc<Outcomes>)>,
}

impl Odds {
    pub fn new(work_left: usize) -> Self {
        Self { work_left, known: Vec::new() }
    }

    /// `None` if that is too much work.
    pub fn of<I: Copy>(
        &mut self,
        program: &Program<I>,
        read: impl Fn(I) -> f64,
        fold: impl Fn(&Folding<I>) -> f64,
    ) -> Option<Outcomes> {
        let mut all: Vec<Outcomes> = Vec::with_capacity(program.steps().len());
        for step in program.steps() {
            let mut found = Outcomes::new();
            match *step {
                Step::Constant(value) => found.push((value, 1.0)),
                Step::Input(input) => found.push((read(input), 1.0)),
                Step::Fold(ref folding) => found.push((fold(folding), 1.0)),
                Step::Apply(Op::Choose, [condition, yes, no]) => {
                    for &(holds, chance) in &all[condition] {
                        found.extend(scaled(&all[if holds == 0.0 { no } else { yes }], chance));
                    }
                }
                Step::Apply(op, operands) => {
                    let ways = self.ways(&all, &operands[..op.arity()])?;
                    found.extend(ways.map(|([x, y, z], chance)| (op.apply(x, y, z), chance)));
                }
                Step::Roll { die, operands, .. } => {
                    for ([x, y, _], chance) in self.ways(&all, &operands)? {
                        found.extend(scaled(self.throw(die.throw(x, y))?.as_ref(), chance));
                    }
                }
                Step::Lookup(ref chart, operands) => {
                    found.extend(self.ways(&all, &operands)?.map(|([row, column, _], chance)| {
                        (chart.get(row as usize, column as usize).unwrap_or_default(), chance)
                    }));
                }
            }
            found.sort_by(|one, other| one.0.total_cmp(&other.0));
            found.dedup_by(|next, kept| {
                kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
                next.0 == kept.0
            });
            self.spend(found.len())?;
            all.push(found);
        }
        all.pop()
    }

    /// Each combination of the operands' values. One that is named twice has one value.
    fn ways(
        &mut self,
        all: &[Outcomes],
        operands: &[usize],
    ) -> Option<impl Iterator<Item = ([f64; 3], f64)> + use<>> {
        let mut ways = vec![([0.0; 3], 1.0)];
        for (place, &operand) in operands.iter().enumerate() {
            if place > 0 && operand == operands[0] {
                ways.iter_mut().for_each(|(values, _)| values[place] = values[0]);
                continue;
            }
            self.spend(ways.len().checked_mul(all[operand].len())?)?;
            let more = ways.iter().flat_map(|&(mut values, chance)| {
                scaled(&all[operand], chance).map(move |(value, chance)| {
                    values[place] = value;
                    (values, chance)
                })
            });
            ways = more.collect();
        }
        Some(ways.into_iter())
    }

    fn throw(&mut self, throw: Throw) -> Option<Rc<Outcomes>> {
        let outcomes = match self.known.iter().find(|(known, _)| *known == throw) {
            Some((_, outcomes)) => outcomes.clone(),
            None => {
                let outcomes = Rc::new(results(throw)?);
                if matches!(throw, Throw::Dice { count: 2.., .. }) {
                    self.known.push((throw, outcomes.clone()));
                }
                outcomes
            }
        };
        self.spend(outcomes.len()).map(|()| outcomes)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }
}

fn scaled(outcomes: &Outcomes, by: f64) -> impl Iterator<Item = (f64, f64)> {
    outcomes.iter().map(move |&(value, chance)| (value, chance * by))
}

fn results(throw: Throw) -> Option<Outcomes> {
    let [least, most] = throw.extremes();
    let count = (most - least) as u64 + 1;
    let chances = match throw {
        _ if count == 1 => vec![1.0],
        _ if count > MOST_RESULTS => return None,
        Throw::Chance { percent } => vec![1.0 - percent / 100.0, percent / 100.0],
        Throw::Random { sides, .. } => sums(1, sides)?,
        Throw::Dice { count, sides, keep: Keep::All } => sums(count, sides)?,
        Throw::Dice { count: dice, sides, keep } => {
            let ways = u64::from(sides).checked_pow(dice).filter(|&ways| ways <= MOST_STEPS)?;
            let mut chances = vec![0.0; count as usize];
            for way in 0..ways as u32 {
                let mut faces =
                    Vec::from_iter((0..dice).map(|die| way / sides.pow(die) % sides + 1));
                chances[keep.sum(&mut faces) as usize - least as usize] += 1.0 / ways as f64;
            }
            chances
        }
    };
    Some((0..).map(|above| least + f64::from(above)).zip(chances).collect())
}

/// The chance of each sum, from the least.
fn sums(count: u32, sides: u32) -> Option<Vec<f64>> {
    let (mut chances, sides) = (vec![1.0], sides as usize);
    for _ in 0..count {
        if (chances.len() * sides) as u64 > MOST_STEPS {
            return None;
        }
        let mut next = vec![0.0; chances.len() + sides - 1];
        for (sum, chance) in chances.into_iter().enumerate() {
            next[sum..sum + sides].iter_mut().for_each(|more| *more += chance / sides as f64);
        }
        chances = next;
    }
    Some(chances)
}
