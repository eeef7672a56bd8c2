//! What is each attribute point, power and item worth?

mod variants;
mod wording;

use rayon::prelude::*;
use serde_json::json;

use self::variants::{Kind, Variants};
use super::columns::Columns;
use super::inquiry::{self, Question};
use crate::batch::Simulator;
use crate::config::Design;
use crate::model::limits::MAX_SCORE;
use crate::model::{Attribute, Scenario, Super, Team};
use crate::results::Results;
use crate::stats::{Interval, Standing};
use crate::study::DEFAULT_BATTLES;
use crate::{Error, Result};

/// The price of every member's attributes, powers and items, as a change in its own team's score.
/// Gives the table `weights`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Weights {
    design: Design,
    battles: u64,
    step: u32,
    all_items: bool,
}

struct Price {
    team: Team,
    id: String,
    kind: Kind,
    name: String,
    held: bool,
    /// `None` if the battle would not be valid with it, or without it.
    change: Option<Interval>,
    /// An item's modifiers, and then its powers on top of them. They add up to `change`.
    parts: Option<[Interval; 2]>,
    attribute_points: Option<f64>,
}

impl Weights {
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), battles: DEFAULT_BATTLES, step: 2, all_items: false }
    }

    /// Battles of each version; 100,000 unless set.
    pub fn battles(self, battles: u64) -> Self {
        Self { battles, ..self }
    }

    /// How far each attribute is moved down and up; 2 unless set.
    pub fn step(self, step: u32) -> Self {
        Self { step, ..self }
    }

    /// Whether to price also each of the roster's items on the members who lack it.
    pub fn all_items(self, all_items: bool) -> Self {
        Self { all_items, ..self }
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// Team a's results in the battle as written, and one member's prices.
    fn price(
        &self,
        simulator: &Simulator,
        scenario: &Scenario,
        member: usize,
        Variants { versions, offers }: Variants,
    ) -> Result<(Standing, Vec<Price>)> {
        let team = scenario.team_of(member);
        let steps = offers.iter().filter_map(|offer| offer.steps);
        let pairs = steps.flat_map(|[without, between, with]| {
            [[without, with], [without, between], [between, with]]
        });
        let changes = simulator.changes(
            &versions,
            &[[0, 0]].into_iter().chain(pairs).collect::<Vec<_>>(),
            self.battles,
        )?;
        let mut measured = changes[1..].as_chunks::<3>().0.iter();
        let mut prices: Vec<_> = offers
            .into_iter()
            .map(|offer| {
                let changes = offer.steps.and_then(|_| measured.next());
                let changes = changes.map(|three| three.map(|change| change.for_team(team)));
                Price {
                    team,
                    id: scenario.supers()[member].id.clone(),
                    kind: offer.kind,
                    name: offer.name,
                    held: offer.held,
                    change: changes
                        .map(|[whole, ..]| whole.mapped(1.0 / f64::from(offer.amount), 0.0)),
                    parts: changes
                        .map(|[_, parts @ ..]| parts)
                        .filter(|_| offer.kind == Kind::Equipment),
                    attribute_points: None,
                }
            })
            .collect();
        if let Some(point) = mean_attribute_point(&prices) {
            for price in &mut prices {
                price.attribute_points = price.change.map(|change| change.estimate / point);
            }
        }
        Ok((changes[0].joint.old(), prices))
    }
}

impl Question for Weights {
    const COMMAND: &str = "weights";
    type Plan = (Scenario, Vec<String>);

    fn options(&self) -> serde_json::Value {
        json!({ "battles": self.battles, "step": self.step, "all_items": self.all_items })
    }

    fn table_names(&self) -> &[&'static str] {
        &["weights"]
    }

    fn plan(&self, _seed: u64) -> Result<Self::Plan> {
        if !(1..=MAX_SCORE as u32).contains(&self.step) {
            return Err(Error::input(format!(
                "--step must be from 1 to {MAX_SCORE}, not {}",
                self.step
            )));
        }
        let scenario = self.design.scenario()?;
        let roster = if self.all_items { self.design.equipment_names() } else { Vec::new() };
        let most_runs = |fighter: &Super| {
            let items = fighter.equipment.len() + roster.len();
            (1 + 2 * Attribute::ALL.len() + fighter.all_powers().count() + 2 * items) as u64
        };
        let most_runs: Vec<_> = scenario.supers().iter().map(most_runs).collect();
        inquiry::check_work(self.battles, most_runs.iter().sum(), most_runs.len())?;
        Ok((scenario, roster))
    }

    fn answer(&self, (scenario, roster): Self::Plan, simulator: &Simulator) -> Result<Results> {
        // A member's versions are built twice, so that only a few members' are held at a time.
        let variants = |member| -> Result<_> {
            simulator.check_not_stopped()?;
            Ok(Variants::new(&self.design, &scenario, member, self.step as i32, &roster))
        };
        let members = 0..scenario.supers().len();
        let runs =
            members.clone().into_par_iter().map(|member| Ok(variants(member)?.versions.count()));
        simulator.expect(runs.sum::<Result<u64>>()? * self.battles);
        let price = |member| self.price(simulator, &scenario, member, variants(member)?);
        let priced = members.map(price).collect::<Result<Vec<_>>>()?;
        let as_written = priced[0].0;
        let prices: Vec<_> = priced.into_iter().flat_map(|(_, prices)| prices).collect();

        let verdict = wording::verdict(&scenario, as_written, &prices);
        let mut findings = inquiry::findings(&self.design, &scenario, self.battles, verdict);
        findings.notes = wording::notes(&scenario, as_written, &prices, self.step);
        let table = Columns::of(&prices)
            .with("team", |price| price.team.key().to_owned())
            .with("id", |price| price.id.clone())
            .with("kind", |price| price.kind.name().to_owned())
            .with("name", |price| price.name.clone())
            .with_interval("change", |price| price.change)
            .with("held", |price| price.held)
            .with("significant", Price::is_significant)
            .with("attribute_points", |price| price.attribute_points)
            .with_interval("modifiers_change", |price| price.parts.map(|parts| parts[0]))
            .with_interval("powers_change", |price| price.parts.map(|parts| parts[1]));
        Ok(Results { tables: vec![("weights", table.finish())], findings })
    }
}

impl Price {
    fn is_significant(&self) -> bool {
        self.change.is_some_and(|change| !change.contains(0.0))
    }
}

/// The mean price of a member's four attributes, if that is clearly above zero.
fn mean_attribute_point(prices: &[Price]) -> Option<f64> {
    let attributes = prices
        .iter()
        .filter(|price| price.kind == Kind::Attribute)
        .filter_map(|price| price.change);
    let (sum, lows) = attributes
        .fold((0.0, 0.0), |(sum, lows), change| (sum + change.estimate, lows + change.low));
    (lows > 0.0).then_some(sum / Attribute::ALL.len() as f64)
}
