//! Game balance by simulation.

#![allow(dead_code, unused_imports)]

mod error;

pub mod model;

mod stats;

mod config;

mod report;

pub use config::*;
pub use error::{Error, InputError, Result};
