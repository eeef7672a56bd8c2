//! Mistakes in what a user wrote, each with its place and its remedy.

mod problem;
mod suggest;

pub(crate) use problem::{Problem, Problems, Span, column_letters};
pub(crate) use suggest::{advice, closest};
