//! The heroes, judged one by one and in pairs.

use std::ops::RangeInclusive;

use super::Ranking;
use super::wording::{Stalemates, ranked, scored};
use crate::stats::{Confidence, Estimate, Interval, MOSTLY_DRAWS};
use crate::study::answers::inquiry::NAMED;
use crate::study::field::{Field, Played};
use crate::table::{Fairness, Frame, HeroRow, PairRow, TournamentOptions, frame};
use crate::words::{grouped, listing, number, percent, points};

/// The most that the `pairs` table holds.
const MOST_PAIRS: usize = 1_000_000;

/// The best first.
pub(super) fn judge(
    field: &Field,
    played: &Played,
    ranking: &Ranking,
    band: Option<RangeInclusive<f64>>,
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
            judgement: band.as_ref().map(judged),
        }
    };
    ranked(scores.iter().map(|score| score.value)).into_iter().map(row).collect()
}

/// Those that are judged so, the most extreme first.
fn judged(heroes: &[HeroRow], judgement: Fairness) -> Vec<String> {
    let chosen = heroes.iter().filter(|hero| hero.judgement == Some(judgement));
    let mut chosen: Vec<_> = chosen.map(|hero| scored(&hero.hero, hero.mean_score)).collect();
    if judgement == Fairness::TooWeak {
        chosen.reverse();
    }
    chosen
}

/// The headline of a round robin, before its caveats.
pub fn verdict(heroes: &[HeroRow], field: &Field, played: &Played) -> String {
    let who = match (grouped(heroes.len() as u64), field.size()) {
        (count, 1) => format!("{count} entrants"),
        (count, size) => format!("{count} heroes in squads of {size}"),
    };
    let [strong, weak, fair, unsure, drawn] = Fairness::ALL.map(|one| judged(heroes, one));
    let [most, least] = [0, heroes.len() - 1].map(|rank| percent(heroes[rank].mean_score));
    let clause = |(heroes, fault): (Vec<String>, &str)| match heroes.len() {
        0 => None,
        1 => Some(format!("{} is {fault}", heroes[0])),
        _ => Some(format!("{} are {fault}", listing(heroes, 2))),
    };
    let faults = [(strong, "too strong"), (weak, "too weak")].map(clause);
    let faults: Vec<_> = faults.into_iter().flatten().collect();
    if Stalemates::of(played).are_rife() {
        format!("The scores of the {who} mean little.")
    } else if !faults.is_empty() {
        format!("Of {who}, {}.", faults.join(", and "))
    } else if fair.len() == heroes.len() {
        format!(
            "None of the {who} is too strong or too weak: they score from {least} to {most} \
             against the field."
        )
    } else if unsure.is_empty() {
        format!("Of {who}, {} can't be judged for draws, and the rest are fair.", listing(drawn, 1))
    } else {
        let (which, rest) = match (grouped(unsure.len() as u64), fair.len()) {
            _ if unsure.len() == heroes.len() => (String::new(), String::new()),
            (open, 0) => (open + " of ", String::new()),
            (open, 1) => (open + " of ", ", and 1 is fair".into()),
            (open, fair) => (open + " of ", format!(", and {} are fair", grouped(fair as u64))),
        };
        format!(
            "More {} are needed to judge {which}the {who}{rest}: the scores run from {least} to {most}.",
            lacking(field)
        )
    }
}

fn lacking(field: &Field) -> &'static str {
    if field.is_sampled() { "matchups or battles" } else { "battles" }
}

pub fn notes(heroes: &[HeroRow], options: &TournamentOptions, field: &Field) -> Vec<String> {
    let Some(band) = options.band() else { return Vec::new() };
    let [least, most] = [band.start(), band.end()].map(|rate| number(100.0 * rate));
    let lists = [
        (format!("Too strong, over {most}%"), Fairness::TooStrong),
        (format!("Too weak, under {least}%"), Fairness::TooWeak),
        (format!("More {} are needed to judge", lacking(field)), Fairness::Unsure),
    ];
    let note = |(opening, judgement)| {
        let list = listing(judged(heroes, judgement), NAMED);
        (!list.is_empty()).then(|| format!("{opening}: {list}."))
    };
    lists.into_iter().filter_map(note).collect()
}

/// For squads, the `pairs` table, greatest synergy first. Adds its notes.
pub fn pairs(
    field: &Field,
    entrants: &[Estimate],
    tolerance: f64,
    notes: &mut Vec<String>,
) -> Option<Frame> {
    let among = |count: usize| count * (count - 1) / 2;
    match among(field.heroes().len()).min(entrants.len() * among(field.size())) {
        _ if field.size() == 1 => return None,
        // One squad shows nothing of its heroes apart.
        _ if entrants.len() == 1 => return Some(frame::<PairRow>([])),
        MOST_PAIRS.. => {
            notes.push("There are too many pairs of heroes to list; --where admits fewer.".into());
            return Some(frame::<PairRow>([]));
        }
        _ => {}
    }
    let mut synergies = field.synergies(entrants);
    synergies.sort_by(|one, other| other.excess.value.total_cmp(&one.excess.value));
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
    let told = |pair: &PairRow, sign: f64| {
        let size = sign * pair.synergy.estimate;
        (pair.significant && size > tolerance)
            .then(|| format!("{} with {} (by {})", pair.hero, pair.partner, points(size)))
    };
    let better = listing(rows.iter().filter_map(|pair| told(pair, 1.0)), NAMED / 2);
    let worse = listing(rows.iter().rev().filter_map(|pair| told(pair, -1.0)), NAMED / 2);
    if better.is_empty() && worse.is_empty() {
        notes.push("No two heroes clearly do better or worse together than predicted.".into());
    }
    for (way, list) in [("Better", better), ("Worse", worse)] {
        let note = format!("{way} together than their own scores predict: {list}.");
        notes.extend((!list.is_empty()).then_some(note));
    }
    let mean = entrants.iter().map(|entrant| entrant.value).sum::<f64>() / entrants.len() as f64;
    if !(0.25..=0.75).contains(&mean) {
        notes.push(format!(
            "Squads score {} on average, and no score can pass 0 or 100%, so much of any synergy \
             only shows that limit.",
            percent(mean)
        ));
    }
    Some(frame(rows))
}
