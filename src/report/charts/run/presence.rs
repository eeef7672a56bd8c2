//! Statuses, and summons.

use crate::model::Team;
use crate::report::canvas::Color;
use crate::report::canvas::palette::{self, NEUTRAL, TEAMS};
use crate::report::charts::{StoredStudy, with_team_keys};
use crate::report::plot::{
    Axis, Chart, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch, TickStyle,
};
use crate::stats::Sorting;

use crate::table::{StatusRow, SummonRow};
use crate::words::{amount, listing, percent};

fn bar(value: f64, figure: String, color: Color) -> PlotCell {
    PlotCell { marks: vec![Mark::Bar((0.0, value), color)], figure, ..PlotCell::default() }
}

pub fn statuses(source: &StoredStudy, rows: &[StatusRow]) -> Chart {
    let mut statuses = StatusRow::by_status(rows);
    let landings =
        |bearers: &[&StatusRow]| bearers.iter().map(|row| row.mean_landings).sum::<f64>();
    statuses.sort_falling(|it| landings(it));
    let Some((first, others)) = statuses.split_first() else {
        let subtitle = "No power gave one, and nobody started with one.";
        return Chart::new("statuses", "No status ever landed", subtitle);
    };
    // The table has no spreads, so the title gives the counts and calls none of them the greatest.
    let told = |bearers: &Vec<&StatusRow>| {
        format!("{} {} times", bearers[0].status, amount(landings(bearers)))
    };
    let title = format!("{} lands {} times a battle", first[0].status, amount(landings(first)));
    let title = match others.len() {
        0 => title,
        1 => format!("{title}, and {}", told(&others[0])),
        2 => format!("{title}, {}", listing(others.iter().map(told), 2)),
        more => {
            let most = amount(landings(&others[0]));
            format!("{title}, and {more} other statuses up to {most} times each")
        }
    };
    let mut subtitle = "On whom each status lands, how often, and how many of that member’s turns \
                        start with it on."
        .to_owned();
    if statuses.len() > RowPlot::MOST / 2 {
        subtitle += &format!(" These {} of {} land most.", RowPlot::MOST / 2, statuses.len());
        statuses.truncate(RowPlot::MOST / 2);
    }
    let rows_with = |most: usize| statuses.iter().map(|it| it.len().min(most)).sum::<usize>();
    let most = (1..=RowPlot::MOST).rfind(|&most| rows_with(most) <= RowPlot::MOST).unwrap_or(1);
    if statuses.iter().any(|bearers| bearers.len() > most) {
        subtitle += &format!(" Each shows only the {most} on whom it lands most.");
    }

    let means = statuses.iter().flatten().map(|row| row.mean_landings).chain([0.0]);
    let axes = [
        Axis::over("Times it lands in a battle", TickStyle::Real, means),
        Axis::rate("Share of the member’s turns with it"),
    ];
    let mut shown = Vec::new();
    for mut bearers in statuses {
        if bearers.len() > most {
            bearers.sort_on(|row| std::cmp::Reverse(row.landings));
            bearers.truncate(most);
            bearers.sort_on(|row| row.team);
        }
        shown.extend(bearers.into_iter().enumerate().map(|(place, row)| {
            let color = TEAMS[row.team as usize];
            let no_turns = || bar(0.0, "it had no turns".into(), color);
            let uptime = row.uptime_rate.map_or_else(no_turns, |it| bar(it, percent(it), color));
            let cells = vec![bar(row.mean_landings, amount(row.mean_landings), color), uptime];
            let heading = (place == 0).then(|| (row.status.clone(), NEUTRAL));
            PlotRow { heading, ..PlotRow::new(&row.id, cells) }
        }));
    }
    with_team_keys(Chart::new("statuses", title, subtitle), &source.team_names, Swatch::Fill)
        .with(RowPlot { columns: axes.map(PlotColumn::plain).into(), rows: shown })
}

pub fn summons(source: &StoredStudy, rows: &[SummonRow]) -> Chart {
    let total = |mean: fn(&SummonRow) -> f64| rows.iter().map(mean).sum::<f64>();
    let title = match [total(|row| row.mean_arrived), total(|row| row.mean_lost)] {
        [0.0, 0.0] => "Nobody is ever summoned".to_owned(),
        [arrived, 0.0] => {
            format!("{} summons arrive in a battle, and all find room", amount(arrived))
        }
        [arrived, lost] => format!(
            "{} summons arrive in a battle, and {} more find no room",
            amount(arrived),
            amount(lost)
        ),
    };
    let mut subtitle =
        "Averages for one battle. A summon finds no room if its team is full.".to_owned();
    let mut shown = Vec::new();
    for (team, color) in Team::BOTH.into_iter().zip(TEAMS) {
        let (name, most) = (source.team_name(team), RowPlot::MOST / 2);
        let mut heroes = Vec::from_iter(rows.iter().filter(|row| row.team == team));
        if heroes.len() > most {
            subtitle += &format!(" {name}: the {most} of {} who arrive most.", heroes.len());
            heroes.sort_on(|row| std::cmp::Reverse(row.arrived));
            heroes.truncate(most);
        }
        shown.extend(heroes.into_iter().enumerate().map(|(place, row)| {
            let means = [(row.mean_arrived, color), (row.mean_lost, palette::DRAW)];
            let cells = means.map(|(mean, color)| bar(mean, amount(mean), color));
            let heading = (place == 0).then(|| (name.to_owned(), color));
            PlotRow { heading, ..PlotRow::new(&row.id, cells.into()) }
        }));
    }
    let means = rows.iter().flat_map(|row| [row.mean_arrived, row.mean_lost]).chain([0.0]);
    let columns = ["Arrive", "Find no room"]
        .map(|title| PlotColumn::plain(Axis::over(title, TickStyle::Real, means.clone())));
    let chart = Chart::new("summons", title, subtitle);
    if shown.is_empty() {
        chart
    } else {
        chart.with(RowPlot { columns: columns.into(), rows: shown })
    }
}
