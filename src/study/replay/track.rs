//! The `track` table: where each super stands, and its endurance, as the rounds close.

use super::{Replay, events};
use crate::engine::reference::Event;
use crate::store::Answer;
use crate::table::{TrackRow, frame};
use crate::verdicts::Findings;

/// A longer battle has rows for every second round, or third, and so on.
const MOST_ROUNDS: u32 = 1000;

impl Replay<'_> {
    /// Round 0 is the start. A super's last row is the round in which it went down.
    pub(crate) fn answer(&self) -> Answer {
        let mut rows = Vec::new();
        let stride = self.rounds.div_ceil(MOST_ROUNDS);
        let mut was_standing = vec![true; self.scenario.supers().len()];
        self.watch(|event| {
            let (round, fighters) = match event {
                Event::Began { fighters } => (0, fighters),
                Event::RoundEnded { round, fighters } => (round, fighters),
                _ => return,
            };
            let is_kept = round % stride == 0 || round == self.rounds;
            for (member, fighter) in fighters.iter().enumerate() {
                if was_standing[member] && (is_kept || !fighter.is_standing()) {
                    let [x, y, z] = events::place(fighter.location);
                    rows.push(TrackRow {
                        round: round.into(),
                        team: self.scenario.team_of(member),
                        id: self.scenario.supers()[member].id.clone(),
                        endurance: fighter.health().into(),
                        x,
                        y,
                        z,
                    });
                }
                was_standing[member] = fighter.is_standing();
            }
        });
        let mut track = frame(rows);
        let health = TrackRow::health_column(self.scenario.health());
        track.1.rename(TrackRow::endurance.name, health.into()).expect("the name is free");
        let findings = Findings { verdict: self.verdict(), ..Findings::about(self.scenario, 1) };
        Answer::new(vec![track], findings)
    }
}
