//! Who beats whom, and the ratings.

use std::collections::HashMap;

use super::Source;
use crate::Result;
use crate::report::canvas::palette::{self, INK, NEUTRAL};
use crate::report::plot::{
    Axis, Cell, Chart, ColorBar, Column, Graph, HeatMap, Mark, Row, Rows, Swatch, Unit,
};
use crate::stats::Interval;
use crate::table::{MatchupRow, RatingRow, SlotRow, TournamentOptions};
use crate::words::{fixed, percent, signed};

/// In characters across the chart. Columns whose names need more go by rank.
const ROOM_FOR_NAMES: usize = 90;

pub fn charts(source: &Source, options: &TournamentOptions) -> Result<Vec<Chart>> {
    let mut charts = match options.slot {
        Some(_) => source.chart(|rows| in_one_slot(source, rows))?,
        None => source.chart(matchups)?,
    };
    charts.extend(source.chart(|rows| ratings(source, rows))?);
    Ok(charts)
}

fn matchups(matchups: Vec<MatchupRow>) -> Chart {
    // The rows come in rating order.
    let entrants = matchups.chunk_by(|one, next| one.entrant == next.entrant);
    let entrants = entrants.map(|rows| rows[0].entrant.clone());
    let mut entrants: Vec<_> = (1..).zip(entrants).collect();
    let cut = Rows::keep_ends(&mut entrants);

    let size = entrants.len();
    let places: HashMap<_, _> =
        entrants.iter().enumerate().map(|(place, (_, name))| (name.clone(), place)).collect();
    let mut rates = vec![None; size * size];
    let mut widest = (0.5, String::new());
    for MatchupRow { entrant, opponent, score: Interval { estimate: score, .. }, .. } in matchups {
        if let Some((row, column)) = places.get(&entrant).zip(places.get(&opponent)) {
            rates[row * size + column] = Some(score);
        }
        if score > widest.0 {
            widest = (score, format!("{entrant} against {opponent}"));
        }
    }
    let title = match widest {
        (0.5, _) => "Every matchup is even".to_owned(),
        (score, pair) => {
            format!("The most one-sided matchup is {pair}, with a score of {}", percent(score))
        }
    };

    let ends = ["the row loses", "the row wins"].map(String::from);
    let bar = ColorBar::new(
        "Score of the row (a draw is half a win)",
        &palette::GAIN_RAMP,
        ends,
        rates.iter().flatten().copied(),
    );
    let middles: Vec<_> = (0..size).map(|place| place as f64).collect();
    let cells = HeatMap { xs: middles.clone(), ys: middles, rates }.cells(&bar, true);
    let (x, names) =
        if entrants.iter().all(|(_, name)| name.chars().count() * size <= ROOM_FOR_NAMES) {
            let names: Vec<_> = entrants.into_iter().map(|(_, name)| name).collect();
            (Axis::names("Opponent", names.clone()), names)
        } else {
            let ranks = entrants.iter().map(|(rank, _)| rank.to_string()).collect();
            (
                Axis::names("Opponent, by rank", ranks),
                entrants.iter().map(|(rank, name)| format!("{name} #{rank}")).collect(),
            )
        };
    let height = size as f64 * (440.0 / size as f64).clamp(14.0, 48.0);
    let graph = Graph {
        has_grid: false,
        ..Graph::new(x, Axis::names("Entrant", names), height, vec![cells])
    };
    let subtitle =
        format!("Each row’s score against each column, in percent, best rated first.{cut}");
    Chart::new("matchups", title, subtitle).with(graph).with(bar)
}

/// With `--slot` everyone has the same opponent, so the matrix is one column.
fn in_one_slot(source: &Source, mut scores: Vec<SlotRow>) -> Chart {
    let cut = Rows::keep_ends(&mut scores);
    let title = match &scores[..] {
        [best, .., worst] => format!(
            "Against {}, the score runs from {} with {} to {} with {}",
            best.opponent,
            percent(worst.score.estimate),
            worst.entrant,
            percent(best.score.estimate),
            best.entrant
        ),
        _ => source.verdict(),
    };
    let rows = scores.into_iter().map(|SlotRow { entrant, score, .. }| {
        Row::new(entrant, vec![Cell::rate(score, palette::blend(NEUTRAL, palette::PAPER, 0.35))])
    });
    let column =
        Column { rule: Some(0.5), ..Column::plain(Axis::rate("Score (a draw is half a win)")) };
    let subtitle = format!(
        "The team’s score with each hero in the one place. Whiskers are 95% intervals.{cut}"
    );
    Chart::new("matchups", title, subtitle)
        .with(Rows { columns: vec![column], rows: rows.collect() })
}

fn ratings(source: &Source, mut ratings: Vec<RatingRow>) -> Chart {
    let cut = Rows::keep_ends(&mut ratings);
    let ends = ratings.iter().flat_map(|row| [row.rating.low, row.rating.high, 0.0]);
    let axis = Axis::over("Rating in Elo points", Unit::Change, ends).padded(0.05);
    let rows =
        ratings.into_iter().map(|RatingRow { entrant, rating, nash_share: share, .. }| {
            let (color, detail) = match share {
                0.005.. => (palette::GAIN, format!("{}% of the mix", fixed(share * 100.0, 0))),
                _ => (NEUTRAL, String::new()),
            };
            let stem = Mark::Bar((0.0, rating.estimate), palette::faded(color, 0.2));
            let marks = vec![
                stem,
                Mark::Whisker((rating.low, rating.high), INK),
                Mark::Dot(rating.estimate, color),
            ];
            Row::new(entrant, vec![Cell { marks, figure: signed(rating.estimate, 0), detail }])
        });
    let subtitle = format!(
        "Ratings with 95% intervals. A lead of 100 points means a score of about 64%.{cut}"
    );
    Chart::new("ratings", source.verdict(), subtitle)
        .key(Swatch::Dot, palette::GAIN, "In the Nash mix, which no pick beats")
        .key(Swatch::Dot, NEUTRAL, "Not in it")
        .with(Rows {
            columns: vec![Column { rule: Some(0.0), ..Column::plain(axis) }],
            rows: rows.collect(),
        })
}
