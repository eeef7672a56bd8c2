//! Game balance by simulation.

#![allow(dead_code, unused_imports)]

mod error;

pub mod model;

mod stats;

mod dice;

mod battle;

mod tally;

mod kernel;

mod config;

mod batch;

mod results;

mod report;

pub use batch::{Progress, Simulator};
pub use config::*;
pub use error::{Error, InputError, Result};
pub use kernel::Engine;
pub use results::Results;
