//! Entrants that all meet the same opponent, ranked.

use super::round_robin::matchup_row;
use super::wording::{ranked, scored};
use super::{Ranking, Tournament};
use crate::Result;
use crate::model::Team;
use crate::stats::{Confidence, FAIR_BAND, Interval, Outcomes, rating_against_one};
use crate::store::Findings;
use crate::study::answers::inquiry::{NAMED, is_stalemate, score_with_draws};
use crate::study::field::{Field, Played};
use crate::table::{CycleRow, Frame, RatingRow, frame};
use crate::words::{counted, grouped, listing, percent};

pub struct Contender {
    /// Its place in the field.
    pub entrant: usize,
    pub name: String,
    pub outcomes: Outcomes,
    pub score: Interval,
    /// The best score less its own, with an interval that holds for all contenders at once.
    pub behind: Interval,
}

/// The best first.
pub struct Contenders(pub Vec<Contender>);

impl Contenders {
    pub fn new(field: &Field, played: &Played) -> Self {
        let scores: Vec<_> = played.totals.iter().map(|one| one.outcomes.score()).collect();
        let (order, at_once) = (ranked(scores.iter().map(|one| one.estimate)), at_once(field));
        let surely = |entrant: usize| played.totals[entrant].outcomes.score_at(at_once);
        let best = surely(order[0]);
        let contender = |&entrant: &usize| Contender {
            entrant,
            name: field.name(entrant),
            outcomes: played.totals[entrant].outcomes,
            score: scores[entrant],
            behind: best.less(surely(entrant)),
        };
        Self(order.iter().map(contender).collect())
    }

    /// Those that can't be told from the best, and the best itself.
    fn leaders(&self) -> impl Iterator<Item = &Contender> {
        self.0.iter().filter(|one| one.behind.contains(0.0))
    }

    /// Who does best for `whom`, as far as the battles show.
    pub fn headline(&self, whom: &str) -> String {
        let (best, worst) = (&self.0[0], &self.0[self.0.len() - 1]);
        let [most, least] = [best, worst].map(|one| score_with_draws(one.outcomes));
        match self.leaders().count() {
            _ if best.outcomes == worst.outcomes => {
                format!("every one gets{whom} a score of {most}")
            }
            1 => format!(
                "{} does best{whom}, with a score of {most}, and the lowest is {least}, with {}",
                best.name, worst.name
            ),
            all if all == self.0.len() => format!(
                "the scores{whom} run from {least} to {most}, and more battles are needed to tell \
                 them apart"
            ),
            level => format!(
                "{} can't be told apart at the top, such as {} with a score{whom} of {most}; the \
                 lowest is {least}, with {}",
                grouped(level as u64),
                best.name,
                worst.name
            ),
        }
    }

    pub fn ranking(&self, matchups: Frame, tolerance: f64, noun: &str) -> Ranking {
        let (best, leaders) = (&self.0[0], self.leaders().count() as f64);
        let mut shares = vec![0.0; self.0.len()];
        self.leaders().for_each(|leader| shares[leader.entrant] = 1.0 / leaders);
        let row = |one: &Contender| RatingRow {
            entrant: one.name.clone(),
            rating: rating_against_one(one.outcomes),
            nash_share: Some(shares[one.entrant]),
            mean_score: one.score.estimate,
            dominated_by: one.is_dominated(tolerance).then(|| best.name.clone()),
            mean_score_low: Some(one.score.low),
            mean_score_high: Some(one.score.high),
        };
        let tables = [frame(self.0.iter().map(row)), matchups, frame::<CycleRow>([])];

        let named = |chosen: &dyn Fn(&Contender) -> bool| {
            let chosen = self.0.iter().filter(|one| chosen(one));
            listing(chosen.map(|one| scored(&one.name, one.score.estimate)), NAMED)
        };
        let is_fair = |one: &Contender| {
            [one.score.low, one.score.high].iter().all(|end| FAIR_BAND.contains(end))
                && !is_stalemate(one.outcomes)
        };
        let may_be_fair = |one: &Contender| {
            one.score.low <= *FAIR_BAND.end()
                && one.score.high >= *FAIR_BAND.start()
                && !is_stalemate(one.outcomes)
        };
        let mut notes = vec![match [named(&is_fair), named(&may_be_fair)] {
            [fair, _] if !fair.is_empty() => {
                format!("It is a fair fight (45% to 55%) with {fair}.")
            }
            [_, open] if !open.is_empty() => format!(
                "More battles are needed to tell whether it is a fair fight (45% to 55%) with {open}."
            ),
            _ => format!("No {noun} makes it a fair fight (45% to 55%)."),
        }];
        let level = named(&|one| one.entrant != best.entrant && !one.is_dominated(tolerance));
        notes.extend((!level.is_empty()).then(|| format!("Not clearly behind the best: {level}.")));
        Ranking { tables, nash_shares: Some(shares), notes }
    }
}

impl Contender {
    pub fn is_dominated(&self, tolerance: f64) -> bool {
        self.behind.low > 0.0 && self.behind.estimate > tolerance
    }
}

/// Holds for every two entrants at once.
pub fn at_once(field: &Field) -> Confidence {
    let count = field.squads().len();
    Confidence::among(count * (count - 1) / 2)
}

pub fn against_team(
    Tournament { design, options }: &Tournament,
    field: &Field,
    played: &Played,
    findings: &mut Findings,
) -> Result<Ranking> {
    let (scenario, team) = (field.check(design)?, field.against().unwrap_or(Team::B));
    let (opponent, contenders) = (scenario.team_name(team), Contenders::new(field, played));
    let (noun, entrants) = match (field.size(), field.squads().len()) {
        (1, count) => ("hero", format!("{} heroes", grouped(count as u64))),
        (size, count) => ("squad", format!("{} of {size}", counted(count, "squad"))),
    };
    findings.team_names = [format!("Every {noun}"), opponent.to_owned()];
    findings.verdict = match &contenders.0[..] {
        [only] => format!(
            "Against {opponent}, the only {noun}, {}, scores {}.",
            only.name,
            score_with_draws(only.outcomes)
        ),
        _ => format!(
            "Against {opponent}, the {entrants} score {} on average: {}.",
            percent(field.overall(played).score.value),
            contenders.headline("")
        ),
    };
    let matchups = contenders.0.iter().map(|one| matchup_row(&one.name, opponent, one.outcomes));
    let mut ranking = contenders.ranking(frame(matchups), options.tolerance, noun);

    ranking.notes.extend(field.opponents_note());
    let mut on_both_sides = design.heroes_of(team);
    on_both_sides.retain(|hero| field.heroes().contains(hero));
    ranking.notes.extend((!on_both_sides.is_empty()).then(|| {
        format!(
            "The entrants include {} of the fixed team; --except leaves heroes out.",
            listing(on_both_sides, NAMED)
        )
    }));
    Ok(ranking)
}
