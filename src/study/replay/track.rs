//! The `track` table: where each super stands, and its endurance, as the rounds close.

use std::collections::BTreeMap;

use super::{Replay, Someone, events};
use crate::engine::reference::Event;
use crate::model::Team;
use crate::store::Answer;
use crate::table::{TrackRow, frame};
use crate::verdicts::Findings;

/// A longer battle has rows for every second round, or third, and so on.
const MOST_ROUNDS: u32 = 1000;

impl Replay<'_> {
    /// Round 0 is the start. A summon's first row is the round in which it arrived, and a super's
    /// last the round in which it went down for good.
    pub(crate) fn answer(&self) -> Answer {
        let mut rows = Vec::new();
        let party = self.scenario.members(Team::A).len();
        let stride = self.rounds.div_ceil(MOST_ROUNDS);
        // Those who have rows to come, and where they are. A summon's seat may be another's by then.
        let mut followed = BTreeMap::new();
        self.watch(|state, event| {
            let mut put = |seat, place| followed.insert(state.seated(seat), place);
            match event {
                Event::Began { fighters } | Event::FightBegan { fighters, .. } => {
                    let is_to_come = |seat| {
                        self.everyone[state.seated(seat)].down_in.is_none_or(|it| it > state.round)
                    };
                    let standing =
                        fighters.iter().enumerate().filter(|&(seat, _)| is_to_come(seat));
                    standing.for_each(|(seat, it)| _ = put(seat, it.location))
                }
                Event::Summoned { deed, fighter: Some(it), .. } => {
                    _ = put(deed.target, it.location)
                }
                Event::Moved { actor, to, .. } => _ = put(actor, to),
                _ => {}
            }
            let (fighters, first) = match event {
                Event::Began { fighters } | Event::RoundEnded { fighters, .. } => (fighters, 0),
                // Monsters have their first rows in the last round of the fight before theirs.
                Event::FightBegan { fight: 1.., fighters } => (fighters, party),
                Event::FightEnded { .. } => return followed.retain(|&number, _| number < party),
                _ => return,
            };
            let round = state.round;
            followed.retain(|&number, &mut place| {
                if number < first {
                    return true;
                }
                let Someone { team, ref id, seat, down_in, .. } = self.everyone[number];
                let is_last = down_in.is_some_and(|it| it <= round) || round == self.rounds;
                if is_last || round % stride == 0 {
                    let health =
                        if state.seated(seat) == number { fighters[seat].health() } else { 0 };
                    let ([x, y, z], id) = (events::place(place), id.clone());
                    rows.push(TrackRow {
                        round: round.into(),
                        team,
                        id,
                        endurance: health.into(),
                        x,
                        y,
                        z,
                    });
                }
                !is_last
            });
        });
        let mut track = frame(rows);
        let health = TrackRow::health_column(self.scenario.health());
        track.1.rename(TrackRow::endurance.name, health.into()).expect("the name is free");
        let findings = Findings { verdict: self.verdict(), ..Findings::about(self.scenario, 1) };
        Answer::new(vec![track], findings)
    }
}
