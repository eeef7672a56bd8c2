//! Who wins, and how soon.

use crate::report::canvas::palette::{INK, OUTCOMES};
use crate::report::charts::Source;
use crate::report::charts::counts::{Bins, Counts};
use crate::report::plot::{
    Axis, Block, Cell, Chart, Column, Graph, Layer, Row, Rows, Swatch, Unit,
};
use crate::table::{RoundRow, SummaryRow};
use crate::words::{counted, grouped};

/// A tail this rare is left off the chart of lengths, where it would squeeze the rest.
const RARE: f64 = 0.001;

pub fn win_rates(source: &Source, summary: &[SummaryRow]) -> Chart {
    let rates = summary.iter().flat_map(SummaryRow::outcomes);
    let mut rows = Vec::new();
    for ((rate, name), color) in rates.zip(source.outcome_names()).zip(OUTCOMES) {
        rows.push(Row::new(name, vec![Cell::rate(rate, color)]));
    }
    let column = Column { rule: Some(0.5), ..Column::plain(Axis::rate("Share of battles")) };
    let subtitle = "How the battles ended. Whiskers are 95% intervals.";
    Chart::new("win_rate", source.verdict(), subtitle).with(Rows { columns: vec![column], rows })
}

pub fn lengths(source: &Source, rows: &[RoundRow]) -> Chart {
    let mut by_outcome: [Counts; 3] = Default::default();
    for row in rows {
        let counts = by_outcome.iter_mut().zip([row.wins_a, row.wins_b, row.draws]);
        counts.for_each(|(counts, battles)| counts.add(row.rounds, battles));
    }
    let mut all = Counts::default();
    by_outcome.iter().for_each(|counts| all.absorb(counts));
    let [shortest, short, median, long, longest] = all.percentiles([0, 5, 50, 95, 100]);
    let bins = Bins::over(shortest, all.greatest_but_for(RARE), 80, 1);

    let (mut bars, mut last_shown) = (Vec::new(), 0);
    for (rounds, x) in bins.each() {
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
        last_shown = *rounds.end();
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
    if longest > last_shown {
        subtitle += &format!(
            " The longest 0.1% or fewer, up to {}, are off the chart.",
            counted(longest, "round")
        );
    }
    let y = Axis::from_zero("Share of battles", Unit::Percent, bars.iter().map(|bar| bar.y.1));
    let marker =
        Layer::Marker { x: median as f64, text: format!("median {}", grouped(median)), color: INK };
    let graph =
        Graph::new(bins.axis("Length in rounds"), y, 250.0, vec![Layer::Bars(bars), marker]);
    source.with_outcome_keys(Chart::new("rounds", title, subtitle), Swatch::Fill).with(graph)
}
