//! `balance`: what the patch does, or why there is none.

use super::{NAMED, Verdict, clauses, listed};
use crate::error::option;
use crate::goal::{Check, Quantity, Subject};
use crate::model::{Scenario, Team};
use crate::patch::Copies;
use crate::setting::{Adjustable, Adjustables};
use crate::stats::Sorting;
use crate::words::{counted, listing, number};

/// Where the result folder has the patch notes, and the patched copies.
pub const NOTES: &str = "patch.md";
pub const COPIES: &str = "patched";

pub struct Balanced<'a> {
    pub changes: usize,
    /// Guards too.
    pub goals: Vec<GoalChange<'a>>,
    /// `None` if the figures come from the search's own battles.
    pub fresh_battles: Option<u64>,
    /// The few battles that the figures before the patch are from, if there was no time for more.
    pub glanced: Option<u64>,
    pub is_finished: bool,
    /// Whether a style was learned along with the patch.
    pub is_coached: bool,
    /// Why a finished search failed.
    pub obstacle: Option<Obstacle<'a>>,
    /// The numbers that move by more than half, though no range said that they might.
    pub beyond_half: Vec<&'a Adjustable>,
    /// If the file has a sweep of its own that the goals don't cover.
    pub place_in_sweep: Option<String>,
    /// Whether squads play a fixed team, and no goal is about them.
    pub are_squads_unjudged: bool,
    /// The file's own battle, if the patch changes it and no goal is about it.
    pub unguarded: Option<Scenario>,
}

/// What a patch does to one goal or guard.
pub struct GoalChange<'a> {
    pub before: Option<f64>,
    pub after: &'a Check,
    /// The values that it is measured under, if any.
    pub given: &'a str,
    /// Larger for a worse miss.
    pub gap: f64,
    pub is_missed: bool,
    pub is_guard: bool,
    /// For a guard, whether it held the search back.
    pub is_tight: bool,
}

pub enum Obstacle<'a> {
    /// Between the bounds of this goal.
    NoRoom(&'a Check),
    TooFewBattles,
    /// Those that were reached, if any, and all that might be adjusted.
    Limits(Vec<Limit<'a>>, &'a Adjustables),
}

pub struct Limit<'a> {
    pub adjustable: &'a Adjustable,
    pub value: f64,
    pub is_floor: bool,
    /// Whether a wider range would move it.
    pub can_widen: bool,
}

impl GoalChange<'_> {
    fn given(&self) -> Option<&str> {
        Some(self.given).filter(|given| !given.is_empty())
    }

    fn title(&self) -> String {
        self.after.title(self.given())
    }
}

impl Balanced<'_> {
    fn missed(&self) -> Vec<&GoalChange<'_>> {
        let mut missed = Vec::from_iter(self.goals.iter().filter(|it| it.is_missed));
        missed.sort_falling(|it| it.gap);
        missed
    }

    pub fn verdict(&self) -> Verdict {
        let (changes, missed) = (counted(self.changes, "change"), self.missed());
        let goals = match self.goals.iter().filter(|it| !it.is_guard).count() {
            1 => "the goal".to_owned(),
            2 => "both goals".to_owned(),
            goals => format!("all {}", counted(goals, "goal")),
        };
        let goals = match &self.place_in_sweep {
            Some(place) if missed.is_empty() => format!("{goals} at {place} alone"),
            Some(place) => format!("{goals} at {place}"),
            None => goals,
        };
        let leaves = missed.first().map(|worst| {
            let worst = worst.after.shortfall(worst.given());
            match missed.len() - 1 {
                0 => worst,
                others => format!("{worst}, and misses {others} more"),
            }
        });
        let battles = self.fresh_battles.map(|battles| counted(battles, "fresh battle"));
        match (battles, leaves, self.changes) {
            (Some(battles), None, 0) => {
                clauses!["No patch is needed:", "the file meets {goals}, on {battles}."]
            }
            (Some(battles), None, _) => {
                clauses!["A patch of {changes} meets {goals}, on {battles}."]
            }
            (Some(_), Some(leaves), 0) => clauses![
                "No patch was found that meets {goals}.",
                "Nothing beat the file as it is, which has {leaves}."
            ],
            (Some(_), Some(leaves), _) => clauses![
                "No patch was found that meets {goals}.",
                "The best, of {changes}, leaves {leaves}."
            ],
            (None, None, 0) => clauses!["Unconfirmed: the file as it is seems to meet {goals}."],
            (None, None, _) => {
                clauses!["Unconfirmed: the best patch so far, of {changes}, seems to meet {goals}."]
            }
            (None, Some(leaves), 0) => clauses![
                "Unconfirmed: the search was stopped before it had a patch.",
                "So far, the file as it is has {leaves}."
            ],
            (None, Some(leaves), _) => clauses![
                "Unconfirmed: the best patch so far, of {changes}, does not yet meet {goals}.",
                "It seems to leave {leaves}."
            ],
        }
    }

    /// What the patch does besides, and what stood in its way.
    pub fn notes(&self, copies: &Copies) -> Vec<String> {
        let mut notes = Vec::from_iter(self.effects().into_iter().chain(self.rough_before()));
        let far = listing(self.beyond_half.iter().map(|it| it.path.to_string()), NAMED / 2);
        notes.extend((!far.is_empty()).then(|| {
            format!(
                "A number usually changes by at most half of its value. No such patch was found, so \
                 this one moves {far} by more than half."
            )
        }));
        notes.extend(self.unguarded.as_ref().map(unguarded));
        notes.extend(self.tight_guards());
        notes.extend(self.obstacle.iter().flat_map(Obstacle::notes));
        notes.extend(self.place_in_sweep.as_ref().map(|_| {
            "The rest of the file's [[sweep]] was not played. To meet a goal all along it, add its path \
             and values to that [[expect]], as in given = { \"constants.level\" = \"1..20\" }."
                .into()
        }));
        notes.extend(self.are_squads_unjudged.then(|| {
            format!(
                "The goals are measured on the file's own two teams. To set one for the squads of {}, \
                 bound score_a or hero_score.",
                option("against")
            )
        }));
        notes.extend(self.is_coached.then(|| {
        let file = super::coach::FILE;
        match self.missed().is_empty() && self.fresh_battles.is_some() && self.changes > 0 {
            true => format!("The goals hold under tactics that the coach learned on the patched game. They are in {file}."),
            false => format!("The coach's latest tactics are in {file}."),
        }
    }));
        notes.extend(self.files(copies));
        notes.extend((!self.is_finished).then(|| match self.fresh_battles {
            Some(_) => "The search was stopped early. Run it again to go on, and it may find a smaller patch.".into(),
            None => "The search was stopped early. Run it again to go on, and to confirm a patch.".into(),
        }));
        notes
    }

    /// For a confirmed patch, or a search that met its limits. For any other, the notes say what to do.
    pub fn next(&self, copies: &Copies) -> Option<String> {
        let how = match copies.files.is_empty() {
            true => "make these changes".into(),
            false => format!("copy the files of {COPIES}/ over your own"),
        };
        let is_ready = self.changes > 0 && self.fresh_battles.is_some() && self.missed().is_empty();
        let [lock, adjust] = ["lock", "adjust"].map(option);
        match self.obstacle {
            _ if is_ready => Some(format!(
                "to take the patch, {how}. For another, {lock} keeps a number as it is, and {adjust} names those that may change."
            )),
            Some(Obstacle::Limits(..)) => Some(format!(
                "{adjust} names the numbers that may change, and how far, and {lock} those that may not."
            )),
            _ => None,
        }
    }

    pub fn rough_before(&self) -> Option<String> {
        let battles = counted(self.glanced?, "battle");
        Some(format!(
            "The “before” figures are rough: they are from only {battles}, as the \
             search was stopped."
        ))
    }

    /// Each metric that has moved, with its range over the heroes and the cases that it is of.
    fn effects(&self) -> Option<String> {
        let has_a_goal = |guard: &GoalChange| {
            self.goals
                .iter()
                .any(|it| !it.is_guard && it.after.goal.metric == guard.after.goal.metric)
        };
        let is_told = |it: &&GoalChange| {
            !it.is_guard || !(has_a_goal(it) || matches!(it.after.subject, Subject::Hero(_)))
        };
        let mut metrics: Vec<Vec<&GoalChange>> = Vec::new();
        for change in self.goals.iter().filter(is_told) {
            let is_alike = |like: &&mut Vec<&GoalChange>| {
                let [one, other] = [like[0], change].map(|it| (it.is_guard, it.after.goal));
                one == other || (one.0 && other.0 && one.1.metric == other.1.metric)
            };
            match metrics.iter_mut().find(is_alike) {
                Some(like) => like.push(change),
                None => metrics.push(vec![change]),
            }
        }
        let is = if self.fresh_battles.is_some() { "is" } else { "seems to be" };
        let was = if self.glanced.is_some() { "seemed to be roughly" } else { "was" };
        let moved = |changes: &Vec<&GoalChange>| {
            let (metric, quantity) =
                (changes[0].after.goal.metric, changes[0].after.goal.quantity());
            let range = |values: Vec<f64>| {
                let ends = [f64::min, f64::max].map(|end| values.iter().copied().reduce(end));
                let [low, high] = [ends[0]?, ends[1]?].map(|it| quantity.show(it));
                Some(quantity.with_unit(if low == high {
                    low
                } else {
                    format!("between {low} and {high}")
                }))
            };
            let from = range(changes.iter().filter_map(|it| it.before).collect())?;
            let to =
                range(changes.iter().filter_map(|it| Some(it.after.value?.estimate)).collect())?;
            // Nobody asked about a guard, so it is news only if it moves by a twentieth, or a point.
            let is_news = |it: &&GoalChange| {
                let Some((before, after)) = it.before.zip(it.after.value) else { return false };
                let is_large = (after.estimate - before).abs() > (0.05 * before).max(0.01);
                !it.is_guard || (is_large && !after.contains(before) && self.glanced.is_none())
            };
            let name = match changes[..] {
                [only] => only.title(),
                [first, ..] if first.after.subject == Subject::Field => first.after.title(None),
                _ => metric.title(None, None),
            };
            let settings = differing(&Vec::from_iter(changes.iter().map(|it| it.given)));
            let depending = match to.starts_with("between") && !settings.is_empty() {
                true => format!(", depending on {settings}"),
                false => String::new(),
            };
            (from != to && changes.iter().any(is_news))
                .then(|| format!("the {name} {is} {to}{depending} (it {was} {from})"))
        };
        let moves = listing(metrics.iter().filter_map(moved), NAMED);
        (self.changes > 0 && !moves.is_empty()).then(|| format!("With the patch, {moves}."))
    }

    fn tight_guards(&self) -> Option<String> {
        let tight = || self.goals.iter().filter(|it| it.is_tight);
        let of_hero = tight().any(|it| matches!(it.after.subject, Subject::Hero(_)));
        let but = if of_hero { ", but no hero may draw half of its battles" } else { "" };
        let phrase = |it: &GoalChange| format!("the {} {}", it.title(), it.after.goal.range());
        let tight = listing(tight().map(phrase), NAMED / 2);
        (!tight.is_empty()).then(|| {
            format!(
                "So that no goal is bought with draws or endless fights, the search must keep \
                 {tight}. An [[expect]] on that metric sets another limit{but}."
            )
        })
    }

    fn files(&self, copies: &Copies) -> Option<String> {
        if !copies.by_hand.is_empty() {
            let change = |(place, path, value): &(_, _, _)| format!("{value} in {place} ({path})");
            return Some(format!(
                "No patched copies are written, as fairfight cannot change {}. {NOTES} lists every \
                 change to make by hand: put {}.",
                listing(&copies.unwritable, NAMED),
                listing(copies.by_hand.iter().map(change), NAMED)
            ));
        }
        let and_settings =
            if copies.has_settings { ", and the settings that you gave" } else { "" };
        (self.changes > 0).then(|| match copies.files.is_empty() {
            false => format!("{NOTES} has the patch notes, and {COPIES}/ has copies of your files with the changes made{and_settings}."),
            true => format!("{NOTES} has the patch notes."),
        })
    }
}

/// The paths that don't have one value in all of these cases, each written `path = value, …`.
fn differing(cases: &[&str]) -> String {
    let mut paths = Vec::new();
    for setting in cases.iter().flat_map(|case| case.split(", ")) {
        let is_shared = cases.iter().all(|case| case.split(", ").any(|it| it == setting));
        let path = setting.split_once(" = ").map(|(path, _)| path);
        paths.extend(path.filter(|path| !is_shared && !paths.contains(path)));
    }
    listing(paths, NAMED / 2)
}

impl Obstacle<'_> {
    fn notes(&self) -> Vec<String> {
        let (limits, Adjustables { locked, fixed, .. }) = match self {
            Self::NoRoom(check) => {
                let goal = check.title(None);
                return vec![format!(
                    "The bounds on the {goal} leave no room between them; widen them."
                )];
            }
            Self::TooFewBattles => {
                let battles = option("battles");
                return vec![format!(
                    "These battles are too few to be sure; raise {battles}, or widen the bounds."
                )];
            }
            Self::Limits(limits, adjustables) => (limits, adjustables),
        };
        let [ranges, ends] = [(true, "may not"), (false, "cannot")].map(|(can_widen, verb)| {
            let limit = |&Limit { adjustable, value, is_floor, .. }: &Limit| {
                let way = if is_floor { "below" } else { "above" };
                format!("{} {verb} go {way} {}", adjustable.path, number(value))
            };
            listing(limits.iter().filter(|it| it.can_widen == can_widen).map(limit), NAMED / 2)
        });
        let more = match &*listing(fixed.iter().take(NAMED / 2).map(ToString::to_string), NAMED) {
            "" => "loosen the goals".into(),
            examples => format!("let more be adjusted, such as {examples}"),
        };
        let mut notes = vec![match (&*ranges, &*ends) {
            ("", "") => format!(
                "No number is at its limit: either they do too little, or their steps are too coarse, or \
                 the goals conflict. You could {more}."
            ),
            ("", ends) => format!("In the way: {ends}. You could {more}."),
            (ranges, _) => format!("In the way: {ranges}. Widen that, or {more}."),
        }];
        notes.extend(listed("Locked", listing(locked.iter().map(ToString::to_string), NAMED / 2)));
        notes
    }
}

fn unguarded(battle: &Scenario) -> String {
    let [a, b] = Team::BOTH.map(|team| battle.team_name(team));
    let what = match battle.is_dungeon() {
        true => "dungeon".into(),
        false => format!("own battle, {a} against {b}"),
    };
    format!(
        "The patch also changes the file's {what}, which has no goal and may now be much easier or \
         harder. `fairfight compare` on the old and the patched file shows by how much. To give it a \
         goal too, add an [[expect]] with metric = \"score_a\", a min and a max."
    )
}

/// The warning that copies which are not known to be the confirmed game are not written.
pub fn no_copies(copies: &Copies) -> Option<String> {
    let cause = copies.why_none.as_ref()?;
    Some(format!("no patched copies are written, as {cause}; make the changes in {NOTES} yourself"))
}

/// The `next` step, and how to check a goal that the file doesn't have.
pub fn how_to_verify(next: Option<String>, quantity: Quantity, has_options: bool) -> String {
    let start = next.map_or("to".into(), |next| next + " To");
    let options = if has_options { ", choosing who plays as you did here" } else { "" };
    format!(
        "{start} keep checking the default goal, add {}, and run `fairfight verify`{options}.",
        super::verify::fair_table(quantity)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_depends_only_on_the_settings_that_differ() {
        assert_eq!(differing(&["level = 1, style = good", "level = 1, style = bad"]), "style");
        assert_eq!(differing(&["", "level = 2"]), "level");
        assert_eq!(differing(&["level = 2", "level = 2"]), "");
    }
}
