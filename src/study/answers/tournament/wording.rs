//! What every kind of tournament says: its caveats, and entrants with their scores.

use crate::Result;
use crate::batch::Simulator;
use crate::config::Design;
use crate::model::{Formation, Rules};
use crate::store::Findings;
use crate::study::answers::inquiry::{NAMED, is_stalemate};
use crate::study::field::{Entry, Field, Played};
use crate::words::{grouped, listing, percent};

const STALEMATE_REMEDY: &str = "let hits do more damage, or raise `rules.max_rounds`";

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
        let matchups = played.outcomes.len();
        let places = (0..matchups).filter(|&place| is_stalemate(played.outcomes[place].standing()));
        Self { places: places.collect(), matchups }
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

/// Adds what a reader must know before trusting the scores.
pub fn add_caveats(
    design: &Design,
    field: &Field,
    played: &Played,
    findings: &mut Findings,
) -> Result<()> {
    let stalemates = Stalemates::of(played);
    if let Some(counted) = stalemates.counted("matchups") {
        let (verdict, caveat) = (&findings.verdict, format!("{counted}: {STALEMATE_REMEDY}."));
        findings.verdict = match stalemates.are_rife() {
            true => format!("{caveat} {verdict}"),
            false => format!("{verdict} {caveat}"),
        };
        let named = stalemates.named(field);
        findings.notes.push(format!("Mostly draws, so a stalemate whatever the score: {named}."));
    }
    add_sampling(field, findings);
    let places_matter =
        |rules: &Rules| rules.formation == Formation::Listed && rules.own.has_space();
    if field.size() > 1 && places_matter(field.check(design)?.rules()) {
        findings.notes.push(
            "Under `formation = \"listed\"`, places follow the names: a squad stands in \
             alphabetical order, so renaming a hero can change its score. `--set \
             rules.formation=shuffled` evens that out."
                .into(),
        );
    }
    Ok(())
}

fn add_sampling(field: &Field, findings: &mut Findings) {
    let count = |count: f64| if count < 1e15 { grouped(count as u64) } else { "countless".into() };
    let (entrants, left_out) = (field.squads().len() as f64, field.heroes_left_out() as f64);
    let possible = if field.size() == 1 { entrants + left_out } else { field.possible_entrants() };
    if entrants < possible || left_out > 0.0 {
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
    findings.sample = if field.is_sampled() {
        let played = count(field.matchups().len() as f64);
        Some(format!("a sample of {played} of the {} matchups", count(field.possible_matchups())))
    } else {
        (left_out > 0.0).then(|| {
            let heroes = field.heroes().len() as f64;
            format!("a sample of {} of the {} heroes", count(heroes), count(heroes + left_out))
        })
    };
    if let Some(sample) = &findings.sample {
        findings.verdict += &format!(" This is from {sample}.");
    }
    if field.is_sampled() {
        findings.notes.push(
            "The intervals allow for the sample. A higher --max-matchups or --max-entrants \
             narrows them."
                .into(),
        );
    }
}

/// For a file with no teams: a warning if some of its duels are stalemates. It plays a few
/// battles, and so holds under any rules.
pub(crate) fn stalemate_warning(design: &Design) -> Option<String> {
    const BATTLES: u64 = 16;
    /// Duels times the round limit: a fraction of a second even if all run to that limit.
    const ROUNDS: usize = 200_000;
    let field_of = |most| {
        let entry = Entry { max_entrants: most, max_matchups: most, ..Entry::default() };
        Field::new(design, &entry, 0).ok()
    };
    let limit = field_of(Some(2))?.check(design).ok()?.rules().max_rounds as usize;
    let field = field_of(Some((ROUNDS / limit).clamp(3, 500)))?;
    let stalemates = Stalemates::of(&field.play(design, 0..BATTLES, &Simulator::new()).ok()?);
    Some(format!(
        "{} ({}); {STALEMATE_REMEDY}",
        stalemates.counted("duels that were tried")?.replace("The one matchup", "the one duel"),
        stalemates.named(&field)
    ))
}
