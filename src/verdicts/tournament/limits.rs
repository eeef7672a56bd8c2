//! What a reader must know before trusting the scores: stalemates, and that not all was played.

use crate::error::option;
use crate::verdicts::squads::how_many as count;
use crate::verdicts::{DrawCause, Findings, NAMED, clauses};
use crate::words::{grouped, listing};

/// Stalemates in fewer matchups than one in this many hardly bear on a score.
const RARE: usize = 100;

/// Some matchups that are mostly draws.
pub struct Stalemates {
    /// Each entrant, and its opponent in a round robin.
    pub between: Vec<(String, Option<String>)>,
    /// How many there are, unless only some were looked into.
    pub about: Option<usize>,
    /// Of how many.
    pub matchups: usize,
    /// Whether they make up so much of the scores that no hero should be named for its score.
    pub are_rife: bool,
    pub cause: DrawCause,
}

impl Stalemates {
    pub fn tell(&self, findings: &mut Findings) {
        let (counted, advice) = (self.counted("The one matchup", "matchups"), self.cause.advice());
        let caveat = clauses!["{counted}:", "{advice}."];
        let named = format!("Mostly draws, so a stalemate whatever the score: {}.", self.named());
        if self.about.unwrap_or(self.between.len()) * RARE < self.matchups {
            return findings.add_background([caveat.into(), named]);
        }
        let verdict = std::mem::take(&mut findings.verdict);
        findings.verdict = if self.are_rife { caveat.then(verdict) } else { verdict.aside(caveat) };
        findings.notes.push(named);
    }

    /// For `check`, which tries some duels.
    pub fn warning(&self) -> String {
        let counted = self.counted("the one duel", "duels that were tried");
        format!("{counted} ({}); {}", self.named(), self.cause.advice())
    }

    fn counted(&self, only: &str, matchups: &str) -> String {
        match (self.between.len(), grouped(self.matchups as u64)) {
            _ if self.matchups == 1 => format!("{only} is a stalemate"),
            (_, all) if self.about.is_some() => {
                let some = grouped(self.about.unwrap_or(0) as u64);
                format!("About {some} of the {all} {matchups} are stalemates")
            }
            (1, all) => format!("1 of the {all} {matchups} is a stalemate"),
            (some, all) => {
                format!("{} of the {all} {matchups} are stalemates", grouped(some as u64))
            }
        }
    }

    fn named(&self) -> String {
        let names = self.between.iter().map(|matchup| match matchup {
            (entrant, Some(opponent)) => format!("{entrant} against {opponent}"),
            (entrant, None) => entrant.clone(),
        });
        listing(names, NAMED / 2)
    }
}

/// How many were played, and how many there are.
pub struct Sample {
    pub heroes: [f64; 2],
    pub entrants: [f64; 2],
    pub matchups: [f64; 2],
}

impl Sample {
    pub fn tell(&self, findings: &mut Findings) {
        let partial = |counts: [f64; 2]| (counts[0] < counts[1]).then(|| counts.map(count));
        if let Some([some, all]) = partial(self.entrants) {
            let unranked = match self.heroes[1] - self.heroes[0] {
                0.0 => String::new(),
                left_out => {
                    format!(", and leave {} of the heroes unranked and unchecked", count(left_out))
                }
            };
            findings.warnings.push(format!(
                "only {some} of the {all} possible picks play, drawn at random{unranked}; \
                 another {} draws others",
                option("seed")
            ));
        }
        let sample = |counts, what| {
            partial(counts).map(|[some, all]| format!("a sample of {some} of the {all} {what}"))
        };
        findings.sample = sample(self.heroes, "heroes").or(sample(self.matchups, "matchups"));
        if let Some(sample) = &findings.sample {
            findings.verdict =
                std::mem::take(&mut findings.verdict).aside(format!("This is from {sample}."));
        }
        if partial(self.matchups).is_some() {
            findings.add_background([format!(
                "The intervals allow for the sample. A larger one narrows them: see {} and {}.",
                option("max_matchups"),
                option("max_entrants")
            )]);
        }
    }
}
