//! Who wins, and how soon.

use crate::model::Team;
use crate::report::canvas::palette::{self, INK, OUTCOMES};
use crate::report::charts::StoredStudy;
use crate::report::charts::histogram::{Bins, Counts};
use crate::report::plot::{
    Axis, Block, Chart, Graph, Layer, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch, TickStyle,
};
use crate::table::{Command, RoundRow, SummaryRow};
use crate::words::{counted, grouped, listing, percent, printable};

/// A tail this rare is left off the chart of lengths, where it would squeeze the rest.
const RARE: f64 = 0.001;
/// Battles this many times as long as a typical decided one go into one last bar.
const FAR: u64 = 8;
const MOST_BARS: u64 = 80;

pub fn win_rates(source: &StoredStudy, summary: &[SummaryRow]) -> Chart {
    let rates = summary.iter().flat_map(SummaryRow::rates);
    let mut rows = Vec::new();
    for ((rate, name), color) in rates.zip(source.outcome_names()).zip(OUTCOMES) {
        rows.push(PlotRow::new(name, vec![PlotCell::rate(rate, color)]));
    }
    let column =
        PlotColumn { rule: source.even(), ..PlotColumn::plain(Axis::rate("Share of battles")) };
    let subtitle =
        format!("How the battles ended{}. Error bars are 95% intervals.", styles(source));
    Chart::new("win_rate", source.headline(), subtitle)
        .with(RowPlot { columns: vec![column], rows })
}

/// `, with Team A in the style careless`, or nothing if both teams play as written.
fn styles(source: &StoredStudy) -> String {
    let study = &source.stored.manifest().study;
    let told = |team: Team| {
        let style = study.scenario["teams"]["styles"][team.key()].as_str()?;
        let (team, style) = (source.team_name(team), printable(style));
        (style != "written").then(|| format!("{team} in the style {style}"))
    };
    let styles = listing(Team::BOTH.into_iter().filter_map(told), 2);
    // A sweep's one variant may have other styles than its file.
    let is_run = matches!(study.command, Command::Run { .. });
    if is_run && !styles.is_empty() { format!(", with {styles}") } else { String::new() }
}

pub fn lengths(source: &StoredStudy, rows: &[RoundRow]) -> Chart {
    let mut by_outcome: [Counts; 3] = Default::default();
    for row in rows {
        let counts = by_outcome.iter_mut().zip([row.wins_a, row.wins_b, row.draws]);
        counts.for_each(|(counts, battles)| counts.add(row.rounds, battles));
    }
    let mut all = Counts::default();
    by_outcome.iter().for_each(|counts| all.absorb(counts));
    let [shortest, short, median, long, longest] = all.percentiles([0, 5, 50, 95, 100]);
    let mut decided = by_outcome[0].clone();
    decided.absorb(&by_outcome[1]);
    let typical = if decided.mean().is_some() { decided.percentiles([50])[0] } else { median };
    let far = typical.saturating_mul(FAR).max(MOST_BARS / 2);
    let has_tail = all.greatest_but_for(RARE) > far;
    let greatest = if has_tail { all.up_to(far) } else { all.clone() }.greatest_but_for(RARE);
    let bins = Bins::over(shortest, greatest, MOST_BARS, 1);

    let (mut places, mut x) = (Vec::from_iter(bins.each()), bins.axis("Length in rounds"));
    let last_shown = places.last().map_or(0, |(rounds, _)| *rounds.end());
    let mut layers = Vec::new();
    if has_tail {
        let (start, width) = (x.high, (x.high - x.low) / 25.0);
        let share = all.within(last_shown + 1..=u64::MAX) / all.total();
        places.push((last_shown + 1..=u64::MAX, (start + width, start + 2.0 * width)));
        x.high = start + 3.0 * width;
        let text = format!("over {}: {}", grouped(last_shown), percent(share));
        layers.push(Layer::Zone((start, x.high), palette::GRID));
        layers.push(Layer::Note { at: (start + 1.5 * width, share), text, color: INK });
    }
    let mut bars = Vec::new();
    for (rounds, x) in places {
        let mut floor = 0.0;
        for (counts, color) in by_outcome.iter().zip(OUTCOMES) {
            let top = floor + counts.within(rounds.clone()) / all.total();
            bars.extend((top > floor).then(|| Block {
                x,
                y: (floor, top),
                color,
                text: String::new(),
            }));
            floor = top;
        }
    }
    let title = match counted(median, "round") {
        median if shortest == longest => format!("Every battle lasts {median}"),
        median if short == long => format!("At least nine battles in ten last {median}"),
        median => format!(
            "A typical battle lasts {median}, and nine in ten last {} to {}",
            grouped(short),
            grouped(long)
        ),
    };
    let mut subtitle = "Battle length, stacked by winner.".to_owned();
    if has_tail {
        subtitle += &format!(
            " The shaded bar holds all the longer ones, up to {}.",
            counted(longest, "round")
        );
    } else if longest > last_shown {
        subtitle += &format!(
            " The longest 0.1% or fewer, up to {}, are off the chart.",
            counted(longest, "round")
        );
    }
    let y = Axis::from_zero("Share of battles", TickStyle::Percent, bars.iter().map(|bar| bar.y.1));
    layers.push(Layer::Bars(bars));
    layers.extend((median <= last_shown).then(|| Layer::Marker {
        x: median as f64,
        text: format!("median {}", grouped(median)),
        color: INK,
    }));
    let graph = Graph::new(x, y, 250.0, layers);
    source.with_outcome_keys(Chart::new("rounds", title, subtitle), Swatch::Fill).with(graph)
}
