//! What can be known of a rules program without playing it.

mod forecast;
mod ranges;
mod stalemate;

pub use forecast::Forecast;
pub use ranges::Ranges;
