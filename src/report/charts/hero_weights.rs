//! What each attribute and item is worth to each hero, as grids.

use super::StoredStudy;
use super::weights::title;
use crate::Result;
use crate::report::canvas::palette::{self, GAIN, GRID, INK, LOSS};
use crate::report::plot::{Axis, Block, Chart, Graph, Layer, Swatch};
use crate::table::{HeroWeightRow, Priced, Tables, priced_name};
use crate::words::{grouped, signed};

const MOST_HEROES: usize = 40;
/// A wider grid goes on below, in at most [`MOST_PARTS`] parts.
const MOST_COLUMNS: usize = 8;
const MOST_PARTS: usize = 3;

pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    let (attributes, items): (Vec<_>, Vec<_>) =
        (source.stored.rows::<HeroWeightRow>()?.into_iter())
            .partition(|row| row.kind == Priced::Attribute);
    let kinds = [
        (items, "items", "item", "What each item adds to each hero’s score"),
        (
            attributes,
            "attributes",
            "attribute",
            "What +1 in each attribute adds to each hero’s score",
        ),
    ];
    let drawn = kinds.into_iter().filter(|kind| !kind.0.is_empty());
    Ok(drawn.map(|(rows, name, noun, what)| grid(source, &rows, name, noun, what)).collect())
}

fn grid(
    source: &StoredStudy,
    rows: &[HeroWeightRow],
    name: &'static str,
    noun: &str,
    what: &str,
) -> Chart {
    let heroes = Vec::from_iter(rows.chunk_by(|one, next| one.hero == next.hero));
    let name_of = |row: &HeroWeightRow| priced_name(&row.name, row.per);
    let prices = rows.iter().filter(|row| row.is_of_note()).filter_map(|row| {
        Some((
            format!("{} for {}", name_of(row), row.hero),
            row.change?.mapped(100.0, 0.0),
            row.is_clear(rows.len()),
        ))
    });
    let prices = Vec::from_iter(prices);
    let reach =
        prices.iter().map(|(_, change, _)| change.estimate.abs()).fold(f64::EPSILON, f64::max);

    let mut subtitle = format!("{what} against the whole roster, in points.");
    let (shown, columns) = (&heroes[..heroes.len().min(MOST_HEROES)], heroes[0].len());
    for (most, all, nouns) in
        [(MOST_HEROES, heroes.len(), "heroes"), (MOST_COLUMNS * MOST_PARTS, columns, name)]
    {
        if all > most {
            subtitle += &format!(" The first {most} of {} {nouns} are shown.", grouped(all as u64));
        }
    }
    let title = title(
        source,
        prices.iter().map(|(label, change, clear)| (&**label, *change, *clear)).collect(),
        noun,
    );
    let is_worn = |row: &HeroWeightRow| row.held && row.kind == Priced::Equipment;
    let chart = Chart::new(name, title, subtitle)
        .key(Swatch::Fill, GAIN, "Gains")
        .key(Swatch::Fill, LOSS, "Costs")
        .key(Swatch::Fill, GRID, "? Could be luck")
        .key_if(rows.iter().any(is_worn), Swatch::Ring, INK, "Has it in the file");

    let width = columns.div_ceil(columns.div_ceil(MOST_COLUMNS).min(MOST_PARTS)).min(MOST_COLUMNS);
    let part = |start: usize| {
        let (mut cells, mut rings) = (Vec::new(), Vec::new());
        for (y, own) in shown.iter().enumerate() {
            for (x, row) in own.iter().skip(start).take(width).enumerate() {
                let (x, y) = (x as f64, y as f64);
                rings.extend(is_worn(row).then_some(Layer::Ring((x - 0.38, y), INK)));
                let Some(change) = row.change.map(|change| 100.0 * change.estimate) else {
                    continue;
                };
                let text = signed(change, if reach < 3.0 { 2 } else { 1 });
                let (color, text) = match row.significant {
                    true => (palette::along(&palette::GAIN_RAMP, 0.5 + change / reach / 2.0), text),
                    false => (GRID, text + "?"),
                };
                cells.push(Block { x: (x - 0.5, x + 0.5), y: (y - 0.5, y + 0.5), color, text });
            }
        }
        let x = Axis::names("", heroes[0].iter().skip(start).take(width).map(name_of).collect());
        let y = Axis::names("Hero", shown.iter().map(|own| own[0].hero.clone()).collect());
        let layers = [Layer::Cells(cells)].into_iter().chain(rings).collect();
        Graph { has_grid: false, ..Graph::new(x, y, 26.0 * shown.len() as f64, layers) }
    };
    (0..columns).step_by(width).take(MOST_PARTS).map(part).fold(chart, Chart::with)
}
