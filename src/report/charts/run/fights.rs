//! A dungeon: where parties are stopped, and what they reach each fight with.

use crate::report::canvas::palette::{self, NEUTRAL, TEAMS};
use crate::report::plot::{Axis, Chart, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, TickStyle};
use crate::stats::Interval;
use crate::table::{FightRow, PoolRow};
use crate::verdicts::dungeon::where_stopped;
use crate::words::{amount, exact, percent};

/// Health included.
const MOST_POOLS: usize = 8;

pub fn by_fight(fights: &[FightRow], pools: &[PoolRow]) -> Chart {
    let title = where_stopped(fights).unwrap_or_else(|| "Every party gets through".into());
    let mut subtitle =
        "Above, the share of all parties that reach each fight, and that lose or draw \
                        it. Below, what those that reach it have left. With 95% intervals."
            .to_owned();
    let label = |fight: &FightRow| format!("{}. {}", fight.fight, fight.name);
    let fates = fights.iter().map(|fight| {
        let cells = [(fight.reached_rate, TEAMS[0]), (fight.stopped_rate, TEAMS[1])];
        let cell =
            |(rate, color)| PlotCell { detail: String::new(), ..PlotCell::rate(rate, color) };
        PlotRow::new(label(fight), cells.map(cell).into())
    });
    let columns = ["Reach it", "Are stopped by it"].map(|it| PlotColumn::plain(Axis::rate(it)));
    let fates = RowPlot { columns: columns.into(), rows: fates.collect() };

    let reached = Vec::from_iter(fights.iter().filter(|fight| fight.reached > 0));
    let members = reached.iter().filter_map(|fight| fight.mean_members).collect();
    let mut supplies: Vec<(String, bool, Vec<Interval>)> =
        vec![("Members standing".into(), false, members)];
    let at_start = Vec::from_iter(pools.iter().filter(|pool| pool.fight == 1));
    if at_start.len() > MOST_POOLS {
        subtitle += &format!(" These are the first {MOST_POOLS} of {} pools.", at_start.len());
    }
    for first in at_start.into_iter().take(MOST_POOLS) {
        let rows = pools.iter().filter(|pool| pool.attribute == first.attribute);
        let left = rows.filter_map(|pool| pool.left_rate.or(pool.mean_left)).collect();
        supplies.push(match first.left_rate {
            Some(_) => (format!("{}, of {}", first.attribute, exact(first.at_start)), true, left),
            None => (first.attribute.clone(), false, left),
        });
    }
    let axes = Vec::from_iter(supplies.iter().map(|(title, is_share, left)| {
        let means = left.iter().map(|it| it.estimate);
        match is_share {
            true => Axis::over(title, TickStyle::Percent, means.chain([0.0, 1.0])),
            false => Axis::over(title, TickStyle::Real, means.chain([0.0])),
        }
    }));
    let row = |(place, fight): (usize, &&FightRow)| {
        let cell = |((_, is_share, left), axis): (&(String, bool, Vec<Interval>), &Axis)| {
            let Interval { estimate, low, high } = left[place].within(axis.low, axis.high);
            let (figure, color) = match is_share {
                true => (percent(estimate), TEAMS[0]),
                false => (amount(estimate), NEUTRAL),
            };
            let marks =
                vec![Mark::Bar((0.0, estimate), color), Mark::Whisker((low, high), palette::INK)];
            PlotCell { marks, figure, ..PlotCell::default() }
        };
        PlotRow::new(label(fight), supplies.iter().zip(&axes).map(cell).collect())
    };
    let rows = reached.iter().enumerate().map(row).collect();
    let left = RowPlot { columns: axes.into_iter().map(PlotColumn::plain).collect(), rows };
    Chart::new("fights", title, subtitle).with(fates).with(left)
}
