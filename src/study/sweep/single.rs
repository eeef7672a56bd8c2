//! What a single run shows, in sentences.

use super::story;
use crate::engine::tally::{Endings, Tally, Winner};
use crate::stats::{FAIR_BAND, MOSTLY_DRAWS, is_fair};
use crate::table::Point;
use crate::words::{amount, counted, percent};

/// The verdict, the story, then the battles worth replaying.
pub fn sentences(point: &Point, teams: &[String; 2], replay_command: Option<&str>) -> Vec<String> {
    let mut sentences = vec![verdict(point, teams)];
    sentences.extend(upkeep(point));
    sentences.extend(story::sentences(point, teams));
    let examples = point.story.iter().flat_map(story::examples);
    for (what, rounds, battle) in notable_battles(&point.tally, teams).into_iter().chain(examples) {
        let how = match replay_command {
            Some(command) => format!("{command} --battle {battle}"),
            None => format!("battle {battle}"),
        };
        sentences.push(format!("Replay {what} ({}): {how}", counted(rounds, "round")));
    }
    sentences
}

fn verdict(point: &Point, [a, b]: &[String; 2]) -> String {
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
    format!(
        "{judgement}: {a} won {} and {b} {} of {}{drawn}.",
        percent(summary.win_rate_a.estimate),
        percent(summary.win_rate_b.estimate),
        counted(point.tally.battles, "battle"),
    )
}

/// No member is credited with this damage, so it is told as a source of its own.
fn upkeep(point: &Point) -> Option<String> {
    let [lost, taken] = point.supers().fold([0.0; 2], |[lost, taken], member| {
        [lost + member.uncredited()[0], taken + member.mean_damage_taken]
    });
    (lost > 0.0).then(|| {
        format!(
            "Upkeep does {} damage a battle, {} of all that is taken. No member is credited with \
             that, or with its knockouts.",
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
