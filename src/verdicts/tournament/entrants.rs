//! The entrants: who is best, and who counters whom.

use super::scored;
use crate::error::option;
use crate::stats::Outcomes;
use crate::verdicts::{NAMED, Verdict, clauses, score_with_draws};
use crate::words::{counted, grouped, listing, percent};

/// Scores further apart than this are level only for want of battles.
const NEAR: f64 = 0.05;

/// An entrant's name, and its score or share.
type Scored = (String, f64);

pub enum Note {
    BestSquad {
        best: Scored,
        /// How many of the next few can't be told from it, and how many those are.
        level: [usize; 2],
        /// Whether all others are clearly behind.
        is_sure: bool,
    },
    /// With how many matchups are too close to call.
    NashMix(Vec<Scored>, usize),
    /// Each with the entrant that dominates it.
    Dominated(Vec<[String; 2]>),
    NoneDominated {
        is_sure: bool,
    },
    /// The clearest, and how many there are.
    Cycle(Vec<String>, usize),
    NoCycle {
        is_sure: bool,
    },
    NeedsEveryMatchup,
    /// So many entrants lead.
    AmongLeaders(usize),
    TooManyPairs,
    /// Against one opponent, those who surely and who may make it a fair fight.
    FairFights {
        sure: Vec<Scored>,
        possible: Vec<Scored>,
        are_squads: bool,
    },
    NearTheBest(Vec<Scored>),
    OnBothSides(Vec<String>),
}

impl From<Note> for String {
    fn from(note: Note) -> Self {
        let all = |scores: Vec<Scored>| {
            listing(scores.iter().map(|(name, score)| scored(name, *score)), NAMED)
        };
        match note {
            Note::BestSquad { best: (name, score), level: [level, next], is_sure } => {
                let best = scored(&name, score);
                match level {
                    _ if is_sure => format!("The best squad is {best}."),
                    0 => format!("The leading squad is {best}, clearly ahead of the next {next}."),
                    _ => format!("The leading squad is {best}, but {level} of the next {next} may be as good."),
                }
            }
            Note::NashMix(shares, undecided) => {
                let caveat = match undecided {
                    0 => String::new(),
                    open => format!(" It may shift, with {} too close to call.", counted(open, "matchup")),
                };
                format!("How often to choose each pick so that no pick beats you (the best mix): {}.{caveat}", all(shares))
            }
            Note::Dominated(pairs) => format!(
                "Dominated, as another beats them and does as well against all the rest: {}.",
                listing(pairs.iter().map(|[name, better]| format!("{name} (by {better})")), NAMED / 2)
            ),
            Note::NoneDominated { is_sure: true } => "No pick is dominated.".into(),
            Note::NoneDominated { .. } => "More battles are needed to tell whether any pick is dominated.".into(),
            Note::Cycle(ring, found) => {
                let found = match found {
                    1 => "Rock-paper-scissors: ".into(),
                    many => format!("There are {} rock-paper-scissors cycles; in the clearest, ", grouped(many as u64)),
                };
                let losers = [&ring[1..], &ring[..1]].concat().join(", which beats ");
                format!("{found}{} beats {losers}.", ring[0])
            }
            Note::NoCycle { is_sure: true } => "There are no rock-paper-scissors cycles.".into(),
            Note::NoCycle { .. } => "More battles are needed to tell whether there are rock-paper-scissors cycles.".into(),
            Note::NeedsEveryMatchup => "The best mix, dominated picks and rock-paper-scissors cycles need every matchup, so they are left out.".into(),
            Note::AmongLeaders(count) => format!(
                "The best mix and the cycles are of the {count} leading squads only. For all squads, play 32 or more battles a matchup, with {}.",
                option("battles")
            ),
            Note::TooManyPairs => format!("There are too many pairs of heroes to list; {} admits fewer.", option("where")),
            Note::FairFights { sure, .. } if !sure.is_empty() => format!("It is a fair fight (45% to 55%) with {}.", all(sure)),
            Note::FairFights { possible, .. } if !possible.is_empty() => format!(
                "More battles are needed to tell whether it is a fair fight (45% to 55%) with {}.",
                all(possible)
            ),
            Note::FairFights { are_squads, .. } => {
                format!("No {} makes it a fair fight (45% to 55%).", if are_squads { "squad" } else { "hero" })
            }
            Note::NearTheBest(scores) => format!("Not clearly behind the best: {}.", all(scores)),
            Note::OnBothSides(heroes) => format!(
                "Those who enter include {} of the fixed team; {} leaves heroes out.",
                listing(heroes, NAMED),
                option("except")
            ),
        }
    }
}

/// Entrants that all meet the same opponent.
pub struct Ranked<'a> {
    /// The best and the worst.
    pub ends: [(&'a str, Outcomes); 2],
    /// How many can't be told from the best, itself included.
    pub leaders: usize,
    /// Whether most had too few battles to be judged, so that the leaders are those of the last heat.
    pub is_of_heats: bool,
    /// The lowest score among those.
    pub last_leader: f64,
    pub count: usize,
}

impl Ranked<'_> {
    /// For squads of `size`, with their `mean` score.
    pub fn against(&self, opponent: &str, size: usize, mean: f64) -> Verdict {
        if self.count == 1 {
            let (noun, (name, outcomes)) = (if size > 1 { "squad" } else { "hero" }, self.ends[0]);
            let score = score_with_draws(outcomes);
            return clauses!["Against {opponent}, the only {noun}, {name}, scores {score}."];
        }
        let entrants = match size {
            1 => format!("{} heroes", grouped(self.count as u64)),
            _ => format!("{} of {size}", counted(self.count, "squad")),
        };
        let mean = percent(mean);
        clauses!["Against {opponent}, the {entrants} score {mean} on average:"]
            .then(self.told("", ""))
    }

    /// For the place of one member of a `team`, which the `incumbent` holds as written.
    pub fn in_slot(&self, slot: &str, team: &str, incumbent: (&str, Outcomes)) -> Verdict {
        let (hero, score) = (incumbent.0, score_with_draws(incumbent.1));
        self.told(&format!("In the place of {slot}, "), &format!(" for {team}"))
            .then(format!("As written, with {hero}, it is {score}."))
    }

    /// Who does best for `whom`, as far as the battles show.
    fn told(&self, opening: &str, whom: &str) -> Verdict {
        let ([best, worst], outcomes) = (self.ends.map(|end| end.0), self.ends.map(|end| end.1));
        let ([most, least], level) = (outcomes.map(score_with_draws), grouped(self.leaders as u64));
        match self.leaders {
            1 if self.is_of_heats => {
                clauses!["the best that was found is {best}, with a score of {most}."]
            }
            _ if self.is_of_heats => clauses![
                "the best {level} that were found are too close to call, and one is {best}, with a score of {most}."
            ],
            _ if outcomes[0] == outcomes[1] => {
                clauses!["{opening}every one gets{whom} a score of {most}."]
            }
            1 => clauses![
                "{opening}{best} does best{whom}, with a score of {most}, and the lowest is \
                 {least}, with {worst}."
            ],
            all if all == self.count => clauses![
                "{opening}the scores{whom} run from {least} to {most}, and more battles are needed \
                 to tell them apart."
            ],
            _ if outcomes[0].score().estimate - self.last_leader > NEAR => {
                let last = percent(self.last_leader);
                clauses![
                    "{opening}more battles are needed to tell apart the top {level}, whose \
                     scores{whom} run from {last} to {most}, with {best};",
                    "the lowest is {least}, with {worst}."
                ]
            }
            _ => clauses![
                "{opening}the top {level} are too close to call, and one is {best}, with a \
                 score{whom} of {most};",
                "the lowest is {least}, with {worst}."
            ],
        }
    }
}
