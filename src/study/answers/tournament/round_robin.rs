//! The entrants of a round robin, ranked.

use std::collections::BTreeMap;

use super::contenders::{CONTENDERS, standings};
use super::ranking::Ranking;
use crate::stats::{
    self, Confidence, Crosstable, Cycles, Estimate, Interval, Outcomes, Pairing, ranked,
};
use crate::study::field::{FEWEST_BATTLES, Field, Matchup, Played, Totals};
use crate::table::{CycleRow, Frame, LEADERS, MatchupRow, RatingRow, frame};
use crate::verdicts::tournament::Note;

/// The most cycles that the table holds.
const KEPT_CYCLES: usize = 100;

/// What only a whole round robin can show. Entrants are numbered by rank.
struct Counters {
    table: Crosstable,
    mix: Vec<f64>,
    dominated_by: Vec<Option<usize>>,
    /// If not, only the leaders are compared, and that can't show dominance.
    is_whole: bool,
    cycles: Cycles,
}

/// `fresh` is what the contenders played later, and takes the place of their earlier battles.
pub fn rank(
    field: &Field,
    (played, fresh): (&Played, &[(Matchup, Totals)]),
    scores: &[Estimate],
    tolerance: f64,
    is_mostly_drawn: bool,
) -> Ranking {
    let order = match fresh {
        [] => ranked(scores.iter().map(|score| score.value)),
        _ => standings(field, scores),
    };
    let count = scores.len();
    let mut rank_of = vec![0; count];
    order.iter().enumerate().for_each(|(rank, &entrant)| rank_of[entrant] = rank);

    // From here on, entrants are numbered by rank.
    let names: Vec<_> = order.iter().map(|&entrant| field.name(entrant)).collect();
    let scores: Vec<_> = order.iter().map(|&entrant| scores[entrant]).collect();
    let pairing = |matchup: &Matchup, totals: &Totals| {
        let entrants = [matchup.entrant, matchup.opponent?].map(|entrant| rank_of[entrant]);
        Some(Pairing { entrants, outcomes: totals.outcomes })
    };
    let mut later = BTreeMap::<_, Outcomes>::new();
    for Pairing { entrants: [i, j], outcomes } in
        fresh.iter().filter_map(|it| pairing(&it.0, &it.1))
    {
        let sum = later.entry([i.min(j), i.max(j)]).or_default();
        *sum = *sum + if i < j { outcomes } else { outcomes.reversed() };
    }
    let evenly = Vec::from_iter(
        field.matchups().iter().zip(&played.totals).filter_map(|it| pairing(it.0, it.1)),
    );
    let first = evenly
        .iter()
        .copied()
        .filter(|&Pairing { entrants: [i, j], .. }| !later.contains_key(&[i.min(j), i.max(j)]));
    let pairings = Vec::from_iter(
        first.chain(later.iter().map(|(&entrants, &outcomes)| Pairing { entrants, outcomes })),
    );
    let is_thin = field.is_sampled() || played.totals[0].outcomes.battles() < FEWEST_BATTLES;
    let compared = if is_thin && !fresh.is_empty() { LEADERS.min(count) } else { count };
    let unplayed = 1.0 - evenly.len() as f64 / (count * (count - 1) / 2) as f64;
    let (ratings, counters) = rayon::join(
        // Matchups with more battles would count for more, and skew the leaders' ratings.
        || stats::ratings(count, &evenly, unplayed),
        || {
            (unplayed == 0.0 || compared < count)
                .then(|| Counters::new([compared, count], &pairings, tolerance))
        },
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

    let best = (field.size() > 1).then(|| best_squad(&names, &scores, !fresh.is_empty()));
    let mut notes = Vec::from_iter((compared < count).then_some(Note::AmongLeaders(compared)));
    match &counters {
        // These would take stalemates for even matches.
        Some(_) if is_mostly_drawn => {}
        Some(counters) => notes.extend(counters.notes(&names)),
        None => notes.push(Note::NeedsEveryMatchup),
    }
    let in_field_order =
        |counters: Counters| rank_of.iter().map(|&rank| counters.mix[rank]).collect();
    Ranking {
        tables,
        nash_shares: counters.map(in_field_order),
        notes: best.into_iter().map(String::from).collect(),
        background: notes.into_iter().map(String::from).collect(),
    }
}

/// Each matchup both ways round, by rank.
fn matchups(pairings: &[Pairing], names: &[String]) -> Frame {
    let both_ways = (0..).zip(pairings).flat_map(|(place, &Pairing { entrants: [i, j], .. })| {
        [[i as u32, j as u32, place], [j as u32, i as u32, place]]
    });
    let mut both_ways: Vec<_> = both_ways.collect();
    both_ways.sort_unstable_by_key(|&[i, j, _]| u64::from(i) << 32 | u64::from(j));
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

/// After a race, luck has had only the contenders to pick a leader from.
fn best_squad(names: &[String], scores: &[Estimate], is_raced: bool) -> Note {
    let confidence = Confidence::among(if is_raced { CONTENDERS } else { scores.len() });
    let best = scores[0].at(confidence);
    let is_level = |other: &&Estimate| best.less(other.at(confidence)).low <= 0.0;
    let next = &scores[1..scores.len().min(LEADERS)];
    Note::BestSquad {
        best: (names[0].clone(), best.estimate),
        level: [next.iter().filter(is_level).count(), next.len()],
        is_sure: !scores[1..].iter().any(|it| is_level(&it)),
    }
}

impl Counters {
    /// Among the first `compared` of `count` entrants.
    fn new([compared, count]: [usize; 2], pairings: &[Pairing], tolerance: f64) -> Self {
        let pairings = pairings.iter().filter(|it| it.entrants.iter().all(|&rank| rank < compared));
        let table =
            Crosstable::new(compared, tolerance, pairings.map(|it| (it.entrants, it.outcomes)));
        let (mut mix, is_whole) = (table.nash_mix(), compared == count);
        mix.resize(count, 0.0);
        let dominator = |rank| (0..count).find(|&better| is_whole && table.dominates(better, rank));
        let dominated_by = (0..count).map(dominator).collect();
        Self { mix, dominated_by, is_whole, cycles: table.cycles(KEPT_CYCLES), table }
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

    fn notes(&self, names: &[String]) -> Vec<Note> {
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
        let mix = Note::NashMix(mixed.collect(), self.table.undecided);
        [mix].into_iter().chain(self.is_whole.then_some(dominance)).chain([cycle]).collect()
    }
}
