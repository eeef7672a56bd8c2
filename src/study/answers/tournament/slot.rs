//! Every hero in one place of the file's battle.

use std::collections::HashMap;

use super::standings::{self, Entry, Matchup};
use super::{Field, Tournament};
use crate::batch::Simulator;
use crate::batch::paired::Versions;
use crate::config::{Design, Value};
use crate::model::Team;
use crate::results::Results;
use crate::stats::words::{listing, percent};
use crate::stats::{FAIR_BAND, rating_against_one};
use crate::study::answers::inquiry::{self, NAMED};
use crate::{Error, Result};

pub fn play(
    tournament: &Tournament,
    slot: &str,
    field: &Field,
    simulator: &Simulator,
) -> Result<Results> {
    let Tournament { design, battles, tolerance, .. } = tournament;
    let (scenario, names, path) = (design.scenario()?, field.names(), format!("{slot}.hero"));
    let team = match slot.split('.').collect::<Vec<_>>()[..] {
        ["teams", "a", _] => Team::A,
        ["teams", "b", _] => Team::B,
        _ => {
            let member = |place: usize| {
                format!("teams.{}.{}", scenario.team_of(place).key(), scenario.supers()[place].id)
            };
            let members = listing((0..scenario.supers().len()).map(member), 2 * NAMED);
            return Err(Error::input(format!(
                "--slot must name a member, not `{slot}`; the members are {members}"
            )));
        }
    };
    let incumbent = design.value_at(&path)?;

    let mut versions = Versions::default();
    let as_written = versions.add(scenario.clone());
    let mut places = Vec::new();
    for name in &names {
        places
            .push(versions.add(design.overriding(&path, &Value::Text(name.clone()))?.scenario()?));
    }
    let count = versions.count() as usize;
    inquiry::check_work(*battles, versions.count(), scenario.supers().len())?;
    simulator.expect(versions.count() * battles);
    // Who is best isn't known beforehand, so every pair is compared.
    let pairs: Vec<_> = (0..count).flat_map(|old| (0..count).map(move |new| [old, new])).collect();
    let changes = simulator.changes(&versions, &pairs, *battles)?;
    let gain = |old: usize, new: usize| changes[old * count + new].for_team(team);
    let standing = |place: usize| match changes[place].joint.changed() {
        standing if team == Team::A => standing,
        standing => standing.reversed(),
    };

    let order =
        standings::ranking(&places.iter().map(|&place| standing(place)).collect::<Vec<_>>());
    let behind_best = |hero: usize| gain(places[hero], places[order[0]]);
    let leaders = order.iter().filter(|&&hero| behind_best(hero).contains(0.0)).count();
    let entry = |&hero: &usize| {
        let (behind, standing) = (behind_best(hero), standing(places[hero]));
        Entry {
            name: &names[hero],
            rating: rating_against_one(standing),
            standing,
            nash_share: f64::from(behind.contains(0.0)) / leaders as f64,
            dominated_by: (behind.low > 0.0 && behind.estimate > *tolerance)
                .then_some(&*names[order[0]]),
        }
    };
    let entries: Vec<_> = order.iter().map(entry).collect();
    let opponent = scenario.team_name(team.other());
    let matchups: Vec<_> = entries
        .iter()
        .map(|entry| Matchup { entrant: entry.name, opponent, standing: entry.standing })
        .collect();

    let (best, worst) = (&entries[0], &entries[entries.len() - 1]);
    let verdict = format!(
        "In the place of {slot}, {} does best for {}, with a score of {}, and {} worst, with {}; \
         as written, with {incumbent}, it is {}.",
        best.name,
        scenario.team_name(team),
        percent(best.score()),
        worst.name,
        percent(worst.score()),
        percent(standing(as_written).score().estimate)
    );
    let mut findings = inquiry::findings(design, &scenario, *battles, verdict);
    findings.notes = notes(&entries);
    findings.notes.extend(standings::stalemate_note(matchups.iter()));
    findings.warnings.extend(overrides_warning(design, slot));
    let place_of: HashMap<_, _> =
        names.iter().map(String::as_str).zip(places.iter().copied()).collect();
    let matchups = standings::matchup_columns(&matchups)
        .with_interval("change", |matchup| gain(as_written, place_of[matchup.entrant]));
    let tables = vec![
        ("matchups", matchups.finish()),
        ("ratings", standings::ratings_table(&entries)),
        ("cycles", standings::cycles_table(&[])),
    ];
    Ok(Results { tables, findings })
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
    let keys = settings.iter().filter_map(|(path, _)| path.strip_prefix(&start));
    let keys =
        listing(keys.filter(|key| !["hero", "id"].contains(key) && !key.starts_with("at.")), NAMED);
    (!keys.is_empty()).then(|| format!("{slot} overrides {keys}, for every hero that is tried there; remove that to try the heroes as they are"))
}
