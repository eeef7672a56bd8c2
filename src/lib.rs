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

mod study;

mod report;

#[doc(hidden)]
pub mod cli;

pub use batch::{Progress, Simulator};
pub use config::*;
pub use error::{Error, InputError, Result};
pub use kernel::Engine;
pub use results::Results;
pub use study::answers::*;
pub use study::replay::*;
pub use study::sweep::{Run, Sweep};
