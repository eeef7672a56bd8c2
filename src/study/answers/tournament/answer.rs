//! From a tournament's plan to its tables and findings.

use std::ops::RangeInclusive;

use super::caveats::{self, Drawn};
use super::steps::Steps;
use super::{
    Tournament, TournamentPlan, checks, contenders, heroes, one_opponent, round_robin, trend,
};
use crate::Result;
use crate::goal::Scorecard;
use crate::stats::Sorting;
use crate::store::Answer;
use crate::study::field::{Cast, FEWEST_BATTLES, Field, Played};
use crate::table::{Fairness, Frame, HeroRow, frame};
use crate::verdicts::Findings;
use crate::verdicts::squads::NAMES_HAVE_NO_ORDER;
use crate::verdicts::tournament::{
    Heroes, TRY_BEST, advice_on_the_trend, against_the_trend, bent_trend, shard_is_played,
};

/// What hero scores are played for.
const HALF_A_POINT: f64 = 0.005;

/// Plays every matchup, and up to the `most` battles of each if some hero's score needs that. A
/// shard sees too little to tell, and leaves that to the merging.
fn play_sparingly(field: &Field, cast: &Cast, steps: &mut Steps, most: u64) -> Result<Played> {
    let (all, first) = (field.matchups(), steps.battles);
    let mut played = Played::from(steps.play_some("heroes", field, cast, all, 0..first)?);
    let is_rough = || field.scores(&played).iter().any(|it| it.interval().margin() > HALF_A_POINT);
    if steps.shard.is_none() && first < most && is_rough() {
        let more = steps.play_some("heroes", field, cast, all, first..most)?;
        played.totals.iter_mut().zip(more).for_each(|(totals, more)| *totals = *totals + more);
        steps.battles = most;
    }
    Ok(played)
}

impl Tournament {
    pub(super) fn play_and_judge(&self, plan: &TournamentPlan, mut steps: Steps) -> Result<Answer> {
        let TournamentPlan { field, slot, cast, most_battles, .. } = plan;
        let (design, tolerance, simulator) =
            (&self.design, self.options.tolerance, steps.simulator);
        let (played, joints) = match (slot, cast, *most_battles) {
            (Some(slot), ..) => slot.play(&steps)?,
            (_, Some(cast), Some(most)) => {
                (play_sparingly(field, cast, &mut steps, most)?, Vec::new())
            }
            (_, Some(cast), None) => (steps.play_field(field, cast)?, Vec::new()),
            (None, None, _) => unreachable!("a plan has a slot or a cast"),
        };
        // Further battles are played only where they are spent sparingly.
        let cast = cast.as_ref().filter(|_| most_battles.is_some());
        let mut findings = self.findings(steps.battles);
        if let Some(shard) = steps.shard {
            findings.verdict = shard_is_played(shard, field.matchups().len());
            return Ok(Answer::new(Vec::new(), findings));
        }
        let drawn = match cast.filter(|_| steps.battles < FEWEST_BATTLES) {
            Some(cast) => Drawn::of(&played).confirmed(field, cast, &steps)?,
            None => Drawn::of(&played),
        };

        let scores = field.entrant_scores(&played);
        let mut ranking = match slot {
            Some(slot) => {
                slot.rank(design, field, tolerance, (&played, &joints), &steps, &mut findings)?
            }
            None if field.against().is_some() => {
                let again = cast
                    .map(|cast| contenders::replay(field, cast, &played, &steps))
                    .transpose()?;
                let both = [&played, again.as_ref().unwrap_or(&played)];
                one_opponent::against_team(design, field, tolerance, both, &mut findings)?
            }
            None => {
                let mut scores = scores.clone();
                let fresh = cast.map(|cast| contenders::race(field, cast, &mut scores, &steps));
                let fresh = fresh.transpose()?.unwrap_or_default();
                let mut ranking = round_robin::rank(
                    field,
                    (&played, &fresh),
                    &scores,
                    tolerance,
                    drawn.are_rife(),
                );
                ranking.notes.extend(field.entry_notes());
                ranking
            }
        };
        let band = |hero: &String| Ok(self.options.band_of(&design.goals_of_hero(hero)?));
        let bands = field.heroes().iter().map(band).collect::<Result<Vec<_>>>()?;
        findings
            .warnings
            .extend(design.goals_for_nobody(field.heroes()).iter().map(|it| it.as_warning()));
        let mut heroes = heroes::judge(field, &played, &ranking, &bands);
        let (by, advice) =
            self.tell_of_heroes(plan, (&played, &drawn), &mut heroes, &bands, &mut findings);
        findings.notes.append(&mut ranking.notes);
        let has_a_front = plan.cast.as_ref().is_some_and(|cast| cast.has_a_front(design));
        findings
            .notes
            .extend((field.size() > 1 && has_a_front).then(|| NAMES_HAVE_NO_ORDER.into()));
        let pairs = heroes::pairs(field, &scores, tolerance, &mut findings);
        findings.add_background(ranking.background);
        let battle_of = |matchup| match slot {
            Some(slot) => Ok(slot.battle_of(matchup).clone()),
            None => caveats::battle_of(design, field, matchup),
        };
        caveats::add_caveats(field, battle_of, (&played, &drawn), simulator, &mut findings)?;
        let checks = [
            checks::of_field(&self.design, self.team_use(), &heroes, &field.overall(&played))?,
            checks::of_battle(&self.design, self.team_use(), steps.battles, simulator)?,
        ];
        Scorecard::of(&checks.concat()).tell("", &mut findings);

        findings.next = findings.next.take().or(advice);
        let tables = [frame(heroes)].into_iter().chain(by).chain(pairs).chain(ranking.tables);
        Ok(Answer::new(tables.collect(), findings))
    }

    /// Gives the table `by`, if that was asked for, and what to do next.
    fn tell_of_heroes(
        &self,
        TournamentPlan { field, values, .. }: &TournamentPlan,
        (played, drawn): (&Played, &Drawn),
        heroes: &mut [HeroRow],
        bands: &[Option<RangeInclusive<f64>>],
        findings: &mut Findings,
    ) -> (Option<Frame>, Option<String>) {
        let unread = self.design.unread_differences(field.heroes()).filter(|_| heroes.len() > 1);
        for hero in heroes.iter_mut().filter(|_| unread.is_some()) {
            hero.judgement.take_if(|it| *it != Fairness::Stalemate);
        }
        let judged = Heroes { rows: heroes, size: field.size(), is_sampled: field.is_sampled() };
        let by = values.as_ref().zip(self.options.by.as_ref()).map(|(values, attribute)| {
            let mut rows = Vec::from_iter(heroes.iter());
            rows.sort_on(|&row| &row.hero);
            (trend::judge(&rows, values, &field.scores(played), self.options.reach()), attribute)
        });
        if let Some((rows, attribute)) = &by {
            let enemies = trend::unpriced_enemies(&self.design, rows);
            findings.warnings.extend(bent_trend(&enemies, attribute));
        }
        let so_far = std::mem::take(&mut findings.verdict);
        findings.verdict = match (unread, &by) {
            (Some(unread), _) => judged.are_alike(unread).then(so_far),
            (_, Some((rows, attribute))) if !drawn.are_rife() => {
                findings.notes.extend((!so_far.is_empty()).then(|| so_far.into()));
                against_the_trend(rows, attribute, self.options.reach())
            }
            _ if self.options.is_round_robin() => judged.verdict(drawn.are_rife()),
            _ => so_far,
        };
        let about_squads = (field.size() > 1).then(|| TRY_BEST.to_owned());
        if let Some((rows, attribute)) = by {
            let advice = advice_on_the_trend(&rows, attribute).filter(|_| !drawn.are_rife());
            return (Some(frame(rows)), advice.or(about_squads));
        }
        let doubt = judged.doubt(|hero| {
            let band = bands[field.heroes().binary_search_by(|it| (**it).cmp(hero)).ok()?].clone();
            band.map(RangeInclusive::into_inner)
        });
        findings.notes.extend(doubt.filter(|_| !drawn.are_rife()));
        findings.add_background(judged.notes(bands));
        let advice = judged.advice().or(about_squads);
        (None, advice.filter(|_| !drawn.are_rife() && self.options.slot.is_none()))
    }
}
