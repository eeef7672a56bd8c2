//! A `where` over squads, which can also tell that a squad is lost before it is full.

use crate::Result;
use crate::formula::{Bounds, Fold, Folding, Formula, Program, Step, Type};
use crate::model::{Game, OfSquad};

/// Sums are rounded to so many parts of 1, so that the order of adding leaves no trace.
const GRAIN: f64 = 1e9;

/// Heroes are places in the list that it was made for.
#[derive(Clone, Debug)]
pub(crate) struct SquadRule {
    program: Program<OfSquad>,
    size: usize,
    /// Each hero's attributes.
    values: Vec<Vec<f64>>,
    /// For each group in the formula, what each hero brings to it, unless that depends on `a`.
    terms: Vec<Option<Vec<f64>>>,
    /// The attributes that are read of `a`, or in a group that reads `a`.
    personal: Option<Vec<usize>>,
}

fn reads_a(program: &Program<OfSquad>) -> bool {
    program.inputs().any(|input| matches!(input, OfSquad::A(_) | OfSquad::WhoA))
}

fn rounded(sum: f64) -> f64 {
    if sum.abs() < GRAIN { (sum * GRAIN).round() / GRAIN + 0.0 } else { sum }
}

impl SquadRule {
    pub fn new(game: &Game, formula: &Formula, size: usize, values: Vec<Vec<f64>>) -> Result<Self> {
        let program = game.bind_to_squad(formula, Type::Truth, true)?;
        let bodies = program.folds().map(|it| &it.body).filter(|body| reads_a(body));
        let of_a = program.inputs().filter(|input| matches!(input, OfSquad::A(_)));
        let inputs = of_a.chain(bodies.flat_map(Program::inputs));
        let attributes = inputs.filter_map(|input| match input {
            OfSquad::A(attribute) | OfSquad::Each(attribute) => Some(attribute),
            _ => None,
        });
        let personal = reads_a(&program).then_some(attributes.collect());
        let terms = program.folds().map(|it| (!reads_a(&it.body)).then(Vec::new)).collect();
        let mut rule = Self { program, size, values: Vec::new(), terms, personal };
        values.into_iter().for_each(|hero| _ = rule.add(hero));
        Ok(rule)
    }

    /// Adds a hero with these attributes to its list, and gives its place.
    pub fn add(&mut self, values: Vec<f64>) -> usize {
        let hero = self.values.len();
        self.values.push(values);
        let own = Vec::from_iter(self.program.folds().map(|it| self.term(it, [hero; 2], true)));
        for (terms, term) in self.terms.iter_mut().zip(own) {
            terms.iter_mut().for_each(|terms| terms.push(term));
        }
        hero
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn heroes(&self) -> usize {
        self.values.len()
    }

    pub fn allows(&self, squad: &[usize]) -> bool {
        self.may_allow(squad, &[])
    }

    /// For each group, the bounds of what one hero brings to it.
    pub(super) fn reach(&self, hero: usize) -> Vec<Bounds> {
        let of_group = |terms: &Option<Vec<f64>>| {
            terms.as_ref().map_or(Bounds::ANY, |terms| Bounds::exactly(terms[hero]))
        };
        self.terms.iter().map(of_group).collect()
    }

    /// False only if no heroes within the reach of the `rest` can make `some` a legal squad.
    pub(super) fn may_allow(&self, some: &[usize], rest: &[Bounds]) -> bool {
        let holds = |a: usize| {
            let group = |number: usize, it: &Folding<_>| {
                let term = |(place, &each): (usize, &usize)| match &self.terms[number] {
                    Some(terms) => terms[each],
                    None => self.term(it, [some[a], each], place == a),
                };
                let so_far = rounded(it.fold.of(some.iter().enumerate().map(term)));
                match self.size - some.len() {
                    0 => Bounds::exactly(so_far),
                    open => filled(it.fold, so_far, open as f64, rest[number]),
                }
            };
            self.bounds(&self.program, [some[a]; 2], true, group).most > 0.0
        };
        let members = if self.personal.is_some() { some.len() } else { some.len().min(1) };
        (0..members).all(holds)
    }

    /// Alike for any two sets of heroes that the same others make legal.
    pub(super) fn key(&self, some: &[usize]) -> Vec<u64> {
        let groups = self.program.folds().zip(&self.terms).filter_map(|(it, terms)| {
            let terms = terms.as_ref()?;
            Some(rounded(it.fold.of(some.iter().map(|&hero| terms[hero]))).to_bits())
        });
        let mut key = Vec::from_iter(groups.chain([some.len() as u64]));
        if let Some(attributes) = &self.personal {
            let of_hero = |&hero: &usize| {
                Vec::from_iter(attributes.iter().map(|&at| self.values[hero][at].to_bits()))
            };
            let mut members = Vec::from_iter(some.iter().map(of_hero));
            members.sort_unstable();
            key.extend(members.concat());
        }
        key
    }

    fn term(&self, group: &Folding<OfSquad>, heroes: [usize; 2], are_one: bool) -> f64 {
        self.bounds(&group.body, heroes, are_one, |_, _| Bounds::ANY).most
    }

    /// Exact where all that it reads is.
    fn bounds(
        &self,
        program: &Program<OfSquad>,
        [a, each]: [usize; 2],
        are_one: bool,
        group: impl Fn(usize, &Folding<OfSquad>) -> Bounds,
    ) -> Bounds {
        let (mut all, mut groups) = (Vec::<Bounds>::with_capacity(program.steps().len()), 0);
        for step in program.steps() {
            all.push(match step {
                Step::Constant(value) => Bounds::exactly(*value),
                Step::Input(input) => Bounds::exactly(match *input {
                    OfSquad::Size => self.size as f64,
                    OfSquad::A(attribute) => self.values[a][attribute],
                    OfSquad::Each(attribute) => self.values[each][attribute],
                    OfSquad::WhoA => 0.0,
                    OfSquad::WhoEach => f64::from(!are_one),
                }),
                Step::Apply(op, operands) => Bounds::of(*op, operands.map(|at| all[at])),
                Step::Lookup(chart, labels) => {
                    let [row, column] = labels.map(|at| all[at]);
                    let is_known = row.least == row.most && column.least == column.most;
                    let cell = chart.get(row.most as usize, column.most as usize);
                    cell.filter(|_| is_known)
                        .map_or_else(|| Bounds::of_chart(chart), Bounds::exactly)
                }
                Step::Fold(folding) => {
                    groups += 1;
                    group(groups - 1, folding)
                }
                Step::Roll { .. } => unreachable!("a formula of a squad rolls no dice"),
            });
        }
        all[all.len() - 1]
    }
}

/// The bounds of a group's value once its `open` places are taken by heroes who each bring `one`.
fn filled(fold: Fold, so_far: f64, open: f64, one: Bounds) -> Bounds {
    let one = if fold == Fold::Count && one == Bounds::ANY { Bounds::TRUTH } else { one };
    let [least, most] = [one.least, one.most].map(|end| match fold {
        Fold::Count | Fold::Sum => rounded((so_far + open * end).clamp(f64::MIN, f64::MAX)),
        Fold::Least => so_far.min(rounded(end)),
        Fold::Greatest => so_far.max(rounded(end)),
    });
    let is_whole = one.is_whole && so_far.fract() == 0.0;
    // Fractions may round the other way when they are added one by one.
    let slack = if is_whole { 0.0 } else { (open + 1.0) / GRAIN };
    Bounds { least: least - slack, most: most + slack, is_whole }
}
