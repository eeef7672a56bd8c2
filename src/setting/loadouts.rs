//! Every legal set of equipment, for an axis written `*`.

use rayon::prelude::*;

use super::axis::AxisRequest;
use super::design::Design;
use super::series::Series;
use crate::diagnostic::Problem;
use crate::error::option;
use crate::model::limits::{POINTS, PRICE_DECIMALS};
use crate::scenario::file::File;
use crate::scenario::resolve;
use crate::stats::Sorting;
use crate::value::name::{NONE, Section};
use crate::value::{Value, name_list};
use crate::words::all_of;

impl Design {
    pub(crate) fn has_prices(&self) -> bool {
        let items = self.file.names(Section::Equipment);
        items
            .into_iter()
            .any(|it| self.file.definition(Section::Equipment, it).get("price").is_some())
    }

    /// A hero's own equipment.
    pub(crate) fn worn_by(&self, hero: &str) -> impl Iterator<Item = &str> {
        self.file.definition(Section::Heroes, hero).names("equipment").into_iter().flatten()
    }

    pub(crate) fn slot_of(&self, item: &str) -> Option<&str> {
        slot(&self.file, item)
    }
}

fn slot<'a>(file: &'a File, item: &str) -> Option<&'a str> {
    file.definition(Section::Equipment, item).get("slot")?.as_text().filter(|&slot| slot != NONE)
}

/// Lists the loadouts of each axis that asks for them.
pub(crate) fn expand(
    design: &Design,
    requests: &mut [AxisRequest],
    budget: Option<f64>,
) -> Result<(), Problem> {
    let is_open = |request: &AxisRequest| matches!(request.series, Series::Loadouts);
    match budget {
        Some(budget) if !(0.0..f64::INFINITY).contains(&budget) => {
            return Err(Problem::new(format!(
                "{} must be 0 or more, not {budget}",
                option("budget")
            )));
        }
        Some(_) if !requests.iter().any(is_open) => {
            let title = format!("{} limits loadouts, and no axis has any", option("budget"));
            return Err(Problem::new(title)
                .help(format!("add {} 'heroes.NAME.equipment=*'", option("vary"))));
        }
        _ => {}
    }
    for request in requests.iter_mut().filter(|request| is_open(request)) {
        let all = affordable(&design.file, budget).map_err(|problem| problem.at(&request.span))?;
        let can_fight = |loadout: &&Value| {
            let mut file = design.file.clone();
            request.path.set(&mut file, loadout);
            resolve::scenario(&file, &design.origins).is_ok()
        };
        let legal: Vec<_> = all.par_iter().filter(can_fight).cloned().collect();
        // If none can fight, the sweep's own check says why.
        request.series = Series::List(if legal.is_empty() { all } else { legal });
    }
    Ok(())
}

/// Each item at most once, and at most one of each slot. The fewest items come first.
fn affordable(file: &File, budget: Option<f64>) -> Result<Vec<Value>, Problem> {
    let items = file.names(Section::Equipment);
    let price = |item: &str| file.definition(Section::Equipment, item).get("price")?.as_f64();
    let unpriced = Vec::from_iter(items.iter().copied().filter(|item| price(item).is_none()));
    if items.is_empty() {
        return Err(
            Problem::new("there is no equipment to try").help("add an [equipment.NAME] table")
        );
    } else if budget.is_some() && !unpriced.is_empty() {
        let title = format!("{} needs a price for {}", option("budget"), all_of(unpriced));
        return Err(Problem::new(title).help("give every item a `price`, and 0 if it is free"));
    }
    // In whole steps, so that 0.1 and 0.2 fit a budget of 0.3.
    let steps = |amount: f64| (amount * f64::from(10_u32.pow(PRICE_DECIMALS)) + 1e-3).floor();
    let budget = budget.map_or(f64::INFINITY, steps);
    let mut loadouts = vec![(Vec::new(), 0.0)];
    for item in items {
        let (own, cost) = (slot(file, item), price(item).map_or(0.0, steps));
        for earlier in 0..loadouts.len() {
            let (worn, spent): &(Vec<&str>, f64) = &loadouts[earlier];
            if spent + cost <= budget
                && (own.is_none() || worn.iter().all(|it| slot(file, it) != own))
            {
                loadouts.push(([worn, &[item][..]].concat(), spent + cost));
            }
        }
        if loadouts.len() as u64 > POINTS {
            let title = format!("there are more than {POINTS} loadouts, the most in a sweep");
            let help = format!("give items a `slot`, or a `price` and set {}", option("budget"));
            return Err(Problem::new(title).help(help));
        }
    }
    loadouts.sort_on(|(worn, _)| worn.len());
    Ok(loadouts.iter().map(|(worn, _)| Value::Text(name_list(worn))).collect())
}
