//! A patch for players who adapt to it: learn, patch, and learn again, until the goals hold under
//! tactics that were learned on the patched game itself.

use super::confirmation::{self, Found, unless_stopped};
use super::plan::{BalancePlan, CasePlan};
use super::search::Point;
use super::steps::Steps;
use crate::model::Team;
use crate::store::{StepValue, short_hash};
use crate::study::coach::{self, Pupils, STYLE};
use crate::{Error, Result};

/// After the last, the patch is only judged.
const MOST_LESSONS: usize = 6;
/// One on the file as it is, one on its patch, and often one more.
const USUAL_LESSONS: u64 = 3;

impl StepValue for String {
    type V2 = Self;

    fn from_v2(stored: Self) -> Self {
        stored
    }
}

impl CasePlan {
    /// Those who play in the coach's style here, if any do.
    fn pupils(&self) -> Option<Pupils<'_>> {
        let roster = self.field.iter().map(Pupils::Roster);
        let teams = Team::BOTH.into_iter().filter(|_| self.counts.battle.is_some());
        roster.chain(teams.map(Pupils::Team)).find(|it| self.design.style(it.team()) == STYLE)
    }
}

impl BalancePlan {
    /// Where the style is learned: the middle one of the cases that play it, such as of ten levels.
    pub(super) fn classroom(&self) -> Option<(&CasePlan, Pupils<'_>)> {
        let all = Vec::from_iter(self.cases.iter().filter_map(|case| Some((case, case.pupils()?))));
        all.get(all.len() / 2).copied()
    }

    /// What is learned for one team would replace the other's tactics too.
    pub(super) fn check_one_team_learns(&self) -> Result<()> {
        let plays_it = |team: Team| {
            self.cases.iter().any(|case| {
                let has_two_styles = case.counts.battle.is_some() || case.entry.against.is_some();
                (team == Team::A || has_two_styles) && case.design.style(team) == STYLE
            })
        };
        if Team::BOTH.into_iter().all(plays_it) {
            return Err(Error::input(format!(
                "both teams play in the style `{STYLE}`, and balance can learn it for only one; \
                 give the team that should not learn a copy of it under another name"
            )));
        }
        Ok(())
    }

    /// With this text for the coach's style.
    fn taught(&self, style: &str) -> Result<Self> {
        let mut plan = Self { design: self.design.defining_styles(style)?, ..self.clone() };
        for case in &mut plan.cases {
            case.design = case.design.defining_styles(style)?;
            if Team::BOTH.iter().any(|&team| case.design.style(team) == STYLE) {
                case.mark += &short_hash(style);
            }
        }
        Ok(plan)
    }

    /// This plan with the best style that the coach finds for a patch. It keeps the one that it has
    /// unless another is better.
    fn after_a_lesson(&self, patch: &Point, lesson: usize, steps: Steps) -> Result<Self> {
        let (case, pupils) = self.classroom().expect("some case is coached");
        let style = steps.take(("lesson", lesson, self.moved(patch)), || {
            let (design, simulator) = (self.patched(case, patch)?, steps.simulator);
            let later = USUAL_LESSONS.saturating_sub(lesson as u64).max(1);
            simulator.expect_only(later * coach::usual_battles(&design, pupils, simulator)?);
            Ok(coach::learn(&design, pupils, simulator)?.toml())
        })?;
        self.taught(&style)
    }
}

/// The patch, and the plan with the style that it was last judged under.
pub fn find(plan: &BalancePlan, steps: Steps) -> Result<(BalancePlan, Found)> {
    let mut studied = plan.unchanged();
    let first = plan.after_a_lesson(&studied, 1, steps.without_limit())?;
    let mut found = confirmation::find(&first, steps, &studied, true)?;
    let (mut plan, before) = (first.clone(), found.before.clone());
    for lesson in 2..=MOST_LESSONS {
        if found.patch.point == studied || !found.patch.is_success() || !found.is_finished {
            break;
        }
        let patch = found.patch.point.clone();
        let next = plan.after_a_lesson(&patch, lesson, steps).and_then(|taught| {
            let found = confirmation::find(&taught, steps, &patch, lesson < MOST_LESSONS)?;
            Ok((taught, found))
        });
        let Some(next) = unless_stopped(next)? else {
            found.is_finished = false;
            break;
        };
        ((plan, found), studied) = (next, patch);
    }
    // No battle confirms a patch against tactics that have not yet been learned on it.
    found.patch.is_fresh &= found.is_finished || found.patch.point == studied;
    found.before = before;
    found.measure_before(&first, steps)?;
    Ok((plan, found))
}
