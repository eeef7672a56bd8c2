//! Every way that some dice can fall, each with its chance.

use std::rc::Rc;

use super::throw::{Keep, Throw};

/// How many results one throw may have, and how many steps it may take to find them.
const MOST_RESULTS: u64 = 5_000;
const MOST_STEPS: u64 = 200_000;

/// Each result of a throw, with its chance.
type Results = Rc<[(f64, f64)]>;

/// Stands in for dice. Whatever is worked out again after each [`Self::advance`] meets the next
/// combination of results, even if its later throws depend on its earlier ones.
#[derive(Default)]
pub struct Odds {
    /// For each throw so far, its results, and which of them has come up.
    throws: Vec<(Results, usize)>,
    /// Those that take long to work out.
    known: Vec<(Throw, Results)>,
    next: usize,
    /// Some throw had too many results to go through, so nothing found here holds.
    pub gave_up: bool,
}

impl Odds {
    pub fn roll(&mut self, throw: Throw) -> f64 {
        if self.next == self.throws.len() {
            let results = self.results(throw);
            self.throws.push((results, 0));
        }
        let (results, current) = &self.throws[self.next];
        self.next += 1;
        results[*current].0
    }

    fn results(&mut self, throw: Throw) -> Results {
        if let Some((_, results)) = self.known.iter().find(|(known, _)| *known == throw) {
            return results.clone();
        }
        let results = results(throw);
        self.gave_up |= results.is_none();
        let results = Results::from(results.unwrap_or(vec![(throw.extremes()[0], 1.0)]));
        if matches!(throw, Throw::Dice { count: 2.., .. }) {
            self.known.push((throw, results.clone()));
        }
        results
    }

    /// The chance of this combination.
    pub fn chance(&self) -> f64 {
        self.throws.iter().map(|(results, current)| results[*current].1).product()
    }

    /// False after the last combination.
    pub fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((results, current)) = self.throws.last_mut() {
            *current += 1;
            if *current < results.len() {
                return true;
            }
            self.throws.pop();
        }
        false
    }
}

fn results(throw: Throw) -> Option<Vec<(f64, f64)>> {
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
