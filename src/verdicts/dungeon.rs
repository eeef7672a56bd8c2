//! How parties fare in a dungeon.

use super::{NAMED, Verdict, clauses};
use crate::table::{FightRow, Point};
use crate::words::{amount, counted, listing, percent, percent_figure};

/// How many of the party's pools a sentence tells of.
const POOLS_TOLD: usize = 4;

/// After a sweep.
pub const SET_A_GOAL: &str = "`fairfight balance` makes it as hard as your goals ask. If the file has none yet, add an \
     [[expect]] on score_a.";

pub fn verdict(point: &Point, party: &str) -> Verdict {
    let (summary, fights) = (point.summary(), Vec::from_iter(point.fights()));
    let drawn = match summary.draw_rate.estimate {
        0.0 => String::new(),
        draws => format!(", with {} drawn", percent(draws)),
    };
    let (wins, battles) =
        (percent(summary.win_rate_a.estimate), counted(summary.battles, "battle"));
    let through = clauses!["{party} got through the dungeon in {wins} of {battles}{drawn}."];
    match where_stopped(&fights).filter(|_| fights.len() > 1) {
        Some(stopped) => through.then(stopped + "."),
        None => through,
    }
}

/// `None` if every party got through.
pub fn where_stopped(fights: &[FightRow]) -> Option<String> {
    let deadliest = FightRow::deadliest(fights);
    let (names, rate) = (deadliest.iter().map(|it| &it.name), deadliest.first()?.stopped_rate);
    let (names, rate) = (listing(names, NAMED), percent(rate.estimate));
    Some(match deadliest.len() {
        1 => format!("{names} stops the most parties: {rate} of them"),
        _ => format!("{names} stop the most parties: up to {rate} of them each"),
    })
}

/// What parties have left at the furthest fight that any reaches, unless that is the first.
pub fn arrival(point: &Point) -> Option<String> {
    let last = point.fights().skip(1).filter(|fight| fight.reached > 0).last()?;
    let members = last.mean_members?.estimate;
    let pools = point.pools().filter(|pool| pool.fight == last.fight).filter_map(|pool| {
        let share = percent_figure(pool.left_rate?.estimate, 0);
        Some(format!("{share}% of their {}", pool.attribute))
    });
    Some(format!(
        "Parties that reach {} have on average {} of {} standing, with {}.",
        last.name,
        amount(members),
        counted(point.size_of_a, "member"),
        listing(pools, POOLS_TOLD)
    ))
}
