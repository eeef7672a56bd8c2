//! The tables of statuses and of summons, which only games with those have.

use crate::engine::tally::Presence;
use crate::model::Team;
use crate::stats::Sorting;
use crate::table::{Point, tables};

tables! {
    /// The member is the bearer.
    StatusRow = "statuses" {
        team: Team,
        id: String,
        status: String,
        landings: u64,
        mean_landings: f64,
        /// All of the member's.
        turns: u64,
        /// Those that it began with the status.
        turns_with_status: u64,
        uptime_rate: Option<f64> as Rate,
    }
    SummonRow = "summons" {
        team: Team,
        id: String,
        arrived: u64,
        /// For want of room.
        lost: u64,
        mean_arrived: f64,
        mean_lost: f64,
    }
}

impl StatusRow {
    /// Each status that ever landed, with its rows for those on whom it did.
    pub fn by_status(rows: &[Self]) -> Vec<Vec<&Self>> {
        let mut landed = Vec::from_iter(rows.iter().filter(|row| row.landings > 0));
        landed.sort_on(|&row| &row.status);
        landed.chunk_by(|one, next| one.status == next.status).map(<[_]>::to_vec).collect()
    }
}

impl Point {
    fn presences(&self) -> impl Iterator<Item = (usize, &Presence)> {
        self.members().filter_map(|it| Some((it, self.tally.actions.as_ref()?.presence.get(it)?)))
    }

    pub(super) fn statuses(&self) -> impl Iterator<Item = StatusRow> {
        self.presences().flat_map(move |(member, &Presence { turns, ref statuses, .. })| {
            self.statuses.iter().map(move |(number, status)| {
                let [landings, turns_with_status] = statuses[*number];
                StatusRow {
                    team: self.team(member),
                    id: self.ids[member].clone(),
                    status: status.clone(),
                    landings,
                    mean_landings: self.a_battle(landings.into()),
                    turns,
                    turns_with_status,
                    uptime_rate: (turns > 0).then(|| turns_with_status as f64 / turns as f64),
                }
            })
        })
    }

    pub fn summons(&self) -> impl Iterator<Item = SummonRow> {
        let summoned = self.presences().filter(|&(member, _)| self.summoner(member).is_some());
        summoned.map(|(member, &Presence { arrived, lost, .. })| SummonRow {
            team: self.team(member),
            id: self.ids[member].clone(),
            arrived,
            lost,
            mean_arrived: self.a_battle(arrived.into()),
            mean_lost: self.a_battle(lost.into()),
        })
    }
}
