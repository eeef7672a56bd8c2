//! How the fights go, in sentences.

use crate::engine::tally::{Figure, Story};
use crate::stats::{Interval, Sorting, leaders};
use crate::table::{Point, RoleRow};
use crate::words::{counted, fixed, grouped, listing, percent, percent_range};

/// Lost turns are worth a word from this many in a battle, and from this share of its rounds.
const NOTABLE_TURNS: f64 = 1.0;
const NOTABLE_SHARE: f64 = 0.15;
const NAMED: usize = 3;

/// `54.0% (52.4 to 55.6%)`.
fn share(Interval { estimate, low, high }: Interval) -> String {
    match low < high {
        true => format!("{} ({})", percent(estimate), percent_range(low, high)),
        false => percent(estimate),
    }
}

pub fn sentences(point: &Point, teams: &[String; 2]) -> Vec<String> {
    let Some(story) = &point.story else { return Vec::new() };
    // A dungeon's first turn and first knockout say little, and its two sides are not alike.
    let is_dungeon = !point.tally.fights.is_empty();
    let kinds_of_win = if is_dungeon { ways_through(story) } else { wins(story, point) };
    let mut sentences = kinds_of_win.unwrap_or_default();
    let roles: Vec<_> = point.roles().collect();
    let name = |role: &RoleRow| match roles.iter().filter(|other| other.id == role.id).count() {
        1 => role.id.clone(),
        _ => format!("{} of {}", role.id, teams[role.team as usize]),
    };
    if let [first] = leaders(&roles, |role| role.falls_first_rate)[..]
        && roles.len() > 2
        && first.falls_first_rate.estimate > 0.0
    {
        let (rate, of) =
            (share(first.falls_first_rate), if is_dungeon { " of the party" } else { "" });
        sentences.push(format!(
            "The first{of} to fall is most often {}, in {rate} of battles.",
            name(first)
        ));
    }
    let notable = NOTABLE_TURNS.max(NOTABLE_SHARE * point.summary().mean_rounds.estimate);
    let mut tell = |cause: &str, turns: fn(&RoleRow) -> Interval| {
        let mut losers: Vec<_> = roles.iter().filter(|role| turns(role).low >= notable).collect();
        losers.sort_falling(|it| turns(it).estimate);
        let told = losers
            .iter()
            .map(|role| format!("{} ({})", name(role), fixed(turns(role).estimate, 1)));
        if !losers.is_empty() {
            sentences.push(format!(
                "Turns lost in an average battle to {cause}: {}.",
                listing(told, NAMED)
            ));
        }
    };
    tell("walking", |role| role.mean_turns_walking);
    tell("having nothing to do", |role| role.mean_turns_idle);
    sentences
}

fn ways_through(story: &Story) -> Option<Vec<String>> {
    let told = |figure| story.estimate(figure).map(share);
    let (close, flawless) = (told(Figure::Close)?, told(Figure::Flawless)?);
    Some(vec![format!(
        "Of the parties that got through, {close} had 20% of their health left or less, and \
         {flawless} lost nobody."
    )])
}

/// A duel's first knockout ends it, and its winner has lost nobody: those go without saying.
fn wins(story: &Story, point: &Point) -> Option<Vec<String>> {
    let told = |figure| story.estimate(figure).map(share);
    let (mover, comebacks, close) =
        (told(Figure::FirstMover)?, told(Figure::Comeback)?, told(Figure::Close)?);
    let (health, first) = (told(Figure::HealthLeft)?, counted(story.battles, "battle"));
    let first =
        format!("the {}{first}", if story.battles < point.tally.battles { "first " } else { "" });
    let opening = match story.decided {
        all if all == story.battles => format!("In {first}"),
        some => format!("In the {} of {first} that had a winner", grouped(some)),
    };
    Some(if story.sizes == [1, 1] {
        vec![
            format!("{opening}, whoever acted first won {mover}."),
            format!("Of the wins, {comebacks} were comebacks and {close} close finishes."),
            format!("On average the winner had {health} of its health left."),
        ]
    } else {
        let (knockout, flawless) = (told(Figure::FirstKnockout)?, told(Figure::Flawless)?);
        let members = fixed(story.estimate(Figure::MembersLeft)?.estimate, 1);
        // A win on time may come without any knockout.
        let knockout = match point.timeout_rate() {
            0.0 => format!("the team with the first knockout won {knockout}"),
            _ => format!("the winner made the first knockout in {knockout}"),
        };
        vec![
            format!("{opening}, the team that acted first won {mover}, and {knockout}."),
            format!(
                "Of the wins, {comebacks} were comebacks, {close} close finishes and {flawless} flawless."
            ),
            format!(
                "On average the winner had {members} members standing, and {health} of its health left."
            ),
        ]
    })
}

/// What each is, its length and its number.
pub fn examples(story: &Story) -> impl Iterator<Item = (String, u32, u64)> {
    let kinds = [
        (Figure::Comeback, "a comeback"),
        (Figure::Close, "a close finish"),
        (Figure::Flawless, "a flawless win"),
    ];
    let telling = kinds
        .into_iter()
        .filter(|(figure, _)| *figure != Figure::Flawless || story.sizes != [1, 1]);
    telling.filter_map(|(figure, what)| {
        story.example(figure).map(|(battle, rounds)| (what.to_owned(), rounds, battle))
    })
}
