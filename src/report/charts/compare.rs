//! What an edit changed.

use super::StoredStudy;
use super::differences::{Difference, around, around_zero};
use crate::Result;
use crate::engine::tally::Figure;
use crate::report::canvas::palette::{DRAW, FAIR_ZONE, GAIN, LOSS, MUTED};
use crate::report::plot::{Chart, Swatch};
use crate::stats::Judgement;
use crate::table::{CompareOptions, DifferenceRow, Metric};
use crate::verdicts::compare::label;
use crate::words::{amount, percent};

pub fn charts(source: &StoredStudy, options: &CompareOptions) -> Result<Vec<Chart>> {
    source.chart(|rows| differences(source, rows, options.tolerance))
}

fn differences(source: &StoredStudy, rows: Vec<DifferenceRow>, tolerance: f64) -> Chart {
    let (mut rates, mut story, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
    let mut story_zone = None;
    for DifferenceRow { metric, old, new, difference, tolerance, judgement } in rows {
        let (Some(old), Some(new), Some(change)) = (old, new, difference) else { continue };
        let name = label(&metric, &source.team_names);
        let color = match judgement {
            Some(Judgement::Higher) => Some(GAIN),
            Some(Judgement::Lower) => Some(LOSS),
            Some(Judgement::Same) => Some(DRAW),
            Some(Judgement::Unsure) | None => None,
        };
        if matches!(metric, Metric::Rounds | Metric::Story(Figure::MembersLeft)) {
            lengths.push(Difference::new(name, change, color, [old, new].map(amount).join(" → ")));
        } else {
            let group = Some(match metric {
                Metric::Survival(..) => "Members",
                Metric::Story(_) => "Kinds of win",
                Metric::HeroScore(_) => "Hero scores",
                _ => "Outcome",
            });
            let detail = [old, new].map(percent).join(" → ");
            let is_of_the_story = matches!(metric, Metric::Story(_));
            story_zone = story_zone.or(is_of_the_story.then(|| around(0.0, tolerance)));
            if is_of_the_story { &mut story } else { &mut rates }.push(Difference {
                group,
                ..Difference::new(name, change.mapped(100.0, 0.0), color, detail)
            });
        }
    }

    let (rates, cut) =
        around_zero("Change in percentage points", rates, Some(around(0.0, tolerance)));
    let (story, _) = around_zero("Change in percentage points", story, story_zone);
    let (lengths, _) = around_zero(
        if lengths.len() > 1 { "Change in rounds, or in members" } else { "Change in rounds" },
        lengths,
        None,
    );
    let first = if story_zone.is_some() {
        let first = source.stored.manifest().findings.first_battles();
        format!(" The kinds of win and the winner’s members are from {first}.")
    } else {
        String::new()
    };
    let subtitle =
        format!("New minus old, on the same dice. Error bars are 95% intervals.{first}{cut}");
    let chart = Chart::new("differences", source.headline(), subtitle)
        .key(Swatch::Dot, GAIN, "Higher")
        .key(Swatch::Dot, LOSS, "Lower")
        .key(Swatch::Dot, DRAW, "The same")
        .key(Swatch::Ring, MUTED, "Needs more battles")
        .key(Swatch::Fill, FAIR_ZONE, "Too small to matter");
    [rates, story, lengths]
        .into_iter()
        .filter(|plot| !plot.rows.is_empty())
        .fold(chart, Chart::with)
}
