//! A design's `[[expect]]` tables.

use super::Design;
use crate::Result;
use crate::diagnostic::{Problem, Problems};
use crate::goal::{Goal, NEEDS_TEAMS, TeamUse};

impl Design {
    pub(crate) fn goals(&self) -> &[Goal] {
        &self.file.expect
    }

    /// What a study has to measure goals on, if its squads play against a fixed team or not.
    pub(crate) fn team_use(&self, is_against: bool) -> TeamUse {
        match (self.has_teams(), is_against) {
            (false, _) => TeamUse::Absent,
            (true, false) => TeamUse::AsWritten,
            (true, true) => TeamUse::OneFixed,
        }
    }

    /// Fails if no study could check some goal. Reading a file doesn't ask this, so that one which
    /// was stored with such a goal still opens.
    pub(crate) fn check_goals(&self) -> Result<()> {
        let mut problems = Problems::default();
        let is_hopeless =
            |goal: &Goal| self.goals().contains(goal) && goal.scope(self.team_use(false)).is_none();
        for (goal, span) in self.origins.goals.iter().filter(|(goal, _)| is_hopeless(goal)) {
            let title = format!(
                "no command could check `{}`, as it is about two teams and the scenario has none",
                goal.metric.key()
            );
            problems.add(Problem::new(title).at(span).help(NEEDS_TEAMS));
        }
        problems.finish()
    }
}
