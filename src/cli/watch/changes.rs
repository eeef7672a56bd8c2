//! What has changed since the last time: in the file, and in the answer.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;

use crate::cli::text_table::TextTable;
use crate::goal::Quantity;
use crate::stats::{Interval, Sorting, sorted_set};
use crate::table::{CheckRow, HeroRow, SummaryRow, Tables, TrendRow};
use crate::words::{grouped, listing, shortened, signed};
use crate::{Result, Results};

const MOST_ROWS: usize = 20;
const MOST_EDITS: usize = 4;
const LONGEST_VALUE: usize = 40;

/// One number of an answer.
pub struct Reading {
    name: String,
    quantity: Quantity,
    value: Option<Interval>,
    judgement: &'static str,
}

impl Reading {
    /// Those of a run, a tournament or a verification.
    pub fn all(results: &Results) -> Result<Vec<Self>> {
        let reading = |name, quantity, value, judgement| Self { name, quantity, value, judgement };
        let (mut all, [a, b]) = (Vec::new(), &results.manifest.findings.team_names);
        for row in results.rows::<SummaryRow>()? {
            let [wins, losses, draws] = row.rates().map(Some);
            all.extend([
                reading(format!("{a} wins"), Quantity::WinRateA, wins, ""),
                reading(format!("{b} wins"), Quantity::WinRateB, losses, ""),
                reading("draws".into(), Quantity::DrawRate, draws, ""),
                reading("rounds".into(), Quantity::MeanRounds, Some(row.mean_rounds), ""),
            ]);
        }
        let trends = results.rows::<TrendRow>()?;
        let trends =
            HashMap::<_, _>::from_iter(trends.iter().map(|row| (&row.hero, row.judgement)));
        all.extend(results.rows::<HeroRow>()?.iter().map(|row| {
            let judgement =
                trends.get(&row.hero).copied().or(row.judgement).map_or("", |it| it.key());
            reading(row.hero.clone(), Quantity::HeroScore, Some(row.score()), judgement)
        }));
        let mut checks = results.rows::<CheckRow>()?;
        checks.sort_on(|row| row.met);
        let check = |it: &CheckRow| reading(it.title(), it.metric.quantity, it.value, it.outcome());
        Ok(all.into_iter().chain(checks.iter().map(check)).collect())
    }
}

/// Each reading, beside what it was `before` if there was a last time.
pub fn table(now: &[Reading], before: &[Reading]) -> String {
    let earlier =
        HashMap::<_, _>::from_iter(before.iter().filter_map(|it| Some((&it.name, it.value?))));
    let change = |it: &Reading| Some(it.value?.less(*earlier.get(&it.name)?));
    let mut rows = Vec::from_iter(now);
    if rows.len() > MOST_ROWS {
        // What surely moved comes first.
        let move_of = |it| change(it).map_or(0.0, |it| it.low.max(-it.high).max(0.0));
        rows.sort_falling(|it| move_of(it));
    }

    let columns = if before.is_empty() { 4 } else { 6 };
    let header = ["", "", "now", "95% interval", "before", "change "];
    let (mut table, mut has_doubts) = (TextTable::new(2, &header[..columns]), false);
    for row in rows.iter().take(MOST_ROWS) {
        let show = |number| row.quantity.show(number);
        let change = change(row).map(|it| match (it.estimate, row.quantity.is_share()) {
            (0.0, _) => "0 ".to_owned(),
            (size, is_share) => {
                has_doubts |= it.contains(0.0);
                let size = if is_share { signed(100.0 * size, 1) } else { signed(size, 2) };
                size + if it.contains(0.0) { "?" } else { " " }
            }
        });
        let figures = [
            row.value.map(|it| show(it.estimate)),
            row.value.map(|it| format!("{} to {}", show(it.low), show(it.high))),
            earlier.get(&row.name).map(|it| show(it.estimate)),
            change,
        ];
        let figures = figures.map(|it| it.unwrap_or("-".into()));
        table
            .row([row.name.clone(), row.judgement.into()].into_iter().chain(figures).take(columns));
    }
    let mut text = table.to_string();
    if rows.len() > MOST_ROWS {
        text += &format!("  (and {} more)\n", grouped((rows.len() - MOST_ROWS) as u64));
    }
    text + if has_doubts { "  A ? marks a change that luck could explain.\n" } else { "" }
}

/// How two canonical forms of a scenario differ. `None` if they don't.
pub fn edits(old: &Json, new: &Json) -> Option<String> {
    let [old, new] = [old, new].map(|json| {
        let mut values = BTreeMap::new();
        flatten(json, String::new(), &mut values);
        values
    });
    let told = |path: &String| match (old.get(path), new.get(path)) {
        (old, new) if old == new => None,
        (_, None) => Some(format!("{path} is gone")),
        (None, Some(new)) => Some(format!("{path} is {}", shortened(new, LONGEST_VALUE))),
        (Some(old), Some(new)) => {
            let [old, new] = [old, new].map(|it| shortened(it, LONGEST_VALUE));
            Some(format!("{path} went from {old} to {new}"))
        }
    };
    let paths = sorted_set(old.keys().chain(new.keys()));
    Some(listing(paths.into_iter().filter_map(told), MOST_EDITS)).filter(|all| !all.is_empty())
}

fn flatten(json: &Json, path: String, values: &mut BTreeMap<String, String>) {
    let under = |step: &str| if path.is_empty() { step.into() } else { format!("{path}.{step}") };
    match json {
        Json::Object(keys) => keys.iter().for_each(|(key, it)| flatten(it, under(key), values)),
        // Members and fights go by their names, and goals by their numbers.
        Json::Array(items) if items.iter().any(Json::is_object) => {
            for (number, item) in (1..).zip(items) {
                let name = item["id"].as_str().or(item["name"].as_str()).map(String::from);
                flatten(item, under(&name.unwrap_or_else(|| format!("{number}"))), values);
            }
        }
        Json::String(text) => drop(values.insert(path, text.clone())),
        other => drop(values.insert(path, other.to_string())),
    }
}
