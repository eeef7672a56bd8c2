//! The heroes, judged one by one and in pairs.

use std::ops::RangeInclusive;

use super::ranking::Ranking;
use crate::stats::{Confidence, Estimate, Interval, MOSTLY_DRAWS, Sorting, ranked};
use crate::study::field::{Field, Played};
use crate::table::{Fairness, Frame, HeroRow, PairRow, frame};
use crate::verdicts::Findings;
use crate::verdicts::tournament::{Note, tell_of_pairs};

/// The most that the `pairs` table holds.
const MOST_PAIRS: usize = 1_000_000;

/// The best first.
pub(super) fn judge(
    field: &Field,
    played: &Played,
    ranking: &Ranking,
    bands: &[Option<RangeInclusive<f64>>],
) -> Vec<HeroRow> {
    let (scores, draw_rates) = (field.scores(played), field.draw_rates(played));
    let (mut squads, mut shares) = (vec![0; scores.len()], vec![0.0; scores.len()]);
    for (entrant, squad) in field.squads().iter().enumerate() {
        for &hero in squad {
            squads[hero] += 1;
            shares[hero] += ranking.nash_shares.as_ref().map_or(0.0, |shares| shares[entrant]);
        }
    }
    let confidence = Confidence::among(scores.len());
    let row = |hero: usize| {
        // One matchup has an interval of its own, which the other tables show too.
        let Interval { estimate, low, high } = match (field.against(), field.size()) {
            (Some(_), 1) => played.totals[hero].outcomes.score(),
            _ => scores[hero].interval(),
        };
        let judged = |band: &RangeInclusive<f64>| match scores[hero].at(confidence) {
            _ if draw_rates[hero] >= MOSTLY_DRAWS => Fairness::Stalemate,
            sure if sure.low > *band.end() => Fairness::TooStrong,
            sure if sure.high < *band.start() => Fairness::TooWeak,
            _ if band.contains(&low) && band.contains(&high) => Fairness::Fair,
            _ => Fairness::Unsure,
        };
        HeroRow {
            hero: field.heroes()[hero].clone(),
            squads: squads[hero],
            mean_score: estimate,
            nash_share: ranking.nash_shares.as_ref().map(|_| shares[hero].min(1.0)),
            mean_score_low: Some(low),
            mean_score_high: Some(high),
            draw_rate: Some(draw_rates[hero]),
            judgement: bands[hero].as_ref().map(judged),
        }
    };
    ranked(scores.iter().map(|score| score.value)).into_iter().map(row).collect()
}

/// For squads, the `pairs` table, greatest synergy first. Adds its notes.
pub fn pairs(
    field: &Field,
    entrants: &[Estimate],
    tolerance: f64,
    findings: &mut Findings,
) -> Option<Frame> {
    let among = |count: usize| count * (count - 1) / 2;
    match among(field.heroes().len()).min(entrants.len() * among(field.size())) {
        _ if field.size() == 1 => return None,
        // One squad shows nothing of its heroes apart.
        _ if entrants.len() == 1 => return Some(frame::<PairRow>([])),
        MOST_PAIRS.. => {
            findings.notes.push(Note::TooManyPairs.into());
            return Some(frame::<PairRow>([]));
        }
        _ => {}
    }
    let mut synergies = field.synergies(entrants);
    synergies.sort_falling(|it| it.excess.value);
    let confidence = Confidence::among(synergies.len());
    let rows = synergies.iter().map(|pair| PairRow {
        hero: field.heroes()[pair.heroes[0]].clone(),
        partner: field.heroes()[pair.heroes[1]].clone(),
        synergy: pair.excess.interval(),
        squads: pair.squads,
        mean_score: pair.score,
        significant: !pair.excess.at(confidence).contains(0.0),
    });
    let rows: Vec<_> = rows.collect();
    let mean = entrants.iter().map(|entrant| entrant.value).sum::<f64>() / entrants.len() as f64;
    tell_of_pairs(&rows, tolerance, mean, findings);
    Some(frame(rows))
}
