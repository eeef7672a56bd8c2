//! Chunks of battles across rayon. Progress and stopping are callbacks: nothing here prints.

mod pace;
mod simulator;
mod story;

pub mod paired;

pub use simulator::{Progress, Simulator};
