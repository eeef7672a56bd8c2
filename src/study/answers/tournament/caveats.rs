//! What limits every kind of tournament: its stalemates, its runaways, and its sample.

use super::steps::{FRESH, Steps};
use crate::Result;
use crate::batch::Simulator;
use crate::engine::tally::{Detail, Runaway};
use crate::model::{Scenario, Team};
use crate::setting::Design;
use crate::stats::Sorting;
use crate::study::field::{Cast, Entry, FEWEST_BATTLES, Field, Matchup, Played};
use crate::verdicts::tournament::{Sample, Stalemates};
use crate::verdicts::{DrawCause, Findings, cut_short, is_stalemate};

/// Enough to see whether a matchup is a stalemate, and why.
const FEW_BATTLES: u64 = 16;
const FEW_MATCHUPS: usize = 16;
const BATTLES_FOR_A_RUNAWAY: u64 = 200;

/// Of those that too few battles make look like stalemates, so many are played again.
const MOST_SUSPECTS: usize = 100;

/// The matchups that are stalemates.
pub struct Drawn {
    /// In the field's list of matchups.
    places: Vec<usize>,
    /// How many there are, if these are only a sample of them.
    about: Option<usize>,
    matchups: usize,
}

impl Drawn {
    pub fn of(played: &Played) -> Self {
        let matchups = played.totals.len();
        let places = (0..matchups).filter(|&place| is_stalemate(played.totals[place].outcomes));
        Self { places: places.collect(), about: None, matchups }
    }

    /// A draw or two make no stalemate, so these are played again.
    pub fn confirmed(self, field: &Field, cast: &Cast, steps: &Steps) -> Result<Self> {
        let stride = self.places.len().div_ceil(MOST_SUSPECTS).max(1);
        let mut places = Vec::from_iter(self.places.iter().copied().step_by(stride));
        let suspects = Vec::from_iter(places.iter().map(|&place| field.matchups()[place]));
        let battles = 3 * FRESH..3 * FRESH + FEWEST_BATTLES;
        let mut again = steps.play_some("stalemates", field, cast, &suspects, battles)?.into_iter();
        places.retain(|_| again.next().is_some_and(|totals| is_stalemate(totals.outcomes)));
        let about = (stride > 1).then(|| self.places.len() * places.len() / suspects.len());
        Ok(Self { places, about, ..self })
    }

    /// Whether they make up so much of the scores that no hero should be named for its score.
    pub fn are_rife(&self) -> bool {
        4 * self.about.unwrap_or(self.places.len()) >= self.matchups
    }
}

fn stalemates(
    field: &Field,
    battle_of: impl Fn(usize) -> Result<Scenario>,
    drawn: &Drawn,
    simulator: &Simulator,
) -> Result<Option<Stalemates>> {
    let places = &drawn.places;
    if places.is_empty() {
        return Ok(None);
    }
    // A matchup's totals don't say how its draws ended, so a few battles of some are played to see.
    let play = |&place: &usize| {
        let scenario = battle_of(place)?;
        let tally = simulator.play(scenario.compiled(), 0..FEW_BATTLES, Detail::default())?;
        let laws = scenario.compiled().laws();
        Ok((tally, laws.timeout.is_none().then_some(laws.max_rounds)))
    };
    let some = places.iter().step_by(places.len().div_ceil(FEW_MATCHUPS));
    let tallies = some.map(play).collect::<Result<Vec<_>>>()?;
    let matchups = places.iter().map(|&place| field.matchups()[place]);
    let name = |entrant| field.name(entrant);
    Ok(Some(Stalemates {
        between: matchups.map(|it| (name(it.entrant), it.opponent.map(name))).collect(),
        about: drawn.about,
        matchups: drawn.matchups,
        are_rife: drawn.are_rife(),
        cause: DrawCause::of(tallies.iter().map(|(tally, max_rounds)| (tally, *max_rounds))),
    }))
}

/// Says what loops, if any of the most drawn matchups is seen to run away.
fn runaway(
    field: &Field,
    battle_of: impl Fn(usize) -> Result<Scenario>,
    played: &Played,
    simulator: &Simulator,
) -> Result<Option<String>> {
    let draws = |&place: &usize| played.totals[place].outcomes.draws;
    let mut places = Vec::from_iter((0..played.totals.len()).filter(|place| draws(place) > 0));
    places.sort_on(|place| std::cmp::Reverse(draws(place)));
    for place in places.into_iter().take(FEW_MATCHUPS) {
        let scenario = battle_of(place)?;
        if !scenario.compiled().laws().is_eventful {
            continue;
        }
        let battles =
            0..played.totals[place].outcomes.battles().clamp(FEW_BATTLES, BATTLES_FOR_A_RUNAWAY);
        let found = simulator.play(scenario.compiled(), battles, Detail::default())?.runaways;
        if found.count > 0 {
            let Matchup { entrant, opponent } = field.matchups()[place];
            let names =
                Vec::from_iter([entrant].into_iter().chain(opponent).map(|it| field.name(it)));
            let example = Runaway::of(&scenario, simulator.seed(), found.first);
            return Ok(Some(cut_short::runaway_matchup(&names.join(" against "), &example)));
        }
    }
    Ok(None)
}

/// Adds what a reader must know before trusting the scores. `battle_of` gives a matchup's.
pub fn add_caveats(
    field: &Field,
    battle_of: impl Fn(usize) -> Result<Scenario>,
    (played, drawn): (&Played, &Drawn),
    simulator: &Simulator,
    findings: &mut Findings,
) -> Result<()> {
    if let Some(stalemates) = stalemates(field, &battle_of, drawn, simulator)? {
        stalemates.tell(findings);
    }
    findings.notes.extend(runaway(field, battle_of, played, simulator)?);
    findings.notes.extend(field.summons_note());
    sample(field).tell(findings);
    Ok(())
}

pub fn battle_of(design: &Design, field: &Field, matchup: usize) -> Result<Scenario> {
    field.scenario(design, field.matchups()[matchup], field.against().map_or(Team::A, Team::other))
}

fn sample(field: &Field) -> Sample {
    let heroes = field.heroes().len() + field.heroes_left_out();

    Sample {
        heroes: [field.heroes().len() as f64, heroes as f64],
        entrants: [field.squads().len() as f64, field.possible_squads()],
        matchups: [field.matchups().len() as f64, field.possible_matchups()],
    }
}

/// For a file with no teams: a warning if some of its duels are stalemates. It plays a few
/// battles, and so holds under any rules.
pub(crate) fn stalemate_warning(design: &Design) -> Option<String> {
    /// Duels times the round limit: a fraction of a second even if all run to that limit.
    const ROUNDS: usize = 200_000;
    let field_of = |most| {
        let entry = Entry { max_entrants: most, max_matchups: most, ..Entry::default() };
        Field::new(design, &entry.singly(), 0).ok()
    };
    let rules = field_of(Some(2))?.check(design).ok()?.rules().clone();
    let field = field_of(Some((ROUNDS / rules.max_rounds as usize).clamp(3, 500)))?;
    let simulator = Simulator::new();
    let played = field.play(design, 0..FEW_BATTLES, &simulator).ok()?;
    Some(
        stalemates(&field, |it| battle_of(design, &field, it), &Drawn::of(&played), &simulator)
            .ok()??
            .warning(),
    )
}
