//! What checkpoints hold, and how each version of it is read.
//!
//! postcard stores a value field by field, without names. So each released version has types of its
//! own that never change, and that turn into today's. The newest is the working types themselves,
//! until it is released: then copy them beside `v1`.

mod v1;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Findings;
use super::checkpoint::Step;
use crate::table::Point;
use crate::tally::Tally;

/// The version of result folders and of the checkpoints in them.
pub const FORMAT_VERSION: u32 = 2;

/// Something that a checkpoint holds.
pub trait Frame: Serialize + DeserializeOwned {
    /// Its form in format 1.
    type V1: DeserializeOwned + Into<Self>;

    fn read(version: u32, bytes: &[u8]) -> postcard::Result<Self> {
        match version {
            1 => postcard::from_bytes::<Self::V1>(bytes).map(Into::into),
            _ => postcard::from_bytes(bytes),
        }
    }
}

impl Frame for Findings {
    type V1 = v1::Findings;
}

impl Frame for Wave {
    type V1 = v1::Wave;
}

impl Frame for Step {
    type V1 = Self;
}

/// What one wave of a sweep added.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    /// In order.
    pub finished: Vec<Point>,
    /// The latest per-battle records of the point after those, which is still being played.
    pub early_records: Option<Point>,
    /// The tallies so far of the points after those.
    pub open: Vec<Tally>,
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::model::samples::random_scenario;
    use crate::store::AxisNote;
    use crate::table::Cell;
    use crate::tally::{Detail, play_scalar};

    fn assert_read_back<T: Frame + PartialEq + std::fmt::Debug>(frame: &T) {
        let bytes = postcard::to_stdvec(frame).unwrap();
        assert_eq!(&T::read(FORMAT_VERSION, &bytes).unwrap(), frame);
    }

    #[test]
    fn what_is_written_is_read_back_whole() {
        let (detail, go_on) = (Detail { actions: true, records: true }, AtomicBool::new(false));
        for seed in 0..10 {
            let scenario = random_scenario(seed, 3);
            let tally = play_scalar(scenario.compiled(), seed, 0..5, detail, &go_on).unwrap();
            let values = vec![Cell::Null, Cell::Int(-1), 0.5.into(), true.into(), "x".into()];
            let point = Point::new(seed, values, &scenario, tally.clone());
            let (finished, open) = (vec![point.clone()], vec![tally]);
            assert_read_back(&Wave { finished, early_records: Some(point), open });
            let axes = vec![AxisNote { path: "a".into(), file_value: Some("1".into()) }];
            assert_read_back(&Findings { axes, ..Findings::about(&scenario, seed) });
        }
    }
}
