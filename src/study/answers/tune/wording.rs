//! What a search found, in sentences.

use super::candidates::Candidates;
use super::search::{Found, ScoreTarget};
use crate::stats::{Confidence, Judgement, Outcomes};
use crate::store::Findings;
use crate::study::answers::inquiry::{NAMED, is_stalemate, score_with_draws};
use crate::study::field::Field;
use crate::words::{self, counted, listing, number, percent, points};

pub struct Account<'a> {
    pub goal: ScoreTarget,
    pub found: Found,
    pub candidates: &'a Candidates,
    /// Team a.
    pub team: &'a str,
}

/// The verdict and the notes, for one target or several.
pub fn tell(accounts: &[Account], scanned: usize, findings: &mut Findings) {
    let first = &accounts[0];
    findings.verdict = first.verdict();
    if accounts.len() > 1 {
        let answer = |account: &Account| {
            let best = account.best(|outcomes| account.goal.is_fair(outcomes));
            format!(
                "{} for {}",
                best.map_or("no value".into(), |best| account.value(best)),
                account.target()
            )
        };
        findings.verdict = format!(
            "For a score of {} within {} of each target, {} takes {}.",
            first.team,
            points(first.goal.tolerance),
            first.candidates.grid().axes()[0].path,
            listing(accounts.iter().map(answer), 2 * NAMED)
        );
        let unfair =
            accounts.iter().filter(|it| it.best(|outcomes| it.goal.is_fair(outcomes)).is_none());
        findings.notes.extend(unfair.map(Account::verdict));
    }
    for note in accounts.iter().flat_map(|account| account.notes(scanned)) {
        findings.notes.retain(|earlier| *earlier != note);
        findings.notes.push(note);
    }
}

/// Names the team that squads stand in for, and says who they are.
pub fn tell_of_squads(field: &Field, findings: &mut Findings) {
    let (Some(fixed), squads) = (field.against(), counted(field.squads().len(), "squad")) else {
        return;
    };
    findings.team_names[fixed.other() as usize] = "the squads".into();
    let name = &findings.team_names[fixed as usize];
    findings.notes.push(format!(
        "Each value's battles are shared evenly among {squads} of {}, against {name}.",
        field.size()
    ));
    findings.notes.extend(field.opponents_note());
    findings.warnings.extend(field.is_sampled().then(|| {
        format!("only {squads} play, drawn at random, and the intervals are of those alone; another seed draws others")
    }));
}

impl Account<'_> {
    /// A fair value is an answer, and so is a crossing that no stalemate lies on.
    pub fn is_answered(&self) -> bool {
        self.best(|outcomes| self.goal.is_fair(outcomes)).is_some() || self.crosses_decisively()
    }

    fn crosses_decisively(&self) -> bool {
        self.found.crossings.iter().any(|&below| !self.is_drawn(below) && !self.is_drawn(below + 1))
    }

    pub fn verdict(&self) -> String {
        let (path, team) = (&self.candidates.grid().axes()[0].path, self.team);
        let (target, tolerance) = (self.target(), points(self.goal.tolerance));
        if let Some(best) = self.best(|outcomes| self.goal.is_fair(outcomes)) {
            let (value, score) = (self.value(best), score_with_draws(self.found.confirmed[&best]));
            return format!(
                "Set {path} to {value}: the score of {team} is then {score}, within {tolerance} of {target}."
            );
        }
        let closest = self.best(|_| true).unwrap_or_default();
        let (range, reading) = (self.span(0, self.candidates.count() - 1), self.reading(closest));
        let beside = |&&below: &&usize| {
            (below..=below + 1).contains(&closest) && self.found.straddles(below, self.goal.target)
        };
        match self.found.crossings.iter().find(beside) {
            _ if self.is_drawn(closest) && !self.is_answered() => format!(
                "No value of {path} {range} is fair. The score of {team} is {reading}, and a score \
                 made of draws is a stalemate, not a fair fight."
            ),
            Some(&below) if self.is_surely_off(below) && self.is_surely_off(below + 1) => format!(
                "No value of {path} brings the score of {team} within {tolerance} of {target}. It \
                 steps from {} to {}, and {} is closer.",
                self.reading(below),
                self.reading(below + 1),
                self.value(closest)
            ),
            None if self.found.crossings.is_empty() && self.is_surely_off(closest) => format!(
                "No value of {path} {range} brings the score of {team} to {target}: the closest is {reading}."
            ),
            _ => format!(
                "No value of {path} is confirmed within {tolerance} of {target}: the closest score \
                 of {team} is {reading}."
            ),
        }
    }

    pub fn notes(&self, scanned: usize) -> Vec<String> {
        let (found, target) = (&self.found, self.target());
        let mut notes = Vec::new();
        let mut tell = |opening: &str, items: Vec<String>, closing: &str| {
            if !items.is_empty() {
                notes.push(format!("{opening} {}{closing}", listing(items, NAMED)));
            }
        };
        let times = match found.crossings.len() {
            1 => "once".into(),
            count => format!("{count} times"),
        };
        tell(
            &format!("The score crosses {target} {times}:"),
            found.crossings.iter().map(|&below| self.locate(below)).collect(),
            ".",
        );
        // Short stretches are in the table, and one that the fresh battles refuted was luck.
        let wide = found.stretches.iter().filter(|&stretch| {
            let confirmed = || found.confirmed.range(stretch.clone());
            confirmed().count() < stretch.clone().count()
                && confirmed().any(|(_, &fresh)| self.goal.is_fair(fresh))
        });
        let wide = wide.map(|stretch| self.span(*stretch.start(), *stretch.end()));
        tell("The search, before confirming, found fair scores", wide.collect(), ".");
        let unsure = || found.confirmed.keys().filter(|&&place| self.is_unsure(place));
        tell(
            "The interval holds an edge of the tolerance at",
            unsure().map(|&place| self.value(place)).collect(),
            "; only more --battles can tell whether that is fair.",
        );
        tell(
            "Draws, not balance, bring the score to the target",
            self.stalemates(),
            "; that is not counted as fair.",
        );

        let mut scores = found.trials.values().map(|outcomes| outcomes.score().estimate);
        let first = scores.next();
        if scores.all(|score| Some(score) == first) {
            let remedy = "widen the range, or tune another setting";
            notes.push(format!("The score is the same at every value tried; {remedy}."));
        } else if !self.is_answered() && found.crossings.is_empty() && unsure().next().is_none() {
            notes.push(
                "Widen the range, or tune another setting: `weights` shows which ones matter."
                    .into(),
            );
        }
        if scanned < self.candidates.count() {
            notes.push(format!(
                "The scan tried {scanned} of {} values, and would miss two crossings between the \
                 same two; --scan tries more.",
                self.candidates.count()
            ));
        }
        notes
    }

    /// Names two neighbours only if the fresh battles clearly put the crossing between them.
    fn locate(&self, below: usize) -> String {
        let (found, target) = (&self.found, self.goal.target);
        if let Some(drawn) = [below, below + 1].into_iter().find(|&place| self.is_drawn(place)) {
            return format!("through a stalemate at {}", self.value(drawn));
        }
        let straddles = found.straddles(below, target);
        let places: Vec<_> =
            if straddles { vec![below, below + 1] } else { found.run_around(below).collect() };
        if straddles && !places.iter().any(|place| found.confirmed[place].score().contains(target))
        {
            return format!("between {} and {}", self.value(below), self.value(below + 1));
        }
        let miss = |place: &usize| self.goal.miss(found.confirmed[place]);
        let closest = places.into_iter().min_by(|one, other| miss(one).total_cmp(&miss(other)));
        format!("near {}", self.value(closest.unwrap_or(below)))
    }

    /// The confirmed value nearest the target among those that `qualify`, stalemates last.
    fn best(&self, qualify: impl Fn(Outcomes) -> bool) -> Option<usize> {
        let qualified = self.found.confirmed.iter().filter(|&(_, &outcomes)| qualify(outcomes));
        let decisive = self.crosses_decisively();
        let miss = |outcomes: Outcomes| {
            self.goal.miss(outcomes) + f64::from(decisive && is_stalemate(outcomes))
        };
        qualified
            .min_by(|one, other| miss(*one.1).total_cmp(&miss(*other.1)))
            .map(|(&place, _)| place)
    }

    /// The runs of trials that reach the target through draws.
    fn stalemates(&self) -> Vec<String> {
        let trials: Vec<_> = self.found.trials.iter().collect();
        let runs = trials
            .split(|&(_, &outcomes)| !(self.goal.is_near(outcomes) && is_stalemate(outcomes)));
        runs.filter_map(|run| Some(self.span(*run.first()?.0, *run.last()?.0))).collect()
    }

    fn is_unsure(&self, place: usize) -> bool {
        self.goal.judge(self.found.confirmed[&place].score()) == Judgement::Unsure
    }

    /// The closest of many values is partly the luckiest, so this allows for how many there were.
    fn is_surely_off(&self, place: usize) -> bool {
        let confidence = Confidence::among(self.found.trials.len());
        let judgement = self.goal.judge(self.found.confirmed[&place].score_at(confidence));
        matches!(judgement, Judgement::Higher | Judgement::Lower)
    }

    fn is_drawn(&self, place: usize) -> bool {
        is_stalemate(self.found.confirmed[&place])
    }

    fn target(&self) -> String {
        percent(self.goal.target).replace(".0%", "%")
    }

    fn value(&self, place: usize) -> String {
        number(self.candidates.value(place))
    }

    fn span(&self, from: usize, to: usize) -> String {
        words::span(self.candidates.value(from), self.candidates.value(to))
    }

    fn reading(&self, place: usize) -> String {
        format!("{} at {}", score_with_draws(self.found.confirmed[&place]), self.value(place))
    }
}
