//! Intervals, quantiles, curves and ratings. Knows nothing of battles beyond wins, draws and losses.

mod bounded;
mod curve;
mod interval;
mod quantile;
pub(crate) mod words;

pub(crate) use bounded::{bounded_mean, score_interval, wilson};
pub(crate) use curve::{Curve, CurvePoint, FAIR_BAND, MOSTLY_DRAWS, crossings};
pub(crate) use interval::{Interval, Z, mean_interval};
pub(crate) use quantile::nearest_rank;
