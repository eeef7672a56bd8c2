//! Chunks of battles across rayon. Progress and stopping are callbacks: nothing here prints.

mod pace;
mod parallel;
mod simulator;
mod story;

pub mod paired;

pub(crate) use parallel::{each_item, each_number};
pub use simulator::{Progress, Simulator};
