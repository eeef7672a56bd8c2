//! `tune`: the value that brings a score to its target.

use super::{Findings, NAMED, Verdict, clauses, score_with_draws};
use crate::error::option;
use crate::model::Team;
use crate::stats::Outcomes;
use crate::words::{counted, listing, number, percent, points, span};

/// What the searches along one setting found.
pub struct Tuning<'a> {
    pub path: &'a str,
    /// The name of team a.
    pub team: &'a str,
    pub tolerance: f64,
    pub range: [f64; 2],
    /// How many values the scan tried, and how many there are.
    pub scanned: [usize; 2],
    pub targets: Vec<Tuned>,
}

/// For one target.
pub struct Tuned {
    pub target: f64,
    pub closest: Reading,
    pub fit: Fit,
    pub crossings: Vec<Crossing>,
    /// Where the search found fair scores, and not every value was confirmed.
    pub stretches: Vec<[f64; 2]>,
    pub borderline: Vec<f64>,
    pub stalemates: Vec<[f64; 2]>,
    pub is_flat: bool,
    /// Whether nothing in the range comes near the target.
    pub is_far: bool,
}

/// A value, and its confirming battles.
#[derive(Clone, Copy)]
pub struct Reading(pub f64, pub Outcomes);

/// How the closest value stands to the target.
#[derive(Clone, Copy)]
pub enum Fit {
    Fair,
    Stalemate,
    /// The score steps over the tolerance between these neighbours.
    Step([Reading; 2]),
    OutOfReach,
    Unconfirmed,
}

pub enum Crossing {
    Stalemate(f64),
    Between([f64; 2]),
    Near(f64),
}

impl Tuning<'_> {
    pub fn tell(&self, findings: &mut Findings) {
        let is_fair = |tuned: &Tuned| matches!(tuned.fit, Fit::Fair);
        findings.verdict = self.verdict(&self.targets[0]);
        if let [only @ Tuned { fit: Fit::Fair | Fit::Step(_) | Fit::Unconfirmed, .. }] =
            &self.targets[..]
        {
            let (set, value) = (option("set"), number(only.closest.0));
            findings.next = Some(format!("try it in any command with {set} {}={value}", self.path));
        }
        if self.targets.len() > 1 {
            let answer = |tuned: &Tuned| match is_fair(tuned) {
                true => format!("{} for {}", number(tuned.closest.0), tuned.target()),
                false => format!("no value for {}", tuned.target()),
            };
            let (path, team, tolerance) = (self.path, self.team, points(self.tolerance));
            let answers = listing(self.targets.iter().map(answer), 2 * NAMED);
            findings.verdict = match self.targets.iter().any(is_fair) {
                true => clauses![
                    "These values of {path} bring the score of {team} within {tolerance} of each target:",
                    "{answers}."
                ],
                false => clauses![
                    "No value of {path} was shown to bring the score of {team} within {tolerance} of any target."
                ],
            };
            let unfair = self.targets.iter().filter(|tuned| !is_fair(tuned));
            findings.notes.extend(unfair.map(|tuned| self.verdict(tuned).into()));
        }
        for note in self.targets.iter().flat_map(|tuned| tuned.notes(self.scanned)) {
            findings.notes.retain(|earlier| *earlier != note);
            findings.notes.push(note);
        }
    }

    fn verdict(&self, tuned: &Tuned) -> Verdict {
        let (path, team, range) = (self.path, self.team, span(self.range[0], self.range[1]));
        let (target, tolerance) = (tuned.target(), points(self.tolerance));
        let told = |Reading(value, outcomes)| {
            format!("{} at {}", score_with_draws(outcomes), number(value))
        };
        let (value, score) = (number(tuned.closest.0), score_with_draws(tuned.closest.1));
        match tuned.fit {
            Fit::Fair => clauses![
                "Set {path} to {value}:",
                "the score of {team} is then {score}, within {tolerance} of {target}."
            ],
            Fit::Stalemate => clauses![
                "No value of {path} {range} is fair.",
                "The score of {team} is {score} at {value}, and a score made of draws is a \
                 stalemate, not a fair fight."
            ],
            Fit::Step(sides) => {
                let [from, to] = sides.map(told);
                clauses![
                    "No value of {path} brings the score of {team} within {tolerance} of {target}.",
                    "It steps from {from} to {to}, and {value} is closer."
                ]
            }
            Fit::OutOfReach => clauses![
                "No value of {path} {range} brings the score of {team} to {target}:",
                "the closest is {score} at {value}."
            ],
            Fit::Unconfirmed => clauses![
                "No value of {path} is confirmed within {tolerance} of {target}:",
                "the closest score of {team} is {score} at {value}."
            ],
        }
    }
}

impl Tuned {
    fn notes(&self, [scanned, values]: [usize; 2]) -> Vec<String> {
        let mut notes = Vec::new();
        let mut tell = |opening: &str, items: Vec<String>, closing: &str| {
            if !items.is_empty() {
                notes.push(format!("{opening} {}{closing}", listing(items, NAMED)));
            }
        };
        let spans = |all: &[[f64; 2]]| all.iter().map(|&[from, to]| span(from, to)).collect();
        let times = match self.crossings.len() {
            1 => "once".into(),
            count => format!("{count} times"),
        };
        let crossings = self.crossings.iter().map(|crossing| match *crossing {
            Crossing::Stalemate(value) => format!("through a stalemate at {}", number(value)),
            Crossing::Between([from, to]) => format!("between {} and {}", number(from), number(to)),
            Crossing::Near(value) => format!("near {}", number(value)),
        });
        tell(&format!("The score crosses {} {times}:", self.target()), crossings.collect(), ".");
        tell(
            "The score looked fair",
            spans(&self.stretches),
            ", but not every value there was confirmed.",
        );
        let are = if self.borderline.len() == 1 { "is" } else { "are" };
        tell(
            if self.borderline.len() == 1 { "The value" } else { "The values" },
            self.borderline.iter().copied().map(number).collect(),
            &format!(" {are} borderline; more {} would settle it.", option("battles")),
        );
        tell(
            "Only draws bring the score to the target",
            spans(&self.stalemates),
            "; that is not counted as fair.",
        );

        if self.is_flat {
            let remedy = "widen the range, or tune another setting";
            notes.push(format!("The score is the same at every value tried; {remedy}."));
        } else if self.is_far {
            notes.push(
                "Widen the range, or tune another setting: `weights` shows which ones matter."
                    .into(),
            );
        }
        if scanned < values {
            notes.push(format!(
                "The search began with {scanned} of the {values} values, and could miss an answer between two of those; {} tries more.",
                option("scan")
            ));
        }
        notes
    }

    /// A whole percentage has no decimal.
    fn target(&self) -> String {
        match (1000.0 * self.target).round() {
            tenths @ 1.0..1000.0 => format!("{}%", tenths / 10.0),
            _ => percent(self.target),
        }
    }
}

/// Names the team that some squads stand in for, against the `fixed` one, and says who they are.
pub fn tell_of_squads(
    squads: usize,
    size: usize,
    is_sampled: bool,
    fixed: Team,
    findings: &mut Findings,
) {
    findings.team_names[fixed.other() as usize] = "the squads".into();
    let (name, squads) = (&findings.team_names[fixed as usize], counted(squads, "squad"));
    findings.notes.push(format!(
        "Each value's battles are shared evenly among {squads} of {size}, against {name}."
    ));
    findings.warnings.extend(is_sampled.then(|| {
        format!("only {squads} play, drawn at random, and the intervals are of those alone; another seed draws others")
    }));
}
