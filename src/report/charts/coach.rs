//! How much skill matters, and which powers it needs.

use super::StoredStudy;
use super::differences::{Difference, around_zero};
use crate::Result;
use crate::report::canvas::palette::{DRAW, GAIN, LOSS, MUTED};
use crate::report::plot::{Axis, Chart, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch};
use crate::stats::leaders;
use crate::table::{StyleRow, Tables, TacticRow};
use crate::verdicts::coach::STYLE;
use crate::words::{amount, listing, points, printable};

pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    let (of_styles, of_powers) = (source.stored.rows()?, source.stored.rows::<TacticRow>()?);
    Ok(styles(source, of_styles).into_iter().chain(powers(&of_powers)).collect())
}

/// `None` if the coach was stopped before it had any scores.
fn styles(source: &StoredStudy, mut rows: Vec<StyleRow>) -> Option<Chart> {
    rows.first()?;
    let cut = RowPlot::keep_ends(&mut rows);
    let row = |row: &StyleRow| {
        let color = if row.style == STYLE { GAIN } else { DRAW };
        PlotRow::new(printable(&row.style), vec![PlotCell::rate(row.score, color)])
    };
    let columns = vec![PlotColumn::plain(Axis::rate("Score (a draw is half a win)"))];
    let subtitle = format!(
        "Each style on the same battles, which the coach did not learn from. Error bars are 95% intervals.{cut}"
    );
    let rows = cut.marked(rows.iter().rev().map(row));
    Some(Chart::new("styles", source.headline(), subtitle).with(RowPlot { columns, rows }))
}

/// `None` if no power has a worth.
fn powers(rows: &[TacticRow]) -> Option<Chart> {
    let priced = || rows.iter().filter_map(|row| Some((row, row.worth?)));
    let mut dearest = leaders(priced(), |(_, worth)| *worth);
    dearest.first()?;
    dearest.retain(|(row, worth)| row.clear == Some(true) && worth.estimate > 0.0);
    let title = match dearest[..] {
        [] => "None of these powers clearly matters once the team has learned to do without it"
            .to_owned(),
        [(row, worth)] => {
            format!(
                "Good play needs {} most, and loses {} without it",
                row.power,
                points(worth.estimate)
            )
        }
        _ => format!("Good play needs {} most", listing(dearest.iter().map(|it| &it.0.power), 3)),
    };
    let differences = priced().map(|(row, worth)| {
        let color = if worth.estimate > 0.0 { GAIN } else { LOSS };
        let color = (row.clear == Some(true)).then_some(color);
        let uses = format!("{} uses a battle", amount(row.uses));
        Difference::new(printable(&row.power), worth.mapped(100.0, 0.0), color, uses)
    });
    let axis = "Score that is lost without it, in percentage points";
    let (plot, cut) = around_zero(axis, differences.collect(), None);
    let unpriced = rows.iter().filter(|row| row.worth.is_none()).map(|row| printable(&row.power));
    let left_out = match &*listing(unpriced, 3) {
        "" => String::new(),
        powers => format!(" Left out, as hardly used or never a choice: {powers}."),
    };
    let subtitle = format!(
        "The team learned to play without each power in turn.{left_out} \
         Error bars are 95% intervals.{cut}"
    );
    let chart =
        Chart::new("tactics", printable(&title), subtitle).key(Swatch::Dot, GAIN, "It matters");
    let is_harmful = priced().any(|(row, worth)| row.clear == Some(true) && worth.estimate < 0.0);
    let chart = chart.key_if(is_harmful, Swatch::Dot, LOSS, "The team does better without it");
    Some(chart.key(Swatch::Ring, MUTED, "It may be luck").with(plot))
}
