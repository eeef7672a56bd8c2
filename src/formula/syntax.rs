//! A formula as written: a tree whose names mean nothing yet.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::arithmetic::Op;
use super::fold::Fold;
use super::throw::{Die, Keep};
use crate::diagnostic::{Problem, Span};

/// Parsed text. It is cheap to copy, and equal to any other with the same text.
#[derive(Clone)]
pub struct Formula(Arc<Tree>);

struct Tree {
    text: String,
    nodes: Vec<Node>,
    /// Where it is written, which only its reader's caller knows.
    place: OnceLock<Span>,
}

/// Nodes stand in a list, each after its operands, so nothing that reads them needs recursion.
pub(super) struct Node {
    pub term: Term,
    /// The places of its operands. Those that it lacks are 0.
    pub operands: [usize; 3],
    pub range: Range<usize>,
}

pub(super) enum Term {
    Number(f64),
    Truth(bool),
    Label(String),
    /// With its dots: `a.start.hp`.
    Name(String),
    Lookup {
        table: String,
        labels: usize,
    },
    Apply(Op),
    Roll(Die),
    /// The body has the text of the whole formula, and nodes of its own.
    Fold {
        fold: Fold,
        group: String,
        body: Formula,
    },
}

impl Formula {
    pub(super) fn new(text: &str, nodes: Vec<Node>) -> Self {
        Self(Arc::new(Tree { text: text.to_owned(), nodes, place: OnceLock::new() }))
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Says where it is written, for the problems that are found in it later.
    pub fn locate(&self, span: &Span) {
        self.0.place.get_or_init(|| span.clone());
        for node in self.nodes() {
            if let Term::Fold { body, .. } = &node.term {
                body.locate(span);
            }
        }
    }

    /// Underlines all of it.
    pub fn blame(&self, problem: Problem) -> Problem {
        self.blame_part(problem, 0..self.text().len())
    }

    /// A problem that has a place keeps it: it is in another formula that this one reads.
    pub(super) fn blame_part(&self, problem: Problem, range: Range<usize>) -> Problem {
        if problem.is_placed() {
            return problem;
        }
        let span = self.0.place.get().cloned().unwrap_or_else(|| Span::formula(self.text()));
        problem.inside(self.text(), range).at(&span)
    }

    /// The names and tables that it reads, as written.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let nodes = self.nodes().iter().flat_map(|node| match &node.term {
            Term::Fold { body, .. } => body.nodes(),
            _ => std::slice::from_ref(node),
        });
        nodes.filter_map(|node| match &node.term {
            Term::Name(name) | Term::Lookup { table: name, .. } => Some(name.as_str()),
            _ => None,
        })
    }

    /// The text of each comparison in it, and of each look-up in a table.
    pub fn tests_and_lookups(&self) -> impl Iterator<Item = &str> {
        use Op::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        self.nodes().iter().filter_map(|node| match node.term {
            Term::Apply(Less | AtMost | Greater | AtLeast | Equal | Unequal)
            | Term::Lookup { .. } => Some(&self.text()[node.range.clone()]),
            _ => None,
        })
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.0.nodes
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text().fmt(out)
    }
}

/// Each function, and how it is written.
pub(super) const FUNCTIONS: [(&str, Term, &str); 12] = [
    ("min", Term::Apply(Op::Min), "x, y"),
    ("max", Term::Apply(Op::Max), "x, y"),
    ("clamp", Term::Apply(Op::Clamp), "x, low, high"),
    ("abs", Term::Apply(Op::Abs), "x"),
    ("floor", Term::Apply(Op::Floor), "x"),
    ("ceil", Term::Apply(Op::Ceil), "x"),
    ("round", Term::Apply(Op::Round), "x"),
    ("sqrt", Term::Apply(Op::Sqrt), "x"),
    ("if", Term::Apply(Op::Choose), "condition, x, y"),
    ("dice", Term::Roll(Die::Dice(Keep::All)), "count, sides"),
    ("random", Term::Roll(Die::Random), "low, high"),
    ("chance", Term::Roll(Die::Chance), "percent"),
];

pub fn is_function(word: &str) -> bool {
    FUNCTIONS.iter().any(|(name, ..)| *name == word)
}

pub fn looks_like_a_die(word: &str) -> bool {
    dice(word).is_some()
}

/// The count, sides and kept dice of `d20` or `4d6kl3`, whatever the limits.
pub(super) fn dice(word: &str) -> Option<(u32, u32, Keep)> {
    let whole = |digits: &str| {
        let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_whole.then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let word = word.to_ascii_lowercase();
    let (count, rest) = word.split_once('d')?;
    let (sides, keep) = match (rest.split_once("kh"), rest.split_once("kl")) {
        (Some((sides, kept)), _) => (sides, Keep::Highest(whole(kept)?)),
        (_, Some((sides, kept))) => (sides, Keep::Lowest(whole(kept)?)),
        _ => (rest, Keep::All),
    };
    Some((if count.is_empty() { 1 } else { whole(count)? }, whole(sides)?, keep))
}
