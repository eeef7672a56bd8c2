//! What each attack does to each enemy, for `check`.

use std::collections::HashMap;

use serde::Serialize;

use crate::cli::text_table::TextTable;
use crate::model::program::{Expression, Input, Operation, Rule, Trait};
use crate::model::{Forecast, Power, Scenario, Team};
use crate::scenario::Opening;
use crate::words::{counted, listing, percent, percent_figure};

/// A forecast takes up to some milliseconds.
const MOST_FORECASTS: usize = 1000;
/// For dice that must be sampled: how many blows are rolled for all pairings, and at most for one.
const SAMPLES_IN_ALL: usize = 2_000_000;
const MOST_SAMPLES: usize = 50_000;

#[derive(Serialize)]
pub struct PairingRow {
    /// The attacker's.
    team: &'static str,
    attacker: String,
    defender: String,
    hit_chance: f64,
    /// The mean of a hit.
    damage: f64,
    #[serde(flatten)]
    own: Option<OfPower>,
    #[serde(skip)]
    members: [usize; 2],
}

/// In the built-in game all of a super's attacks hit alike, and need none of this.
#[derive(Serialize)]
struct OfPower {
    power: String,
    least_damage: f64,
    greatest_damage: f64,
    exact: bool,
}

#[derive(Default)]
pub struct Attacks {
    pub rows: Vec<PairingRow>,
    /// For each member, the first of its team that fights just like it.
    firsts: Vec<usize>,
    ids: Vec<String>,
    is_own: bool,
    /// Whether an aura, a status or a trigger may have changed scores by the first blow.
    may_differ: bool,
    left_out: usize,
    /// For each forecast that is not exact.
    samples: usize,
}

impl Attacks {
    pub fn new(scenario: &Scenario) -> Self {
        let ids: Vec<_> = scenario.supers().iter().map(|member| member.id.clone()).collect();
        let (compiled, is_own) = (scenario.compiled(), !scenario.is_built_in());
        let mut inputs = compiled.expressions().flat_map(Expression::inputs);
        let places_matter =
            inputs.any(|it| it == Input::Distance) && scenario.rules().own.has_space();
        let (place, seats) = (|member: usize| scenario.supers()[member].location, compiled.seats());
        let fights_matter =
            compiled.expressions().flat_map(Expression::inputs).any(|it| it == Input::Fight);
        let blows = compiled.cast().iter().flat_map(|it| it.rules()).flat_map(Rule::operations);
        let mut inputs = blows.filter_map(Operation::expression).flat_map(Expression::inputs);
        let slots_matter =
            inputs.any(|it| matches!(it, Input::Of(_, Trait::Slot | Trait::StartSlot)));
        let stacks = |member: usize| &scenario.supers()[member].own.statuses;
        let first_alike = |member: usize| {
            let is_alike = |&other: &usize| {
                let (one, another) = (&compiled.cast()[member], &compiled.cast()[other]);
                one.start == another.start
                    && (!is_own || one.powers().eq(another.powers()))
                    && (!places_matter || place(member) == place(other))
                    && (!fights_matter || seats.fight_of(member) == seats.fight_of(other))
                    && (!slots_matter || member == other)
                    && stacks(member) == stacks(other)
            };
            scenario.members(scenario.team_of(member)).find(is_alike).unwrap_or(member)
        };
        let firsts: Vec<_> = (0..ids.len()).map(first_alike).collect();
        let unlike = |team| scenario.members(team).filter(|&member| firsts[member] == member);
        let pairings = Team::BOTH.map(|team| {
            let powers: usize = unlike(team).map(|member| scenario.choices(member).len()).sum();
            powers * unlike(team.other()).count()
        });
        let forecasts = MOST_FORECASTS.min(pairings[0] + pairings[1]);
        let samples = MOST_SAMPLES.min(SAMPLES_IN_ALL / forecasts);
        let may_differ =
            !compiled.with_auras().is_empty() || scenario.powers().iter().any(Power::is_passive);
        let mut attacks = Self { firsts, ids, is_own, may_differ, samples, ..Self::default() };
        let mut known = HashMap::new();
        for attacker in 0..attacks.ids.len() {
            let enemies = scenario.members(scenario.team_of(attacker).other());
            if !is_own {
                for defender in enemies {
                    let Opening { hit_chance, damage, .. } =
                        Opening::new(scenario, attacker, defender);
                    attacks.add(
                        scenario,
                        [attacker, defender],
                        [f64::from(hit_chance) / 100.0, damage],
                        None,
                    );
                }
                continue;
            }
            let choices = scenario.choices(attacker);
            let distinct =
                choices.iter().enumerate().filter(|&(at, it)| !choices[..at].contains(it));
            for (_, &power) in distinct.filter(|&(_, &power)| !is_never_used(scenario, power)) {
                enemies
                    .clone()
                    .for_each(|it| attacks.forecast(scenario, [attacker, it], power, &mut known));
            }
        }
        attacks
    }

    fn forecast(
        &mut self,
        scenario: &Scenario,
        members @ [attacker, defender]: [usize; 2],
        power: usize,
        known: &mut HashMap<[usize; 3], Forecast>,
    ) {
        let Some(matchup) = scenario.compiled().matchup(attacker, power, defender) else { return };
        let key = [self.firsts[attacker], power, self.firsts[defender]];
        if known.len() == MOST_FORECASTS && !known.contains_key(&key) {
            return self.left_out += 1;
        }
        let forecast = *known.entry(key).or_insert_with(|| matchup.forecast(self.samples));
        let [least_damage, mean, greatest_damage] = forecast.damage.unwrap_or_default().map(tidy);
        let power = scenario.powers()[power].name.clone();
        let own = OfPower { power, least_damage, greatest_damage, exact: forecast.is_exact };
        self.add(scenario, members, [tidy(forecast.hit_chance), mean], Some(own));
    }

    fn add(
        &mut self,
        scenario: &Scenario,
        members: [usize; 2],
        figures: [f64; 2],
        own: Option<OfPower>,
    ) {
        let [attacker, defender] = members.map(|member| self.ids[member].clone());
        let (team, [hit_chance, damage]) = (scenario.team_of(members[0]).key(), figures);
        self.rows.push(PairingRow { team, attacker, defender, hit_chance, damage, own, members });
    }

    /// Members of a team that fight alike share a row.
    pub fn section(&self) -> String {
        let label = |team: &str, first: usize| {
            let alike = self.ids.iter().zip(&self.firsts).filter(|&(_, &it)| it == first);
            format!("{team}: {}", listing(alike.map(|(id, _)| id), 2))
        };
        let mut table = match self.is_own {
            true => TextTable::new(
                3,
                ["attacker", "power", "defender", "hit chance", "least", "mean", "greatest"],
            ),
            false => TextTable::new(2, ["attacker", "defender", "hit chance", "damage"]),
        };
        let mut is_sampled = false;
        for row in
            self.rows.iter().filter(|row| row.members.iter().all(|&it| self.firsts[it] == it))
        {
            let attacker = label(row.team, row.members[0]);
            let defender = label(if row.team == "a" { "b" } else { "a" }, row.members[1]);
            let Some(own) = &row.own else {
                let damage = ((row.damage * 1e4).round() / 1e4).to_string();
                table.row([attacker, defender, percent_figure(row.hit_chance, 0) + "%", damage]);
                continue;
            };
            is_sampled |= !own.exact;
            let about = if own.exact { "" } else { "~" };
            let figures = [
                own.least_damage.to_string(),
                format!("{about}{:.2}", row.damage),
                own.greatest_damage.to_string(),
            ];
            let figures = figures.map(|it| if row.hit_chance > 0.0 { it } else { "-".to_owned() });
            let chance = format!("{about}{}", percent(row.hit_chance));
            table.row([attacker, own.power.clone(), defender, chance].into_iter().chain(figures));
        }
        if !self.is_own {
            return format!("Attacks at starting values\n{table}");
        }
        let mut text = format!(
            "Attacks at starting values: one blow in the first round, and its damage if it hits\n{table}"
        );
        if self.may_differ {
            text += "  Triggers, auras and the effects of statuses are left out; `replay` shows them at work.\n";
        }
        if is_sampled {
            text += "  ~ is sampled, as the dice can fall in too many ways; least and greatest are then only bounds.\n";
        }
        if self.left_out > 0 {
            text += &format!(
                "  {} left out, to keep this quick.\n",
                counted(self.left_out, "more pairing")
            );
        }
        text
    }
}

/// Without the float error of a long sum, so that a sure hit is 1. Adding zero turns -0 into 0.
fn tidy(figure: f64) -> f64 {
    (figure * 1e10).round() / 1e10 + 0.0
}

fn is_never_used(scenario: &Scenario, power: usize) -> bool {
    let mut rules = scenario.compiled().cast().iter().flat_map(|member| member.rules());
    rules.find(|rule| rule.power.0 == Some(power)).is_some_and(|rule| rule.is_never_used())
}
