//! The charts of a sweep. Tables are scanned and pooled into slots, never held whole.

mod dimension;
mod distributions;
mod expectations;
mod fights;
mod heat;
mod main_effects;
mod means_by_slot;
mod one_axis;
mod story;

use dimension::Dimensions;
use expectations::Expectations;

use super::{StoredStudy, run};
use crate::Result;
use crate::report::plot::Chart;
use crate::table::{DamageRow, FightRow, RoundRow, StoryRow, SummaryRow, SweepOptions, Tables};
use crate::words::{counted, grouped};

/// The charts, and which battles they show.
pub fn charts(source: &StoredStudy, options: &SweepOptions) -> Result<(Vec<Chart>, String)> {
    let dimensions = Dimensions::read(source.stored)?;
    let extent = extent(source, options, dimensions.points)?;
    let parts = [&dimensions.fixed[..], &extent].concat();
    let charts = match dimensions.points {
        0 => Vec::new(),
        _ if dimensions.all.is_empty() => run::charts(source)?,
        _ => along(source, dimensions, options)?,
    };
    Ok((charts, parts.join(" · ")))
}

/// How many battles and points are stored, and whether that is all of the study.
fn extent(source: &StoredStudy, options: &SweepOptions, points: u64) -> Result<Vec<String>> {
    let (manifest, mut seen) = (source.stored.manifest(), None);
    source.stored.each_record(SummaryRow::TABLE.name, &[SummaryRow::battles.name], |record| {
        let battles = record.get(SummaryRow::battles)?;
        let (fewest, most) = seen.get_or_insert((battles, battles));
        (*fewest, *most) = (battles.min(*fewest), battles.max(*most));
        Ok(())
    })?;
    let planned = counted(manifest.findings.battles, "battle");
    let battles = match seen {
        Some((fewest, most)) if fewest < most => {
            format!("{} to {}", grouped(fewest), counted(most, "battle"))
        }
        Some((_, battles)) => counted(battles, "battle"),
        None if options.precision.is_some() => format!("up to {planned}"),
        None => planned,
    };
    let of_points = format!("{} of {battles}", counted(points, "variant"));
    let mut parts = vec![if points > 1 { of_points } else { battles }];
    parts.extend(options.shard.map(|shard| format!("shard {} of {}", shard.index, shard.count)));
    parts.extend((!manifest.complete).then(|| "unfinished".to_owned()));
    Ok(parts)
}

fn along(
    source: &StoredStudy,
    mut dimensions: Dimensions,
    options: &SweepOptions,
) -> Result<Vec<Chart>> {
    let mut charts = Vec::new();
    if source.has::<SummaryRow>() {
        if dimensions.all.len() > 2 {
            charts.push(main_effects::strongest_first(source, &mut dimensions)?);
        }
        let expected = Expectations::read(source, &dimensions, options)?;
        let draw = match &dimensions.all[..] {
            [only] if only.is_numeric() => one_axis::curve,
            [_] => one_axis::bars,
            [_, _] => heat::two_axes,
            _ => heat::strongest_pairs,
        };
        charts.push(draw(source, &dimensions, expected.as_ref())?);
    }
    if source.has::<FightRow>() {
        charts.push(fights::along(source, &dimensions)?);
    }
    if source.has::<DamageRow>() {
        charts.push(distributions::damage(source, &dimensions)?);
    }
    if source.has::<RoundRow>() || source.has::<SummaryRow>() {
        charts.push(distributions::lengths(source, &dimensions)?);
    }
    if source.has::<StoryRow>() {
        charts.push(story::along(source, &dimensions)?);
    }
    Ok(charts)
}
