//! Every entrant against every other.

use std::sync::Mutex;

use rayon::prelude::*;

use super::standings::{self, Entry, Matchup};
use super::{Field, Tournament};
use crate::Result;
use crate::batch::Simulator;
use crate::stats::{self, Crosstable, Cycles, FAIR_BAND, Pairing, Standing};
use crate::store::{Answer, Findings};
use crate::study::answers::inquiry::{self, NAMED, is_stalemate};
use crate::table::{CycleRow, HeroRow, MatchupRow, Pool, frame, tables};
use crate::words::{counted, listing, percent};

/// The battles are dealt into this many groups, whose spread gives the ratings' intervals.
const BLOCKS: u64 = 64;
/// The most cycles that the table holds.
const KEPT_CYCLES: usize = 100;

tables! {
    /// What one squad, or all of a hero's together, adds to the hero's record.
    Share = "shares" { hero: u64, squads: u64, losses: u64, draws: u64, wins: u64, nash_share: f64 }
}

/// Builds every matchup, so that a flaw shows now and not at the end of a long run.
pub fn check(Tournament { design, battles, size, .. }: &Tournament, field: &Field) -> Result<()> {
    let pairs = field.pairs();
    inquiry::check_work(*battles, pairs.len() as u64, 2 * size)?;
    pairs.par_iter().find_map_first(|&pair| field.matchup(design, pair).err()).map_or(Ok(()), Err)
}

pub fn play(tournament: &Tournament, field: &Field, simulator: &Simulator) -> Result<Answer> {
    let (names, count) = (field.names(), field.squads.len());
    let (pairings, blocks) = play_pairings(tournament, field, simulator)?;
    let mut results = vec![vec![Standing::default(); count]; count];
    for &Pairing { entrants: [one, other], standing } in &pairings {
        (results[one][other], results[other][one]) = (standing, standing.reversed());
    }
    let totals: Vec<Standing> = results.iter().map(|row| row.iter().copied().sum()).collect();
    let order = standings::ranking(&totals);

    // From here on, entrants are numbered by rank.
    let matchup = |one: usize, other: usize| Matchup {
        entrant: &names[order[one]],
        opponent: &names[order[other]],
        standing: results[order[one]][order[other]],
    };
    let crosstable =
        Crosstable::new(count, tournament.tolerance, |i, j| matchup(i, j).standing.score());
    let (ratings, mix) = (stats::ratings(&pairings, &blocks), stats::nash_mix(&crosstable.edges()));
    let entry = |(rank, &entrant): (usize, &usize)| Entry {
        name: &names[entrant],
        rating: ratings[entrant],
        standing: totals[entrant],
        nash_share: mix[rank],
        dominated_by: (0..count)
            .find(|&better| crosstable.dominates(better, rank))
            .map(|better| &*names[order[better]]),
    };
    let entries: Vec<_> = order.iter().enumerate().map(entry).collect();
    let both_ways =
        (0..count).flat_map(|i| (0..count).filter(move |&j| j != i).map(move |j| (i, j)));
    let matchups: Vec<_> = both_ways.map(|(i, j)| matchup(i, j)).collect();
    let cycles = crosstable.cycles(KEPT_CYCLES);
    let links = (1..).zip(&cycles.clearest).flat_map(|(cycle, ring)| {
        let steps = ring.iter().zip(ring.iter().cycle().skip(1));
        steps.map(move |(&winner, &loser)| {
            let MatchupRow { entrant, opponent: beats, score, .. } = matchup(winner, loser).row();
            CycleRow { cycle, entrant, beats, score: score.estimate }
        })
    });

    let mut findings = Findings {
        title: tournament.design.name().to_owned(),
        team_names: ["entrant", "opponent"].map(String::from),
        verdict: verdict(&entries, &cycles),
        notes: notes(&entries, &cycles),
        warnings: tournament.design.reading_warnings(),
        answered: true,
        battles: tournament.battles,
        ..Findings::default()
    };
    findings
        .notes
        .extend(standings::stalemate_note(matchups.iter().filter(|m| m.entrant < m.opponent)));
    let mut tables = vec![
        frame(matchups.iter().map(Matchup::row)),
        frame(entries.iter().map(Entry::row)),
        frame(links),
    ];
    if tournament.size > 1 {
        let heroes = heroes(field, &order, &entries)?;
        let told = |row: &HeroRow| format!("{} ({})", row.hero, percent(row.mean_score));
        let (best, worst) = (told(&heroes[0]), told(&heroes[heroes.len() - 1]));
        findings
            .notes
            .insert(0, format!("Squads do best with {best} in them, and worst with {worst}."));
        tables.push(frame(heroes));
    }
    Ok(Answer::new(tables, findings))
}

/// Each pairing's results, and each entrant's by group of battles. The rules favour neither team,
/// so a pairing is played one way round.
fn play_pairings(
    Tournament { design, battles, .. }: &Tournament,
    field: &Field,
    simulator: &Simulator,
) -> Result<(Vec<Pairing>, Vec<Vec<Standing>>)> {
    let (count, pairs) = (field.squads.len(), field.pairs());
    simulator.expect(pairs.len() as u64 * battles);

    let groups = BLOCKS.min(*battles) as usize;
    let blocks = Mutex::new(vec![vec![Standing::default(); count]; groups]);
    let play = |&entrants: &[usize; 2]| {
        let parts =
            simulator.standing_by_block(&field.matchup(design, entrants)?, *battles, groups)?;
        let mut blocks = blocks.lock().expect("adding cannot panic");
        for (block, &part) in blocks.iter_mut().zip(&parts) {
            block[entrants[0]] = block[entrants[0]] + part;
            block[entrants[1]] = block[entrants[1]] + part.reversed();
        }
        Ok(Pairing { entrants, standing: parts.into_iter().sum() })
    };
    let pairings = pairs.par_iter().map(play).collect::<Result<_>>()?;
    Ok((pairings, blocks.into_inner().expect("adding cannot panic")))
}

/// The heroes that played, best first.
fn heroes(field: &Field, order: &[usize], entries: &[Entry]) -> Result<Vec<HeroRow>> {
    let mut pool = Pool::default();
    for (&entrant, &Entry { standing, nash_share, .. }) in order.iter().zip(entries) {
        let [losses, draws, wins] = standing.0;
        for &hero in &field.squads[entrant] {
            pool.add(&Share { hero: hero as u64, squads: 1, losses, draws, wins, nash_share })?;
        }
    }
    let mut shares = pool.finish()?;
    shares.sort_by_key(|share| share.hero);
    let mut heroes = Vec::from_iter(shares.into_iter().map(|share| HeroRow {
        hero: field.heroes[share.hero as usize].clone(),
        squads: share.squads,
        mean_score: Standing([share.losses, share.draws, share.wins]).score().estimate,
        nash_share: share.nash_share.min(1.0),
    }));
    heroes.sort_by(|one, other| other.mean_score.total_cmp(&one.mean_score));
    Ok(heroes)
}

fn verdict(entries: &[Entry], cycles: &Cycles) -> String {
    let (count, best, worst) = (entries.len(), &entries[0], &entries[entries.len() - 1]);
    let [most, least] = [best, worst].map(|entry| percent(entry.score()));
    if entries.iter().all(|entry| is_stalemate(entry.standing)) {
        format!(
            "The ratings of the {count} entrants mean little: most of everyone's battles are draws."
        )
    } else if entries.iter().all(|entry| FAIR_BAND.contains(&entry.score())) {
        let counters = if cycles.found > 0 { ", and some counter each other" } else { "" };
        format!(
            "None of the {count} entrants is too strong or too weak: they score from {least} to \
             {most} against the field{counters}."
        )
    } else {
        format!(
            "Of {count} entrants, {} is the strongest, with a score of {most} against the field, \
             and {} the weakest, with {least}.",
            best.name, worst.name
        )
    }
}

fn notes(entries: &[Entry], cycles: &Cycles) -> Vec<String> {
    let strong = entries.iter().filter(|entry| entry.score() > *FAIR_BAND.end());
    let weak = entries.iter().rev().filter(|entry| entry.score() < *FAIR_BAND.start());
    let mut mixed: Vec<_> = entries.iter().filter(|entry| entry.nash_share > 0.0).collect();
    mixed.sort_by(|one, other| other.nash_share.total_cmp(&one.nash_share));
    let mixed = mixed.iter().map(|entry| format!("{} ({})", entry.name, percent(entry.nash_share)));
    let dominated = entries
        .iter()
        .filter_map(|entry| Some(format!("{} (by {})", entry.name, entry.dominated_by?)));
    let mut notes = Vec::new();
    for (opening, list) in [
        ("Too strong, over 55% against the field", listing(strong.map(Entry::with_score), NAMED)),
        ("Too weak, under 45%", listing(weak.map(Entry::with_score), NAMED)),
        ("The Nash mix, the blend of picks that no entrant beats", listing(mixed, NAMED)),
    ] {
        notes.extend((!list.is_empty()).then(|| format!("{opening}: {list}.")));
    }
    notes.push(match listing(dominated, NAMED) {
        none if none.is_empty() => "No entrant is dominated.".into(),
        list => format!(
            "Dominated, as another beats them and does as well against all the rest: {list}."
        ),
    });
    notes.push(cycles.clearest.first().map_or("There are no counter cycles.".into(), |ring| {
        let losers: Vec<_> =
            ring[1..].iter().chain(&ring[..1]).map(|&rank| entries[rank].name).collect();
        let clearest = if cycles.found > 1 { "; in the clearest, " } else { ": " };
        let found = counted(cycles.found, "counter cycle");
        format!(
            "Found {found}{clearest}{} beats {}.",
            entries[ring[0]].name,
            losers.join(", which beats ")
        )
    }));
    notes
}
