//! The charts of one point: a `run`, or a sweep that holds no more than that.

mod damage;
mod fights;
mod members;
mod outcomes;
mod presence;
mod story;

use super::StoredStudy;
use crate::Result;
use crate::report::plot::Chart;
use crate::table::{RoleRow, Tables};
use crate::verdicts::first_battles;

pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    let (members, pools) = (source.stored.rows()?, source.stored.rows()?);
    let first = first_battles(source.stored.rows::<RoleRow>()?.first().map(|row| row.battles));
    let charts = [
        source.chart(|rows| outcomes::win_rates(source, &rows))?,
        source.chart(|rows| fights::by_fight(&rows, &pools))?,
        source.chart(|rows| damage::by_power(source, &rows, &members))?,
        source.chart(|rows| outcomes::lengths(source, &rows))?,
        source.chart(|rows| members::by_member(source, &rows))?,
        source.chart(|rows| presence::statuses(source, &rows))?,
        source.chart(|rows| presence::summons(source, &rows))?,
        source.chart(|rows| story::wins(source, &rows, &first))?,
        source.chart(|rows| story::health(source, &rows, &first))?,
        source.chart(|rows| story::roles(source, &rows))?,
    ];
    Ok(charts.into_iter().flatten().collect())
}
