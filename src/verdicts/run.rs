//! `run`, and what `sweep` shares with it.

use super::{Findings, Suggestion, Verdict, clauses, dungeon, more_battles, story};
use crate::engine::tally::{Endings, Runaway, Tally, Winner};
use crate::stats::{FAIR_BAND, MOSTLY_DRAWS, is_fair};
use crate::table::{Point, Shard};
use crate::words::{amount, counted, grouped, percent};

/// How many replays the terminal suggests.
const MAIN_REPLAYS: usize = 2;

/// The verdict, the story, then the battles worth replaying. `replay_command` lacks only the number.
pub fn tell(
    point: &Point,
    runaway: Option<&Runaway>,
    replay_command: Option<&str>,
    findings: &mut Findings,
) {
    let teams = &findings.team_names.clone();
    findings.verdict = match point.tally.fights.is_empty() {
        true => verdict(point, teams),
        false => dungeon::verdict(point, &teams[0]),
    };
    findings.next = next_step(point);
    findings.notes.extend(dungeon::arrival(point));
    findings.add_background(upkeep(point).into_iter().chain(story::sentences(point, teams)));
    let examples = point.story.iter().flat_map(story::examples);
    let runaway = runaway.map(|it| ("a runaway".to_owned(), it.round, it.battle));
    let notable = runaway.into_iter().chain(notable_battles(&point.tally, teams));
    for (place, (what, rounds, battle)) in notable.chain(examples).enumerate() {
        let purpose = format!("Replay {what} ({})", counted(rounds, "round"));
        let command = format!("{} {battle}", replay_command.unwrap_or("battle"));
        let suggestion = Suggestion { purpose, command };
        match place {
            ..MAIN_REPLAYS => findings.notes.push(suggestion.note()),
            _ => findings.add_background([suggestion.note()]),
        }
        findings.suggestions.extend(replay_command.map(|_| suggestion));
    }
}

fn next_step(point: &Point) -> Option<String> {
    let summary = point.summary();
    let should_be_even = point.tally.fights.is_empty();
    match summary.score_a {
        _ if summary.draw_rate.estimate >= MOSTLY_DRAWS => None,
        score if should_be_even && is_fair(score) => None,
        score if should_be_even && score.contains(0.5) => Some(more_battles()),
        _ => Some("`fairfight weights` shows which attributes and powers decide it.".into()),
    }
}

pub fn unfinished() -> Verdict {
    clauses!["These results are unfinished.", "Run the same command again to go on."]
}

pub fn so_far() -> Verdict {
    clauses!["These results are unfinished:", "they are of the battles so far."]
}

/// With its own points, and all of them.
pub fn shard_is_played(shard: Shard, points: [u64; 2]) -> Verdict {
    let [own, all] = points.map(grouped);
    clauses![
        "Shard {shard} is finished:",
        "{own} of {all} variants.",
        "`fairfight merge` joins the shards."
    ]
}

fn verdict(point: &Point, [a, b]: &[String; 2]) -> Verdict {
    let summary = point.summary();
    let (score, draws) = (summary.score_a, summary.draw_rate.estimate);
    let judgement = if summary.draw_rate.low >= MOSTLY_DRAWS {
        "Mostly draws".to_owned()
    } else if is_fair(score) && draws < MOSTLY_DRAWS {
        "A fair fight".to_owned()
    } else if score.contains(0.5) {
        "Too few battles to tell".to_owned()
    } else {
        let is_slight = FAIR_BAND.contains(&score.estimate) && score.low > 0.4 && score.high < 0.6;
        let strength = if is_slight { "Slightly favours" } else { "Favours" };
        format!("{strength} {}", if score.estimate > 0.5 { a } else { b })
    };
    let drawn =
        if draws > 0.0 { format!(", with {} drawn", percent(draws)) } else { String::new() };
    let [wins, losses] =
        [summary.win_rate_a, summary.win_rate_b].map(|rate| percent(rate.estimate));
    let battles = counted(point.tally.battles, "battle");
    clauses!["{judgement}:", "{a} won {wins} and {b} {losses} of {battles}{drawn}."]
}

/// No member is credited with this damage, so it is told as a source of its own.
fn upkeep(point: &Point) -> Option<String> {
    let [lost, taken] = point.supers().fold([0.0; 2], |[lost, taken], member| {
        [lost + member.uncredited()[0], taken + member.mean_damage_taken]
    });
    (lost > 0.0).then(|| {
        format!(
            "Upkeep does {} damage a battle, {} of all that is taken. It counts toward no member's damage or knockouts.",
            amount(lost),
            percent(lost / taken)
        )
    })
}

/// What each is, its length and its number. "Typical" is the median length for that ending.
fn notable_battles(tally: &Tally, [a, b]: &[String; 2]) -> Vec<(String, u32, u64)> {
    let typical = |winner: Winner| {
        let endings = tally.lengths.iter().map(|(&rounds, by)| (rounds, by[winner as usize]));
        let half = endings.clone().map(|(_, endings)| endings.count).sum::<u64>().div_ceil(2);
        let mut seen = 0;
        endings.filter(|(_, endings)| endings.count > 0).find(|(_, endings)| {
            seen += endings.count;
            seen >= half
        })
    };
    let any_ending = |(&rounds, by): (&u32, &[Endings; 3])| {
        let mut all = Endings::default();
        by.iter().for_each(|&endings| all.add(endings));
        (rounds, all)
    };
    let varied = tally.lengths.len() > 1;
    let candidates = [
        (format!("a typical win for {a}"), typical(Winner::A)),
        (format!("a typical win for {b}"), typical(Winner::B)),
        ("a draw".to_owned(), typical(Winner::Draw)),
        (
            "the shortest".to_owned(),
            tally.lengths.first_key_value().map(any_ending).filter(|_| varied),
        ),
        (
            "the longest".to_owned(),
            tally.lengths.last_key_value().map(any_ending).filter(|_| varied),
        ),
    ];
    let found = candidates.into_iter().filter_map(|(what, found)| Some((what, found?)));
    found.map(|(what, (rounds, endings))| (what, rounds, endings.first)).collect()
}
