//! What each attribute point, power and item is worth.

use super::forest::{Difference, forest, with_unsure_key};
use crate::Result;
use crate::report::canvas::palette::TEAMS;
use crate::report::charts::{Source, with_team_keys};
use crate::report::plot::{Chart, Swatch};
use crate::report::record::{Record, all_records};
use crate::words::{amount, signed};

/// Attributes get a chart apart: one point of one is worth far less than a whole power.
pub fn charts(source: &Source) -> Result<Vec<Chart>> {
    let columns = "team id kind name held attribute_points change~";
    let prices = all_records(source.stored, "weights", columns, |record| {
        let Some(change) = record.optional("change", Record::interval)? else { return Ok(None) };
        let is_attribute = record.name("kind") == "attribute";
        let lacked = if record.flag("held")? { "" } else { " (if added)" };
        let points = record.optional("attribute_points", Record::number)?.filter(|_| !is_attribute);
        let price = Difference {
            label: format!("{}’s {}{lacked}", record.name("id"), record.name("name")),
            change: change.mapped(100.0, 0.0),
            group: None,
            color: TEAMS[record.team()? as usize],
            detail: points.map_or_else(String::new, |points| {
                format!("{} attribute points", signed(points, 1))
            }),
        };
        Ok(Some((is_attribute, price)))
    })?;
    let (attributes, kit): (Vec<_>, Vec<_>) =
        prices.into_iter().flatten().partition(|price| price.0);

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
