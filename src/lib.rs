//! Game balance by simulation.

#![allow(dead_code, unused_imports)]

mod error;

pub mod model;

pub use error::{Error, InputError, Result};
