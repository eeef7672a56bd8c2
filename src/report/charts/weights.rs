//! What each attribute point, power and item is worth.

use super::forest::{Difference, forest, with_unsure_key};
use super::{Source, with_team_keys};
use crate::Result;
use crate::report::canvas::palette::TEAMS;
use crate::report::plot::{Chart, Swatch};
use crate::table::{Priced, Tables, WeightRow};
use crate::words::{amount, signed};

/// Attributes get a chart apart: one point of one is worth far less than a whole power.
pub fn charts(source: &Source) -> Result<Vec<Chart>> {
    let prices = source.stored.rows::<WeightRow>()?.into_iter().filter_map(|row| {
        let (change, is_attribute) = (row.change?, row.kind == Priced::Attribute);
        let lacked = if row.held { "" } else { " (if added)" };
        let points = row.attribute_points.filter(|_| !is_attribute);
        let price = Difference {
            label: format!("{}’s {}{lacked}", row.id, row.name),
            change: change.mapped(100.0, 0.0),
            group: None,
            color: TEAMS[row.team as usize],
            detail: points.map_or_else(String::new, |points| {
                format!("{} attribute points", signed(points, 1))
            }),
        };
        Some((is_attribute, price))
    });
    let (attributes, kit): (Vec<_>, Vec<_>) = prices.partition(|price| price.0);

    let kinds = [
        (
            attributes,
            "weights",
            "attribute",
            "What one more point of an attribute does for its owner’s team.",
        ),
        (
            kit,
            "kit",
            "power or item",
            "What a power or item does for its owner’s team: with it, against without.",
        ),
    ];
    let charts = kinds.into_iter().filter(|kind| !kind.0.is_empty()).map(
        |(prices, name, noun, subtitle)| {
            let prices: Vec<_> = prices.into_iter().map(|(_, price)| price).collect();
            let title = title(&prices, noun);
            let (rows, cut) =
                forest("Change in the team’s score, in percentage points", prices, None);
            let chart =
                Chart::new(name, title, format!("{subtitle} Whiskers are 95% intervals.{cut}"));
            with_unsure_key(with_team_keys(chart, &source.team_names, Swatch::Dot)).with(rows)
        },
    );
    Ok(charts.collect())
}

fn title(prices: &[Difference], noun: &str) -> String {
    let clear = prices.iter().rev().filter(|price| !price.change.contains(0.0));
    match clear
        .max_by(|one, other| one.change.estimate.abs().total_cmp(&other.change.estimate.abs()))
    {
        None => format!("No {noun} has a worth that these battles can tell from zero"),
        Some(Difference { label, change, .. }) => format!(
            "The {noun} that matters most is {label}: it {} {} points",
            if change.estimate > 0.0 { "gains" } else { "costs" },
            amount(change.estimate.abs())
        ),
    }
}
