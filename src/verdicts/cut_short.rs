//! Battles that were not fought to a finish: runaways, and those that `rules.timeout` decides.

use super::NAMED;
use crate::engine::tally::Runaway;
use crate::table::Point;
use crate::words::{counted, grouped, listing, percent, quoted};

const WHAT: &str = "a round never came to an end, so the battle was stopped as a draw";

/// Of the point with the greatest share of them, at `place`, when `more` points have some.
pub fn runaways(point: &Point, place: &str, more: u64, example: &Runaway) -> String {
    let (count, battles) = (point.tally.runaways.count, counted(point.tally.battles, "battle"));
    let are = if count == 1 { "is a runaway" } else { "are runaways" };
    let elsewhere = match more {
        0 => String::new(),
        _ => format!(", and some at {}", counted(more, "more variant")),
    };
    let (battle, cause) = (example.battle, cause(example));
    format!(
        "{} of {battles} {are}{place}{elsewhere}: {WHAT}. In battle {battle}, {cause}",
        grouped(count)
    )
}

/// For a study of many versions or line-ups, which doesn't know whose they were.
pub fn some_runaways(share: f64) -> String {
    format!(
        "{} of the battles that were played are runaways: {WHAT}. `run` names the powers that loop in a line-up",
        percent(share)
    )
}

/// `matchup` is who met whom.
pub fn runaway_matchup(matchup: &str, example: &Runaway) -> String {
    format!("There are runaways with {matchup}. In one, {}.", cause(example))
}

pub(super) fn cause(Runaway { round, turns, powers, .. }: &Runaway) -> String {
    let used =
        powers.iter().map(|(name, uses)| format!("{} of {}", counted(*uses, "use"), quoted(name)));
    let all = listing((*turns > 0).then(|| counted(*turns, "turn")).into_iter().chain(used), NAMED);
    let remedy = match (turns, powers.len()) {
        (1.., _) => "lower `rules.tempo`, or limit whatever fills a `meter`",
        (_, 1) => "end the loop by giving it a `when`, `uses` or `cooldown`",
        _ => "end the loop by giving one of them a `when`, `uses` or `cooldown`",
    };
    format!("round {round} had {all}; {remedy}")
}

/// `rate` of the battles at `place` went to `team` in the last round.
pub fn timeouts(team: &str, rate: f64, place: &str, max_rounds: u32) -> String {
    format!(
        "{} of battles{place} are wins for {team} at the limit of {}, where `rules.timeout` gives it \
         every battle that is still undecided.",
        percent(rate),
        counted(max_rounds, "round")
    )
}
