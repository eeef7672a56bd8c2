//! The charts of a sweep. Tables are scanned and pooled into slots, never held whole.

mod dimension;
mod heat;
mod main_effects;
mod one_axis;
mod pool;
mod spread;

pub use dimension::Dimensions;

use super::Source;
use crate::Result;
use crate::report::plot::Chart;

pub fn charts(source: &Source, mut dimensions: Dimensions) -> Result<Vec<Chart>> {
    let mut charts = Vec::new();
    if source.stored.has("summary") {
        match &dimensions.all[..] {
            [only] if only.is_numeric() => charts.push(one_axis::curve(source, &dimensions)?),
            [_] => charts.push(one_axis::bars(source, &dimensions)?),
            [_, _] => charts.push(heat::two_axes(source, &dimensions)?),
            _ => {
                charts.push(main_effects::strongest_first(source, &mut dimensions)?);
                charts.push(heat::strongest_pairs(source, &dimensions)?);
            }
        }
    }
    if source.stored.has("damage") {
        charts.push(spread::damage(source, &dimensions)?);
    }
    if source.stored.has("rounds") || source.stored.has("summary") {
        charts.push(spread::lengths(source, &dimensions)?);
    }
    Ok(charts)
}
