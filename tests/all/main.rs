//! Every integration test, in one binary because each binary links polars again.

mod answers;
mod input;
mod reports;
mod support;
