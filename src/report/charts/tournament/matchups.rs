//! Who beats whom.

use super::sample;
use crate::Result;
use crate::report::canvas::palette::{self, NEUTRAL};
use crate::report::charts::StoredStudy;
use crate::report::plot::{
    Axis, Block, Chart, ColorBar, Graph, HeatMap, Layer, PlotCell, PlotColumn, PlotRow, RowPlot,
    Swatch,
};
use crate::stats::{Confidence, FAIR_BAND, MOSTLY_DRAWS};
use crate::table::{LEADERS, MatchupRow, Tables, TournamentOptions};
use crate::words::{counted, grouped, percent};

/// In characters across the chart. Columns whose names need more go by rank.
const ROOM_FOR_NAMES: usize = 90;
/// More squads than this, or more heroes than have a row each, leave the matrix to their leaders.
const MOST_SQUADS: usize = 20;

/// The matchups among the first entrants.
struct Meetings {
    /// Best first.
    names: Vec<String>,
    /// With the places of its row and its column.
    cells: Vec<([usize; 2], MatchupRow)>,
    /// How many entrants there are, shown or not.
    entrants: usize,
}

impl Meetings {
    fn read(source: &StoredStudy, most: usize) -> Result<Self> {
        let (mut names, mut rows) = (Vec::<String>::new(), Vec::new());
        // The rows come in order of rank, and there may be millions.
        source.stored.each(|row: MatchupRow| {
            if names.last() != Some(&row.entrant) {
                names.push(row.entrant.clone());
            }
            rows.extend((names.len() <= most).then_some(row));
        })?;
        let entrants = names.len();
        names.truncate(if entrants > most { LEADERS } else { most });
        let place = |name: &String| names.iter().position(|it| it == name);
        let cells = rows
            .into_iter()
            .filter_map(|it| Some(([place(&it.entrant)?, place(&it.opponent)?], it)));
        Ok(Self { cells: cells.collect(), names, entrants })
    }

    /// How far from even luck alone could take the luckiest matchup.
    fn luck(&self) -> f64 {
        Confidence::among(self.cells.len() / 2).z * 0.5 / (self.battles() as f64).sqrt()
    }

    fn battles(&self) -> u64 {
        self.cells.iter().map(|(_, row)| row.battles).min().unwrap_or(1)
    }

    fn title(&self) -> String {
        let (rows, by_luck) = (|| self.cells.iter().map(|(_, row)| row), 0.5 + self.luck());
        let (all, stalemates) =
            (self.cells.len() / 2, rows().filter(|it| is_drawn(it)).count() / 2);
        let wins = Vec::from_iter(rows().filter(|row| row.score.estimate > by_luck));
        let clearest = |rows: &[&MatchupRow]| {
            let row = rows
                .iter()
                .max_by(|one, other| one.score.estimate.total_cmp(&other.score.estimate));
            row.map(|row| (row.entrant.clone(), percent(row.score.estimate), row.opponent.clone()))
        };
        let leader = self.names.first().map_or("", String::as_str);
        let upsets = Vec::from_iter(wins.iter().copied().filter(|row| row.opponent == leader));
        let beaten = wins.iter().filter(|row| row.entrant == leader).count();
        match (clearest(&upsets), clearest(&wins)) {
            _ if all == 0 => "The leaders did not meet in this sample".into(),
            _ if all == 1 && stalemates == 1 => "The one matchup is a stalemate".into(),
            _ if stalemates > 1 && 4 * stalemates >= all => {
                format!(
                    "{} of {} matchups are stalemates",
                    grouped(stalemates as u64),
                    grouped(all as u64)
                )
            }
            (Some((winner, score, _)), _) => {
                format!("The leader has a counter: {winner} scores {score} against it")
            }
            _ if beaten > 1 && beaten == self.names.len() - 1 => {
                format!("{leader} clearly beats each of the other {beaten}")
            }
            _ if beaten > 0 && all > 1 => {
                format!(
                    "{leader} clearly beats {beaten} of the other {}, and none clearly beats it",
                    self.names.len() - 1
                )
            }
            (_, Some((winner, score, loser))) => format!("{winner} scores {score} against {loser}"),
            _ if FAIR_BAND.contains(&by_luck) || self.battles() >= 400 => {
                "No single matchup is clearly uneven".into()
            }
            _ => format!(
                "With only {} each, no single matchup can be judged",
                counted(self.battles(), "battle")
            ),
        }
    }

    fn axes(&self) -> [Axis; 2] {
        let (mut names, count) = (self.names.clone(), self.names.len());
        let x = if names.iter().all(|name| name.chars().count() * count <= ROOM_FOR_NAMES) {
            Axis::names("Opponent", names.clone())
        } else {
            names.iter_mut().zip(1..).for_each(|(name, rank)| *name += &format!(" #{rank}"));
            Axis::names("Opponent, by rank", (1..=count).map(|rank| rank.to_string()).collect())
        };
        [x, Axis::names("Best first", names)]
    }
}

fn is_drawn(row: &MatchupRow) -> bool {
    row.draw_rate >= MOSTLY_DRAWS
}

pub fn matrix(source: &StoredStudy, options: &TournamentOptions) -> Result<Chart> {
    let (most, nouns) =
        if options.size > 1 { (MOST_SQUADS, "squads") } else { (RowPlot::MOST, "heroes") };
    let meetings = Meetings::read(source, most)?;
    let size = meetings.names.len();
    let (mut rates, mut drawn) = (vec![None; size * size], Vec::new());
    for ([row, column], matchup) in &meetings.cells {
        let [x, y] = [*column, *row].map(|at| (at as f64 - 0.5, at as f64 + 0.5));
        match is_drawn(matchup) {
            true => drawn.push(Block { x, y, color: palette::DRAW, text: "draws".into() }),
            false => rates[row * size + column] = Some(matchup.score.estimate),
        }
    }
    let ends = ["the row loses", "the row wins"].map(String::from);
    let title = "Score of the row (a draw is half a win)";
    // The scale reaches well past what luck can do, so that noise stays pale.
    let reach = rates.iter().flatten().copied().chain([0.5 + 3.0 * meetings.luck()]);
    let bar = ColorBar::new(title, &palette::GAIN_RAMP, ends, reach);
    let middles: Vec<_> = (0..size).map(|place| place as f64).collect();
    let scored = HeatMap { xs: middles.clone(), ys: middles, rates }.cells(&bar, true);

    let shown = match meetings.entrants {
        all if all > size => format!("The leading {size} of {} {nouns}. ", grouped(all as u64)),
        _ => String::new(),
    };
    let subtitle =
        format!("{shown}Each row’s score against each column, in percent.{}", sample(source));
    let chart = Chart::new("matchups", meetings.title(), subtitle).key_if(
        !drawn.is_empty(),
        Swatch::Fill,
        palette::DRAW,
        "Stalemate: mostly draws",
    );
    let ([x, y], height) = (meetings.axes(), size as f64 * (440.0 / size as f64).clamp(16.0, 48.0));
    let graph = Graph::new(x, y, height, vec![scored, Layer::Cells(drawn)]);
    Ok(chart.with(Graph { has_grid: false, ..graph }).with(bar))
}

/// With one opponent for everyone, the matrix is one column.
pub fn against_one(
    source: &StoredStudy,
    options: &TournamentOptions,
    mut all: Vec<MatchupRow>,
) -> Chart {
    let title = match &all[..] {
        [best, .., worst] => format!(
            "Against {}, the score runs from {} with {} to {} with {}",
            best.opponent,
            percent(worst.score.estimate),
            worst.entrant,
            percent(best.score.estimate),
            best.entrant
        ),
        _ => source.headline(),
    };
    let cut = RowPlot::keep_ends(&mut all);

    let rows = all.iter().map(|row| {
        let mut cell = PlotCell::rate(row.score, palette::blend(NEUTRAL, palette::PAPER, 0.35));
        if is_drawn(row) {
            cell = PlotCell::rate(row.score, palette::AXIS);
            cell.detail = format!("{} draws", percent(row.draw_rate));
        }
        PlotRow::new(&row.entrant, vec![cell])
    });
    let column = PlotColumn {
        rule: Some(0.5),
        ..PlotColumn::plain(Axis::rate("Score (a draw is half a win)"))
    };
    let whose = match options.slot {
        Some(_) => "The team’s score with each hero in the one place",
        None => "Each one’s score against the fixed team",
    };
    let subtitle = format!("{whose}. Error bars are 95% intervals.{cut}{}", sample(source));
    Chart::new("matchups", title, subtitle)
        .key_if(all.iter().any(is_drawn), Swatch::Fill, palette::AXIS, "Stalemate: mostly draws")
        .with(RowPlot { columns: vec![column], rows: cut.marked(rows) })
}
