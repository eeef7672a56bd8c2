//! `[[expect]]`: which goals hold, which are missed, and which went unchecked.

use std::collections::BTreeSet;

use super::{Findings, Verdict, clauses};
use crate::goal::{
    Check, Goal, LONGEST_STORY, Miss, NAMED_PLACES, NEEDS_TEAMS, Points, Quantity, Scorecard,
    Subject, TeamUse,
};
use crate::scenario::file::expectation::Expectation;
use crate::stats::{Interval, Sorting, sorted_set};
use crate::words::{grouped, listing, span};

/// How many heroes a sentence names.
const NAMED_HEROES: usize = 12;

impl Check {
    fn figure(&self) -> String {
        self.goal.figure(self.value.unwrap_or_default().estimate)
    }

    fn doubt(&self) -> String {
        let Interval { low, high, .. } = self.value.unwrap_or_default();
        let [low, high] = [low, high].map(|end| self.goal.figure(end));
        let limit = match self.goal.quantity() {
            Quantity::Story(_) => {
                format!(" (this metric reads the first {} at most)", grouped(LONGEST_STORY))
            }
            _ => String::new(),
        };
        format!(
            "that could be luck (the 95% interval is {low} to {high}), so more battles are needed to be sure{limit}"
        )
    }
}

/// Why a figure of the story is missing. In a dungeon only the party's wins count.
pub(super) const NO_WIN: &str = "has no value, as there was no win to measure it on";

/// Of checks that miss one goal in one way, the worst first.
fn missed(miss: Miss, checks: &[Check]) -> String {
    let worst = &checks[0];
    let (title, range) = (worst.title(None), worst.goal.range());
    let heroes =
        |told: fn(&Check) -> Option<String>| listing(checks.iter().filter_map(told), NAMED_HEROES);
    match (miss, &worst.subject) {
        (Miss::NoWinner, _) => format!("the {title} {NO_WIN}"),
        (Miss::Stalemate, Subject::Hero(_)) => format!(
            "a score means little for {}, whose battles are mostly draws",
            heroes(|check| check.subject.name().map(String::from))
        ),
        (Miss::Stalemate, _) => format!(
            "the {title} means little, as the battles are mostly draws; if they are meant to be, add \
             an [[expect]] on draw_rate"
        ),
        (_, Subject::Hero(_)) => {
            let side = if miss == Miss::Below { "low" } else { "high" };
            let heroes = heroes(|check| {
                let doubt = if check.is_in_doubt() { ", in doubt" } else { "" };
                Some(format!("{} ({}{doubt})", check.subject.name()?, check.figure()))
            });
            format!("a hero's score should be {range}, and is too {side} for {heroes}")
        }
        _ => {
            let doubt = worst.is_in_doubt().then(|| format!("; {}", worst.doubt()));
            let (figure, doubt) = (worst.figure(), doubt.unwrap_or_default());
            format!("the {title} is {figure}, and should be {range}{doubt}")
        }
    }
}

/// Of checks that are met in doubt.
fn doubted(checks: &[Check]) -> String {
    let (first, title) = (&checks[0], |check: &Check| format!("the {}", check.title(None)));
    let others = match listing(checks[1..].iter().map(title), NAMED_PLACES) {
        none if none.is_empty() => none,
        others => format!("; the same goes for {others}"),
    };
    format!("{} is {}, but {}{others}", title(first), first.figure(), first.doubt())
}

impl Scorecard {
    /// The headline of a sweep along `axis`, if anything is expected of it.
    pub fn verdict(&self, axis: &str) -> Option<Verdict> {
        let (points, places) = (grouped(self.all.count), self.places(&self.passing, axis));
        let caveat = match self.doubtful.count {
            0 => String::new(),
            all if all == self.passing.count => ", though in doubt".to_owned(),
            some => format!(", {} of them in doubt", grouped(some)),
        };
        let caveat = match self.nearly {
            0 => caveat,
            some => format!(
                "{caveat} ({} might, with more battles)",
                if self.passing.count == 0 { grouped(some) } else { grouped(some) + " more" },
            ),
        };
        Some(match self.passing.count {
            _ if self.all.count < 2 => return None,
            0 => {
                let nearest = self.failing.example.0.phrase();
                clauses![
                    "None of the {points} variants meets every goal{caveat};",
                    "the nearest is{nearest}."
                ]
            }
            all if all == self.all.count => {
                clauses!["All {points} variants meet every goal{caveat}."]
            }
            1 => {
                clauses!["One of the {points} variants meets every goal{caveat}:", "{places}."]
            }
            some => {
                let some = grouped(some);
                clauses!["{some} of the {points} variants meet every goal{caveat}:", "{places}."]
            }
        })
    }

    /// Makes the study's success that of its goals. `axis` is the first of a sweep.
    pub fn tell(&self, axis: &str, findings: &mut Findings) {
        findings.answered = self.is_met();
        findings.notes.extend(self.note());
        findings.warnings.extend(self.warnings(axis));
    }

    /// Whether the goals hold, if any were checked.
    fn note(&self) -> Option<String> {
        let failed = BTreeSet::from_iter(self.misses.keys().map(|&(goal, _)| goal));
        let told = |goals: Vec<&Goal>, state: &str| match (goals.len(), metrics(goals)) {
            (1, metrics) => format!("The file's goal on {metrics} is {state}."),
            (_, metrics) => format!("The file's goals on {metrics} are {state}."),
        };
        match self.goals.len() {
            0 => None,
            _ if self.is_met() => Some(told(self.goals.iter().collect(), "met")),
            _ => Some(told(failed.iter().map(|&goal| &self.goals[goal]).collect(), "missed")),
        }
    }

    /// One for each bound that failed, and one for all doubts.
    fn warnings(&self, axis: &str) -> Vec<String> {
        let told = |points: &Points, what: &str, which: &str, remark: String| {
            let place = points.example.0.phrase();
            if points.count == 1 {
                return format!("{what}{place}: {remark}");
            }
            let places =
                (!points.xs.is_empty()).then(|| format!(" ({})", self.places(points, axis)));
            let (count, all) = (grouped(points.count), grouped(self.all.count));
            format!(
                "{what} at {count} of {all} variants{}, {which}{place}: {remark}",
                places.unwrap_or_default()
            )
        };
        let failures = self.misses.iter().map(|(&(_, miss), points)| {
            told(points, "goal failed", "at worst", missed(miss, &points.example.1))
        });
        let doubts = (self.doubtful.count > 0).then(|| {
            told(&self.doubtful, "goals met in doubt", "first", doubted(&self.doubtful.example.1))
        });
        failures.chain(doubts).collect()
    }

    /// As stretches of `axis` where the points have no other between them, or else by name.
    fn places(&self, points: &Points, axis: &str) -> String {
        if points.xs.is_empty() {
            let more = points.count - points.first.len() as u64;
            let more = (more > 0).then(|| format!("and {} more", grouped(more)));
            let named = points.first.iter().map(|place| place.settings.clone());
            return Vec::from_iter(named.chain(more)).join("; ");
        }
        let [own, all] = [&points.xs, &self.all.xs].map(|xs| {
            let mut xs = xs.clone();
            xs.sort_rising(|&it| it);
            xs.dedup();
            xs
        });
        let rank = |x: &f64| all.partition_point(|other| other < x);
        let stretches = own.chunk_by(|one, next| rank(one) + 1 == rank(next));
        format!(
            "{axis} {}",
            listing(stretches.map(|xs| span(xs[0], xs[xs.len() - 1])), NAMED_PLACES)
        )
    }
}

pub fn balance_next() -> String {
    "`fairfight balance` looks for a patch that meets the goals.".into()
}

fn metrics<'a>(goals: impl IntoIterator<Item = &'a Goal>) -> String {
    listing(sorted_set(goals.into_iter().map(|goal| goal.metric.key())), 6)
}

/// Names the goals that a study leaves unchecked, so that they don't pass for goals that hold.
pub(crate) fn unchecked(goals: &[&Expectation], teams: TeamUse) -> Option<Unchecked> {
    let (noun, pronoun) = match goals {
        [] => return None,
        [_] => ("goal", "it"),
        _ => ("goals", "them"),
    };
    let name = |it: &&Expectation| match (it.goal.metric.key(), &it.given[..], &it.filter) {
        (metric, [], None) => metric.to_owned(),
        (metric, [], Some(_)) => format!("{metric} with a `where`"),
        (metric, ..) => format!("{metric} with a `given`"),
    };
    let names = listing(sorted_set(goals.iter().map(name)), 6);
    let needs_teams = goals.iter().any(|it| it.goal.scope(teams).is_none());
    let text = match needs_teams {
        true => format!("this command does not check the {noun} on {names}; {NEEDS_TEAMS}"),
        false => format!(
            "`fairfight verify` checks the {noun} on {names}; this command leaves {pronoun} out"
        ),
    };
    Some(Unchecked { text, needs_teams })
}

pub(crate) struct Unchecked {
    /// With no full stop.
    pub text: String,
    /// Whether no command could check one of them.
    needs_teams: bool,
}

impl Unchecked {
    /// It is a warning only if the file must change.
    pub fn tell(self, findings: &mut Findings) {
        match self.needs_teams {
            true => findings.warnings.push(self.text),
            false => findings.notes.push(self.text + "."),
        }
    }
}
