//! Every hero in one place of the file's battle. All meet the same dice, and are compared in pairs.

use super::one_opponent::{Contenders, at_once};
use super::ranking::Ranking;
use super::steps::{Cut, Steps};
use crate::batch::paired::{Change, Versions};
use crate::error::option;
use crate::model::{Scenario, Team};
use crate::setting::Design;
use crate::stats::{Joint, Outcomes, sorted_set};
use crate::study::answers::inquiry;
use crate::study::field::{Field, Played, Totals};
use crate::table::{SlotRow, frame};
use crate::value::Value;
use crate::verdicts::{Caveat, Findings, NAMED};
use crate::words::listing;
use crate::{Error, Result};

/// About this many battles make a step, with no more than this many versions.
const STEP: u64 = 1 << 17;
const MOST_IN_A_STEP: usize = 64;

pub struct Slot {
    /// `teams.a.ID`.
    path: String,
    team: Team,
    incumbent: Value,
    pub scenario: Scenario,
    /// The first is the battle as written.
    versions: Versions,
    /// Each entrant's version.
    places: Vec<usize>,
}

impl Slot {
    pub fn new(design: &Design, path: &str, field: &Field) -> Result<Self> {
        let scenario = design.scenario()?;
        let team = team_of(path, &scenario)?;
        let hero_path = design.path(&format!("{path}.hero"))?;
        let incumbent = design.get(&hero_path).expect("every member has a hero");
        let mut versions = Versions::default();
        versions.add(scenario.clone());
        let place =
            |hero| Ok(versions.add(design.with(&hero_path, &Value::Text(hero))?.scenario()?));
        let places = field.heroes().iter().cloned().map(place).collect::<Result<_>>()?;
        Ok(Self { path: path.to_owned(), team, incumbent, scenario, versions, places })
    }

    pub fn battle_of(&self, entrant: usize) -> &Scenario {
        self.versions.get(self.places[entrant])
    }

    /// Each hero's totals, and each version's change from the battle as written.
    pub fn play(&self, steps: &Steps) -> Result<(Played, Vec<Change>)> {
        let all = Vec::from_iter(0..self.versions.count() as usize);
        let changes = self.changes("slot", 0, &all, steps)?;
        let totals = |&version: &usize| Totals {
            outcomes: self.outcomes(&changes[version]),
            ..Totals::default()
        };
        Ok((Vec::from_iter(self.places.iter().map(totals)).into(), changes))
    }

    /// From the version `old` to each of the `new` ones.
    fn changes(&self, name: &str, old: usize, new: &[usize], steps: &Steps) -> Result<Vec<Change>> {
        let together = new.len().clamp(1, MOST_IN_A_STEP);
        let cut = Cut { matchups: together, battles: STEP / together as u64 };
        let joints: Vec<Joint> = steps.total(name, new.len(), cut, |group, battles| {
            steps.simulator.changes_from(&self.versions, old, &new[group], battles)
        })?;
        Ok(joints
            .into_iter()
            .zip(new)
            .map(|(joint, &new)| Change { joint, alike: new == old })
            .collect())
    }

    /// The results of the slot's own team in the new version.
    fn outcomes(&self, change: &Change) -> Outcomes {
        let outcomes = change.joint.changed();
        if self.team == Team::A { outcomes } else { outcomes.reversed() }
    }

    pub(super) fn rank(
        &self,
        design: &Design,
        field: &Field,
        tolerance: f64,
        (played, changes): (&Played, &[Change]),
        steps: &Steps,
        findings: &mut Findings,
    ) -> Result<Ranking> {
        let mut contenders = Contenders::new(field, played);
        self.pair_with_best(&mut contenders, field, tolerance, steps)?;
        let [team, opponent] = [self.team, self.team.other()].map(|t| self.scenario.team_name(t));
        let incumbent = (&*self.incumbent.to_string(), self.outcomes(&changes[0]));
        let verdict = contenders.ranked().in_slot(&self.path, team, incumbent);
        *findings = inquiry::findings(design, &self.scenario, steps.battles, verdict);
        findings.warnings.extend(overrides_warning(design, &self.path));
        let matchups = contenders.0.iter().map(|one| SlotRow {
            entrant: one.name.clone(),
            opponent: opponent.to_owned(),
            score: one.score,
            draw_rate: one.outcomes.draw_rate(),
            battles: steps.battles,
            change: changes[self.places[one.entrant]].for_team(self.team),
        });
        let mut ranking = contenders.ranking(frame(matchups), tolerance, false);
        ranking.notes.extend(field.entry_notes());
        Ok(ranking)
    }

    /// Who is best isn't known beforehand, so those that are close are played again beside it.
    fn pair_with_best(
        &self,
        Contenders(contenders): &mut Contenders,
        field: &Field,
        tolerance: f64,
        steps: &Steps,
    ) -> Result<()> {
        let (best, lead) = (self.places[contenders[0].entrant], contenders[0].outcomes);
        let close =
            contenders.iter().filter(|one| !one.is_dominated(tolerance) && one.outcomes != lead);
        let close = sorted_set(close.map(|one| self.places[one.entrant]));
        let (changes, at_once) = (self.changes("best", best, &close, steps)?, at_once(field));
        for one in contenders {
            if let Ok(place) = close.binary_search(&self.places[one.entrant]) {
                one.behind = changes[place].for_team_at(self.team.other(), at_once);
            }
        }
        Ok(())
    }
}

pub fn team_of(slot: &str, scenario: &Scenario) -> Result<Team> {
    let member = |place: usize| match (scenario.team_of(place), &scenario.supers()[place].id) {
        (Team::B, id) if scenario.is_dungeon() => format!("fights.{id}"),
        (team, id) => format!("teams.{}.{id}", team.key()),
    };
    match slot.splitn(3, '.').collect::<Vec<_>>()[..] {
        ["teams", "a", _] => Ok(Team::A),
        ["teams", "b", _] | ["fights", _, _] => Ok(Team::B),
        _ => Err(Error::input(format!(
            "{} must name a member, not `{slot}`; the members are {}",
            option("slot"),
            listing((0..scenario.supers().len()).map(member), 2 * NAMED)
        ))),
    }
}

fn overrides_warning(design: &Design, slot: &str) -> Option<String> {
    let hero = design.path(&format!("{slot}.hero")).ok()?;
    let (settings, start) = (design.settings(), hero.text().strip_suffix("hero")?.to_owned());
    let keys = settings.iter().filter_map(|(path, _)| path.text().strip_prefix(&start));
    let keys =
        Vec::from_iter(keys.filter(|key| !["hero", "id"].contains(key) && !key.starts_with("at.")));
    (!keys.is_empty()).then(|| Caveat::SlotOverrides { slot, keys }.to_string())
}
