//! What is each attribute point, power and item worth?

mod field;
mod variants;

use std::ops::Range;

use self::field::Market;
use self::variants::{Offer, Variants};
use super::inquiry::{self, Question};
use crate::batch::paired::Change;
use crate::batch::{Simulator, each_item};
use crate::error::option;
use crate::model::limits::MAX_SCORE;
use crate::model::{Attribute, Power, Scenario, Super, Team};
use crate::setting::Design;
use crate::stats::{Confidence, Outcomes, Sorting};
use crate::store::{Answer, Checkpoint, Results};
use crate::study::DEFAULT_BATTLES;
use crate::table::{Command, Priced, WeightRow, WeightsOptions, frame};
use crate::verdicts;
use crate::words::quoted;
use crate::{Error, Result};

/// The versions of this many members are held, and played, at a time.
const GROUP: usize = 16;

/// The price of every member's attributes, powers and items, as a change in its own team's score.
/// Gives the table `weights`, or with a [`size`](Self::size) the table `hero_weights`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Weights {
    design: Design,
    battles: Option<u64>,
    step: u32,
    all_items: bool,
    size: Option<usize>,
    only: Option<String>,
    team: Option<Team>,
}

pub(crate) enum WeightsPlan {
    /// The design with every member listed, its battle, and the items to try on all.
    Battle(Box<(Design, Scenario)>, Vec<String>),
    Field(Box<Market>),
}

impl Weights {
    pub fn new(design: &Design) -> Self {
        let size = design.squad_size().filter(|_| !design.has_teams());
        Self {
            design: design.clone(),
            battles: None,
            step: 2,
            all_items: false,
            size,
            only: None,
            team: None,
        }
    }

    /// Battles for each price; 100,000 unless set, or 10,000 with a [`size`](Self::size). Without
    /// a size, an attribute's are split between its two versions,
    /// as their pairing is close and attributes are most of the work.
    pub fn battles(self, battles: u64) -> Self {
        Self { battles: Some(battles), ..self }
    }

    /// How far each attribute is moved down and up, in its smallest steps; 2 unless set.
    pub fn step(self, step: u32) -> Self {
        Self { step, ..self }
    }

    /// Whether to price also each of the roster's items on the members who lack it.
    pub fn all_items(self, all_items: bool) -> Self {
        Self { all_items, ..self }
    }

    /// Prices each attribute and item for each hero of the roster instead, over all squads of this
    /// many heroes.
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Prices only the `attributes`, the `powers` or the `items`.
    pub fn only(self, kind: &str) -> Self {
        Self { only: Some(kind.into()), ..self }
    }

    /// Prices only what this team's members have.
    pub fn team(self, team: Team) -> Self {
        Self { team: Some(team), ..self }
    }

    fn wants(&self, kind: Priced) -> bool {
        self.only.as_ref().is_none_or(|only| only == Priced::PLURALS[kind as usize])
    }

    fn members(&self, scenario: &Scenario) -> Range<usize> {
        self.team.map_or(0..scenario.supers().len(), |team| scenario.members(team))
    }

    /// Refuses an `only` or a `team` that another option contradicts.
    fn check_choice(&self) -> Result<()> {
        let [only, team, size, all_items] = ["only", "team", "size", "all_items"].map(option);
        let problem = match self.only.as_deref() {
            Some(kind) if !Priced::PLURALS.contains(&kind) => {
                format!("{only} must be attributes, powers or items, not {}", quoted(kind))
            }
            Some("powers") if self.size.is_some() => {
                format!(
                    "{size} tries no powers; drop it, or let `coach` find their worth over the roster"
                )
            }
            _ if self.team.is_some() && self.size.is_some() => {
                format!("{size} makes its own teams; drop it, or drop {team}")
            }
            Some(kind) if self.all_items && kind != "items" => {
                format!("{all_items} tries items, and {only} asks for {kind}; drop one of them")
            }
            _ => return Ok(()),
        };
        Err(Error::input(problem))
    }

    fn nothing_to_price(&self) -> Error {
        let (kind, only) = (self.only.as_deref().unwrap_or_default(), option("only"));
        Error::input(format!(
            "there are no {kind} to try here; drop {only}, or choose another kind"
        ))
    }

    fn battles_a_price(&self) -> u64 {
        self.battles.unwrap_or(if self.size.is_some() {
            field::USUAL_BATTLES
        } else {
            DEFAULT_BATTLES
        })
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }
}

impl Question for Weights {
    type Plan = WeightsPlan;

    fn command(&self) -> Command {
        let Self { step, all_items, size, .. } = *self;
        let (only, team) = (self.only.clone(), self.team.map(|team| team.key().into()));
        Command::Weights(WeightsOptions {
            battles: self.battles_a_price(),
            step,
            all_items,
            size,
            only,
            team,
        })
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn warnings(&self) -> Vec<String> {
        if self.size.is_some() { self.design.reading_warnings() } else { self.design.warnings() }
    }

    fn used(&self) -> Design {
        if self.size.is_some() {
            return self.design.clone();
        }
        let items = if self.all_items { self.design.equipment_names() } else { Vec::new() };
        self.design.trimmed(&[], &items)
    }

    fn plan(&self, seed: u64) -> Result<Self::Plan> {
        if !(1..=MAX_SCORE as u32).contains(&self.step) {
            return Err(Error::input(format!(
                "{step} must be from 1 to {MAX_SCORE}, not {}",
                self.step,
                step = option("step")
            )));
        }
        self.check_choice()?;
        if let Some(size) = self.size {
            return Market::new(self, size, seed).map(|market| WeightsPlan::Field(market.into()));
        }
        let scenario = self.design.scenario()?;
        let roster = if self.all_items { self.design.equipment_names() } else { Vec::new() };
        let most_runs = |fighter: &Super| {
            let counts = [
                (Priced::Attribute, scenario.attributes().count()),
                (Priced::Power, fighter.all_powers().count()),
                (Priced::Equipment, 2 * (fighter.equipment.len() + roster.len())),
            ];
            counts.into_iter().filter(|it| self.wants(it.0)).map(|it| it.1 as u64).sum::<u64>()
        };
        let most_runs: u64 = scenario.supers()[self.members(&scenario)].iter().map(most_runs).sum();
        if most_runs == 0 {
            return Err(self.nothing_to_price());
        }
        inquiry::check_work(self.battles_a_price(), 1 + most_runs, scenario.supers().len())?;
        Ok(WeightsPlan::Battle((self.design.listed(), scenario).into(), roster))
    }

    fn answer(&self, plan: Self::Plan, simulator: &Simulator, _: &Checkpoint) -> Result<Answer> {
        let ((design, scenario), roster) = match plan {
            WeightsPlan::Battle(battle, roster) => (*battle, roster),
            WeightsPlan::Field(market) => return market.play(self, simulator),
        };
        let (Range { start, end }, battles) = (self.members(&scenario), self.battles_a_price());
        let groups: Vec<_> =
            (start..end).step_by(GROUP).map(|first| first..end.min(first + GROUP)).collect();
        let work = |members: &Range<usize>| -> Result<_> {
            simulator.check_not_stopped()?;
            let [attributes, powers, items] = [Priced::Attribute, Priced::Power, Priced::Equipment]
                .map(|kind| if self.wants(kind) { members.clone() } else { 0..0 });
            let belongings = Variants::of_belongings(&design, &scenario, [powers, items], &roster);
            let attributes = Variants::of_attributes(&design, &scenario, attributes, self.step);
            Ok([(belongings, battles), (attributes, battles.div_ceil(2))])
        };
        // Versions are built again to be played, as a large battle's would fill the memory.
        let cost = |(variants, battles): (Variants, u64)| variants.versions.count() * battles;
        let costs = each_item(&groups, |members| Ok(work(members)?.map(cost).iter().sum::<u64>()))?;
        simulator.expect(costs.iter().sum());

        let (mut prices, mut as_written) = (Vec::new(), Outcomes::default());
        for members in &groups {
            let [belongings, attributes] = work(members)?;
            if self.wants(Priced::Attribute) {
                price(simulator, &scenario, attributes, &mut prices)?;
            }
            as_written = price(simulator, &scenario, belongings, &mut prices)?;
        }
        prices.sort_on(|(member, ..)| *member);
        let confidence = Confidence::among(prices.len());
        let judged = |(_, price, change): (_, WeightRow, Option<Change>)| {
            let change = change.map(|change| change.for_team_at(price.team, confidence));
            WeightRow { clear: Some(change.is_some_and(|change| !change.contains(0.0))), ..price }
        };
        let mut prices: Vec<_> = prices.into_iter().map(judged).collect();
        prices
            .chunk_by_mut(|one, next| (one.team, &one.id) == (next.team, &next.id))
            .for_each(|prices| express_in_attribute_points(&scenario, prices));

        let verdict = verdicts::weights::verdict(&scenario, as_written, &prices);
        let mut findings = inquiry::findings(&self.design, &scenario, battles, verdict);
        verdicts::weights::tell(&scenario, as_written, &prices, self.step, &mut findings);
        Ok(Answer::new(vec![frame(prices)], findings))
    }
}

/// Adds the offers' members, prices and changes to `prices`, and returns team a's results in the first version.
fn price(
    simulator: &Simulator,
    scenario: &Scenario,
    (Variants { versions, offers }, battles): (Variants, u64),
    prices: &mut Vec<(usize, WeightRow, Option<Change>)>,
) -> Result<Outcomes> {
    let mut pairs = vec![[0, 0]];
    for [without, between, with] in offers.iter().filter_map(|offer| offer.steps) {
        pairs.extend([[without, with], [without, between], [between, with]]);
    }
    let changes = simulator.changes(&versions, &pairs, battles)?;
    let mut measured = changes[1..].as_chunks::<3>().0.iter();
    for Offer { member, kind, name, held, steps, amount, per } in offers {
        let (team, id) = (scenario.team_of(member), scenario.supers()[member].id.clone());
        let three = steps.and_then(|_| measured.next());
        let whole = three.map(|&[whole, ..]| whole);
        let three = three.map(|three| three.map(|change| change.for_team(team)));
        let is_unarmed = |version| {
            let version: &Scenario = versions.get(version);
            version.choices(member).iter().any(|&it| version.powers()[it].name == Power::UNARMED)
        };
        let against_unarmed =
            Some(steps.is_some_and(|[without, _, with]| is_unarmed(without) && !is_unarmed(with)));
        let change = three.map(|[whole, ..]| whole.mapped(1.0 / amount, 0.0));
        let parts = three.filter(|_| kind == Priced::Equipment);
        prices.push((
            member,
            WeightRow {
                team,
                id,
                kind,
                name,
                change,
                held,
                significant: change.is_some_and(|change| !change.contains(0.0)),
                attribute_points: None,
                modifiers_change: parts.map(|parts| parts[1]),
                powers_change: parts.map(|parts| parts[2]),
                per,
                clear: None,
                against_unarmed,
            },
            whole,
        ));
    }
    Ok(changes[0].joint.old())
}

/// Divides one member's prices by the mean of its four attributes', or in a blank game by its
/// health's, if that is clearly above zero.
fn express_in_attribute_points(scenario: &Scenario, prices: &mut [WeightRow]) {
    let is_measure = |name: &str| match scenario.game().is_blank() {
        true => name == scenario.health(),
        false => Attribute::ALL.iter().any(|attribute| attribute.name() == name),
    };
    let attributes =
        prices.iter().filter(|price| price.kind == Priced::Attribute && is_measure(&price.name));
    let attributes: Vec<_> = attributes.filter_map(|price| price.change).collect();
    if attributes.iter().map(|change| change.low).sum::<f64>() > 0.0 {
        let mean =
            attributes.iter().map(|change| change.estimate).sum::<f64>() / attributes.len() as f64;
        for price in prices {
            price.attribute_points = price.change.map(|change| change.estimate / mean);
        }
    }
}
