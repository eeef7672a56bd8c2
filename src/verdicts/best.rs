//! `best`: the best team, and whom it cannot do without.

use super::{Findings, NAMED, clauses};
use crate::error::option;
use crate::model::Team;
use crate::stats::MOSTLY_DRAWS;
use crate::table::{BestRow, NeededRow};
use crate::words::{counted, listing, percent};

pub struct Found<'a> {
    /// The best first, and the most needed first.
    pub rows: &'a [BestRow],
    pub needed: &'a [NeededRow],
    pub opponent: &'a str,
    /// Of the best team, each with its items if those were searched.
    pub members: Vec<(String, Vec<String>)>,
    pub has_items: bool,
    pub has_prices: bool,
    pub side: Team,
    pub tried: usize,
    /// Whether those were all the legal line-ups.
    pub is_exhaustive: bool,
    /// Whether it played at least half of the battles that it was allowed.
    pub has_used_battles: bool,
    pub order_matters: bool,
    /// Whether it tried other orders than that of the file's squads.
    pub passes_over_order: bool,
}

/// A sentence without its full stop.
pub fn whom_it_needs(rows: &[NeededRow]) -> String {
    let needed = rows.iter().filter(|row| row.is_needed && row.loss.is_some());
    match listing(needed.map(|row| &row.hero), NAMED) {
        _ if rows.iter().all(|row| row.loss.is_none()) => {
            "No legal team was found with other heroes".into()
        }
        none if none.is_empty() => match rows.iter().all(|row| row.loss.is_some()) {
            true => "No hero is clearly a must-pick".into(),
            false => "No hero that can be replaced is clearly a must-pick".into(),
        },
        heroes => format!("The best team cannot do without {heroes}"),
    }
}

impl Found<'_> {
    pub fn tell(&self, findings: &mut Findings) {
        let (Self { opponent, .. }, best) = (self, &self.rows[0]);
        let has_order = self.order_matters && self.members.len() > 1;
        let team = best.team.clone() + if has_order { " from the front" } else { "" };
        let score = percent(best.score_a.estimate);
        let is_level = |row: &&BestRow| best.score_a.less(row.score_a).low <= 0.0;
        let health = best.health_left.filter(|_| best.score_a.estimate == 1.0);
        findings.verdict = match health {
            _ if best.score_a.estimate == 0.0 => {
                clauses!["No team that was tried wins against {opponent}."]
                    .aside(format!("{team} comes closest, by the damage that it deals."))
            }
            _ if best.draw_rate >= MOSTLY_DRAWS => {
                clauses!["Against {opponent}, even the best team found, {team}, mostly draws."]
            }
            Some(health) => {
                let health = percent(health.estimate);
                clauses![
                    "Against {opponent}, {team} wins every battle, with {health} of its health left."
                ]
            }
            None => clauses![
                "Against {opponent}, the best team found is {team}, with a score of {score}."
            ],
        };
        let level = self.rows[1..].iter().filter(is_level).count();
        let mut notes = Vec::new();
        if best.score_a.estimate > 0.0 {
            findings.verdict =
                std::mem::take(&mut findings.verdict).aside(whom_it_needs(self.needed) + ".");
            notes.extend((level > 0).then(|| {
                match health {
                    Some(_) => {
                        "Teams that win every battle are ranked by the health that they have left."
                            .into()
                    }
                    None => {
                        format!("{} in the table may be as good.", counted(level, "other team"))
                    }
                }
            }));
        }
        let fixed = self.needed.iter().filter(|row| row.loss.is_none()).map(|row| &row.hero);
        if self.needed.iter().any(|row| row.loss.is_some()) {
            notes
                .extend(super::listed("In every legal team that was found", listing(fixed, NAMED)));
        }
        let tried = counted(self.tried, "line-up");
        notes.push(match self.is_exhaustive {
            true => format!("It tried every legal team: {tried}."),
            false if !self.has_used_battles => {
                format!("It tried {tried}, and there may be a better one.")
            }
            false => format!(
                "It tried {tried}, and there may be a better one; more {} search further.",
                option("battles")
            ),
        });
        notes.extend(
            (!self.order_matters)
                .then(|| "In this game the order of a team changes nothing.".into()),
        );
        notes.extend(self.passes_over_order.then(|| {
            format!("It tried other orders than that of [squads]. If players can't choose theirs, add {}.", option("keep_order"))
        }));
        let unpriced = "An item’s `price` sets no limit here. To limit items, give each an effect on a cost that [squads] bounds.";
        notes.extend(self.has_prices.then(|| unpriced.into()));
        findings.notes.splice(..0, notes);
        let members = Vec::from_iter(self.members.iter().map(|it| self.as_toml(it))).join(", ");
        findings.next = Some(format!(
            "to run or replay it, write this under [teams]: {} = [{members}]",
            self.side.key()
        ));
    }

    fn as_toml(&self, (hero, items): &(String, Vec<String>)) -> String {
        let [hero, items] = [toml::Value::from(hero.as_str()), items.clone().into()];
        if self.has_items {
            format!("{{ hero = {hero}, equipment = {items} }}")
        } else {
            hero.to_string()
        }
    }
}
