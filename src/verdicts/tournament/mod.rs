//! `tournament`: who is too strong, too weak, or a counter, and how far to trust the scores.

mod entrants;
mod heroes;
mod limits;
mod trend;

pub use entrants::{Note, Ranked};
pub use heroes::{Heroes, tell_of_pairs};
pub use limits::{Sample, Stalemates};
pub use trend::{advice_on_the_trend, against_the_trend, bent_trend};

use super::{Verdict, clauses};
use crate::table::Shard;
use crate::words::{counted, percent};

pub const TRY_BEST: &str = "`fairfight best` searches for the best team, and its order.";

/// `titan (61.2%)`.
fn scored(name: &str, score: f64) -> String {
    format!("{name} ({})", percent(score))
}

pub fn shard_is_played(shard: Shard, matchups: usize) -> Verdict {
    let matchups = counted(matchups, "matchup");
    clauses![
        "Shard {shard} is played, of a tournament of {matchups}.",
        "Join all the shards with `fairfight merge` for its answer, and to check any [[expect]]."
    ]
}
