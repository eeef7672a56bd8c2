//! Where parties are stopped, along the first dimension of a sweep.

use super::Dimensions;
use super::means_by_slot::{Means, means_of, placed, rate_along};
use crate::Result;
use crate::report::canvas::palette::{INK, TEAMS};
use crate::report::charts::StoredStudy;
use crate::report::plot::{Chart, Panel, Panels};
use crate::stats::Sorting;
use crate::table::{FightRow, Tables};
use crate::words::percent;

const MOST_FIGHTS: usize = 12;

pub fn along(source: &StoredStudy, dimensions: &Dimensions) -> Result<Chart> {
    let dimension = &dimensions.all[0];
    let slots = dimension.slots(if dimension.is_numeric() { 120 } else { 12 });
    // With the most that one fight stops in any one variant, and which fight that is.
    let (mut names, mut worst) = (Vec::new(), (0.0, 0));
    source.stored.each(|row: FightRow| {
        if row.stopped_rate.estimate > worst.0 {
            worst = (row.stopped_rate.estimate, row.fight as usize - 1);
        }
        names.extend((row.fight as usize > names.len()).then_some(row.name));
    })?;
    let sizes = vec![slots.len(); names.len()];
    let means = means_of(source, dimensions, &sizes, |k, places, row: &FightRow| {
        slots.of(places[0]).filter(|_| row.fight as usize == k + 1).map(|it| (it, row.stopped_rate))
    })?;

    let peak = |means: &Means| means.iter().flatten().map(|it| it.estimate).fold(0.0, f64::max);
    let mut shown = Vec::from_iter(0..names.len());
    shown.sort_falling(|&it| peak(&means[it]));
    let title = match worst {
        (0.0, _) => "Every party gets through, in every variant".to_owned(),
        (most, fight) => {
            let (name, most, drawn) = (&names[fight], percent(most), percent(peak(&means[fight])));
            match most == drawn {
                true => format!("{name} stops up to {most} of parties"),
                false => format!(
                    "{name} stops up to {most} of parties, or up to {drawn} in the averages drawn here"
                ),
            }
        }
    };
    let mut subtitle = format!(
        "The share of all parties that lose or draw each fight, along {}",
        slots.axis.title
    );
    subtitle += match dimensions.all.len() {
        1 => ", with 95% intervals.",
        _ => " and averaged over the other settings. The ranges hold all their 95% intervals.",
    };
    if shown.len() > MOST_FIGHTS {
        subtitle += &format!(" These {MOST_FIGHTS} of {} fights stop the most.", shown.len());
        shown.truncate(MOST_FIGHTS);
    }
    shown.sort_unstable();
    let panel = |fight: usize| Panel {
        heading: format!("{}. {}", fight + 1, names[fight]),
        color: INK,
        detail: String::new(),
        plot: rate_along(dimension, &slots, &placed(&slots.middles, &means[fight]), TEAMS[1]),
    };
    let panels = shown.into_iter().map(panel).collect();
    let least_width = if dimension.is_numeric() { 220.0 } else { 300.0 };
    Ok(Chart::new("fights", title, subtitle).with(Panels { panels, least_width }))
}
