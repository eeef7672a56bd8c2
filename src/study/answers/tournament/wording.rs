//! What every kind of tournament says: its caveats, and entrants with their scores.

use super::slot::Slot;
use crate::Result;
use crate::batch::Simulator;
use crate::engine::tally::Detail;
use crate::model::{Formation, Scenario, Team};
use crate::setting::Design;
use crate::store::Findings;
use crate::study::answers::inquiry::{NAMED, is_stalemate};
use crate::study::field::{Entry, Field, Played, count_squads};
use crate::verdicts::draws::DrawCause;
use crate::words::{grouped, listing, percent, quoted};

/// Enough to see whether a matchup is a stalemate, and why.
const FEW_BATTLES: u64 = 16;
const FEW_MATCHUPS: usize = 16;

/// Places from the greatest value to the least.
pub fn ranked(values: impl Iterator<Item = f64>) -> Vec<usize> {
    let values: Vec<_> = values.collect();
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&one, &other| values[other].total_cmp(&values[one]));
    order
}

/// `titan (61.2%)`.
pub fn scored(name: &str, score: f64) -> String {
    format!("{name} ({})", percent(score))
}

/// The matchups that are mostly draws, as places in the field's list.
pub struct Stalemates {
    places: Vec<usize>,
    matchups: usize,
}

impl Stalemates {
    pub fn of(played: &Played) -> Self {
        let matchups = played.totals.len();
        let places = (0..matchups).filter(|&place| is_stalemate(played.totals[place].outcomes));
        Self { places: places.collect(), matchups }
    }

    /// A matchup's totals don't say how its draws ended, so a few battles of some are played to see.
    fn cause(
        &self,
        battle_of: impl Fn(usize) -> Result<Scenario>,
        simulator: &Simulator,
    ) -> Result<DrawCause> {
        let play = |&place: &usize| {
            let scenario = battle_of(place)?;
            let tally = simulator.play(scenario.compiled(), 0..FEW_BATTLES, Detail::default())?;
            Ok((tally, scenario.rules().max_rounds as u32))
        };
        let some = self.places.iter().step_by(self.places.len().div_ceil(FEW_MATCHUPS));
        let tallies = some.map(play).collect::<Result<Vec<_>>>()?;
        Ok(DrawCause::of(tallies.iter().map(|(tally, max_rounds)| (tally, *max_rounds))))
    }

    /// Whether they make up so much of the scores that no hero should be named for its score.
    pub fn are_rife(&self) -> bool {
        4 * self.places.len() >= self.matchups
    }

    /// Such as `10 of the 15 matchups are stalemates`, if there are any.
    pub fn counted(&self, matchups: &str) -> Option<String> {
        match [self.places.len(), self.matchups].map(|count| grouped(count as u64)) {
            _ if self.places.is_empty() => None,
            _ if self.matchups == 1 => Some("The one matchup is a stalemate".into()),
            [one, all] if one == "1" => Some(format!("1 of the {all} {matchups} is a stalemate")),
            [some, all] => Some(format!("{some} of the {all} {matchups} are stalemates")),
        }
    }

    pub fn named(&self, field: &Field) -> String {
        let name = |&place: &usize| match field.matchups()[place] {
            matchup if let Some(opponent) = matchup.opponent => {
                format!("{} against {}", field.name(matchup.entrant), field.name(opponent))
            }
            matchup => field.name(matchup.entrant),
        };
        listing(self.places.iter().map(name), NAMED / 2)
    }
}

/// The headline, if no battle could tell the heroes apart.
pub fn all_alike(design: &Design, field: &Field) -> Option<String> {
    let unread = design.unread_differences(field.heroes())?;
    let why = match listing(unread.into_iter().map(quoted), NAMED) {
        none if none.is_empty() => "they have the same scores, powers and equipment".into(),
        keys => format!("no formula reads {keys}"),
    };
    let count = grouped(field.heroes().len() as u64);
    Some(format!("The rules read nothing in which the {count} heroes differ: {why}."))
}

/// Adds what a reader must know before trusting the scores.
pub fn add_caveats(
    design: &Design,
    (field, slot): (&Field, Option<&Slot>),
    played: &Played,
    simulator: &Simulator,
    findings: &mut Findings,
) -> Result<()> {
    let (stalemates, scenario) = (Stalemates::of(played), field.check(design)?);
    let rules = scenario.rules();
    if let Some(counted) = stalemates.counted("matchups") {
        let battle_of = |place| match slot {
            Some(slot) => Ok(slot.battle_of(place).clone()),
            None => battle_of(design, field, place),
        };
        let advice = stalemates.cause(battle_of, simulator)?.advice();
        let (verdict, caveat) = (&findings.verdict, format!("{counted}: {advice}."));
        findings.verdict = match stalemates.are_rife() {
            true => format!("{caveat} {verdict}"),
            false => format!("{verdict} {caveat}"),
        };
        let named = stalemates.named(field);
        findings.notes.push(format!("Mostly draws, so a stalemate whatever the score: {named}."));
    }
    add_sampling(field, findings);
    if field.size() > 1 && rules.formation == Formation::Listed && rules.own.has_space() {
        findings.notes.push(
            "Under `formation = \"listed\"`, places follow the names: a squad stands in \
             alphabetical order, so renaming a hero can change its score. `--set \
             rules.formation=shuffled` evens that out."
                .into(),
        );
    }
    Ok(())
}

fn battle_of(design: &Design, field: &Field, matchup: usize) -> Result<Scenario> {
    field.scenario(design, field.matchups()[matchup], field.against().map_or(Team::A, Team::other))
}

fn add_sampling(field: &Field, findings: &mut Findings) {
    let count = |count: f64| if count < 1e15 { grouped(count as u64) } else { "countless".into() };
    let (entrants, left_out) = (field.squads().len() as f64, field.heroes_left_out() as f64);
    let heroes = field.heroes().len() + field.heroes_left_out();
    let possible = count_squads(heroes, field.size()).map_or(f64::INFINITY, |count| count as f64);
    if entrants < possible {
        let unranked = match field.heroes_left_out() {
            0 => String::new(),
            _ => format!(", and leave {} of the heroes unranked and unchecked", count(left_out)),
        };
        findings.warnings.push(format!(
            "only {} of the {} possible entrants play, drawn at random{unranked}; another --seed \
             draws others",
            count(entrants),
            count(possible)
        ));
    }
    let sample = |played: usize, all: f64, what| {
        format!("a sample of {} of the {} {what}", count(played as f64), count(all))
    };
    findings.sample = match field.heroes().len() {
        ranked if ranked < heroes => Some(sample(ranked, heroes as f64, "heroes")),
        _ if !field.is_sampled() => None,
        _ => Some(sample(field.matchups().len(), field.possible_matchups(), "matchups")),
    };
    if let Some(sample) = &findings.sample {
        findings.verdict += &format!(" This is from {sample}.");
    }
    if field.is_sampled() {
        findings.notes.push(
            "The intervals allow for the sample. A larger one narrows them: see --max-matchups \
             and --max-entrants."
                .into(),
        );
    }
}

/// For a file with no teams: a warning if some of its duels are stalemates. It plays a few
/// battles, and so holds under any rules.
pub(crate) fn stalemate_warning(design: &Design) -> Option<String> {
    /// Duels times the round limit: a fraction of a second even if all run to that limit.
    const ROUNDS: usize = 200_000;
    let field_of = |most| {
        let entry = Entry { max_entrants: most, max_matchups: most, ..Entry::default() };
        Field::new(design, &entry, 0).ok()
    };
    let rules = field_of(Some(2))?.check(design).ok()?.rules().clone();
    let field = field_of(Some((ROUNDS / rules.max_rounds as usize).clamp(3, 500)))?;
    let simulator = Simulator::new();
    let stalemates = Stalemates::of(&field.play(design, 0..FEW_BATTLES, &simulator).ok()?);
    Some(format!(
        "{} ({}); {}",
        stalemates.counted("duels that were tried")?.replace("The one matchup", "the one duel"),
        stalemates.named(&field),
        stalemates.cause(|place| battle_of(design, &field, place), &simulator).ok()?.advice()
    ))
}
