//! Mistakes in what a user wrote, each with its place and its remedy.

mod problem;
mod span;
mod suggest;

pub(crate) use problem::{Problem, Problems};
pub(crate) use span::{Span, column_letters};
pub(crate) use suggest::closest;
