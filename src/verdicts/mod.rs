//! Where verdicts are worded.

pub mod draws;
