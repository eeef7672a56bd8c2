//! From tokens to a tree, by precedence climbing.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::arithmetic::Op;
use super::fold::Fold;
use super::syntax::{FUNCTIONS, Formula, Node, Term, dice};
use super::throw::{Die, Keep, MOST_DICE, MOST_SIDES};
use super::tokens::{Kind, Token, tokens};
use crate::diagnostic::Problem;

const LONGEST: usize = 2000;
const DEEPEST: usize = 32;

/// How tightly each kind of operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Any,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negation,
    Power,
}

fn infix(sign: &str) -> Option<(Op, Level)> {
    Some(match sign {
        "or" => (Op::Or, Level::Or),
        "and" => (Op::And, Level::And),
        "<" => (Op::Less, Level::Comparison),
        "<=" => (Op::AtMost, Level::Comparison),
        ">" => (Op::Greater, Level::Comparison),
        ">=" => (Op::AtLeast, Level::Comparison),
        "==" => (Op::Equal, Level::Comparison),
        "!=" => (Op::Unequal, Level::Comparison),
        "+" => (Op::Add, Level::Sum),
        "-" => (Op::Subtract, Level::Sum),
        "*" => (Op::Multiply, Level::Product),
        "/" => (Op::Divide, Level::Product),
        "//" => (Op::Quotient, Level::Product),
        "%" => (Op::Remainder, Level::Product),
        "^" => (Op::Power, Level::Power),
        _ => return None,
    })
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        if let Some((excess, _)) = text.char_indices().nth(LONGEST) {
            let mistake = Problem::new(format!("a formula can have at most {LONGEST} characters"));
            return Err(mistake
                .inside(text, excess..text.len())
                .help("move parts of it under `let`"));
        }
        let mut parser =
            Parser { text, tokens: tokens(text)?, next: 0, nodes: Vec::new(), depth: 0 };
        parser.choice()?;
        match parser.peek().kind {
            Kind::End => Ok(Self::new(text, parser.nodes)),
            _ => Err(parser.unexpected("an operator")),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    nodes: Vec<Node>,
    depth: usize,
}

/// The place of the node that was read.
type Parsed = Result<usize, Problem>;

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].clone()
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next - 1].range.end
    }

    fn push(&mut self, term: Term, given: &[usize], start: usize) -> usize {
        let operands = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
        self.nodes.push(Node { term, operands, range: self.since(start) });
        self.nodes.len() - 1
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == DEEPEST {
            let mistake = Problem::new(format!("a formula can be at most {DEEPEST} deep"));
            let range = self.tokens[self.next - 1].range.clone();
            return Err(mistake.inside(self.text, range).help("move parts of it under `let`"));
        }
        self.depth += 1;
        let parsed = read(self);
        self.depth -= 1;
        parsed
    }

    /// A whole formula: `c ? x : y`, or anything tighter.
    fn choice(&mut self) -> Parsed {
        let start = self.peek().range.start;
        let condition = self.tighter_than(Level::Any)?;
        let question = self.peek().range;
        if !self.take("?") {
            return Ok(condition);
        }
        let yes = self.nested(Self::choice)?;
        if !self.take(":") {
            let mistake = Problem::new("this `?` has no `:`").inside(self.text, question);
            return Err(mistake.help("say what it gives otherwise: `condition ? x : y`"));
        }
        let no = self.nested(Self::choice)?;
        Ok(self.push(Term::Apply(Op::Choose), &[condition, yes, no], start))
    }

    fn tighter_than(&mut self, floor: Level) -> Parsed {
        let start = self.peek().range.start;
        let (mut left, mut has_compared) = (self.prefixed(floor)?, false);
        while let Some((op, level)) = infix(self.peek().text).filter(|(_, level)| *level > floor) {
            if level == Level::Comparison && std::mem::replace(&mut has_compared, true) {
                let mistake = Problem::new("comparisons cannot be chained")
                    .inside(self.text, self.peek().range);
                return Err(mistake.help("write `x < y and y < z`"));
            }
            self.next += 1;
            let right = self.tighter_than(level)?;
            left = self.push(Term::Apply(op), &[left, right], start);
        }
        Ok(left)
    }

    fn prefixed(&mut self, floor: Level) -> Parsed {
        let start = self.peek().range.start;
        let (op, level) = if floor <= Level::Not && self.take("not") {
            (Op::Not, Level::Not)
        } else if self.take("-") {
            (Op::Negate, Level::Negation)
        } else {
            // Sheets write a bonus as `+2`.
            self.take("+");
            return self.value();
        };
        let operand = self.nested(|parser| parser.tighter_than(level))?;
        Ok(self.push(Term::Apply(op), &[operand], start))
    }

    fn value(&mut self) -> Parsed {
        let Token { kind, text, range } = self.peek();
        if self.take("(") {
            let inner = self.nested(Self::choice)?;
            return self.close(")", range).map(|()| inner);
        }
        if !matches!(kind, Kind::Word | Kind::Label) || ["and", "or", "not"].contains(&text) {
            return Err(self.unexpected("a value"));
        }
        self.next += 1;
        let term = if kind == Kind::Label {
            Term::Label(text[1..text.len() - 1].nfc().collect())
        } else if let Some(dice) = dice(text) {
            return self.dice(dice, range);
        } else if !text.starts_with(char::is_alphabetic) {
            Term::Number(number(text).map_err(|mistake| mistake.inside(self.text, range.clone()))?)
        } else if let Ok(truth) = text.parse() {
            Term::Truth(truth)
        } else if self.take("(") {
            return self.call(text, range);
        } else if self.take("[") {
            return self.lookup(text, range.start);
        } else {
            Term::Name(text.nfc().collect())
        };
        Ok(self.push(term, &[], range.start))
    }

    fn dice(&mut self, (count, sides, keep): (u32, u32, Keep), range: Range<usize>) -> Parsed {
        let fault = if !(1..=MOST_DICE).contains(&count) {
            format!("one term can roll 1 to {MOST_DICE} dice")
        } else if !(1..=MOST_SIDES).contains(&sides) {
            format!("a die can have 1 to {MOST_SIDES} sides")
        } else if keep != Keep::All && !(1..=count).contains(&keep.of(u32::MAX)) {
            format!("of {count} dice, 1 to {count} can be kept")
        } else {
            let operands =
                [count, sides].map(|part| self.push(Term::Number(part.into()), &[], range.start));
            return Ok(self.push(Term::Roll(Die::Dice(keep)), &operands, range.start));
        };
        Err(Problem::new(fault)
            .inside(self.text, range)
            .help("dice are written `d20`, `2d6` or `4d6kh3`"))
    }

    fn call(&mut self, name: &str, range: Range<usize>) -> Parsed {
        if let Some(&(_, fold)) = Fold::NAMES.iter().find(|(known, _)| *known == name) {
            return self.fold(name, fold, range.start);
        }
        let Some((_, term, form)) = FUNCTIONS.into_iter().find(|(known, ..)| *known == name) else {
            let names =
                FUNCTIONS.map(|(name, ..)| name).into_iter().chain(Fold::NAMES.map(|it| it.0));
            return Err(
                Problem::unknown(["function", "functions"], name, names).inside(self.text, range)
            );
        };
        let (arguments, wanted) = (self.arguments(")")?, form.split(',').count());
        match term {
            Term::Apply(op @ (Op::Min | Op::Max)) if arguments.len() >= wanted => {
                let join = |left, &right| self.push(Term::Apply(op), &[left, right], range.start);
                Ok(arguments[1..].iter().fold(arguments[0], join))
            }
            _ if arguments.len() == wanted => Ok(self.push(term, &arguments, range.start)),
            _ => {
                let count = ["one value", "two values", "three values"][wanted - 1];
                let more = if ["min", "max"].contains(&name) { " or more" } else { "" };
                let mistake = Problem::new(format!("`{name}` takes {count}{more}"));
                Err(mistake
                    .inside(self.text, self.since(range.start))
                    .help(format!("write `{name}({form})`")))
            }
        }
    }

    /// After its opening bracket.
    fn fold(&mut self, name: &str, fold: Fold, start: usize) -> Parsed {
        let (opening, group) = (self.tokens[self.next - 1].range.clone(), self.peek());
        self.next += usize::from(group.kind == Kind::Word);
        if group.kind != Kind::Word || !self.take(",") {
            let body = if fold == Fold::Count { "each.hp < 10" } else { "each.hp" };
            let mistake = Problem::new(format!("`{name}` takes a group, and a formula of `each`"));
            let mistake = mistake.inside(self.text, self.since(start));
            return Err(mistake.help(format!("write it like `{name}(allies, {body})`")));
        }
        let outer = std::mem::take(&mut self.nodes);
        self.nested(Self::choice)?;
        let nodes = std::mem::replace(&mut self.nodes, outer);
        self.close(")", opening)?;
        if let Some(inner) = nodes.iter().find(|node| matches!(node.term, Term::Fold { .. })) {
            let mistake = Problem::new("one group cannot be looked at inside another");
            let mistake = mistake.inside(self.text, inner.range.clone());
            return Err(mistake.help("give the inner one a name under `let`"));
        }
        let (group, body) = (group.text.to_owned(), Formula::new(self.text, nodes));
        Ok(self.push(Term::Fold { fold, group, body }, &[], start))
    }

    fn lookup(&mut self, table: &str, start: usize) -> Parsed {
        let labels = self.arguments("]")?;
        let term = Term::Lookup { table: table.nfc().collect(), labels: labels.len() };
        Ok(self.push(term, &labels, start))
    }

    /// After an opening bracket.
    fn arguments(&mut self, closing: &str) -> Result<Vec<usize>, Problem> {
        let opening = self.tokens[self.next - 1].range.clone();
        let mut arguments = Vec::new();
        if self.take(closing) {
            return Ok(arguments);
        }
        while arguments.is_empty() || self.take(",") {
            arguments.push(self.nested(Self::choice)?);
        }
        self.close(closing, opening).map(|()| arguments)
    }

    fn close(&mut self, closing: &str, opening: Range<usize>) -> Result<(), Problem> {
        match self.peek().kind {
            _ if self.take(closing) => Ok(()),
            Kind::End => Err(Problem::new("this bracket is never closed")
                .inside(self.text, opening)
                .help(format!("add `{closing}`"))),
            _ => Err(self.unexpected(&format!("an operator or `{closing}`"))),
        }
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let Token { kind, text, range } = self.peek();
        let before = self.next.checked_sub(1).map(|index| &self.tokens[index]);
        let is_after = |sign| before.is_some_and(|token| token.text == sign);
        let help = match text {
            _ if is_after("%") => {
                "`%` is the remainder: for 30 percent write `0.3` or `chance(30)`"
            }
            "not" => "put `not` and its condition in brackets",
            "," if wanted != "a value" => "a fraction is written with a dot: `1.5`",
            ")" | "]" if wanted != "a value" => "no such bracket is open: remove it",
            _ if wanted == "a value" => "write a number, a name or a die there",
            _ if ["and", "or"].contains(&&*text.to_lowercase()) => "write it in small letters",
            _ => "put `+`, `*` or another operator between two values",
        };
        let mistake = match (kind, before) {
            (Kind::End, None) => Problem::new("the formula is empty").inside(self.text, 0..0),
            (Kind::End, Some(last)) => {
                Problem::new(format!("`{}` has no value after it", last.text))
                    .inside(self.text, last.range.clone())
            }
            _ => Problem::new(format!("expected {wanted}, not `{text}`")).inside(self.text, range),
        };
        mistake.help(help)
    }
}

fn number(word: &str) -> Result<f64, Problem> {
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(Problem::new(format!("`{word}` is too large")).help("keep it below 1e308")),
        Err(_) => Err(Problem::new(format!("`{word}` is no number, die or name"))
            .help("write `1.5`, `2d6`, `2d20kh1`, `dice(count, 6)` or `2 * name`")),
    }
}
