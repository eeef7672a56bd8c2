//! What `run` and `sweep` show of a dungeon in the terminal.

use super::text_table::{TextTable, percent};
use crate::Result;
use crate::stats::Interval;
use crate::store::Stored;
use crate::table::{FightRow, PoolRow, Tables};
use crate::words::{amount, exact, listing};

/// Health included.
const MOST_POOLS: usize = 5;

/// Of one point.
pub fn by_fight(stored: &Stored) -> Result<Option<String>> {
    let (fights, pools): (Vec<FightRow>, Vec<PoolRow>) = (stored.rows()?, stored.rows()?);
    let pools_of = |fight| pools.iter().filter(move |it| it.fight == fight).take(MOST_POOLS);
    let header = ["fight", "reach it", "stopped by it", "rounds", "members"].map(String::from);
    let of_pools = pools_of(1).map(|it| format!("{} of {}", it.attribute, exact(it.at_start)));
    let mut table = TextTable::new(1, header.into_iter().chain(of_pools));
    for fight in &fights {
        let rates = [fight.reached_rate, fight.stopped_rate].map(|it| percent(it.estimate));
        let means = [fight.mean_rounds, fight.mean_members].into_iter();
        let means = means.chain(pools_of(fight.fight).map(|it| it.mean_left));
        let shown = |mean: Option<Interval>| mean.map_or("-".into(), |it| amount(it.estimate));
        table.row([fight.name.clone()].into_iter().chain(rates).chain(means.map(shown)));
    }
    let note = "(Members, and the columns after it, are what a party has left on average as the fight begins.)";
    Ok((!fights.is_empty()).then(|| format!("{table}  {note}\n")))
}

/// The fights that stop the most parties, at one point in `every`.
pub fn deadliest(stored: &Stored, every: u64) -> Result<Vec<String>> {
    let (mut points, mut shown) = (0, Vec::<Vec<FightRow>>::new());
    stored.each(|row: FightRow| {
        points += u64::from(row.fight == 1);
        if points.saturating_sub(1) % every == 0 {
            shown.extend((row.fight == 1).then(Vec::new));
            shown.last_mut().into_iter().for_each(|fights| fights.push(row.clone()));
        }
    })?;
    let told = |fights: &Vec<FightRow>| match &FightRow::deadliest(fights)[..] {
        [] => "-".to_owned(),
        deadliest => listing(deadliest.iter().map(|it| &it.name), 2),
    };
    Ok(shown.iter().map(told).collect())
}
