//! The battles that go to the leading squads, once the heroes have had theirs. They are fresh, so
//! the luck that made a squad lead doesn't flatter it.

use std::collections::BTreeMap;

use super::one_opponent::THIN;
use super::steps::{FRESH, Steps};
use crate::Result;
use crate::stats::{Confidence, Estimate, ranked};
use crate::study::DEFAULT_BATTLES;
use crate::study::field::{Cast, Field, Matchup, Played, Totals};
use crate::table::LEADERS;

/// So many enter the race. Each lap halves them, and doubles their battles.
pub const CONTENDERS: usize = 16;
const LAPS: u32 = 4;
/// Of each contender in the first lap, at least.
const FIRST_LAP: u64 = 800;
/// Of each two leaders: their score is then known to 5 points.
const HEAD_TO_HEAD: u64 = 400;
/// Against one opponent, so many squads get so many battles, unless all have had that many.
const HEATS: [(usize, u64); 3] = [(1000, 40), (100, THIN), (LEADERS, DEFAULT_BATTLES / 10)];

/// The squads of a race, the best first. In a sample each has met only a few others, and many have
/// won them all by luck, so they go by the low ends of their intervals.
pub fn standings(field: &Field, scores: &[Estimate]) -> Vec<usize> {
    let is_sampled = field.is_sampled();
    ranked(scores.iter().map(|score| if is_sampled { score.interval().low } else { score.value }))
}

/// The most promising first. Where each has played `few` battles, a squad's heroes tell as much of it
/// as those do.
fn by_promise(field: &Field, scores: &[Estimate], few: bool) -> Vec<usize> {
    let mut promise = Vec::from_iter(scores.iter().map(|score| score.value));
    if few {
        promise.iter_mut().zip(field.unexplained(scores)).for_each(|(it, own)| *it -= own / 2.0);
    }
    ranked(promise.into_iter())
}

/// Plays the contenders of a round robin against the field again, and gives them their new
/// `scores`. Then the leaders meet. Gives all that was played.
pub fn race(
    field: &Field,
    cast: &Cast,
    scores: &mut [Estimate],
    steps: &Steps,
) -> Result<Vec<(Matchup, Totals)>> {
    let mut contenders = by_promise(field, scores, field.is_sampled());
    contenders.truncate(CONTENDERS);
    let opponents = field.in_random_order(steps.simulator.seed());
    let first = FIRST_LAP.max(steps.battles * field.opponents() as u64);
    let mut played = BTreeMap::<Matchup, Totals>::new();
    for lap in 0..LAPS {
        // As many opponents as can each be met on both sides.
        let due = first * ((2 << lap) - 1);
        let met = (opponents.len() - 1).min(due as usize / 2);
        let each = (due / met as u64).next_multiple_of(2);
        let matchups = |entrant: usize| {
            let others = opponents.iter().filter(move |&&other| other != entrant).take(met);
            others.map(move |&other| Matchup { entrant, opponent: Some(other) })
        };
        let mut by_start = BTreeMap::<_, Vec<_>>::new();
        for matchup in contenders.iter().flat_map(|&entrant| matchups(entrant)) {
            let start = played.get(&matchup).map_or(0, |totals| totals.outcomes.battles());
            by_start.entry(start).or_default().push(matchup);
        }
        for (&start, matchups) in by_start.range(..each) {
            let (name, battles) = (format!("lap {lap}"), FRESH + start..FRESH + each);
            let more = steps.play_some(&name, field, cast, matchups, battles)?;
            for (matchup, more) in matchups.iter().zip(more) {
                let totals = played.entry(*matchup).or_default();
                *totals = *totals + more;
            }
        }
        for &entrant in &contenders {
            scores[entrant] = field.score_against(matchups(entrant).map(|it| &played[&it]));
        }
        // One who was passed over may come back, now that the luck of the others has worn off.
        let (ranking, confidence) = (standings(field, scores), Confidence::among(CONTENDERS));
        let best = scores[ranking[0]].at(confidence);
        let is_close = |entrant: &usize| best.less(scores[*entrant].at(confidence)).low <= 0.0;
        contenders = ranking.into_iter().filter(is_close).take(CONTENDERS >> (lap + 1)).collect();
        if contenders.len() < 2 {
            break;
        }
    }
    let leaders = Vec::from_iter(standings(field, scores).into_iter().take(LEADERS));
    let later = |(place, &entrant): (usize, &usize)| {
        leaders[place + 1..].iter().map(move |&other| Matchup { entrant, opponent: Some(other) })
    };
    let meetings = Vec::from_iter(leaders.iter().enumerate().flat_map(later));
    let battles = 2 * FRESH..2 * FRESH + HEAD_TO_HEAD;
    let met = steps.play_some("leaders", field, cast, &meetings, battles)?;
    Ok(played.into_iter().chain(meetings.into_iter().zip(met)).collect())
}

/// Against one opponent: what was `played`, with the contenders' battles replaced by more.
pub fn replay(field: &Field, cast: &Cast, played: &Played, steps: &Steps) -> Result<Played> {
    let (mut totals, few) = (played.totals.clone(), steps.battles < THIN);
    let mut order = by_promise(field, &field.entrant_scores(played), few);
    for (heat, (count, each)) in (0..).zip(HEATS).filter(|(_, it)| steps.battles < it.1) {
        order.truncate(count);
        let matchups = Vec::from_iter(order.iter().map(|&it| field.matchups()[it]));
        let (name, first) = match count {
            LEADERS => ("leaders".into(), FRESH),
            _ => (format!("heat {heat}"), (4 + heat) * FRESH),
        };
        let fresh = steps.play_some(&name, field, cast, &matchups, first..first + each)?;
        let places = ranked(fresh.iter().map(|it| it.outcomes.score().estimate));
        order.iter().zip(fresh).for_each(|(&entrant, fresh)| totals[entrant] = fresh);
        order = places.into_iter().map(|place| order[place]).collect();
    }
    Ok(totals.into())
}
