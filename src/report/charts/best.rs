//! The best teams, and what they lose without each hero.

use super::StoredStudy;
use crate::Result;
use crate::report::canvas::palette;
use crate::report::plot::{
    Axis, Chart, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch, TickStyle,
};
use crate::table::{BestRow, MISSED, NeededRow};
use crate::verdicts::best::whom_it_needs;
use crate::words::{fixed, percent, points};

pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    let mut charts = source.chart(|rows| teams(source, rows))?;
    charts.extend(source.chart(needed)?);
    Ok(charts)
}

fn teams(source: &StoredStudy, teams: Vec<BestRow>) -> Chart {
    let has_health = teams.iter().any(|team| team.health_left.is_some());
    let titles = ["Score (a draw is half a win)", "Health left after a win"];
    let columns =
        titles[..1 + usize::from(has_health)].iter().map(|it| PlotColumn::plain(Axis::rate(it)));
    let items = if teams.iter().any(|team| team.items.is_some()) {
        " The table lists their items."
    } else {
        ""
    };
    let rows = teams.into_iter().map(|team| {
        let color =
            palette::faded(if team.rank == 1 { palette::GAIN } else { palette::NEUTRAL }, 0.55);
        let health = team.health_left.map(|it| PlotCell::rate(it, color)).unwrap_or_default();
        let mut cells = vec![PlotCell::rate(team.score_a, color), health];
        cells.iter_mut().filter(|_| has_health).for_each(|cell| cell.detail.clear());
        PlotRow::new(team.team, cells)
    });
    let subtitle = format!(
        "The leading teams, each from the front, on fresh battles. Error bars are 95% intervals.{items}"
    );
    Chart::new("best", source.headline().replace('`', ""), subtitle)
        .with(RowPlot { columns: columns.collect(), rows: rows.collect() })
}

fn needed(mut heroes: Vec<NeededRow>) -> Chart {
    let title = whom_it_needs(&heroes);
    let cut = RowPlot::keep_ends(&mut heroes);
    let ends = heroes.iter().filter_map(|row| row.loss).flat_map(|loss| [loss.low, loss.high]);
    let ends = ends.chain([0.0, 2.0 * MISSED]).map(|end| 100.0 * end);
    let axis = Axis::over("Points of score that are lost without the hero", TickStyle::Real, ends)
        .padded(0.04);
    let rows = heroes.iter().map(|row| {
        let color =
            palette::faded(if row.is_needed { palette::ALARM } else { palette::NEUTRAL }, 0.55);
        let cell = row.loss.zip(row.score_without).map(|(loss, score)| {
            let loss = loss.mapped(100.0, 0.0);
            let marks = vec![
                Mark::Bar((0.0, loss.estimate), color),
                Mark::Whisker((loss.low, loss.high), palette::INK),
            ];
            PlotCell {
                marks,
                figure: fixed(loss.estimate, 1),
                detail: format!("leaves {}", percent(score.estimate)),
            }
        });
        PlotRow::new(
            &row.hero,
            vec![
                cell.unwrap_or(PlotCell { detail: "no other team".into(), ..PlotCell::default() }),
            ],
        )
    });
    let is_close = |row: &NeededRow| !row.is_needed && row.loss.is_some_and(|it| it.low > MISSED);
    let why = match heroes.iter().any(is_close) {
        true => {
            " One that only just clears the line is not marked: among several heroes, that can be luck."
        }
        false => "",
    };
    let subtitle = format!("Score lost if this hero is banned, with its 95% interval.{why}{cut}");
    let key = format!("Clearly more than {}", points(MISSED));
    let column = PlotColumn { rule: Some(100.0 * MISSED), ..PlotColumn::plain(axis) };
    Chart::new("needed", title, subtitle)
        .key_if(
            heroes.iter().any(|row| row.is_needed && row.loss.is_some()),
            Swatch::Fill,
            palette::faded(palette::ALARM, 0.55),
            &key,
        )
        .with(RowPlot { columns: vec![column], rows: cut.marked(rows) })
}
