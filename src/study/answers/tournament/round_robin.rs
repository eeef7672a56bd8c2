//! The entrants of a round robin, ranked.

use super::Ranking;
use super::wording::{Stalemates, ranked, scored};
use crate::stats::{self, Confidence, Crosstable, Cycles, Estimate, Interval, Outcomes, Pairing};
use crate::study::answers::inquiry::NAMED;
use crate::study::field::{Field, Played};
use crate::table::{CycleRow, Frame, MatchupRow, RatingRow, frame};
use crate::words::{counted, grouped, listing, percent};

/// The most cycles that the table holds.
const KEPT_CYCLES: usize = 100;

/// What only a whole round robin can show. Entrants are numbered by rank.
struct Counters {
    table: Crosstable,
    mix: Vec<f64>,
    dominated_by: Vec<Option<usize>>,
    cycles: Cycles,
}

pub fn rank(field: &Field, played: &Played, scores: &[Estimate], tolerance: f64) -> Ranking {
    let (order, count) = (ranked(scores.iter().map(|score| score.value)), scores.len());
    let mut rank_of = vec![0; count];
    order.iter().enumerate().for_each(|(rank, &entrant)| rank_of[entrant] = rank);

    // From here on, entrants are numbered by rank.
    let names: Vec<_> = order.iter().map(|&entrant| field.name(entrant)).collect();
    let scores: Vec<_> = order.iter().map(|&entrant| scores[entrant]).collect();
    let pairings = field.matchups().iter().zip(&played.totals).filter_map(|(matchup, totals)| {
        let entrants = [matchup.entrant, matchup.opponent?].map(|entrant| rank_of[entrant]);
        Some(Pairing { entrants, outcomes: totals.outcomes })
    });
    let pairings: Vec<_> = pairings.collect();
    let unplayed = 1.0 - pairings.len() as f64 / (count * (count - 1) / 2) as f64;
    let (ratings, counters) = rayon::join(
        || stats::ratings(count, &pairings, unplayed),
        || (unplayed == 0.0).then(|| Counters::new(count, &pairings, tolerance)),
    );
    let rating = |rank: usize| {
        let Interval { estimate, low, high } = scores[rank].interval();
        let better = counters.as_ref().and_then(|counters| counters.dominated_by[rank]);
        RatingRow {
            entrant: names[rank].clone(),
            rating: ratings[rank],
            nash_share: counters.as_ref().map(|counters| counters.mix[rank]),
            mean_score: estimate,
            dominated_by: better.map(|better| names[better].clone()),
            mean_score_low: Some(low),
            mean_score_high: Some(high),
        }
    };
    let cycles = counters.iter().flat_map(|counters| counters.cycle_rows(&names));
    let tables = [frame((0..count).map(rating)), matchups(&pairings, &names), frame(cycles)];

    let mut notes = Vec::from_iter((field.size() > 1).then(|| best_squad(&names, &scores)));
    match &counters {
        // These would take stalemates for even matches.
        Some(_) if Stalemates::of(played).are_rife() => {}
        Some(counters) => notes.extend(counters.notes(&names)),
        None => notes.push(
            "The Nash mix, dominance and counter cycles need every matchup, so they are left out."
                .into(),
        ),
    }
    let in_field_order =
        |counters: Counters| rank_of.iter().map(|&rank| counters.mix[rank]).collect();
    Ranking { tables, nash_shares: counters.map(in_field_order), notes }
}

/// Each matchup both ways round, by rank.
fn matchups(pairings: &[Pairing], names: &[String]) -> Frame {
    let both_ways = (0..).zip(pairings).flat_map(|(place, &Pairing { entrants: [i, j], .. })| {
        [[i as u32, j as u32, place], [j as u32, i as u32, place]]
    });
    let mut both_ways: Vec<_> = both_ways.collect();
    both_ways.sort_unstable();
    frame(both_ways.into_iter().map(|row| {
        let [entrant, opponent, place] = row.map(|number| number as usize);
        let Pairing { entrants, outcomes } = pairings[place];
        let outcomes = if entrants[0] == entrant { outcomes } else { outcomes.reversed() };
        matchup_row(&names[entrant], &names[opponent], outcomes)
    }))
}

pub fn matchup_row(entrant: &str, opponent: &str, outcomes: Outcomes) -> MatchupRow {
    MatchupRow {
        entrant: entrant.to_owned(),
        opponent: opponent.to_owned(),
        score: outcomes.score(),
        draw_rate: outcomes.draw_rate(),
        battles: outcomes.battles(),
    }
}

fn best_squad(names: &[String], scores: &[Estimate]) -> String {
    let confidence = Confidence::among(scores.len());
    let best = scores[0].at(confidence);
    let is_level = |other: &&Estimate| best.less(other.at(confidence)).low <= 0.0;
    let top = scored(&names[0], best.estimate);
    match scores[1..].iter().filter(is_level).count() {
        0 => format!("The best squad is {top}."),
        level => format!(
            "The highest score of a squad is that of {top}, but {} can't be told from it.",
            counted(level, "other")
        ),
    }
}

impl Counters {
    fn new(count: usize, pairings: &[Pairing], tolerance: f64) -> Self {
        let results = pairings.iter().map(|pairing| (pairing.entrants, pairing.outcomes));
        let table = Crosstable::new(count, tolerance, results);
        let dominator = |rank| (0..count).find(|&better| table.dominates(better, rank));
        Self {
            mix: table.nash_mix(),
            dominated_by: (0..count).map(dominator).collect(),
            cycles: table.cycles(KEPT_CYCLES),
            table,
        }
    }

    fn cycle_rows(&self, names: &[String]) -> impl Iterator<Item = CycleRow> {
        (1..).zip(&self.cycles.clearest).flat_map(move |(cycle, ring)| {
            ring.iter().zip(ring.iter().cycle().skip(1)).map(move |(&winner, &loser)| CycleRow {
                cycle,
                entrant: names[winner].clone(),
                beats: names[loser].clone(),
                score: self.table.score(winner, loser).estimate,
            })
        })
    }

    fn notes(&self, names: &[String]) -> [String; 3] {
        [self.mix_note(names), self.dominance_note(names), self.cycles_note(names)]
    }

    fn mix_note(&self, names: &[String]) -> String {
        let mixed =
            ranked(self.mix.iter().copied()).into_iter().filter(|&rank| self.mix[rank] > 0.0);
        let mixed = mixed.map(|rank| format!("{} ({})", names[rank], percent(self.mix[rank])));
        let caveat = match self.table.undecided {
            0 => String::new(),
            open => format!(" It may shift, with {} too close to call.", counted(open, "matchup")),
        };
        format!(
            "The Nash mix, the blend of picks that no entrant beats: {}.{caveat}",
            listing(mixed, NAMED)
        )
    }

    fn dominance_note(&self, names: &[String]) -> String {
        let told = |(name, better): (&String, &Option<usize>)| {
            Some(format!("{name} (by {})", names[(*better)?]))
        };
        match listing(names.iter().zip(&self.dominated_by).filter_map(told), NAMED / 2) {
            list if !list.is_empty() => format!(
                "Dominated, as another beats them and does as well against all the rest: {list}."
            ),
            _ if self.table.may_hide_dominance() => {
                "More battles are needed to tell whether any entrant is dominated.".into()
            }
            _ => "No entrant is dominated.".into(),
        }
    }

    fn cycles_note(&self, names: &[String]) -> String {
        let Some(ring) = self.cycles.clearest.first() else {
            return match self.table.may_hide_cycles() {
                true => "More battles are needed to tell whether there are counter cycles.".into(),
                false => "There are no counter cycles.".into(),
            };
        };
        let losers: Vec<_> =
            ring[1..].iter().chain(&ring[..1]).map(|&rank| &*names[rank]).collect();
        let found = match self.cycles.found {
            1 => "1 counter cycle: ".into(),
            many => format!("{} counter cycles; in the clearest, ", grouped(many as u64)),
        };
        format!("Found {found}{} beats {}.", names[ring[0]], losers.join(", which beats "))
    }
}
