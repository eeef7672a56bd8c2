//! How the damage of a hit and the length of a battle are spread, along each axis.

use super::Dimensions;
use super::dimension::AxisSlots;
use super::means_by_slot::along_each;
use crate::Result;
use crate::model::Team;
use crate::report::canvas::Color;
use crate::report::canvas::palette::{self, INK, NEUTRAL, TEAMS, faded};
use crate::report::charts::histogram::Counts;
use crate::report::charts::{StoredStudy, no_hits};
use crate::report::plot::{
    Axis, Chart, Graph, Layer, Mark, Panel, Panels, Plot, PlotCell, PlotColumn, PlotRow, RowPlot,
    Swatch, TickStyle,
};
use crate::stats::{Interval, Sorting, sorted_set};
use crate::table::{DamageRow, RoundRow};
use crate::words::{amount, listing};

const MOST_DIMENSIONS: usize = 3;
/// With more attacks than this, each team's are shown together.
const MOST_ATTACKS: usize = 6;
/// A change that is this share of the widest looks the same on the chart.
const ABOUT_LEVEL: f64 = 0.95;
/// The opacity of the band from the 5th to the 95th percentile, and of the middle half over it.
const OUTER: f64 = 0.14;
const INNER: f64 = 0.24;

#[derive(Clone, Copy)]
struct Spread {
    slot: usize,
    mean: f64,
    /// How far luck may have moved the mean.
    margin: f64,
    /// The 5th, 25th, 75th and 95th.
    percentiles: Option<[f64; 4]>,
}

/// One panel: a quantity along one dimension.
struct Series<'a> {
    name: String,
    color: Color,
    slots: &'a AxisSlots,
    spreads: Vec<Spread>,
}

/// Counts for each slot of each dimension.
#[derive(Clone)]
struct CountsBySlot(Vec<Vec<Counts>>);

impl CountsBySlot {
    fn new(slots: &[AxisSlots]) -> Self {
        Self(slots.iter().map(|slots| vec![Counts::default(); slots.len()]).collect())
    }

    fn add(&mut self, slots: &[AxisSlots], places: &[usize], value: u64, times: u64) {
        for ((counts, slots), place) in self.0.iter_mut().zip(slots).zip(places) {
            slots.of(*place).into_iter().for_each(|slot| counts[slot].add(value, times));
        }
    }

    fn spreads(&self, dimension: usize) -> Vec<Spread> {
        let spread = |(slot, counts): (usize, &Counts)| {
            let percentiles = Some(counts.percentiles([5, 25, 75, 95]).map(|value| value as f64));
            Some(Spread {
                slot,
                mean: counts.mean()?,
                margin: counts.mean_interval().margin(),
                percentiles,
            })
        };
        self.0[dimension].iter().enumerate().filter_map(spread).collect()
    }
}

fn slots_of(dimensions: &Dimensions) -> Vec<AxisSlots> {
    let most_names = if dimensions.all.len() == 1 { 40 } else { 10 };
    let shown = dimensions.all.iter().take(MOST_DIMENSIONS);
    shown.map(|one| one.slots(if one.is_numeric() { 120 } else { most_names })).collect()
}

pub fn damage(source: &StoredStudy, dimensions: &Dimensions) -> Result<Chart> {
    let slots = slots_of(dimensions);
    let mut teams =
        Team::BOTH.map(|team| (team, source.team_name(team).to_owned(), CountsBySlot::new(&slots)));
    let mut attacks = matches!(&slots[..], [only] if !only.are_named()).then(Vec::new);
    dimensions.each(source.stored, |places, DamageRow { team, id, power, damage, hits }| {
        teams[team as usize].2.add(&slots, places, damage, hits);
        if let Some(attacks) = &mut attacks {
            let name = format!("{id} · {power}");
            let known = attacks.iter().position(|(of, known, _)| (*of, known) == (team, &name));
            let place = known.unwrap_or_else(|| {
                attacks.push((team, name, CountsBySlot::new(&slots)));
                attacks.len() - 1
            });
            attacks[place].2.add(&slots, places, damage, hits);
        }
        attacks.take_if(|attacks| attacks.len() > MOST_ATTACKS);
        Ok(())
    })?;

    let whose = if attacks.is_some() { "member and power" } else { "team" };
    let mut tallies = attacks.unwrap_or_else(|| teams.to_vec());
    tallies.sort_on(|(team, ..)| *team);
    let mut series = Vec::new();
    for (dimension, slots) in slots.iter().enumerate() {
        series.extend(tallies.iter().map(|(team, name, tally)| Series {
            name: name.clone(),
            color: TEAMS[*team as usize],
            slots,
            spreads: tally.spreads(dimension),
        }));
    }
    let Some(title) = damage_title(&series, slots.len() > 1) else { return Ok(no_hits()) };
    let subtitle = format!("Damage of one hit, by {whose}.{}", pooling_note(dimensions));
    let chart = Chart::new("damage", title, subtitle);
    Ok(with_panels(chart, &series, "Damage of one hit", palette::MUTED))
}

/// It names one series as changing most only if no other comes near. `None` if there were no hits.
fn damage_title(series: &[Series], with_axis: bool) -> Option<String> {
    let (widest, [least, most]) = widest_swing(series)?;
    let [from, to] = [least, most].map(|spread| amount(spread.mean));
    // The ends are picked from many values, so their intervals must be well apart.
    let is_clear = |swing: Interval| swing.estimate > 1.5 * swing.margin();
    let swings = series.iter().filter_map(|one| Some((one, swing(one.ends()?))));
    let swings = Vec::from_iter(swings);
    if from == to || !swings.iter().any(|(_, swing)| is_clear(*swing)) {
        return Some("The damage of a hit shows no clear change across the sweep".into());
    }
    let top = swing([least, most]);
    let level = swings.iter().filter(|(_, swing)| swing.high >= ABOUT_LEVEL * top.low);
    let level = sorted_set(level.map(|(one, _)| &one.name));
    Some(match level.len() {
        1 => format!(
            "The average hit changes most for {}: from {from} damage (at {}) to {to} (at {})",
            widest.name,
            widest.place(least, with_axis),
            widest.slots.labels[most.slot]
        ),
        _ => format!(
            "The average hit changes by up to {} damage, about equally for {}",
            amount(top.estimate),
            listing(level, 4)
        ),
    })
}

pub fn lengths(source: &StoredStudy, dimensions: &Dimensions) -> Result<Chart> {
    let slots = slots_of(dimensions);
    let spreads = match source.has::<RoundRow>() {
        true => counted_lengths(source, dimensions, &slots)?,
        false => mean_lengths(source, dimensions, &slots)?,
    };
    let series: Vec<_> = (slots.iter().zip(spreads))
        .map(|(slots, spreads)| Series { name: String::new(), color: NEUTRAL, slots, spreads })
        .collect();
    let title = widest_swing(&series).map_or(
        "No battles were stored".to_owned(),
        |(widest, [least, most])| match [least, most].map(|spread| amount(spread.mean)) {
            [from, to] if from == to => format!("Battles last {from} rounds on average throughout"),
            [from, to] => format!(
                "The average battle lasts from {from} rounds (at {}) to {to} (at {})",
                widest.place(least, slots.len() > 1),
                widest.slots.labels[most.slot]
            ),
        },
    );
    let chart = Chart::new(
        "rounds",
        title,
        format!("How long battles last at each value.{}", pooling_note(dimensions)),
    );
    Ok(with_panels(chart, &series, "Length in rounds", NEUTRAL))
}

fn counted_lengths(
    source: &StoredStudy,
    dimensions: &Dimensions,
    slots: &[AxisSlots],
) -> Result<Vec<Vec<Spread>>> {
    let mut tally = CountsBySlot::new(slots);
    dimensions.each(source.stored, |places, RoundRow { rounds, wins_a, wins_b, draws }| {
        tally.add(slots, places, rounds, (wins_a + wins_b).saturating_add(draws));
        Ok(())
    })?;
    Ok((0..slots.len()).map(|dimension| tally.spreads(dimension)).collect())
}

fn mean_lengths(
    source: &StoredStudy,
    dimensions: &Dimensions,
    slots: &[AxisSlots],
) -> Result<Vec<Vec<Spread>>> {
    let pools = along_each(source, dimensions, slots, |row| row.mean_rounds)?;
    let spread = |(slot, mean): (usize, &Option<Interval>)| {
        mean.map(|it| Spread { slot, mean: it.estimate, margin: it.margin(), percentiles: None })
    };
    Ok(pools.iter().map(|pools| pools.iter().enumerate().filter_map(spread).collect()).collect())
}

fn pooling_note(dimensions: &Dimensions) -> String {
    match dimensions.all.len() {
        1 => String::new(),
        ..=MOST_DIMENSIONS => {
            " Along each setting, all values of the others are taken together.".into()
        }
        all => format!(
            " Along {MOST_DIMENSIONS} of the {all} settings, with all values of the others taken together."
        ),
    }
}

fn swing([least, most]: [Spread; 2]) -> Interval {
    Interval::around(most.mean - least.mean, least.margin + most.margin)
}

/// The series whose mean moves most, with its ends.
fn widest_swing<'a>(series: &'a [Series]) -> Option<(&'a Series<'a>, [Spread; 2])> {
    let all = series.iter().filter_map(|one| Some((one, one.ends()?)));
    all.max_by(|one, other| swing(one.1).estimate.total_cmp(&swing(other.1).estimate))
}

fn with_panels(chart: Chart, series: &[Series], quantity: &str, key_color: Color) -> Chart {
    let spreads = || series.iter().flat_map(|one| &one.spreads);
    let highs =
        spreads().flat_map(|spread| [spread.mean, spread.percentiles.map_or(0.0, |ends| ends[3])]);
    let axis = Axis::from_zero(quantity, TickStyle::Whole, highs);
    let height = if series.len() == 1 { 260.0 } else { 150.0 };
    let panel = |one: &Series| Panel {
        heading: one.name.clone(),
        color: one.color,
        detail: if one.slots.are_named() {
            format!("by {}", one.slots.axis.title)
        } else {
            String::new()
        },
        plot: if one.slots.are_named() { one.rows(&axis) } else { one.graph(&axis, height) },
    };
    let has_bands = spreads().any(|spread| spread.percentiles.is_some());
    let are_named = series.iter().all(|one| one.slots.are_named());
    chart
        .key(if are_named { Swatch::Dot } else { Swatch::Line }, key_color, "Mean")
        .key_if(has_bands, Swatch::Fill, faded(key_color, OUTER + INNER), "The middle half")
        .key_if(has_bands, Swatch::Fill, faded(key_color, OUTER), "Nine in ten")
        .with(Panels { panels: series.iter().map(panel).collect(), least_width: 300.0 })
}

impl Series<'_> {
    /// The spreads where the mean is least and greatest.
    fn ends(&self) -> Option<[Spread; 2]> {
        let by_mean = |one: &&Spread, other: &&Spread| one.mean.total_cmp(&other.mean);
        Some([*self.spreads.iter().min_by(by_mean)?, *self.spreads.iter().max_by(by_mean)?])
    }

    fn place(&self, spread: Spread, with_axis: bool) -> String {
        let label = &self.slots.labels[spread.slot];
        if with_axis { format!("{} = {label}", self.slots.axis.title) } else { label.clone() }
    }

    fn graph(&self, y: &Axis, height: f64) -> Box<dyn Plot> {
        let x = |spread: &Spread| self.slots.middles[spread.slot];
        let mut layers = Vec::new();
        // A gap in the slots is a stretch without hits, which a line must not bridge.
        for run in self.spreads.chunk_by(|one, next| one.slot + 1 == next.slot) {
            for (low, high, opacity) in [(0, 3, OUTER), (1, 2, INNER)] {
                let ends = |spread: &Spread| {
                    spread.percentiles.map(|ends| (x(spread), (ends[low], ends[high])))
                };
                layers.push(Layer::Band(
                    run.iter().filter_map(ends).collect(),
                    faded(self.color, opacity),
                ));
            }
            let points: Vec<_> = run.iter().map(|spread| (x(spread), spread.mean)).collect();
            layers.push(match run {
                [_] => Layer::Dots { points, radius: 3.0, color: self.color },
                _ => Layer::line(points, self.color),
            });
        }
        let own = self.slots.file_value.filter(|x| self.slots.axis.holds(*x));
        layers.extend(own.map(Layer::file_value));
        if self.spreads.is_empty() {
            let at = ((self.slots.axis.low + self.slots.axis.high) / 2.0, y.high / 2.0);
            layers.push(Layer::Note { at, text: "No hits".into(), color: INK });
        }
        Box::new(Graph::new(self.slots.axis.clone(), y.clone(), height, layers))
    }

    fn rows(&self, axis: &Axis) -> Box<dyn Plot> {
        let cell = |spread: &Spread| {
            let bands = spread.percentiles.into_iter().flat_map(|[low, lower, upper, high]| {
                [
                    Mark::Bar((low, high), faded(self.color, OUTER)),
                    Mark::Bar((lower, upper), faded(self.color, INNER)),
                ]
            });
            let marks = bands.chain([Mark::Dot(spread.mean, self.color)]).collect();
            PlotCell { marks, figure: amount(spread.mean), ..PlotCell::default() }
        };
        let row = |slot| {
            let spread = self.spreads.iter().find(|spread| spread.slot == slot);
            let empty = || PlotCell { figure: "no hits".into(), ..PlotCell::default() };
            PlotRow::new(self.slots.row_label(slot), vec![spread.map_or_else(empty, cell)])
        };
        Box::new(RowPlot {
            columns: vec![PlotColumn::plain(axis.clone())],
            rows: (0..self.slots.len()).map(row).collect(),
        })
    }
}
