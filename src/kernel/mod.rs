//! The vector engine.

mod dispatch;

pub use dispatch::{Engine, play};
