//! What another rule would change.

use super::Source;
use super::forest::{Difference, around, forest, with_keys};
use crate::Result;
use crate::report::plot::Chart;
use crate::table::{ReadingRow, RobustnessOptions};
use crate::words::{exact, percent, signed};

pub fn charts(source: &Source, options: &RobustnessOptions) -> Result<Vec<Chart>> {
    source.chart(|rows| readings(source, &rows, options.tolerance))
}

fn readings(source: &Source, rows: &[ReadingRow], tolerance: f64) -> Chart {
    let readings = Vec::from_iter(rows.iter().map(|row| {
        let label = format!("{} = {}", row.path.trim_start_matches("rules."), row.value);
        let score = format!("score {}", percent(row.score_a.estimate));
        (row.holds, Difference::new(label, row.difference.mapped(100.0, 0.0), score))
    }));
    let as_written = rows.first().map_or(0.5, |row| row.file_score_a);
    let title = headline(&readings);
    let subtitle = format!(
        "Each other rule against the file’s own, which score {}, on the same dice. Whiskers are \
         95% intervals.",
        percent(as_written)
    );
    // The tolerance is measured from 50%, and the axis from the file's score.
    let (zone, (from, to)) = (around(0.5 - as_written, tolerance), around(0.5, tolerance));
    let zone_name = format!("Even: {}% to {}%", exact(from), exact(to));
    let axis = format!("Change in the score of {}, in percentage points", source.team_names[0]);
    let readings = readings.into_iter().map(|(_, reading)| reading).collect();
    let chart = with_keys(Chart::new("readings", title, subtitle), zone_name);
    chart.with(forest(&axis, readings, Some(zone)).0)
}

/// Names the largest move among the rules that break the verdict, or else among all.
fn headline(readings: &[(bool, Difference)]) -> String {
    let rank = |(holds, reading): &&(bool, Difference)| (!holds, reading.change.estimate.abs());
    let chief = readings.iter().max_by(|one, other| {
        let (one, other) = (rank(one), rank(other));
        one.0.cmp(&other.0).then(one.1.total_cmp(&other.1))
    });
    match chief {
        Some((false, Difference { label, change, .. })) => format!(
            "The verdict does not hold under {label}, which moves the score by {} points",
            signed(change.estimate, 1)
        ),
        Some((true, Difference { label, change, .. })) if change.estimate != 0.0 => format!(
            "The verdict holds: {label} moves the score most, by {} points",
            signed(change.estimate, 1)
        ),
        _ => "The verdict holds: no other rule moves the score".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Interval;

    #[test]
    fn a_broken_verdict_names_a_rule_that_breaks_it() {
        let told = |holds: [bool; 2]| {
            let moves = [("far", 4.0), ("over the edge", -2.0)].map(|(label, points)| {
                Difference::new(label.into(), Interval::around(points, 0.1), String::new())
            });
            headline(&Vec::from_iter(holds.into_iter().zip(moves)))
        };
        assert!(told([true, true]).starts_with("The verdict holds: far moves"));
        assert!(told([true, false]).starts_with("The verdict does not hold under over the edge"));
    }
}
