//! Prices in sentences.

use crate::model::{Scenario, Team};
use crate::stats::Standing;
use crate::study::answers::inquiry::{NAMED, is_stalemate, score_with_draws};
use crate::table::{Priced, WeightRow};
use crate::words::{listing, percent, points};

/// Beyond these scores a change has little room to show, and every price shrinks toward zero.
const CONTESTED: std::ops::RangeInclusive<f64> = 0.1..=0.9;

pub fn verdict(scenario: &Scenario, as_written: Standing, prices: &[WeightRow]) -> String {
    let (team, score) = (scenario.team_name(Team::A), score_with_draws(as_written));
    if is_stalemate(as_written) || !CONTESTED.contains(&as_written.score().estimate) {
        let flaw = if is_stalemate(as_written) { "drawn too often" } else { "too one-sided" };
        return format!(
            "The battle is {flaw} for prices to mean much: the score of {team} is {score}. Bring \
             it nearer to an even fight first, with `tune`."
        );
    }
    let dearest = |attribute: bool| {
        let mut ranked =
            ranked(prices, |price| price.held && (price.kind == Priced::Attribute) == attribute);
        ranked.next().map(|(price, change)| (label(scenario, price), change))
    };
    let attribute = dearest(true).map(|(label, change)| {
        format!("Of the attributes, {label} matters most: adding 1 {} of score.", effect(change))
    });
    let thing = dearest(false).map(|(label, change)| {
        format!("Of the powers and items, {label} matters most: it {}.", effect(change))
    });
    match attribute.into_iter().chain(thing).collect::<Vec<_>>() {
        none if none.is_empty() => {
            "No price can be told from zero; try more --battles or a larger --step.".into()
        }
        sentences => sentences.join(" "),
    }
}

pub fn notes(
    scenario: &Scenario,
    as_written: Standing,
    prices: &[WeightRow],
    step: u32,
) -> Vec<String> {
    let mut notes = vec![format!(
        "As written, the score of {} is {}. A price is the change in the member's own team's \
         score; an attribute's is for one point, measured over ±{step}.",
        scenario.team_name(Team::A),
        percent(as_written.score().estimate)
    )];
    let sized = |(price, change): (&WeightRow, f64)| {
        format!("{} ({})", label(scenario, price), points(change))
    };
    let sign = |price: &WeightRow| price.change.map_or(0.0, |change| change.estimate);
    let harmful =
        listing(ranked(prices, |price| price.held && sign(price) < 0.0).map(sized), NAMED);
    let wanted =
        listing(ranked(prices, |price| !price.held && sign(price) > 0.0).map(sized), NAMED / 2);
    let impossible = prices.iter().filter(|price| price.change.is_none());
    let impossible = listing(impossible.map(|price| label(scenario, price)), NAMED);
    for (opening, list) in [
        ("These hurt their owner", harmful),
        ("The best items to add", wanted),
        ("No price, as the member would have no endurance or too many powers", impossible),
    ] {
        notes.extend((!list.is_empty()).then(|| format!("{opening}: {list}.")));
    }
    let unclear =
        prices.iter().filter(|price| price.change.is_some() && !price.significant).count();
    notes.extend(
        (unclear > 0)
            .then(|| format!("{unclear} of the {} prices can't be told from zero.", prices.len())),
    );
    notes
}

/// The prices that `qualify` and can be told from zero, the largest in size first.
fn ranked(
    prices: &[WeightRow],
    qualify: impl Fn(&WeightRow) -> bool,
) -> impl Iterator<Item = (&WeightRow, f64)> {
    let clear = prices.iter().filter(|price| price.significant && qualify(price));
    let mut ranked: Vec<_> =
        clear.filter_map(|price| Some((price, price.change?.estimate))).collect();
    ranked.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
    ranked.into_iter()
}

fn effect(change: f64) -> String {
    format!("{} its team {}", if change < 0.0 { "costs" } else { "gains" }, points(change.abs()))
}

/// `titan's focus`, with the team if both have a titan.
fn label(scenario: &Scenario, WeightRow { team, id, name, held, .. }: &WeightRow) -> String {
    let shared = scenario.members(team.other()).any(|other| scenario.supers()[other].id == *id);
    let member = if shared { format!("{}.{id}", team.key()) } else { id.clone() };
    if *held { format!("{member}'s {name}") } else { format!("{name} for {member}") }
}
