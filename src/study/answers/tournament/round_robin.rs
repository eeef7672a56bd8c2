//! The entrants of a round robin, ranked.

use super::caveats::is_mostly_drawn;
use super::ranking::{Ranking, ranked};
use crate::stats::{self, Confidence, Crosstable, Cycles, Estimate, Interval, Outcomes, Pairing};
use crate::study::field::{Field, Played};
use crate::table::{CycleRow, Frame, MatchupRow, RatingRow, frame};
use crate::verdicts::tournament::Note;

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
        Some(_) if is_mostly_drawn(played) => {}
        Some(counters) => notes.extend(counters.notes(&names)),
        None => notes.push(Note::NeedsEveryMatchup),
    }
    let in_field_order =
        |counters: Counters| rank_of.iter().map(|&rank| counters.mix[rank]).collect();
    Ranking {
        tables,
        nash_shares: counters.map(in_field_order),
        notes: notes.into_iter().map(String::from).collect(),
    }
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

fn best_squad(names: &[String], scores: &[Estimate]) -> Note {
    let confidence = Confidence::among(scores.len());
    let best = scores[0].at(confidence);
    let is_level = |other: &&Estimate| best.less(other.at(confidence)).low <= 0.0;
    Note::BestSquad((names[0].clone(), best.estimate), scores[1..].iter().filter(is_level).count())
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

    fn notes(&self, names: &[String]) -> [Note; 3] {
        let name = |rank: usize| names[rank].clone();
        let mixed =
            ranked(self.mix.iter().copied()).into_iter().filter(|&rank| self.mix[rank] > 0.0);
        let mixed = mixed.map(|rank| (name(rank), self.mix[rank]));
        let dominated =
            (0..names.len()).filter_map(|rank| Some([rank, self.dominated_by[rank]?].map(name)));
        let dominance = match Vec::from_iter(dominated) {
            pairs if !pairs.is_empty() => Note::Dominated(pairs),
            _ => Note::NoneDominated { is_sure: !self.table.may_hide_dominance() },
        };
        let cycle = match self.cycles.clearest.first() {
            Some(ring) => Note::Cycle(ring.iter().copied().map(name).collect(), self.cycles.found),
            None => Note::NoCycle { is_sure: !self.table.may_hide_cycles() },
        };
        [Note::NashMix(mixed.collect(), self.table.undecided), dominance, cycle]
    }
}
