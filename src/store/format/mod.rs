//! What checkpoints hold, and how each version of it is read.
//!
//! postcard stores a value field by field, without names. So each version has types of its own that
//! never change, and that turn into today's. Everything is read through them, the newest version
//! too. It is written from the working types, so a change to those takes a new version.

mod v1;
pub mod v2;
mod v3;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::tally::Tally;
use crate::table::Point;
use crate::verdicts::Findings;

/// The version of result folders and of the checkpoints in them.
pub const FORMAT_VERSION: u32 = 3;

/// A key and a value, each as postcard's bytes.
pub(super) type Step = (Vec<u8>, Vec<u8>);

/// Something that a checkpoint holds.
pub trait JournalFrame: Serialize + Sized {
    type V1: DeserializeOwned + Into<Self>;
    type V2: DeserializeOwned + Into<Self>;
    type V3: DeserializeOwned + Into<Self>;

    fn read(version: u32, bytes: &[u8]) -> postcard::Result<Self> {
        match version {
            1 => postcard::from_bytes::<Self::V1>(bytes).map(Into::into),
            2 => postcard::from_bytes::<Self::V2>(bytes).map(Into::into),
            _ => postcard::from_bytes::<Self::V3>(bytes).map(Into::into),
        }
    }
}

impl JournalFrame for Findings {
    type V1 = v1::Findings;
    type V2 = v2::Findings;
    type V3 = v3::Findings;
}

impl JournalFrame for Wave {
    type V1 = v1::Wave;
    type V2 = v2::Wave;
    type V3 = v3::Wave;
}

impl JournalFrame for Step {
    type V1 = Self;
    type V2 = Self;
    type V3 = Self;
}

/// What a [`Step`] gives. Format 1 has no steps, and format 3 stores them as format 2 does.
pub trait StepValue: Serialize {
    type V2: DeserializeOwned;

    fn from_v2(stored: Self::V2) -> Self;
}

impl<T: StepValue> StepValue for Vec<T> {
    type V2 = Vec<T::V2>;

    fn from_v2(stored: Self::V2) -> Self {
        stored.into_iter().map(T::from_v2).collect()
    }
}

impl<T: StepValue> StepValue for Option<T> {
    type V2 = Option<T::V2>;

    fn from_v2(stored: Self::V2) -> Self {
        stored.map(T::from_v2)
    }
}

fn each<Old: Into<New>, New>(items: Vec<Old>) -> Vec<New> {
    items.into_iter().map(Into::into).collect()
}

/// What one wave of a sweep added.
#[derive(Debug, Default, PartialEq, Serialize)]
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
    use crate::engine::tally::{Detail, Story, Traces, play_scalar};
    use crate::model::samples::random_scenario;
    use crate::table::Cell;
    use crate::verdicts::AxisNote;

    fn assert_read_back<T: JournalFrame + PartialEq + std::fmt::Debug>(frame: &T) {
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
            let mut point = Point::new(seed, values, &scenario, tally.clone());
            let traces = Traces::of(&scenario, seed, 0..5, &go_on).unwrap();
            point.tell(&scenario, Story::new(&scenario, traces));
            let (finished, open) = (vec![point.clone()], vec![tally]);
            assert_read_back(&Wave { finished, early_records: Some(point), open });
            let axes = vec![AxisNote { path: "a".into(), file_value: Some("1".into()) }];
            let sample = Some("a sample".into());
            assert_read_back(&Findings { axes, sample, ..Findings::about(&scenario, seed) });
        }
    }
}
