//! Where verdicts are worded. A study finds typed values, such as a hero who is too strong or a
//! stalemate, and this module turns them into the sentences of its [`Findings`]: those of the
//! terminal, the page and `--json`, and the title of the main chart.
//!
//! Nothing reads a sentence back. An option is named with `option`, and spelled by whoever asked.

pub mod balance;
pub mod best;
mod caveats;
pub mod coach;
pub mod compare;
pub mod curve;
pub mod cut_short;
mod draws;
pub mod dungeon;
mod findings;
pub mod goals;
pub mod grid;
pub mod replay;
pub mod robustness;
pub mod run;
pub mod squads;
mod story;
pub mod tactics;
pub mod tournament;
pub mod tune;
mod verdict;
pub mod verify;
pub mod weights;

pub use caveats::Caveat;
pub use draws::{DrawCause, is_stalemate, score_with_draws};
pub use findings::{AxisNote, Findings, Suggestion};
pub use verdict::Verdict;
pub(crate) use verdict::clauses;

/// How many things of one kind a sentence names.
pub const NAMED: usize = 6;

/// `opening: list.`, unless the list is empty.
fn listed(opening: &str, list: String) -> Option<String> {
    (!list.is_empty()).then(|| format!("{opening}: {list}."))
}

/// Those that a story is of, with their number if that is known.
pub fn first_battles(count: Option<u64>) -> String {
    let battles = count.map(|count| crate::words::counted(count, "battle"));
    format!("the first {}", battles.as_deref().unwrap_or("battles"))
}

/// The next step after an answer that luck could have given.
fn more_battles() -> String {
    format!("raise {} for a surer answer.", crate::error::option("battles"))
}
