//! What every kind of tournament says: its caveats, and entrants with their scores.

use crate::Result;
use crate::batch::Simulator;
use crate::model::{Formation, Rules};
use crate::setting::Design;
use crate::store::Findings;
use crate::study::answers::inquiry::{NAMED, is_stalemate};
use crate::study::field::{Entry, Field, Played, Totals, count_squads};
use crate::words::{grouped, listing, percent};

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
    /// Of their battles. It is 0 in a slot, which counts no rounds.
    mean_rounds: f64,
}

impl Stalemates {
    pub fn of(played: &Played) -> Self {
        let matchups = played.totals.len();
        let places = (0..matchups).filter(|&place| is_stalemate(played.totals[place].outcomes));
        let places: Vec<_> = places.collect();
        let all = places.iter().fold(Totals::default(), |all, &place| all + played.totals[place]);
        let mean_rounds = all.rounds as f64 / all.outcomes.battles() as f64;
        Self { places, matchups, mean_rounds }
    }

    /// Battles that end long before the round limit are drawn by both sides falling together.
    fn remedy(&self, rules: &Rules) -> &'static str {
        if (1.0..f64::from(rules.max_rounds) / 4.0).contains(&self.mean_rounds) {
            "both sides go down together, so see `rules.deaths` and what hurts both at once"
        } else {
            "let hits do more damage, or raise `rules.max_rounds`"
        }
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
    let (stalemates, scenario) = (Stalemates::of(played), field.check(design)?);
    let rules = scenario.rules();
    if let Some(counted) = stalemates.counted("matchups") {
        let (verdict, caveat) =
            (&findings.verdict, format!("{counted}: {}.", stalemates.remedy(rules)));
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
    const BATTLES: u64 = 16;
    /// Duels times the round limit: a fraction of a second even if all run to that limit.
    const ROUNDS: usize = 200_000;
    let field_of = |most| {
        let entry = Entry { max_entrants: most, max_matchups: most, ..Entry::default() };
        Field::new(design, &entry, 0).ok()
    };
    let rules = field_of(Some(2))?.check(design).ok()?.rules().clone();
    let field = field_of(Some((ROUNDS / rules.max_rounds as usize).clamp(3, 500)))?;
    let stalemates = Stalemates::of(&field.play(design, 0..BATTLES, &Simulator::new()).ok()?);
    Some(format!(
        "{} ({}); {}",
        stalemates.counted("duels that were tried")?.replace("The one matchup", "the one duel"),
        stalemates.named(&field),
        stalemates.remedy(&rules)
    ))
}
