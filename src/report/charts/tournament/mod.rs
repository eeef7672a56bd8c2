//! The heroes, their pairs, who beats whom, and the ratings.

mod heroes;
mod matchups;
mod trend;

use super::StoredStudy;
use crate::Result;
use crate::report::canvas::palette::{self, NEUTRAL};
use crate::report::plot::{Axis, Chart, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch};
use crate::stats::{Interval, Sorting};
use crate::table::{MatchupRow, RatingRow, TournamentOptions};
use crate::words::{counted, grouped, percent, printable};

/// Each of so many has two lines for its name.
const MOST_SQUADS: usize = 26;

pub fn charts(source: &StoredStudy, options: &TournamentOptions) -> Result<Vec<Chart>> {
    let mut charts = source.chart(|rows| trend::chart(source, options, rows))?;
    charts.extend(source.chart(|rows| heroes::scores(source, options, rows))?);
    charts.extend(source.chart(|rows| heroes::pairs(source, rows))?);
    if !options.is_round_robin() {
        charts.extend(source.chart(|rows| matchups::against_one(source, options, rows))?);
    } else if source.has::<MatchupRow>() {
        charts.push(matchups::matrix(source, options)?);
    }
    charts.extend(source.chart(|rows| ratings(source, options, rows))?);
    Ok(charts)
}

/// For the line under each chart.
pub fn extent(source: &StoredStudy, options: &TournamentOptions) -> String {
    let findings = &source.stored.manifest().findings;
    let more = if options.battles.is_none() && options.size > 1 {
        ", and more for the leaders"
    } else {
        ""
    };
    let battles = format!("{} a matchup{more}", counted(findings.battles, "battle"));
    findings.sample.iter().fold(battles, |extent, sample| extent + " · " + &printable(sample))
}

/// A sentence for a subtitle, if not every matchup was played.
fn sample(source: &StoredStudy) -> String {
    let sample = source.stored.manifest().findings.sample.as_deref();
    sample.map_or_else(String::new, |sample| format!(" From {}.", printable(sample)))
}

fn ratings(
    source: &StoredStudy,
    options: &TournamentOptions,
    mut ratings: Vec<RatingRow>,
) -> Chart {
    let is_mixed = |row: &RatingRow| row.nash_share.is_some_and(|share| share > 0.0);
    let (count, mixed) = (ratings.len(), ratings.iter().filter(|row| is_mixed(row)).count());
    // After a race in a sample, the table goes by the low ends, as luck has the highest scores.
    let is_by_low_ends = options.battles.is_none()
        && options.size > 1
        && options.is_round_robin()
        && source.stored.manifest().findings.sample.is_some()
        && ratings.is_sorted_by(|one, next| one.mean_score_low >= next.mean_score_low);
    if !is_by_low_ends {
        ratings.sort_falling(|it| it.mean_score);
    }
    let (nouns, most) =
        if options.size > 1 { ("squads", MOST_SQUADS) } else { ("heroes", RowPlot::MOST) };
    let title = match &ratings[..] {
        [best, ..] if is_by_low_ends => format!(
            "{} leads the {} squads, with {}",
            best.entrant,
            grouped(count as u64),
            percent(best.mean_score)
        ),
        [best, .., worst] => format!(
            "The scores of the {} {nouns} run from {} up to {}, for {}",
            grouped(count as u64),
            percent(worst.mean_score),
            percent(best.mean_score),
            best.entrant
        ),
        _ => source.headline().replace('`', ""),
    };
    let cut = RowPlot::keep_ends_of(most, &mut ratings);
    let rows = ratings.into_iter().map(|row| {
        let color = if is_mixed(&row) { palette::GAIN } else { NEUTRAL };
        let [low, high] =
            [row.mean_score_low, row.mean_score_high].map(|end| end.unwrap_or(row.mean_score));
        let cell = PlotCell::rate(
            Interval { estimate: row.mean_score, low, high },
            palette::faded(color, 0.55),
        );

        PlotRow::new(row.entrant, vec![cell])
    });
    let order = if is_by_low_ends { "in the order of their low ends" } else { "best first" };
    let mix = match mixed {
        0 => "",
        _ => " The best mix is what a player should choose among, to be hardest to counter.",
    };
    let subtitle = format!("Scores with their 95% intervals, {order}.{mix}{cut}{}", sample(source));
    let axis = Axis::rate("Score (a draw is half a win)");
    Chart::new("ratings", title, subtitle)
        .key_if(mixed > 0, Swatch::Fill, palette::faded(palette::GAIN, 0.55), "In the best mix")
        .key_if(
            0 < mixed && mixed < count,
            Swatch::Fill,
            palette::faded(NEUTRAL, 0.55),
            "Not in it",
        )
        .with(RowPlot {
            columns: vec![PlotColumn { rule: Some(0.5), ..PlotColumn::plain(axis) }],
            rows: cut.marked(rows),
        })
}
