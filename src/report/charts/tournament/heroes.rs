//! The heroes' scores against the fair band, and their synergies.

use super::sample;
use crate::report::canvas::{Color, palette};
use crate::report::charts::{StoredStudy, banded_line};
use crate::report::plot::{
    Axis, Chart, Graph, Layer, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, Swatch, TickStyle,
};
use crate::stats::Interval;
use crate::table::{Fairness, HeroRow, PairRow, TournamentOptions};
use crate::words::{number, percent, percent_range, points, printable, signed};

const MOST_PAIRS: usize = 20;
/// Of the curve through all heroes.
const MOST_POINTS: usize = 300;

/// A judgement's colour, whether its dot is filled, and its words.
pub(super) fn look(judgement: Option<Fairness>) -> (Color, Swatch, &'static str) {
    match judgement {
        Some(Fairness::TooStrong) => (palette::ALARM, Swatch::Dot, "Too strong"),
        Some(Fairness::TooWeak) => (palette::LOSS, Swatch::Dot, "Too weak"),
        Some(Fairness::Fair) => (palette::FAIR, Swatch::Dot, "Fair"),
        Some(Fairness::Unsure) => (palette::MUTED, Swatch::Ring, "Too close to call"),
        Some(Fairness::Stalemate) => (palette::DRAW, Swatch::Dot, "Mostly draws"),
        None => (palette::NEUTRAL, Swatch::Dot, ""),
    }
}

fn marks(value: Interval, color: Color, is_filled: bool) -> Vec<Mark> {
    let dot = if is_filled { Mark::Dot } else { Mark::Ring };
    vec![Mark::Whisker((value.low, value.high), color), dot(value.estimate, color)]
}

pub fn scores(
    source: &StoredStudy,
    options: &TournamentOptions,
    mut heroes: Vec<HeroRow>,
) -> Chart {
    let headline = match (&heroes[..], &options.by) {
        ([best, .., worst], Some(by)) => {
            let [least, most] =
                [worst, best].map(|it| format!("{} for {}", percent(it.mean_score), it.hero));
            format!("Ignoring {}, the heroes’ scores run from {least} to {most}", printable(by))
        }
        _ => source.headline().replace('`', ""),
    };
    // No one band is right where goals bind only some heroes.
    let goals = source.stored.manifest().study.scenario["expect"].as_array().into_iter().flatten();
    let is_shared = goals.filter(|it| it["given"].is_null()).all(|it| it["where"].is_null());
    let band = options
        .band()
        .filter(|_| is_shared)
        .map(|band| (band.start().max(0.0), band.end().min(1.0)));
    let ends = heroes.iter().map(|hero| (hero.score().low, hero.score().high)).chain(band);
    let title = "Score (a draw is half a win)";
    let mut axis =
        Axis::over(title, TickStyle::Percent, ends.flat_map(<[f64; 2]>::from)).padded(0.06);
    (axis.low, axis.high) = (axis.low.max(0.0), axis.high.min(1.0));
    let curve = (heroes.len() > RowPlot::MOST).then(|| by_rank(&heroes, band, axis.clone()));
    let cut = RowPlot::keep_ends(&mut heroes);

    let whose = match options.size {
        1 => "Each hero’s score".to_owned(),
        size => format!("The mean score of each hero’s squads of {size}"),
    };
    let whom = if options.is_round_robin() { "against the rest" } else { "in this battle" };
    let is_unsure = |hero: &HeroRow| hero.judgement == Some(Fairness::Unsure);
    let is_outside = |hero: &HeroRow| band.is_some_and(|band| hero.is_unsure_outside(band));
    let wider = match heroes.iter().any(is_unsure) {
        _ if heroes.iter().any(is_outside) => {
            " Luck can put one just outside the band. More battles would settle those that are too close to call."
        }
        true => " More battles would settle those that are too close to call.",
        false => "",
    };
    let subtitle = format!("{whose} {whom}, with its 95% interval.{wider}{cut}{}", sample(source));
    let mut chart = Chart::new("heroes", headline, subtitle);
    for judgement in Fairness::ALL.map(Some) {
        let (color, swatch, words) = look(judgement);
        chart = chart.key_if(heroes.iter().any(|h| h.judgement == judgement), swatch, color, words);
    }
    if let Some((low, high)) = band {
        let words = format!("Fair band, {}% to {}%", number(100.0 * low), number(100.0 * high));
        chart = chart.key(Swatch::Fill, palette::FAIR_ZONE, words);
    }
    let rows = heroes.into_iter().map(|hero| {
        let (score, (color, swatch, _)) = (hero.score(), look(hero.judgement));
        let detail = hero.mean_score_low.map(|_| percent_range(score.low, score.high));
        let marks = marks(score, color, swatch == Swatch::Dot);
        let (figure, detail) = (percent(score.estimate), detail.unwrap_or_default());
        PlotRow::new(hero.hero, vec![PlotCell { marks, figure, detail }])
    });
    let column = PlotColumn { rule: axis.holds(0.5).then_some(0.5), zone: band, axis };
    let rows = RowPlot { columns: vec![column], rows: cut.marked(rows) };
    curve.into_iter().fold(chart, Chart::with).with(rows)
}

/// Every hero, where there are too many for a row each.
fn by_rank(heroes: &[HeroRow], band: Option<(f64, f64)>, scores: Axis) -> Graph {
    let ranks = (0..heroes.len()).step_by(heroes.len().div_ceil(MOST_POINTS));
    let ranks = ranks.filter(|rank| rank + 1 < heroes.len()).chain([heroes.len() - 1]);
    let points: Vec<_> = ranks.map(|rank| (rank as f64 + 1.0, heroes[rank].score())).collect();
    let mut layers = Vec::from_iter(band.map(|band| Layer::Belt(band, palette::FAIR_ZONE)));
    layers.extend(banded_line(&points, palette::NEUTRAL));
    let ranks = Axis::over("All heroes, by rank", TickStyle::Whole, [1.0, heroes.len() as f64]);
    Graph::new(ranks, scores, 170.0, layers)
}

pub fn pairs(source: &StoredStudy, mut pairs: Vec<PairRow>) -> Chart {
    let name = |pair: &PairRow| format!("{} + {}", pair.hero, pair.partner);
    let size = |pair: &&PairRow| pair.synergy.estimate.abs();
    let clear = pairs.iter().filter(|pair| pair.significant);
    let title = match clear.max_by(|one, other| size(one).total_cmp(&size(other))) {
        Some(pair) => format!(
            "{} and {} do {} {} together than their own scores predict",
            pair.hero,
            pair.partner,
            points(size(&pair)),
            if pair.synergy.estimate > 0.0 { "better" } else { "worse" }
        ),
        None if pairs.is_empty() => {
            "No pairs of heroes are listed: there are too many, or only one squad played".into()
        }
        None => "No two heroes clearly do better or worse together than predicted".into(),
    };
    let cut = RowPlot::keep_ends_of(MOST_PAIRS, &mut pairs);
    let ends = pairs.iter().flat_map(|pair| [pair.synergy.low, pair.synergy.high]).chain([0.0]);
    let axis = Axis::over("Synergy in points", TickStyle::Change, ends.map(|end| 100.0 * end));
    let luck = match pairs.iter().any(|pair| !pair.significant && !pair.synergy.contains(0.0)) {
        true => " With so many pairs, a ring may be luck even if its bar misses 0.",
        false => "",
    };
    let subtitle = format!(
        "The mean score of the squads that hold both, less what the two heroes’ scores predict, \
         with its 95% interval.{luck}{cut}{}",
        sample(source)
    );
    let rows = pairs.iter().map(|pair| {
        let synergy = pair.synergy.mapped(100.0, 0.0);
        let color = match pair.significant {
            true if synergy.estimate > 0.0 => palette::GAIN,
            true => palette::LOSS,
            false => palette::MUTED,
        };
        let (figure, marks) =
            (signed(synergy.estimate, 1), marks(synergy, color, pair.significant));
        let predicted = (pair.mean_score - pair.synergy.estimate).clamp(0.0, 1.0);
        let detail =
            format!("scored {}, predicted {}", percent(pair.mean_score), percent(predicted));
        PlotRow::new(name(pair), vec![PlotCell { marks, figure, detail }])
    });
    let column = PlotColumn { rule: Some(0.0), ..PlotColumn::plain(axis.padded(0.06)) };
    let has_unsure = pairs.iter().any(|pair| !pair.significant);
    Chart::new("pairs", title, subtitle)
        .key_if(has_unsure, Swatch::Ring, palette::MUTED, "Could be luck")
        .with(RowPlot { columns: vec![column], rows: cut.marked(rows) })
}
