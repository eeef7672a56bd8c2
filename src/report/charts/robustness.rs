//! What another rule would change.

use super::StoredStudy;
use super::differences::{Difference, around_zero};
use crate::Result;
use crate::goal::{Goal, Quantity};
use crate::report::canvas::palette::{DRAW, FAIR_ZONE, LOSS, MUTED};
use crate::report::plot::{Chart, Swatch};
use crate::stats::leaders;
use crate::table::{Fate, ReadingRow, RobustnessOptions};
use crate::words::{listing, percent, signed};

pub fn charts(source: &StoredStudy, options: &RobustnessOptions) -> Result<Vec<Chart>> {
    source.chart(|rows| readings(source, &rows, options))
}

fn readings(source: &StoredStudy, rows: &[ReadingRow], options: &RobustnessOptions) -> Chart {
    let readings = Vec::from_iter(rows.iter().map(|row| {
        let color = [Some(DRAW), Some(LOSS), None][row.fate() as usize];
        let score = format!("score {}", percent(row.score_a.estimate));
        Difference::new(label(row), row.difference.mapped(100.0, 0.0), color, score)
    }));
    let as_written = rows.first().map_or(0.5, |row| row.file_score_a);
    let title = broken(rows).unwrap_or_else(|| source.headline());
    let subtitle = format!(
        "Each other rule against the file’s own, which score {}, on the same dice. Error bars are \
         95% intervals.",
        percent(as_written)
    );
    let (name, band) = match options.expect.iter().any(|goal| goal.quantity().tells_who_wins()) {
        true => ("The file’s goal", Goal::on(Quantity::ScoreA, &options.expect)),
        false => ("Even", Some(Goal::even(options.tolerance))),
    };
    // The band is of scores, and the axis of changes from the file's.
    let zone =
        band.map(|band| band.bounds().map(|end| 100.0 * (end.clamp(0.0, 1.0) - as_written)).into());
    let zone_name = band.map_or(String::new(), |band| format!("{name}: {}", band.range()));
    let axis = format!("Change in the score of {}, in percentage points", source.team_names[0]);
    Chart::new("readings", title, subtitle)
        .key(Swatch::Dot, DRAW, "The result holds")
        .key(Swatch::Dot, LOSS, "It changes")
        .key(Swatch::Ring, MUTED, "Needs more battles")
        .key_if(zone.is_some(), Swatch::Fill, FAIR_ZONE, &zone_name)
        .with(around_zero(&axis, readings, zone).0)
}

fn label(row: &ReadingRow) -> String {
    format!("{} = {}", row.path.trim_start_matches("rules."), row.value)
}

/// Names the largest moves among the rules that break the verdict, if any do.
fn broken(rows: &[ReadingRow]) -> Option<String> {
    let breaking = rows.iter().filter(|row| row.fate() == Fate::Breaks);
    match &leaders(breaking, |row| row.difference.size())[..] {
        [] => None,
        [row] => Some(format!(
            "The result changes under {}, which moves the score by {} points",
            label(row),
            signed(100.0 * row.difference.estimate, 1)
        )),
        tied => Some(format!(
            "The result changes under {}",
            listing(tied.iter().copied().map(label), 3)
        )),
    }
}
