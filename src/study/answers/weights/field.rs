//! Prices across the field: what each attribute and item does for a hero's score over all squads.

use std::collections::HashSet;

use super::Weights;
use super::variants::{Nudge, nudges, outfits};
use crate::Result;
use crate::batch::{Simulator, each_item};
use crate::setting::{Design, Path};
use crate::stats::{Confidence, Estimate};
use crate::store::Answer;
use crate::study::answers::inquiry;
use crate::study::check_battles;
use crate::study::field::{Entry, Field, Played};
use crate::table::{HeroWeightRow, Priced, frame};
use crate::value::Value;
use crate::verdicts::Findings;
use crate::verdicts::weights::FieldPrices;

pub const USUAL_BATTLES: u64 = 10_000;
/// Fewer would cost about as much, so a large field saves by sampling its matchups.
const BATTLES_A_MATCHUP: u64 = 32;
/// The results of all of them are held, battle by battle.
const MOST_MATCHUPS: u64 = 1_000_000;

/// A field, and all that is to be priced in it.
pub(crate) struct Market {
    field: Field,
    /// Of each matchup.
    battles: u64,
    offers: Vec<Offer>,
}

struct Offer {
    hero: usize,
    /// Without its price.
    row: HeroWeightRow,
    path: Path,
    ends: [Value; 2],
    /// How many of it lie between the ends.
    amount: f64,
}

/// How many times a hero is in the field's matchups, on average.
fn appearances(field: &Field) -> u64 {
    (2 * field.size() * field.matchups().len() / field.heroes().len()).max(1) as u64
}

impl Market {
    pub fn new(weights: &Weights, size: usize, seed: u64) -> Result<Self> {
        let (design, battles) = (&weights.design, check_battles(weights.battles_a_price())?);
        // Each matchup serves the heroes of both squads.
        let places = design.hero_names().len() as u64 * battles.div_ceil(BATTLES_A_MATCHUP);
        let most = (places / 2 / size.max(1) as u64).clamp(1, MOST_MATCHUPS) as usize;
        let entry = Entry { size: Some(size), max_matchups: Some(most), ..Entry::default() };
        let field = Field::new(design, &entry, seed)?;
        field.check(design)?;

        let (mut offers, items) = (Vec::new(), design.equipment_names());
        for (hero, name) in field.heroes().iter().enumerate() {
            let alone = std::slice::from_ref(name);
            let scenario = design.with_teams(alone, alone)?.scenario()?;
            let mut offer = |key: &str, kind, thing: &str, held, per, ends, amount| {
                let path = design.of_hero(name, key).expect("every hero has the key");
                let row = HeroWeightRow {
                    hero: name.clone(),
                    kind,
                    name: thing.to_owned(),
                    change: None,
                    held,
                    significant: false,
                    clear: None,
                    per,
                };
                offers.push(Offer { hero, row, path, ends, amount });
            };
            for Nudge { name, ends, amount, per, held } in nudges(&scenario, 0, weights.step) {
                offer(name, Priced::Attribute, name, held, Some(per), ends, amount);
            }
            let fighter = &scenario.supers()[0];
            for item in &items {
                let held = fighter.equipment.iter().any(|worn| worn.name == *item);
                offer(
                    "equipment",
                    Priced::Equipment,
                    item,
                    held,
                    None,
                    outfits(design, fighter, item),
                    1.0,
                );
            }
        }
        // States such as poison can outnumber the rest, and no patch would give a hero one.
        let held = offers.iter().filter(|offer| offer.row.held).map(|offer| offer.row.name.clone());
        let held = HashSet::<_>::from_iter(held);
        offers
            .retain(|offer| offer.row.kind != Priced::Attribute || held.contains(&offer.row.name));
        offers.retain(|offer| weights.wants(offer.row.kind));
        if offers.is_empty() && weights.only.is_some() {
            return Err(weights.nothing_to_price());
        }
        inquiry::check_work(battles, 2 * offers.len() as u64, 2 * size)?;
        Ok(Self { battles: battles.div_ceil(appearances(&field)), field, offers })
    }

    pub fn play(&self, weights: &Weights, simulator: &Simulator) -> Result<Answer> {
        let (design, field) = (&weights.design, &self.field);
        let mut appearances = vec![0; field.heroes().len()];
        for matchup in field.matchups() {
            let entrants = matchup.opponent.into_iter().chain([matchup.entrant]);
            let mut heroes = Vec::from_iter(entrants.flat_map(|entrant| &field.squads()[entrant]));
            heroes.sort_unstable();
            heroes.dedup();
            heroes.into_iter().for_each(|&hero| appearances[hero] += 1);
        }
        // A version that is the roster as written is not played again.
        let replays = self.offers.iter().map(|offer| {
            let changed =
                offer.ends.iter().filter(|&end| design.get(&offer.path).as_ref() != Some(end));
            changed.count() as u64 * appearances[offer.hero]
        });
        simulator.expect((field.matchups().len() as u64 + replays.sum::<u64>()) * self.battles);

        let as_written = field.play_paired(design, 0..self.battles, simulator)?;
        let price = |offer: &Offer| {
            let change = self.change(design, offer, &as_written, simulator)?;
            let differs = |confidence| change.is_some_and(|it| !it.at(confidence).contains(0.0));
            let significant = differs(Confidence::USUAL);
            let clear = Some(differs(Confidence::among(self.offers.len())));
            let change = change.map(|change| change.interval().mapped(1.0 / offer.amount, 0.0));
            Ok(HeroWeightRow { change, significant, clear, ..offer.row.clone() })
        };
        // A few at a time, as each holds two versions of every matchup's results.
        let mut rows = Vec::new();
        for offers in self.offers.chunks(simulator.threads()) {
            rows.extend(each_item(offers, price)?);
        }
        let findings = self.findings(weights, &rows, &as_written);
        Ok(Answer::new(vec![frame(rows)], findings))
    }

    /// `None` if the hero could not fight with one of the ends.
    fn change(
        &self,
        design: &Design,
        offer: &Offer,
        as_written: &Played,
        simulator: &Simulator,
    ) -> Result<Option<Estimate>> {
        let alone = &self.field.heroes()[offer.hero..=offer.hero];
        let version = |end| {
            let version = design.with(&offer.path, end).ok()?;
            version.with_teams(alone, alone).ok()?.scenario().ok().and(Some(version))
        };
        let [Some(less), Some(more)] = offer.ends.each_ref().map(version) else { return Ok(None) };
        let [less, more] =
            [less, more].map(|version| self.field.replay(as_written, &version, simulator));
        Ok(Some(self.field.changes(&less?, &more?)[offer.hero]))
    }

    fn findings(&self, weights: &Weights, rows: &[HeroWeightRow], as_written: &Played) -> Findings {
        let (design, field) = (&weights.design, &self.field);
        let prices = FieldPrices {
            rows,
            draw_rate: field.overall(as_written).draw_rate.at(Confidence::among(1)),
            size: field.size(),
            matchups: field.matchups().len(),
            is_sampled: field.is_sampled(),
            battles: self.battles,
            step: weights.step,
        };
        Findings {
            title: design.name().to_owned(),
            team_names: ["entrant", "opponent"].map(String::from),
            verdict: prices.verdict(),
            inconclusive: prices.is_mostly_drawn(),
            notes: [prices.notes(), field.entry_notes()].concat(),
            warnings: design.reading_warnings(),
            answered: true,
            battles: self.battles * appearances(field),
            ..Findings::default()
        }
    }
}
