//! Entrants that all meet the same opponent, ranked.

use std::cmp::Reverse;

use super::ranking::Ranking;
use super::round_robin::matchup_row;
use crate::Result;
use crate::model::Team;
use crate::setting::Design;
use crate::stats::{
    Confidence, FAIR_BAND, Interval, Outcomes, Sorting, ranked, rating_against_one,
};
use crate::study::field::{Field, Played};
use crate::table::{CycleRow, Frame, RatingRow, frame};
use crate::verdicts::tournament::{Note, Ranked};
use crate::verdicts::{Findings, is_stalemate};

/// Among many with fewer battles than this, luck has the highest scores.
pub const THIN: u64 = 400;

pub struct Contender {
    /// Its place in the field.
    pub entrant: usize,
    pub name: String,
    pub outcomes: Outcomes,
    pub score: Interval,
    /// The best score less its own, with an interval that holds for all contenders at once.
    pub behind: Interval,
}

/// The best first, of those who got furthest in any heats.
pub struct Contenders(pub Vec<Contender>);

impl Contenders {
    pub fn new(field: &Field, played: &Played) -> Self {
        let scores: Vec<_> = played.totals.iter().map(|one| one.outcomes.score()).collect();
        let (mut order, at_once) = (ranked(scores.iter().map(|one| one.estimate)), at_once(field));
        let battles = |&entrant: &usize| played.totals[entrant].outcomes.battles();
        if order.iter().any(|it| battles(it) < THIN) {
            order.sort_on(|it| Reverse(battles(it)));
        }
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
        self.0.iter().filter(|one| one.behind.low <= 0.0)
    }

    pub fn ranked(&self) -> Ranked<'_> {
        let worst = self
            .0
            .iter()
            .rev()
            .min_by(|one, other| one.score.estimate.total_cmp(&other.score.estimate));
        let ends = [&self.0[0], worst.unwrap_or(&self.0[0])].map(|it| (&*it.name, it.outcomes));
        let last_leader = self.leaders().map(|one| one.score.estimate).fold(1.0, f64::min);
        let battles = |one: &Contender| one.outcomes.battles();
        let (most, fewest) = (battles(&self.0[0]), battles(&self.0[self.0.len() - 1]));
        let is_of_heats = fewest < THIN.min(most);
        let leaders = self.leaders().filter(|it| !is_of_heats || battles(it) == most).count();
        Ranked { ends, leaders, is_of_heats, last_leader, count: self.0.len() }
    }

    pub fn ranking(&self, matchups: Frame, tolerance: f64, are_squads: bool) -> Ranking {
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
            Vec::from_iter(chosen.map(|one| (one.name.clone(), one.score.estimate)))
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
        let mut notes = vec![Note::FairFights {
            sure: named(&is_fair),
            possible: named(&may_be_fair),
            are_squads,
        }];
        let level = named(&|one| one.entrant != best.entrant && !one.is_dominated(tolerance));
        notes.extend((!level.is_empty()).then_some(Note::NearTheBest(level)));
        Ranking {
            tables,
            nash_shares: Some(shares),
            notes: Vec::new(),
            background: notes.into_iter().map(String::from).collect(),
        }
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
    design: &Design,
    field: &Field,
    tolerance: f64,
    [played, replayed]: [&Played; 2],
    findings: &mut Findings,
) -> Result<Ranking> {
    let (scenario, team) = (field.first_battle(design)?, field.against().unwrap_or(Team::B));
    let (opponent, contenders) = (scenario.team_name(team), Contenders::new(field, replayed));
    let (size, mean) = (field.size(), field.overall(played).score.value);
    let each = if size > 1 { "Every squad" } else { "Every hero" };
    findings.team_names = [each, opponent].map(String::from);
    let whom = if design.is_dungeon() { "the dungeon" } else { opponent };
    findings.verdict = contenders.ranked().against(whom, size, mean);
    let matchups = contenders.0.iter().map(|one| matchup_row(&one.name, opponent, one.outcomes));
    let mut ranking = contenders.ranking(frame(matchups), tolerance, size > 1);

    ranking.notes.extend(field.entry_notes());
    let mut on_both_sides = design.heroes_of(team);
    on_both_sides.retain(|hero| field.heroes().contains(hero));
    ranking
        .notes
        .extend((!on_both_sides.is_empty()).then(|| Note::OnBothSides(on_both_sides).into()));
    Ok(ranking)
}
