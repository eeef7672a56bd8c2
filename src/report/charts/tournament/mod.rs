//! The heroes, their pairs, who beats whom, and the ratings.

mod heroes;
mod matchups;

use super::StoredStudy;
use crate::Result;
use crate::report::canvas::palette::{self, INK, NEUTRAL};
use crate::report::plot::{
    Axis, Chart, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch, TickStyle,
};
use crate::table::{MatchupRow, RatingRow, TournamentOptions};
use crate::words::{counted, grouped, percent_figure, printable, signed};

pub fn charts(source: &StoredStudy, options: &TournamentOptions) -> Result<Vec<Chart>> {
    let mut charts = source.chart(|rows| heroes::scores(source, options, rows))?;
    charts.extend(source.chart(|rows| heroes::pairs(source, rows))?);
    if !options.is_round_robin() {
        charts.extend(source.chart(|rows| matchups::against_one(source, options, rows))?);
    } else if source.has::<MatchupRow>() {
        charts.push(matchups::matrix(source)?);
    }
    charts.extend(source.chart(|rows| ratings(source, rows))?);
    Ok(charts)
}

/// For the line under each chart.
pub fn extent(source: &StoredStudy) -> String {
    let findings = &source.stored.manifest().findings;
    let battles = format!("{} a matchup", counted(findings.battles, "battle"));
    findings.sample.iter().fold(battles, |extent, sample| extent + " · " + &printable(sample))
}

/// A sentence for a subtitle, if not every matchup was played.
fn sample(source: &StoredStudy) -> String {
    let sample = source.stored.manifest().findings.sample.as_deref();
    sample.map_or_else(String::new, |sample| format!(" From {}.", printable(sample)))
}

fn ratings(source: &StoredStudy, mut ratings: Vec<RatingRow>) -> Chart {
    let is_mixed = |row: &RatingRow| row.nash_share.is_some_and(|share| share > 0.0);
    let (count, mixed) = (ratings.len(), ratings.iter().filter(|row| is_mixed(row)).count());
    let points = ratings.iter().map(|row| row.rating.estimate);
    let [least, most] = [f64::min, f64::max].map(|pick| points.clone().reduce(pick).unwrap_or(0.0));
    let title = match [least, most].map(|rating| signed(rating, 0)) {
        [only, _] if count == 1 => format!("The only entrant is rated {only}"),
        [least, most] => format!(
            "The ratings of the {} entrants run from {least} to {most}",
            grouped(count as u64)
        ),
    };
    let cut = RowPlot::keep_ends(&mut ratings);
    let ends = ratings.iter().flat_map(|row| [row.rating.low, row.rating.high, 0.0]);
    let axis = Axis::over("Rating in Elo points", TickStyle::Change, ends).padded(0.05);
    let rows = ratings.into_iter().map(|row| {
        let (color, detail) = match row.nash_share.filter(|_| is_mixed(&row)) {
            Some(share) => (palette::GAIN, format!("{}% of the mix", percent_figure(share, 0))),
            None => (NEUTRAL, String::new()),
        };
        let marks = vec![
            Mark::Bar((0.0, row.rating.estimate), palette::faded(color, 0.2)),
            Mark::Whisker((row.rating.low, row.rating.high), INK),
            Mark::Dot(row.rating.estimate, color),
        ];
        PlotRow::new(
            row.entrant,
            vec![PlotCell { marks, figure: signed(row.rating.estimate, 0), detail }],
        )
    });
    let subtitle = format!(
        "Ratings with 95% intervals. A lead of 100 points means a score of about 64%.{cut}{}",
        sample(source)
    );
    Chart::new("ratings", title, subtitle)
        .key_if(mixed > 0, Swatch::Dot, palette::GAIN, "In the Nash mix, which no pick beats")
        .key_if(0 < mixed && mixed < count, Swatch::Dot, NEUTRAL, "Not in it")
        .with(RowPlot {
            columns: vec![PlotColumn { rule: Some(0.0), ..PlotColumn::plain(axis) }],
            rows: cut.marked(rows),
        })
}
