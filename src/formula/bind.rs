//! From a formula to a program: names are looked up, and types checked.

use std::sync::Arc;

use super::arithmetic::{MOST_EXPONENT, Op};
use super::fold::{Fold, Folding};
use super::program::{Aside, Caption, Program, Step};
use super::syntax::{Formula, Node, Term};
use super::table::Chart;
use super::throw::Die;
use super::types::Type;
use crate::diagnostic::Problem;

/// What a name stands for.
pub enum Meaning<I> {
    Constant(f64),
    /// Known before the battle, though not when the formula is bound.
    Fixed(I),
    Varying(I),
}

/// What a formula may read.
pub trait Scope {
    type Input: Copy;

    fn name(&mut self, name: &str) -> Result<(Meaning<Self::Input>, Type), Problem>;

    fn table(&self, name: &str) -> Result<Arc<Chart>, Problem>;

    /// Every label, in order. A label's number is its place here.
    fn labels(&self) -> &[String];

    fn allow_dice(&self) -> Result<(), Problem>;

    /// Begins the body of a fold, and gives the input that reads the size of its group.
    fn enter_group(&mut self, name: &str) -> Result<Self::Input, Problem> {
        Err(Problem::new(format!("the group `{name}` is not available before the battle"))
            .help("for a bonus that depends on the team, write an `aura`"))
    }

    fn leave_group(&mut self) {}
}

impl Formula {
    /// `key` is what it is written under. Its dice take their addresses from that, so that no
    /// change to another formula moves them.
    pub fn bind<S: Scope>(
        &self,
        key: &str,
        wanted: Option<Type>,
        scope: &mut S,
    ) -> Result<Program<S::Input>, Problem> {
        let mut binder =
            Binder { formula: self, key, scope, types: Vec::new(), known: Vec::new(), dice: 0 };
        let mut steps = Vec::with_capacity(self.nodes().len());
        for node in self.nodes() {
            let bound = binder.step(node);
            let (step, kind, known) =
                bound.map_err(|problem| self.blame_part(problem, node.range.clone()))?;
            steps.push(step);
            binder.types.push(kind);
            binder.known.push(known);
        }
        let last = steps.len() - 1;
        wanted.map_or(Ok(()), |wanted| binder.require(last, &wanted))?;
        let is_fixed = binder.known[last] != Known::InBattle;
        let (constant, types) = (binder.known[last].value(), binder.types);
        let caption =
            Caption { key: key.to_owned(), formula: self.clone(), types, constant, is_fixed };
        Ok(Program { steps: steps.into(), caption: Aside(caption.into()) })
    }
}

/// When a step's value is known.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Now(f64),
    BeforeBattle,
    InBattle,
}

impl Known {
    fn value(self) -> Option<f64> {
        if let Self::Now(value) = self { Some(value) } else { None }
    }
}

struct Binder<'a, S> {
    formula: &'a Formula,
    key: &'a str,
    scope: &'a mut S,
    types: Vec<Type>,
    known: Vec<Known>,
    dice: u32,
}

type Bound<I> = Result<(Step<I>, Type, Known), Problem>;

impl<S: Scope> Binder<'_, S> {
    fn step(&mut self, node: &Node) -> Bound<S::Input> {
        let constant = |value, kind| Ok((Step::Constant(value), kind, Known::Now(value)));
        match &node.term {
            Term::Number(number) => constant(*number, Type::Number),
            Term::Truth(truth) => constant((*truth).into(), Type::Truth),
            Term::Label(word) => match self.scope.labels().binary_search(word) {
                Ok(label) => constant(label as f64, Type::Label([label].into())),
                Err(_) => Err(Problem::unknown(["label", "labels"], word, self.scope.labels())),
            },
            Term::Name(name) => match self.scope.name(name)? {
                (Meaning::Constant(value), kind) => constant(value, kind),
                (Meaning::Fixed(input), kind) => {
                    Ok((Step::Input(input), kind, Known::BeforeBattle))
                }
                (Meaning::Varying(input), kind) => Ok((Step::Input(input), kind, Known::InBattle)),
            },
            Term::Lookup { table, labels } => self.lookup(table, *labels, node.operands),
            Term::Apply(op) => {
                let kind = self.check(*op, node.operands)?;
                let operands = &node.operands[..op.arity()];
                let known = self.known(operands, |[x, y, z]| op.apply(x, y, z));
                Ok((Step::Apply(*op, node.operands), kind, known))
            }
            Term::Roll(die) => self.roll(*die, node.operands),
            Term::Fold { fold, group, body } => {
                let wanted = if *fold == Fold::Count { Type::Truth } else { Type::Number };
                let group = self.scope.enter_group(group)?;
                let body = body.bind(self.key, Some(wanted), self.scope);
                self.scope.leave_group();
                let folding = Folding { fold: *fold, group, body: body? };
                Ok((Step::Fold(folding.into()), Type::Number, Known::InBattle))
            }
        }
    }

    fn known(&self, operands: &[usize], value: impl FnOnce([f64; 3]) -> f64) -> Known {
        let mut values = [0.0; 3];
        let mut latest = None;
        for (slot, &operand) in values.iter_mut().zip(operands) {
            match self.known[operand] {
                Known::Now(value) => *slot = value,
                Known::BeforeBattle => latest = Some(Known::BeforeBattle),
                Known::InBattle => return Known::InBattle,
            }
        }
        latest.unwrap_or_else(|| Known::Now(value(values)))
    }

    /// The type of the result.
    fn check(&self, op: Op, [x, y, z]: [usize; 3]) -> Result<Type, Problem> {
        let all = |wanted: Type| {
            [x, y, z][..op.arity()].iter().try_for_each(|&operand| self.require(operand, &wanted))
        };
        match op {
            Op::Not | Op::And | Op::Or => all(Type::Truth).map(|()| Type::Truth),
            Op::Less | Op::AtMost | Op::Greater | Op::AtLeast => {
                all(Type::Number).map(|()| Type::Truth)
            }
            Op::Equal | Op::Unequal => self.check_comparable(x, y).map(|()| Type::Truth),
            Op::Choose => {
                self.require(x, &Type::Truth)?;
                self.require(z, &self.types[y])?;
                Ok(match (&self.types[y], &self.types[z]) {
                    (Type::Label(one), Type::Label(other)) => {
                        let more = other.iter().filter(|label| !one.contains(label));
                        Type::Label(one.iter().chain(more).copied().collect())
                    }
                    (kind, _) => kind.clone(),
                })
            }
            Op::Power => all(Type::Number).and(self.check_exponent(y)).map(|()| Type::Number),
            _ => all(Type::Number).map(|()| Type::Number),
        }
    }

    fn check_comparable(&self, x: usize, y: usize) -> Result<(), Problem> {
        self.require(y, &self.types[x])?;
        let (Type::Label(one), Type::Label(other)) = (&self.types[x], &self.types[y]) else {
            return Ok(());
        };
        if one.iter().any(|label| other.contains(label)) {
            return Ok(());
        }
        let (wide, narrow, labels) =
            if one.len() >= other.len() { (x, y, one) } else { (y, x, other) };
        let words = labels.iter().map(|&label| &self.scope.labels()[label]);
        let typed = self.text(narrow).trim_matches(['\'', '"']);
        let mut problem = Problem::unknown(["", "its labels"], typed, words);
        problem.title = format!("`{}` can never be `{}`", self.text(wide), self.text(narrow));
        Err(self.blame(narrow, problem))
    }

    fn check_exponent(&self, exponent: usize) -> Result<(), Problem> {
        let mistake = match self.known[exponent] {
            Known::InBattle => Problem::new("an exponent must be known before the battle")
                .help("use a number, a constant, a power's attribute or a starting value"),
            Known::Now(n) if n.fract() != 0.0 || !(0.0..=MOST_EXPONENT).contains(&n) => {
                bad_exponent(&n.to_string())
            }
            _ => return Ok(()),
        };
        Err(self.blame(exponent, mistake))
    }

    fn roll(&mut self, die: Die, [x, y, _]: [usize; 3]) -> Bound<S::Input> {
        self.scope.allow_dice()?;
        let (operands, kind) = match die {
            Die::Chance => ([x, x], Type::Truth),
            Die::Dice(_) | Die::Random => ([x, y], Type::Number),
        };
        operands.iter().try_for_each(|&operand| self.require(operand, &Type::Number))?;
        self.dice += 1;
        let site = crc32fast::hash(format!("{}#{}", self.key, self.dice).as_bytes());
        Ok((Step::Roll { die, site, operands }, kind, Known::InBattle))
    }

    fn lookup(&self, table: &str, given: usize, [x, y, _]: [usize; 3]) -> Bound<S::Input> {
        let chart = self.scope.table(table)?;
        let wanted = chart.labels.unwrap_or(given.clamp(1, 2));
        if given != wanted {
            let (count, form) =
                [("one label", "a.kind"), ("two labels", "a.kind, b.kind")][wanted - 1];
            let mistake = Problem::new(format!("the table `{table}` takes {count}"));
            return Err(mistake.help(format!("write it like `{table}[{form}]`")));
        }
        let operands = [x, if wanted == 2 { y } else { x }];
        let [rows, columns] = operands.map(|operand| match &self.types[operand] {
            Type::Label(labels) => Ok(labels),
            _ => Err(self.mismatch(
                operand,
                "a label",
                "a table is read by attributes that have `labels`",
            )),
        });
        let (rows, columns) = (rows?, columns?);
        let mut pairs =
            rows.iter().flat_map(|&row| columns.iter().map(move |&column| [row, column]));
        if let Some(gap) = pairs.find(|&[row, column]| chart.get(row, column).is_none()) {
            let words = gap.map(|label| self.scope.labels()[label].as_str());
            let title = format!("the table `{table}` has no `{}`", words[..wanted].join("."));
            return Err(Problem::new(title).help("add it, or give the table a `default`"));
        }
        let cell = |[row, column, _]: [f64; 3]| chart.get(row as usize, column as usize);
        let known = self.known(&operands, |labels| cell(labels).unwrap_or_default());
        Ok((Step::Lookup(chart, operands), Type::Number, known))
    }

    fn require(&self, node: usize, wanted: &Type) -> Result<(), Problem> {
        let help = match (wanted, &self.types[node]) {
            (Type::Number, Type::Truth) if self.compares_a_sum(node) => {
                "it compares the dice's sum, and pools have no notation: to count successes, write a term for each die, as in `if(d10 >= 8, 1, 0) + if(d10 >= 8, 1, 0)`"
            }
            (Type::Number, Type::Truth) => "to count it, write `if(condition, 1, 0)`",
            (Type::Truth, Type::Number) => "compare it, as in `x > 0`, or write `chance(percent)`",
            (Type::Number, Type::Label(_)) => {
                "look the label up in a table, or compare it with `==`"
            }
            (Type::Truth, Type::Label(_)) => "compare it, as in `x == 'fire'`",
            (Type::Label(_), Type::Number | Type::Truth) => "a label is written in quotes: 'fire'",
            (Type::Someone, Type::Someone) => return Ok(()),
            (Type::Someone, _) | (_, Type::Someone) => {
                "compare two members, as in `b == a`, or read an attribute, as in `b.hp`"
            }
            _ => return Ok(()),
        };
        Err(self.mismatch(node, wanted.noun(), help))
    }

    /// As in `6d10 >= 8`, which dice rollers read as a count of successes.
    fn compares_a_sum(&self, node: usize) -> bool {
        let nodes = self.formula.nodes();
        let Node { term: Term::Apply(_), operands: [left, ..], .. } = nodes[node] else {
            return false;
        };
        matches!(nodes[left].term, Term::Roll(Die::Dice(_)))
            && self.known[nodes[left].operands[0]] != Known::Now(1.0)
    }

    fn mismatch(&self, node: usize, wanted: &str, help: &str) -> Problem {
        let title = format!("this is {}, where {wanted} belongs", self.types[node].noun());
        self.blame(node, Problem::new(title).help(help))
    }

    fn text(&self, node: usize) -> &str {
        &self.formula.text()[self.formula.nodes()[node].range.clone()]
    }

    fn blame(&self, node: usize, mistake: Problem) -> Problem {
        self.formula.blame_part(mistake, self.formula.nodes()[node].range.clone())
    }
}

pub(super) fn bad_exponent(found: &str) -> Problem {
    let title =
        format!("an exponent must be a whole number from 0 to {MOST_EXPONENT}, not {found}");
    Problem::new(title).help("for a root use `sqrt`, and for a negative power divide")
}

/// Each of `names` reads the next, and the last reads the first.
pub fn cycle<'a>(names: impl Iterator<Item = &'a str>) -> Problem {
    let names = Vec::from_iter(names.map(|name| format!("`{name}`")));
    let title = match &names[..] {
        [only] => format!("{only} reads itself"),
        _ => format!("{} read each other in a cycle", names.join(", ")),
    };
    Problem::new(title).help("break the cycle: a formula cannot depend on its own result")
}
