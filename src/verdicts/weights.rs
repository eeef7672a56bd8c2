//! `weights`: what each attribute, power and item is worth.

use super::{Findings, NAMED, Verdict, clauses, listed, score_with_draws};
use crate::error::option;
use crate::model::{Scenario, Team};
use crate::stats::{Confidence, Interval, MOSTLY_DRAWS, Outcome, Outcomes, Sorting, leaders};
use crate::table::{HeroWeightRow, Priced, WeightRow, priced_name};
use crate::words::{counted, grouped, listing, percent, points};

/// Beyond these scores a change has little room to show, and every price shrinks toward zero.
const CONTESTED: std::ops::RangeInclusive<f64> = 0.1..=0.9;

/// What keeps a battle from showing what anything is worth.
fn flaw(as_written: Outcomes) -> Option<&'static str> {
    let confidence = Confidence::among(2);
    let is_drawn = as_written.rate_at(Outcome::Draw, confidence).low >= MOSTLY_DRAWS;
    let Interval { low, high, .. } = as_written.score_at(confidence);
    let is_one_sided = high < *CONTESTED.start() || low > *CONTESTED.end();
    is_drawn.then_some("drawn too often").or(is_one_sided.then_some("too one-sided"))
}

pub fn verdict(scenario: &Scenario, as_written: Outcomes, prices: &[WeightRow]) -> Verdict {
    let (team, score) = (scenario.team_name(Team::A), score_with_draws(as_written));
    if let Some(flaw) = flaw(as_written) {
        return clauses![
            "The battle is {flaw} to show what anything is worth:",
            "the score of {team} is {score}.",
            "Bring it nearer to an even fight first."
        ];
    }
    let dearest = |attribute: bool| {
        let own = |price: &&WeightRow| {
            price.held
                && (price.kind == Priced::Attribute) == attribute
                && price.is_of_note(prices, scenario.game().is_blank())
        };
        let named = prices.iter().filter(own).filter_map(|price| {
            Some((
                match attribute {
                    true => giving(&member(scenario, price), &price.name, price.per),
                    false => label(scenario, price) + price.instead(),
                },
                price.change?,
                price.is_clear(prices.len()),
            ))
        });
        most(if attribute { "attribute" } else { "power or item" }, named.collect())
    };
    dearest_or_none([true, false].map(dearest))
}

fn dearest_or_none(sentences: [Option<String>; 2]) -> Verdict {
    let (battles, step) = (option("battles"), option("step"));
    match sentences {
        [None, None] => {
            clauses!["Nothing has a clear effect;", "try more {battles} or a larger {step}."]
        }
        _ => sentences.into_iter().flatten().fold(Verdict::default(), Verdict::then),
    }
}

/// Names what matters most among some prices, each with whether it is clearly not zero.
fn most(thing: &str, prices: Vec<(String, Interval, bool)>) -> Option<String> {
    let tied = leaders(prices, |(_, change, _)| change.size());
    let (label, change, _) = tied.first().filter(|(.., is_clear)| *is_clear)?;
    let effect = effect(change.estimate);
    Some(match tied.len() - 1 {
        0 => format!("{label} {effect}, and no other {thing} matters as much."),
        1 => format!("{label} {effect}, and one other {thing} matters about as much."),
        more => {
            let things = thing.replace(" or", "s or") + "s";
            format!("{label} {effect}, and {more} other {things} matter about as much.")
        }
    })
}

fn giving(whom: &str, attribute: &str, per: Option<f64>) -> String {
    format!("Giving {whom} +{} {attribute}", per.unwrap_or(1.0))
}

pub fn tell(
    scenario: &Scenario,
    as_written: Outcomes,
    prices: &[WeightRow],
    step: u32,
    findings: &mut Findings,
) {
    findings.add_background([format!(
        "As written, the score of {} is {}. Each attribute was tried {step} steps lower and higher.",
        scenario.team_name(Team::A),
        percent(as_written.score().estimate)
    )]);
    findings.inconclusive = flaw(as_written).is_some();
    findings.next = Some("`fairfight tune` finds the value that makes the battle fair.".into());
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
        "Without these, their owner makes a plain attack (`unarmed`, with {}), so their worth is what they add to that",
        match &scenario.rules().own.attacks.damage {
            Some(_) => "the damage under [rules]",
            None => "the built-in damage",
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
    let no_price = format!(
        "Not measured, as the member would have no {} or too many powers",
        scenario.health()
    );
    for (opening, list) in [
        ("These hurt their owner", harmful),
        (&against_unarmed, listing(only, NAMED)),
        ("These do worse than that plain attack", feeble),
        ("Items worth adding", wanted),
        (&no_price, impossible),
        ("Not measured, as the rules give a member without powers no way to fight", unarmed),
    ] {
        findings.notes.extend(listed(opening, list));
    }
    let unclear =
        prices.iter().filter(|price| price.change.is_some() && !price.significant).count();
    findings.add_background(
        (unclear > 0).then(|| format!("{unclear} of the {} results could be luck.", prices.len())),
    );
}

/// The prices that `qualify` and can be told from zero, the largest in size first.
fn ranked(
    prices: &[WeightRow],
    qualify: impl Fn(&WeightRow) -> bool,
) -> impl Iterator<Item = (&WeightRow, f64)> {
    let clear = prices.iter().filter(|price| price.is_clear(prices.len()) && qualify(price));
    let mut ranked: Vec<_> =
        clear.filter_map(|price| Some((price, price.change?.estimate))).collect();
    ranked.sort_falling(|it| it.1.abs());
    ranked.into_iter()
}

fn effect(change: f64) -> String {
    format!("{} its team {}", if change < 0.0 { "costs" } else { "gains" }, points(change.abs()))
}

/// `titan's focus`, or `axe for titan` if titan lacks it.
fn label(scenario: &Scenario, price: &WeightRow) -> String {
    let (member, name) = (member(scenario, price), priced_name(&price.name, price.per));
    if price.held { format!("{member}'s {name}") } else { format!("{name} for {member}") }
}

/// With the team, if both have one of that name.
fn member(scenario: &Scenario, WeightRow { team, id, .. }: &WeightRow) -> String {
    let shared = scenario.members(team.other()).any(|other| scenario.supers()[other].id == *id);
    if shared { format!("{id} (team {})", team.key()) } else { id.clone() }
}

/// The prices for each hero, over all squads of a `size`.
pub struct FieldPrices<'a> {
    pub rows: &'a [HeroWeightRow],
    pub draw_rate: Interval,
    pub size: usize,
    pub matchups: usize,
    pub is_sampled: bool,
    /// Of each matchup.
    pub battles: u64,
    pub step: u32,
}

impl FieldPrices<'_> {
    fn label(row: &HeroWeightRow) -> String {
        match row.kind {
            Priced::Attribute => format!("{}'s {}", row.hero, priced_name(&row.name, row.per)),
            _ => format!("{} for {}", row.name, row.hero),
        }
    }

    pub fn is_mostly_drawn(&self) -> bool {
        self.draw_rate.low >= MOSTLY_DRAWS
    }

    pub fn verdict(&self) -> Verdict {
        if self.is_mostly_drawn() {
            let draws = percent(self.draw_rate.estimate);
            return clauses![
                "The roster is drawn too often to show what anything is worth:",
                "{draws} of its battles are draws."
            ];
        }
        dearest_or_none([(Priced::Attribute, "attribute"), (Priced::Equipment, "item")].map(
            |(kind, things)| {
                let prices = self.rows.iter().filter(|row| row.kind == kind && row.is_of_note());
                let prices = prices.filter_map(|row| {
                    let label = match kind {
                        Priced::Attribute => giving(&row.hero, &row.name, row.per),
                        _ => Self::label(row),
                    };
                    Some((label, row.change?, row.is_clear(self.rows.len())))
                });
                most(things, prices.collect())
            },
        ))
    }

    pub fn notes(&self) -> Vec<String> {
        let Self { rows, size, step, .. } = *self;
        let sample = if self.is_sampled { "a sample of " } else { "" };
        let mut notes = vec![format!(
            "This is from {sample}{} of {} battles each, in squads of {size}. Each attribute was tried {step} steps lower and higher, unless every hero starts without it.",
            counted(self.matchups, "matchup"),
            grouped(self.battles),
        )];
        let best = rows.chunk_by(|one, next| one.hero == next.hero).filter_map(|own| {
            let items = own.iter().filter(|row| row.kind == Priced::Equipment);
            let items = items.filter_map(|row| Some((row, row.change?)));
            let [(row, change)] = leaders(items, |item| item.1)[..] else { return None };
            (change.estimate > 0.0 && row.is_clear(rows.len()))
                .then(|| format!("{} ({})", Self::label(row), points(change.estimate)))
        });
        let impossible = rows.iter().filter(|row| row.change.is_none()).map(Self::label);
        notes.extend(listed("Clearly the best item for its hero", listing(best, 2 * NAMED)));
        notes.extend(listed(
            "Not measured, as the hero could not fight",
            listing(impossible, NAMED),
        ));
        notes
    }
}
