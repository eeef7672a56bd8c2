//! The story's rates along the first dimension of a sweep.

use super::Dimensions;
use super::means_by_slot::{Means, means_of, placed, rate_along};
use crate::Result;
use crate::engine::tally::Figure;
use crate::report::canvas::palette::{INK, NEUTRAL};
use crate::report::charts::StoredStudy;
use crate::report::plot::{Chart, Panel, Panels};
use crate::stats::Interval;
use crate::table::StoryRow;
use crate::words::percent;

pub fn along(source: &StoredStudy, dimensions: &Dimensions) -> Result<Chart> {
    let dimension = &dimensions.all[0];
    let slots = dimension.slots(if dimension.is_numeric() { 120 } else { 12 });
    let figures: Vec<_> =
        Figure::ALL.into_iter().filter(|&figure| figure != Figure::MembersLeft).collect();
    let means = means_of(
        source,
        dimensions,
        &vec![slots.len(); figures.len()],
        |k, places, row: &StoryRow| {
            slots.of(places[0]).zip(row.value).filter(|_| row.metric == figures[k])
        },
    )?;
    let panel = |(figure, means): (&Figure, _)| {
        let values = placed(&slots.middles, means);
        // A duel is always won by its first knockout, with nobody lost.
        if values.iter().all(|(_, value)| value.estimate == 1.0) {
            return None;
        }
        let plot = rate_along(dimension, &slots, &values, NEUTRAL);
        Some(Panel { heading: figure.label().to_owned(), color: INK, detail: String::new(), plot })
    };
    let panels: Vec<_> = figures.iter().zip(&means).filter_map(panel).collect();
    let won = if source.is_dungeon() { "the party won" } else { "had a winner" };
    let subtitle = match dimensions.all.len() {
        _ if panels.is_empty() => format!("Among the first battles there is none that {won}."),
        1 => format!("Among the first battles that {won}, with 95% intervals."),
        _ => format!(
            "Among the first battles that {won}, averaged over the other settings. The ranges hold all their 95% intervals."
        ),
    };
    let averaged = if dimensions.all.len() > 1 { ", on average" } else { "" };
    let along = format!("{}{averaged}", slots.axis.title);
    let chart = Chart::new("story", title(&figures, &means, &along), subtitle);
    Ok(chart
        .with(Panels { panels, least_width: if dimension.is_numeric() { 220.0 } else { 300.0 } }))
}

/// Tells of the figure that moves furthest, among those that luck could not move so far.
fn title(figures: &[Figure], means: &[Means], setting: &str) -> String {
    let by_estimate = |one: &&Interval, other: &&Interval| one.estimate.total_cmp(&other.estimate);
    let swings = figures.iter().zip(means).filter_map(|(figure, means)| {
        let values = || means.iter().flatten();
        let (least, most) = (values().min_by(by_estimate)?, values().max_by(by_estimate)?);
        // The ends are picked from many values, so their intervals must be well apart.
        let swing = most.estimate - least.estimate;
        (swing > 1.5 * (least.margin() + most.margin())).then_some((swing, figure, [least, most]))
    });
    match swings.max_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((_, figure, ends)) => {
            let [least, most] = ends.map(|end| percent(end.estimate));
            format!("“{}” ranges from {least} to {most} along {setting}", figure.label())
        }
        None => format!("The way that battles are won shows no clear change along {setting}"),
    }
}
