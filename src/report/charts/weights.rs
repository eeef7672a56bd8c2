//! What each attribute point, power and item is worth.

use super::differences::{Difference, around_zero};
use super::{StoredStudy, with_team_keys};
use crate::Result;
use crate::model::Attribute;
use crate::report::canvas::palette::{MUTED, TEAMS};
use crate::report::plot::{Chart, Swatch};
use crate::stats::{Interval, leaders};
use crate::table::{Priced, Tables, WeightRow, priced_name};
use crate::words::{amount, listing, signed};

/// Attributes get a chart apart: one point of one is worth far less than a whole power.
pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    let is_blank = source.health != Attribute::Endurance.name();
    let measure = if is_blank { &source.health } else { "in attributes" };
    let all = source.stored.rows::<WeightRow>()?;
    let prices = all.iter().filter_map(|row| {
        let (change, is_attribute) = (row.change?, row.kind == Priced::Attribute);
        let lacked = if row.held { "" } else { " (if added)" };
        let points = row.attribute_points.filter(|_| !is_attribute);
        let price = Difference {
            label: format!(
                "{}’s {}{}{lacked}",
                row.id,
                priced_name(&row.name, row.per),
                row.instead()
            ),
            change: change.mapped(100.0, 0.0),
            group: None,
            is_unsure: !row.significant,
            color: TEAMS[row.team as usize],
            detail: points
                .map_or_else(String::new, |points| format!("like {} {measure}", signed(points, 1))),
        };
        Some((is_attribute, row.is_of_note(&all, is_blank), row.is_clear(all.len()), price))
    });
    let (attributes, kit): (Vec<_>, Vec<_>) = prices.partition(|price| price.0);

    let unit = if is_blank { measure } else { "in an average attribute" };
    let key = format!(" “Like +10 {measure}” is ten times what +1 {unit} does for its owner.");
    let kinds = [
        (attributes, "weights", "attribute", "What +1 in an attribute does for its owner’s team."),
        (
            kit,
            "kit",
            "power or item",
            "What a power or item does for its owner’s team, compared with not having it.",
        ),
    ];
    let charts = kinds.into_iter().filter(|kind| !kind.0.is_empty()).map(
        |(prices, name, noun, subtitle)| {
            // A title that passed over every price would deny the ones below it.
            let has_others = prices.iter().any(|(_, is_of_note, ..)| *is_of_note);
            let of_note = prices.iter().filter(|(_, is_of_note, ..)| *is_of_note || !has_others);
            let title = title(
                source,
                of_note
                    .map(|(.., is_clear, price)| (&*price.label, price.change, *is_clear))
                    .collect(),
                noun,
            );
            let prices = Vec::from_iter(prices.into_iter().map(|(.., price)| price));
            let key = if prices.iter().all(|price| price.detail.is_empty()) { "" } else { &key };
            let (rows, cut) =
                around_zero("Change in the team’s score, in percentage points", prices, None);
            let chart = Chart::new(
                name,
                title,
                format!("{subtitle} Error bars are 95% intervals.{key}{cut}"),
            );
            with_team_keys(chart, &source.team_names, Swatch::Dot)
                .key(Swatch::Ring, MUTED, "Could be luck")
                .with(rows)
        },
    );
    Ok(charts.collect())
}

/// From each price's name, its change in percentage points, and whether that is clearly not zero.
pub fn title(source: &StoredStudy, prices: Vec<(&str, Interval, bool)>, noun: &str) -> String {
    if source.stored.manifest().findings.inconclusive {
        return source.headline();
    }
    match &leaders(prices, |(_, change, _)| change.size())[..] {
        [(label, change, true), tied @ ..] => {
            let verb = if change.estimate > 0.0 { "gains" } else { "costs" };
            let effect = format!("{verb} {} points", amount(change.estimate.abs()));
            match listing(tied.iter().map(|(label, ..)| *label), 3) {
                none if none.is_empty() => {
                    format!("The {noun} that matters most is {label}: it {effect}")
                }
                others => {
                    format!(
                        "No one {noun} matters most: {label} {effect}, about level with {others}"
                    )
                }
            }
        }
        _ => format!("These battles show no {noun} that clearly matters most"),
    }
}
