//! Chunks of battles across rayon. Progress and stopping are callbacks: nothing here prints.

mod simulator;

pub mod paired;

pub use simulator::{Progress, Simulator};
