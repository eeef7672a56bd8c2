//! `replay`: how one battle ended.

use super::{NAMED, Verdict, clauses, cut_short};
use crate::engine::tally::Runaway;
use crate::words::{counted, listing};

#[derive(Clone, Debug)]
pub enum Ending {
    /// A whole team is down, or it is a draw at the limit of rounds.
    Usual,
    /// `rules.timeout` names the winner.
    Timeout,
    /// These are down, though others of their teams stand.
    Vital(Vec<String>),
    Runaway(Runaway),
}

/// `winner` is a team's name, and `fight` that of the fight in which a party was stopped.
pub fn verdict(
    number: u64,
    winner: Option<String>,
    rounds: u32,
    fight: Option<String>,
    ending: &Ending,
) -> Verdict {
    let why = match ending {
        Ending::Usual => String::new(),
        Ending::Timeout => ", as time runs out".into(),
        Ending::Vital(names) => {
            let are = if names.len() == 1 { "is" } else { "are" };
            format!(", as the vital {} {are} down", listing(names, NAMED))
        }
        Ending::Runaway(_) => ", as it is a runaway".into(),
    };
    let rounds = counted(rounds, "round") + &fight.map_or(String::new(), |it| format!(", at {it}"));
    match winner {
        Some(team) => clauses!["Battle {number} is won by {team} in {rounds}{why}."],
        None => clauses!["Battle {number} is a draw after {rounds}{why}."],
    }
}

/// What a verdict leaves to be said.
pub fn explanation(ending: &Ending) -> Option<String> {
    match ending {
        Ending::Usual | Ending::Vital(_) => None,
        Ending::Timeout => Some("Both teams still stand, so `rules.timeout` decides.".into()),
        Ending::Runaway(runaway) => {
            Some(format!("It was stopped when {}.", cut_short::cause(runaway)))
        }
    }
}
