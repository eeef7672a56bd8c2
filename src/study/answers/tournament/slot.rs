//! Every hero in one place of the file's battle.

use super::standings::{self, Entry, Matchup};
use super::{Field, Tournament};
use crate::batch::Simulator;
use crate::batch::paired::Versions;
use crate::config::{Design, Value};
use crate::error::option;
use crate::model::{Scenario, Team};
use crate::stats::{FAIR_BAND, Standing, rating_against_one};
use crate::store::Answer;
use crate::study::answers::inquiry::{self, NAMED};
use crate::table::{CycleRow, MatchupRow, SlotRow, frame};
use crate::words::{listing, percent};
use crate::{Error, Result};

pub(crate) struct Slot {
    /// `teams.a.ID`.
    path: String,
    team: Team,
    incumbent: Value,
    scenario: Scenario,
    /// The first is the battle as written.
    versions: Versions,
    /// Each entrant's version.
    places: Vec<usize>,
}

impl Slot {
    pub fn new(
        Tournament { design, battles, .. }: &Tournament,
        path: &str,
        field: &Field,
    ) -> Result<Self> {
        let scenario = design.scenario()?;
        let team = team_of(path, &scenario)?;
        let hero_path = design.path(&format!("{path}.hero"))?;
        let incumbent = design.get(&hero_path).expect("every member has a hero");
        let mut versions = Versions::default();
        versions.add(scenario.clone());
        let place =
            |hero| Ok(versions.add(design.with(&hero_path, &Value::Text(hero))?.scenario()?));
        let places = field.names().into_iter().map(place).collect::<Result<_>>()?;
        inquiry::check_work(*battles, versions.count(), scenario.supers().len())?;
        Ok(Self { path: path.to_owned(), team, incumbent, scenario, versions, places })
    }

    pub fn play(
        &self,
        tournament: &Tournament,
        field: &Field,
        simulator: &Simulator,
    ) -> Result<Answer> {
        let Tournament { design, battles, tolerance, .. } = tournament;
        let (names, places, count) = (field.names(), &self.places, self.versions.count() as usize);
        simulator.expect(count as u64 * battles);
        // Who is best isn't known beforehand, so every pair is compared.
        let pairs: Vec<_> =
            (0..count).flat_map(|old| (0..count).map(move |new| [old, new])).collect();
        let changes = simulator.changes(&self.versions, &pairs, *battles)?;
        let gain = |old: usize, new: usize| changes[old * count + new].for_team(self.team);
        let standing = |version: usize| match changes[version].joint.changed() {
            standing if self.team == Team::A => standing,
            standing => standing.reversed(),
        };

        let order = standings::ranking(&places.iter().copied().map(standing).collect::<Vec<_>>());
        let behind_best = |hero: usize| gain(places[hero], places[order[0]]);
        let leaders = order.iter().filter(|&&hero| behind_best(hero).contains(0.0)).count();
        let entry = |&hero: &usize| {
            let (behind, standing) = (behind_best(hero), standing(places[hero]));
            let is_dominated = behind.low > 0.0 && behind.estimate > *tolerance;
            Entry {
                name: &names[hero],
                rating: rating_against_one(standing),
                standing,
                nash_share: f64::from(behind.contains(0.0)) / leaders as f64,
                dominated_by: is_dominated.then_some(&*names[order[0]]),
            }
        };
        let entries: Vec<_> = order.iter().map(entry).collect();
        let opponent = self.scenario.team_name(self.team.other());
        let matchups = entries.iter().map(|&Entry { name, standing, .. }| Matchup {
            entrant: name,
            opponent,
            standing,
        });
        let matchups: Vec<_> = matchups.collect();

        let verdict = self.verdict(&entries, standing(0));
        let mut findings = inquiry::findings(design, &self.scenario, *battles, verdict);
        findings.notes = notes(&entries);
        findings.notes.extend(standings::stalemate_note(matchups.iter()));
        findings.warnings.extend(overrides_warning(design, &self.path));
        let rows = matchups.iter().zip(&order).map(|(matchup, &hero)| {
            let MatchupRow { entrant, opponent, score, draw_rate, battles } = matchup.row();
            SlotRow { entrant, opponent, score, draw_rate, battles, change: gain(0, places[hero]) }
        });
        let tables =
            vec![frame(rows), frame(entries.iter().map(Entry::row)), frame::<CycleRow>([])];
        Ok(Answer::new(tables, findings))
    }

    fn verdict(&self, entries: &[Entry], as_written: Standing) -> String {
        let (best, worst) = (&entries[0], &entries[entries.len() - 1]);
        let (path, team) = (&self.path, self.scenario.team_name(self.team));
        let [most, least] = [best, worst].map(|entry| percent(entry.score()));
        let ranking = if most == least {
            format!("every hero gives {team} a score of {most}")
        } else {
            format!(
                "{} does best for {team}, with a score of {most}, and {} worst, with {least}",
                best.name, worst.name
            )
        };
        let score = inquiry::score_with_draws(as_written);
        format!(
            "In the place of {path}, {ranking}. As written, with {}, it is {score}.",
            self.incumbent
        )
    }
}

fn team_of(slot: &str, scenario: &Scenario) -> Result<Team> {
    let member = |place: usize| {
        format!("teams.{}.{}", scenario.team_of(place).key(), scenario.supers()[place].id)
    };
    match slot.split('.').collect::<Vec<_>>()[..] {
        ["teams", "a", _] => Ok(Team::A),
        ["teams", "b", _] => Ok(Team::B),
        _ => Err(Error::input(format!(
            "{slot_option} must name a member, not `{slot}`; the members are {}",
            listing((0..scenario.supers().len()).map(member), 2 * NAMED),
            slot_option = option("slot")
        ))),
    }
}

fn notes(entries: &[Entry]) -> Vec<String> {
    let fair = entries
        .iter()
        .filter(|e| FAIR_BAND.contains(&e.score()) && !inquiry::is_stalemate(e.standing));
    let mut notes = vec![match listing(fair.map(Entry::with_score), NAMED) {
        none if none.is_empty() => "No hero makes it a fair fight (45% to 55%).".into(),
        fair => format!("It is a fair fight (45% to 55%) with {fair}."),
    }];
    let level = entries[1..].iter().filter(|entry| entry.dominated_by.is_none());
    let level = listing(level.map(Entry::with_score), NAMED);
    notes.extend((!level.is_empty()).then(|| format!("About as good as the best: {level}.")));
    notes.push("There are no counter cycles, as every hero meets the same opponents.".into());
    notes
}

/// What the member overrides stays with the place, and so hides part of each hero.
fn overrides_warning(design: &Design, slot: &str) -> Option<String> {
    let (settings, start) = (design.settings(), format!("{slot}."));
    let keys = settings.iter().filter_map(|(path, _)| path.text().strip_prefix(&start));
    let keys =
        listing(keys.filter(|key| !["hero", "id"].contains(key) && !key.starts_with("at.")), NAMED);
    (!keys.is_empty()).then(|| format!("{slot} overrides {keys}, for every hero that is tried there; remove that to try the heroes as they are"))
}
