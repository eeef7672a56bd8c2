//! `sweep`: the scores of points that lie along no one line.

use super::{Verdict, clauses};
use crate::stats::{Confidence, FAIR_BAND, MOSTLY_DRAWS, Outcomes, VAGUE, is_fair};
use crate::words::{grouped, listing, number, percent};

/// How many of the best points are kept, to see which of them tie.
const KEPT: usize = 4;

/// The points that are highest by some measure, best first, each with its outcomes and its place.
#[derive(Default)]
struct Podium(Vec<(f64, Outcomes, String)>);

impl Podium {
    fn challenge(&mut self, measure: f64, outcomes: Outcomes, place: impl FnOnce() -> String) {
        let rank = self.0.partition_point(|(better, ..)| *better >= measure);
        if rank < KEPT {
            self.0.insert(rank, (measure, outcomes, place()));
            self.0.truncate(KEPT);
        }
    }

    /// The best with its score, and those that the intervals cannot tell from it.
    fn told(&self) -> String {
        let Some(((best, outcomes, place), others)) = self.0.split_first() else {
            return String::new();
        };
        let score = outcomes.score();
        let ties = others.iter().filter(|(measure, other, _)| {
            best - measure <= score.margin() + other.score().margin()
        });
        let ties: Vec<_> = ties.map(|(.., place)| place.as_str()).collect();
        let score = percent(score.estimate);
        match ties.len() {
            0 => format!("{place} ({score})"),
            _ if ties.len() + 1 == KEPT || place.contains(',') => {
                format!("{place} ({score}; some other variants are too close to tell from it)")
            }
            _ => format!("{place} ({score}; too close to tell from {})", listing(ties, KEPT)),
        }
    }
}

fn before_a_place(sole_axis: Option<&str>) -> String {
    sole_axis.map_or(String::new(), |axis| format!("{axis} = "))
}

#[derive(Default)]
pub struct Overview {
    points: u64,
    /// Those whose whole interval is in the fair band, and those whose interval only reaches it.
    fair: u64,
    unsure: u64,
    lowest: Podium,
    highest: Podium,
    fairest: Podium,
}

impl Overview {
    pub fn add(&mut self, outcomes: Outcomes, place: impl Fn() -> String) {
        let score = outcomes.score();
        self.points += 1;
        self.lowest.challenge(-score.estimate, outcomes, &place);
        self.highest.challenge(score.estimate, outcomes, &place);
        if outcomes.draw_rate() < MOSTLY_DRAWS {
            let may_be_fair = score.low <= *FAIR_BAND.end() && score.high >= *FAIR_BAND.start();
            self.fair += u64::from(is_fair(score));
            self.unsure += u64::from(may_be_fair && !is_fair(score));
            self.fairest.challenge(-(score.estimate - 0.5).abs(), outcomes, &place);
        }
    }

    /// The verdict and the notes. With a `sole_axis`, the places are its bare values.
    pub fn sentences(&self, a: &str, sole_axis: Option<&str>) -> (Verdict, Vec<String>) {
        let (Some((_, least, place)), Some((_, most, _))) =
            (self.lowest.0.first(), self.highest.0.first())
        else {
            return (clauses!["There are no variants."], Vec::new());
        };
        let points = grouped(self.points);
        let at = before_a_place(sole_axis);
        if self.points == 1 {
            let score = percent(least.score().estimate);
            return (clauses!["{a} scores {score} at {at}{place}."], Vec::new());
        }
        let fairness = self.fairness(".");
        let [least, most] =
            [least, most].map(|it| it.score_at(Confidence::among(self.points as usize)));
        if least.high >= most.low {
            let range = if least.estimate == most.estimate {
                format!("{a} scores {} at each", percent(least.estimate))
            } else {
                format!("{a} scores from {} to {}", percent(least.estimate), percent(most.estimate))
            };
            return match least.margin().max(most.margin()) > VAGUE {
                true => (
                    clauses!["Too few battles to tell the {points} variants apart:", "{range}."],
                    vec![fairness.into()],
                ),
                false => {
                    (fairness, vec![format!("The variants differ by no more than luck: {range}.")])
                }
            };
        }
        let [lowest, highest, fairest] =
            [&self.lowest, &self.highest, &self.fairest].map(Podium::told);
        let ends = vec![
            format!("The score of {a} is lowest at {at}{lowest}."),
            format!("The score of {a} is highest at {at}{highest}."),
        ];
        match sole_axis {
            _ if fairest.is_empty() => (fairness, ends),
            Some(axis) => (
                clauses![
                    "For {axis}, {a} scores best with {highest}, and the fairest is {fairest}."
                ],
                vec![format!("{a} scores worst with {lowest}."), fairness.into()],
            ),
            None => {
                let nearest = format!("the score of {a} is nearest to even at {fairest}.");
                (self.fairness(";").then(nearest), ends)
            }
        }
    }

    /// As [`Self::sentences`], where a win is a party that got through and nothing is "fair".
    pub fn of_a_dungeon(&self, party: &str, sole_axis: Option<&str>) -> Verdict {
        let (Some((_, least, place)), Some((_, most, _))) =
            (self.lowest.0.first(), self.highest.0.first())
        else {
            return clauses!["There are no variants."];
        };
        let [least, most] =
            [least, most].map(|it| it.score_at(Confidence::among(self.points as usize)));
        let [from, to] = [least, most].map(|it| percent(it.estimate));
        let share = if from == to { from } else { format!("{from} to {to}") };
        let through = format!("{party} gets through the dungeon in {share} of battles");
        let (points, at) = (grouped(self.points), before_a_place(sole_axis));
        if self.points == 1 {
            return clauses!["{through} at {at}{place}."];
        }
        let [hardest, easiest] = [&self.lowest, &self.highest].map(Podium::told);
        clauses!["{through}, over the {points} variants."].aside(match least.high < most.low {
            true => format!("It is hardest at {at}{hardest}, and easiest at {at}{easiest}."),
            false if least.margin().max(most.margin()) > VAGUE => {
                "There are too few battles to tell them apart.".into()
            }
            false => "They differ by no more than luck.".into(),
        })
    }

    /// It closes with the punctuation `mark`.
    fn fairness(&self, mark: &str) -> Verdict {
        let [least, most] = [FAIR_BAND.start(), FAIR_BAND.end()].map(|end| number(100.0 * end));
        let (band, points, unsure) =
            (format!("({least}% to {most}%)"), grouped(self.points), grouped(self.unsure));
        let sure = match (self.fair, self.unsure) {
            _ if self.fairest.0.is_empty() => {
                return clauses![
                    "None of the {points} variants is fair:",
                    "most battles are draws at every one{mark}"
                ];
            }
            (0, 0) => format!("None of the {points} variants is fair {band}"),
            (0, _) => {
                return clauses![
                    "{unsure} of the {points} variants may be fair {band}, but it takes more battles to tell{mark}"
                ];
            }
            (1, _) => format!("One of the {points} variants is fair {band}"),
            (fair, _) => format!("{} of the {points} variants are fair {band}", grouped(fair)),
        };
        match self.unsure {
            0 => clauses!["{sure}{mark}"],
            _ => clauses!["{sure}, and {unsure} more may be{mark}"],
        }
    }
}
