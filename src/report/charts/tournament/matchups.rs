//! Who beats whom.

use std::collections::HashMap;

use super::sample;
use crate::Result;
use crate::report::canvas::palette::{self, NEUTRAL};
use crate::report::charts::StoredStudy;
use crate::report::plot::{
    Axis, Block, Chart, ColorBar, Graph, HeatMap, Layer, PlotCell, PlotColumn, PlotRow, RowPlot,
    Swatch,
};
use crate::stats::{Confidence, FAIR_BAND, MOSTLY_DRAWS, Moments};
use crate::table::{MatchupRow, Tables, TournamentOptions};
use crate::words::{counted, grouped, percent};

/// In characters across the chart. Columns whose names need more go by rank.
const ROOM_FOR_NAMES: usize = 90;
/// Too many entrants for a row each are pooled by rank, into this many groups at most.
const POOLS: usize = 16;

/// A row of the table, kept small since there may be millions.
struct Meeting {
    /// Numbered as their names first came.
    entrants: [u32; 2],
    score: f64,
    is_stalemate: bool,
}

#[derive(Default)]
struct Meetings {
    numbers: HashMap<String, u32>,
    /// The names and numbers, best first.
    ranking: Vec<(String, u32)>,
    all: Vec<Meeting>,
    battles: u64,
}

impl Meetings {
    fn add(&mut self, MatchupRow { entrant, opponent, score, draw_rate, battles }: MatchupRow) {
        let mut number = |name: &String| {
            let next = self.numbers.len() as u32;
            self.numbers
                .get(name)
                .copied()
                .unwrap_or_else(|| *self.numbers.entry(name.clone()).or_insert(next))
        };
        let entrants = [number(&entrant), number(&opponent)];
        // The rows come in order of rank.
        if self.ranking.last().is_none_or(|(_, last)| *last != entrants[0]) {
            self.ranking.push((entrant, entrants[0]));
        }
        let is_stalemate = draw_rate >= MOSTLY_DRAWS;
        self.all.push(Meeting { entrants, score: score.estimate, is_stalemate });
        self.battles = battles;
    }

    /// How far from even luck alone could take the luckiest matchup.
    fn luck(&self) -> f64 {
        Confidence::among(self.all.len() / 2).z * 0.5 / (self.battles as f64).sqrt()
    }

    fn title(&self) -> String {
        let count = |count: usize| grouped(count as u64);
        let all = count(self.all.len() / 2);
        let stalemates = self.all.iter().filter(|one| one.is_stalemate).count() / 2;
        let most = self.all.iter().map(|one| one.score).fold(0.5, f64::max);
        let widest: Vec<_> = self.all.iter().filter(|one| one.score == most).collect();
        let name =
            |number| self.ranking.iter().find(|one| one.1 == number).map_or("", |one| &one.0);
        let by_luck = 0.5 + self.luck();
        match widest[..] {
            _ if stalemates == 1 => format!("1 of {all} matchups is a stalemate"),
            _ if stalemates > 1 => {
                format!("{} of {all} matchups are stalemates", count(stalemates))
            }
            _ if most <= by_luck && FAIR_BAND.contains(&by_luck) => {
                "No single matchup is clearly uneven".into()
            }
            _ if most <= by_luck => format!(
                "With only {} each, no single matchup can be judged",
                counted(self.battles, "battle")
            ),
            [only] => format!(
                "The most one-sided matchup is {} against {}, with a score of {}",
                name(only.entrants[0]),
                name(only.entrants[1]),
                percent(most)
            ),
            _ => format!(
                "In {} of {all} matchups, one side scores {}",
                count(widest.len()),
                percent(most)
            ),
        }
    }
}

pub fn matrix(source: &StoredStudy) -> Result<Chart> {
    let mut meetings = Meetings::default();
    source.stored.each(|row| meetings.add(row))?;
    let count = meetings.ranking.len();
    let pooled = if count <= RowPlot::MOST { 1 } else { count.div_ceil(POOLS) };
    let size = count.div_ceil(pooled);
    let mut pool_of = vec![None; meetings.numbers.len()];
    for (rank, (_, number)) in meetings.ranking.iter().enumerate() {
        pool_of[*number as usize] = Some(rank / pooled);
    }
    let mut cells = vec![(Moments::default(), 0); size * size];
    for Meeting { entrants, score, is_stalemate } in &meetings.all {
        if let [Some(row), Some(column)] = entrants.map(|number| pool_of[number as usize]) {
            let (scores, stalemates) = &mut cells[row * size + column];
            scores.add(*score);
            *stalemates += u64::from(*is_stalemate);
        }
    }
    let is_drawn =
        |(scores, stalemates): &(Moments, u64)| *stalemates > 0 && 2 * stalemates >= scores.count;
    let rate = |cell: &(Moments, u64)| (cell.0.count > 0 && !is_drawn(cell)).then(|| cell.0.mean());
    let rates: Vec<_> = cells.iter().map(rate).collect();
    let drawn = (0..cells.len()).filter(|&place| is_drawn(&cells[place])).map(|place| {
        let [x, y] = [place % size, place / size].map(|at| (at as f64 - 0.5, at as f64 + 0.5));
        Block { x, y, color: palette::DRAW, text: "draws".into() }
    });
    let drawn: Vec<_> = drawn.collect();

    let ends = ["the row loses", "the row wins"].map(String::from);
    let title = "Score of the row (a draw is half a win)";
    // The scale reaches well past what luck can do, so that noise stays pale.
    let reach = rates.iter().flatten().copied().chain([0.5 + 3.0 * meetings.luck()]);
    let bar = ColorBar::new(title, &palette::GAIN_RAMP, ends, reach);
    let middles: Vec<_> = (0..size).map(|place| place as f64).collect();
    let scored = HeatMap { xs: middles.clone(), ys: middles, rates }.cells(&bar, true);
    let ([x, y], what) = axes(&meetings.ranking, pooled);
    let chart = Chart::new("matchups", meetings.title(), format!("{what}{}", sample(source)))
        .key_if(!drawn.is_empty(), Swatch::Fill, palette::DRAW, "Stalemate: mostly draws");
    let height = size as f64 * (440.0 / size as f64).clamp(16.0, 48.0);
    let graph = Graph::new(x, y, height, vec![scored, Layer::Cells(drawn)]);
    Ok(chart.with(Graph { has_grid: false, ..graph }).with(bar))
}

/// The axes, and what a cell is.
fn axes(ranking: &[(String, u32)], pooled: usize) -> ([Axis; 2], String) {
    let count = ranking.len();
    if pooled > 1 {
        let firsts = (1..=count).step_by(pooled);
        let span =
            |first: usize| [first, count.min(first + pooled - 1)].map(|rank| grouped(rank as u64));
        let groups = (1..).zip(firsts).map(|(group, first)| {
            let [first, last] = span(first);
            (group.to_string(), format!("ranks {first} to {last} #{group}"))
        });
        let (numbers, spans) = groups.unzip();
        let what = format!(
            "The {} entrants in groups of {pooled} by rank, and each row’s mean score against each \
             column, in percent.",
            grouped(count as u64)
        );
        return (
            [Axis::names("Opponents, by group", numbers), Axis::names("Entrants", spans)],
            what,
        );
    }
    let mut names: Vec<_> = ranking.iter().map(|(name, _)| name.clone()).collect();
    let x = if names.iter().all(|name| name.chars().count() * count <= ROOM_FOR_NAMES) {
        Axis::names("Opponent", names.clone())
    } else {
        names.iter_mut().zip(1..).for_each(|(name, rank)| *name += &format!(" #{rank}"));
        Axis::names("Opponent, by rank", (1..=count).map(|rank| rank.to_string()).collect())
    };
    let what = "Each row’s score against each column, in percent, best first.";
    ([x, Axis::names("Entrant", names)], what.into())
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
    let is_drawn = |row: &MatchupRow| row.draw_rate >= MOSTLY_DRAWS;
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
        None => "Each entrant’s score against the fixed team",
    };
    let subtitle = format!("{whose}. Whiskers are 95% intervals.{cut}{}", sample(source));
    Chart::new("matchups", title, subtitle)
        .key_if(all.iter().any(is_drawn), Swatch::Fill, palette::AXIS, "Stalemate: mostly draws")
        .with(RowPlot { columns: vec![column], rows: cut.marked(rows) })
}
