//! Intervals, quantiles, curves and ratings. Knows nothing of battles beyond wins, draws and losses.

mod bounded;
mod counters;
mod curve;
mod estimate;
mod interval;
mod leaders;
mod linear;
mod nash;
mod order;
mod outcomes;
mod paired;
mod partial;
mod quantile;
mod ratings;

pub(crate) use bounded::{bounded_mean, wilson, wilson_at};
pub(crate) use counters::{Crosstable, Cycles};
pub(crate) use curve::{
    Crossing, Curve, CurvePoint, FAIR_BAND, MOSTLY_DRAWS, Span, VAGUE, crossings, is_fair,
};
pub(crate) use estimate::{Confidence, Estimate, Moments};
pub(crate) use interval::{Interval, Z, mean_interval, spread};
pub(crate) use leaders::leaders;
pub(crate) use linear::{Factored, dot};
pub(crate) use order::{Sorting, ranked, sorted_set};
pub(crate) use outcomes::{Outcome, Outcomes};
pub(crate) use paired::{Joint, Judgement, Shifts};
pub(crate) use partial::paired_means;
pub(crate) use quantile::nearest_rank;
pub(crate) use ratings::{Pairing, rating_against_one, ratings};
