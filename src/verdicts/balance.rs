//! `balance`: what the patch does, or why there is none.

use super::{NAMED, Verdict, clauses, listed};
use crate::error::option;
use crate::goal::{Check, Subject};
use crate::patch::Copies;
use crate::setting::{Adjustable, Adjustables};
use crate::words::{counted, listing, number};

/// Where the result folder has the patch notes, and the patched copies.
pub const NOTES: &str = "patch.md";
pub const COPIES: &str = "patched";

pub struct Balanced<'a> {
    pub changes: usize,
    pub size: f64,
    pub goals: usize,
    pub battles: u64,
    /// If the file has a sweep of its own.
    pub place_in_sweep: Option<String>,
    /// Whether squads play a fixed team, and no goal is about them.
    pub are_squads_unjudged: bool,
    /// The worst first.
    pub missed: Vec<&'a Check>,
    /// `None` is success.
    pub obstacle: Option<Obstacle<'a>>,
    /// Those that held the search back.
    pub tight_guards: Vec<&'a Check>,
    /// Draws and length, with what each was before the patch.
    pub side_effects: Vec<(Option<f64>, &'a Check)>,
}

pub enum Obstacle<'a> {
    /// Between the bounds of this goal.
    NoRoom(&'a Check),
    TooFewBattles,
    /// Those that were reached, if any, and all that might be adjusted.
    Limits(Vec<Limit>, &'a Adjustables),
}

pub struct Limit {
    /// Its place among the free settings.
    pub parameter: usize,
    pub value: f64,
    pub is_floor: bool,
}

impl Balanced<'_> {
    pub fn verdict(&self) -> Verdict {
        let Self { changes, size, .. } = *self;
        let decimals = if size < 0.1 { 3 } else { 2 };
        let patch = format!("{} with a size of {size:.decimals$}", counted(changes, "change"));
        let goals = match self.goals {
            1 => "the goal".to_owned(),
            2 => "both goals".to_owned(),
            goals => format!("all {}", counted(goals, "goal")),
        };
        let (battles, is_success) =
            (counted(self.battles, "fresh battle"), self.obstacle.is_none());
        let goals = match &self.place_in_sweep {
            Some(place) if is_success => format!("{goals} at {place} alone"),
            Some(place) => format!("{goals} at {place}"),
            None => goals,
        };
        let missed = listing(self.missed.iter().map(|check| check.shortfall()), NAMED / 2);
        match (is_success, changes) {
            (true, 0) => clauses!["No patch is needed:", "the file meets {goals}, on {battles}."],
            (true, _) => clauses!["A patch of {patch} meets {goals}, on {battles}."],
            (false, 0) => clauses![
                "No patch was found that meets {goals}.",
                "Nothing that was tried beat the file as it is, with {missed}."
            ],
            (false, _) => clauses![
                "No patch was found that meets {goals}.",
                "The best, {patch}, leaves {missed}."
            ],
        }
    }

    pub fn notes(&self, copies: &Copies) -> Vec<String> {
        let mut notes = Vec::from_iter(self.obstacle.iter().flat_map(Obstacle::notes));
        notes.extend(self.place_in_sweep.as_ref().map(|_| {
            let patched = match copies.files[..] {
                [] => "your patched file".into(),
                _ => format!("the copy in {COPIES}/"),
            };
            format!(
                "The other points of the file's [[sweep]] were not played, and may miss the goals. \
                 `sweep` on {patched} checks them all, and {} balances at another.",
                option("set")
            )
        }));
        notes.extend(self.are_squads_unjudged.then(|| {
            format!(
                "The goals are measured on the file's own two teams. To set one for the squads of {}, \
                 bound score_a or hero_score.",
                option("against")
            )
        }));
        let tight =
            self.tight_guards.iter().map(|it| format!("{} {}", it.title(), it.goal.range()));
        let tight = listing(tight, NAMED);
        if !tight.is_empty() {
            let is_of_hero = |it: &&Check| matches!(it.subject, Subject::Hero(_));
            let of_hero = self.tight_guards.iter().any(is_of_hero);
            let but = if of_hero { ", but no hero may draw half of its battles" } else { "" };
            notes.push(format!(
                "So that no goal is bought with draws or endless fights, the search must keep \
                 {tight}. An [[expect]] on that metric sets another limit{but}."
            ));
        }
        if self.changes > 0 {
            let moved = |&(before, after): &(Option<f64>, &Check)| {
                let before = before?;
                let value = after.value.filter(|value| !value.contains(before))?;
                let [from, to] = [before, value.estimate].map(|it| after.goal.quantity().show(it));
                (from != to).then(|| format!("{} from {from} to {to}", after.title()))
            };
            let moves = listing(self.side_effects.iter().filter_map(moved), NAMED);
            notes.extend((!moves.is_empty()).then(|| format!("The patch takes {moves}.")));
            notes.push("A size is the sum of the changes, each as a share of its old value, or of ten steps if that is more: 50 to 55 adds 0.1, and so does 2 to 3.".into());
            let and_settings =
                if copies.has_settings { ", and the settings that you gave" } else { "" };
            notes.push(match copies.files.is_empty() {
                false => format!("{NOTES} has the patch notes, and {COPIES}/ has copies of your files with the changes made{and_settings}."),
                true => format!("{NOTES} has the patch notes."),
            });
        }
        let by_hand = copies
            .by_hand
            .iter()
            .map(|(place, path, value)| format!("{value} in {place} ({path})"));
        let by_hand = listing(by_hand, NAMED);
        notes.extend((!by_hand.is_empty()).then(|| {
            format!(
                "No patched copies are written, as fairfight cannot change {}. {NOTES} lists every \
                 change to make by hand: put {by_hand}.",
                listing(&copies.unwritable, NAMED)
            )
        }));
        notes
    }
}

impl Obstacle<'_> {
    fn notes(&self) -> Vec<String> {
        let (limits, Adjustables { free, locked, fixed, .. }) = match self {
            Self::NoRoom(check) => {
                let goal = check.title();
                return vec![format!(
                    "No interval can fit the bounds of {goal}, which leave no room; widen them."
                )];
            }
            Self::TooFewBattles => {
                return vec!["The intervals are too wide to be sure; play more battles, or widen the bounds.".into()];
            }
            Self::Limits(limits, adjustables) => (limits, adjustables),
        };
        let limit = |&Limit { parameter, value, is_floor }: &Limit| {
            let way = if is_floor { "below" } else { "above" };
            format!("{} may not go {way} {}", free[parameter].path, number(value))
        };
        let range = |it: &Adjustable| {
            format!("{} from {} to {}", it.path, number(it.limits[0]), number(it.limits[1]))
        };
        let examples = listing(fixed.iter().take(NAMED / 2).map(ToString::to_string), NAMED);
        let [let_more, or_let_more] = [". Let", ", or let"].map(|opening| match &*examples {
            "" => String::new(),
            _ => format!("{opening} more be adjusted, such as {examples}"),
        });
        let mut notes = vec![match listing(limits.iter().map(limit), NAMED) {
            none if none.is_empty() => format!(
                "No value is at its limit. The search was free to set {}: either that does too \
                 little, or its steps are too coarse, or the goals conflict{let_more}.",
                listing(free.iter().map(range), NAMED / 2),
            ),
            limits => format!("In the way: {limits}. Widen that{or_let_more}."),
        }];
        notes.extend(listed("Locked", listing(locked.iter().map(ToString::to_string), NAMED / 2)));
        notes
    }
}

/// The warning that copies which are not known to be the confirmed game are not written.
pub fn no_copies(copies: &Copies) -> Option<String> {
    let cause = copies.why_none.as_ref()?;
    Some(format!("no patched copies are written, as {cause}; make the changes in {NOTES} yourself"))
}
