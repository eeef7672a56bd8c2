//! The questions that follow a win rate: what changed, what is fair, what is it worth, does it
//! hold, and who is too strong.

mod best;
mod compare;
mod compare_rosters;
pub(super) mod inquiry;
mod robustness;
mod tournament;
mod tune;
mod verify;
mod weights;

pub use best::Best;
pub use compare::Compare;
pub(crate) use inquiry::Question;
pub use robustness::Robustness;
pub use tournament::Tournament;
pub(crate) use tournament::stalemate_warning;
pub use tune::Tune;
pub use verify::Verify;
pub use weights::Weights;
