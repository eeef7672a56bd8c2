//! Prices in sentences.

use crate::model::{Scenario, Team};
use crate::stats::{Confidence, Interval, MOSTLY_DRAWS, Outcome, Outcomes, leaders};
use crate::study::answers::inquiry::{NAMED, score_with_draws};
use crate::table::{Priced, WeightRow, priced_name};
use crate::words::{listing, percent, points};

/// Beyond these scores a change has little room to show, and every price shrinks toward zero.
const CONTESTED: std::ops::RangeInclusive<f64> = 0.1..=0.9;

/// From this many on, those that tie are counted and not named.
const MOST_TIED: usize = 5;

pub const NO_PRICE: &str = "No price can be told from zero; try more --battles or a larger --step.";

pub fn verdict(scenario: &Scenario, as_written: Outcomes, prices: &[WeightRow]) -> String {
    let (team, score) = (scenario.team_name(Team::A), score_with_draws(as_written));
    let confidence = Confidence::among(2);
    let is_drawn = as_written.rate_at(Outcome::Draw, confidence).low >= MOSTLY_DRAWS;
    let Interval { low, high, .. } = as_written.score_at(confidence);
    if is_drawn || high < *CONTESTED.start() || low > *CONTESTED.end() {
        let flaw = if is_drawn { "drawn too often" } else { "too one-sided" };
        return format!(
            "The battle is {flaw} for prices to mean much: the score of {team} is {score}. Bring \
             it nearer to an even fight first, with `tune`."
        );
    }
    let dearest = |attribute: bool| {
        let own = |price: &&WeightRow| {
            price.held
                && (price.kind == Priced::Attribute) == attribute
                && price.is_of_note(prices, scenario.game().is_blank())
        };
        let named = prices.iter().filter(own).filter_map(|price| {
            Some((
                label(scenario, price) + price.instead(),
                price.change?,
                price.is_clear(prices.len()),
            ))
        });
        most(if attribute { "attributes" } else { "powers and items" }, attribute, named.collect())
    };
    match [true, false].into_iter().filter_map(dearest).collect::<Vec<_>>() {
        none if none.is_empty() => NO_PRICE.into(),
        sentences => sentences.join(" "),
    }
}

/// Names what matters most among some prices, each with whether it is clearly not zero.
pub fn most(
    things: &str,
    are_attributes: bool,
    prices: Vec<(String, Interval, bool)>,
) -> Option<String> {
    let tied = leaders(prices, |(_, change, _)| change.size());
    let (label, change, _) = tied.first().filter(|(.., is_clear)| *is_clear)?;
    let effect = effect(change.estimate);
    Some(match tied.len() {
        1 if are_attributes => {
            format!("Of the {things}, {label} matters most: adding one {effect} of score.")
        }
        1 => format!("Of the {things}, {label} matters most: it {effect}."),
        count @ MOST_TIED.. => format!(
            "Of the {things}, {count} are too close to rank at the top; {}{label} {effect}.",
            if are_attributes { "adding one to " } else { "" },
        ),
        _ => format!(
            "Of the {things}, {} matter most and are too close to rank: {}the first {effect}.",
            listing(tied.iter().map(|(label, ..)| label), MOST_TIED),
            if are_attributes { "adding one to " } else { "" },
        ),
    })
}

pub fn notes(
    scenario: &Scenario,
    as_written: Outcomes,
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
    let is_only = |price: &WeightRow| price.against_unarmed == Some(true);
    let [harmful, feeble] = [false, true].map(|only| {
        let is_listed =
            |price: &WeightRow| price.held && sign(price) < 0.0 && is_only(price) == only;
        listing(ranked(prices, is_listed).map(sized), NAMED)
    });
    let only = prices.iter().filter(|price| is_only(price)).map(|price| label(scenario, price));
    let against_unarmed = format!(
        "A member without powers fights `unarmed`, which deals {}, so these are compared with that",
        match &scenario.rules().own.attacks.damage {
            Some(formula) => format!("the rules' {}", formula.text()),
            None => "the built-in damage".to_owned(),
        }
    );
    let is_lacked = |price: &WeightRow| !price.held && price.kind == Priced::Equipment;
    let wanted = listing(
        ranked(prices, |price| is_lacked(price) && sign(price) > 0.0).map(sized),
        NAMED / 2,
    );
    let [unarmed, impossible] = [true, false].map(|are_powers| {
        let unpriced = prices
            .iter()
            .filter(|price| price.change.is_none() && (price.kind == Priced::Power) == are_powers);
        listing(unpriced.map(|price| label(scenario, price)), NAMED)
    });
    let no_price =
        format!("No price, as the member would have no {} or too many powers", scenario.health());
    for (opening, list) in [
        ("These hurt their owner", harmful),
        (&against_unarmed, listing(only, NAMED)),
        ("These do worse than `unarmed`", feeble),
        ("Items worth adding", wanted),
        (&no_price, impossible),
        ("No price, as the rules give a member without powers no way to fight", unarmed),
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
    let clear = prices.iter().filter(|price| price.is_clear(prices.len()) && qualify(price));
    let mut ranked: Vec<_> =
        clear.filter_map(|price| Some((price, price.change?.estimate))).collect();
    ranked.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
    ranked.into_iter()
}

fn effect(change: f64) -> String {
    format!("{} its team {}", if change < 0.0 { "costs" } else { "gains" }, points(change.abs()))
}

/// `titan's focus`, with the team if both have a titan.
fn label(scenario: &Scenario, WeightRow { team, id, name, held, per, .. }: &WeightRow) -> String {
    let name = priced_name(name, *per);
    let shared = scenario.members(team.other()).any(|other| scenario.supers()[other].id == *id);
    let member = if shared { format!("{}.{id}", team.key()) } else { id.clone() };
    if *held { format!("{member}'s {name}") } else { format!("{name} for {member}") }
}
