//! The `track` table: where each super stands, and its endurance, as the rounds close.

use super::{Replay, events};
use crate::battle::Event;
use crate::model::Attribute::Endurance;
use crate::store::{Answer, Cell, Findings, Kind, Rows};

/// A longer battle has rows for every second round, or third, and so on.
const MOST_ROUNDS: u32 = 1000;

impl Replay<'_> {
    pub(crate) const TABLE: &'static str = "track";

    /// Round 0 is the start. A super's last row is the round in which it went down.
    pub(crate) fn answer(&self) -> Answer {
        use Kind::{Int, Real, Text};
        let mut rows = Rows::new(&[
            ("round", Int),
            ("team", Text),
            ("id", Text),
            ("endurance", Int),
            ("x", Real),
            ("y", Real),
            ("z", Real),
        ]);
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
                    let (team, id) =
                        (self.scenario.team_of(member).key(), fighter.hero.id.as_str());
                    let [x, y, z] = events::place(fighter.hero.location).map(Cell::Real);
                    let endurance = Cell::Int(fighter.current[Endurance].into());
                    rows.push(&[
                        Cell::Int(round.into()),
                        team.into(),
                        id.into(),
                        endurance,
                        x,
                        y,
                        z,
                    ]);
                }
                was_standing[member] = fighter.is_standing();
            }
        });
        let findings = Findings { verdict: self.verdict(), ..Findings::about(self.scenario, 1) };
        Answer::new(vec![(Self::TABLE, rows.take())], findings)
    }
}
