//! `coach`: how much skill matters, and what good play does.

use super::tactics::{self, Term};
use super::{NAMED, Verdict, clauses, listed};
use crate::error::option;
use crate::stats::Sorting;
use crate::table::{StyleRow, TacticRow};
use crate::words::{counted, listing, percent, points};

/// The name of the style that the coach writes, and of its file.
pub const STYLE: &str = "coached";
pub const FILE: &str = "style.toml";
/// So many of the powers that are worth most are named.
const DEAREST: usize = 3;

pub struct Coached<'a> {
    /// Their team's name, or `None` for the squads of a roster.
    pub pupils: Option<&'a str>,
    /// Whether `style` is the option that chooses theirs.
    pub is_team_a: bool,
    pub styles: &'a [StyleRow],
    pub tactics: &'a [TacticRow],
    /// Those of the priorities that it learned.
    pub terms: &'a [Term<'a>],
    /// The written style that is handed back, if the coach found none better.
    pub copy_of: Option<&'a str>,
    /// So many battles, unless there was nothing to choose.
    pub learned_from: Option<u64>,
    /// Whether it was stopped. If that was early, there are no `styles`.
    pub is_unfinished: bool,
}

impl Coached<'_> {
    pub fn verdict(&self) -> Verdict {
        self.gap().then(self.best_written().unwrap_or_default())
    }

    /// How much skill matters.
    pub fn gap(&self) -> Verdict {
        let random = self.styles.iter().find(|row| row.style == "random");
        let (Some(random), [.., own]) = (random, self.styles) else {
            return clauses!["The coach was stopped early;", "{FILE} holds its best style so far."];
        };
        let (who, score) = (self.pupils.unwrap_or("the squads"), percent(own.score.estimate));
        let at_random = percent(random.score.estimate);
        let Some(gap) = random.gain.filter(|gain| gain.low > 0.0) else {
            return match self.learned_from {
                None => clauses![
                    "There is nothing to choose:",
                    "no turn of {who} offered two powers or two targets, and the score is {score}."
                ],
                Some(_) => clauses![
                    "The coach found no play that surely beats random choices:",
                    "the score of {who} is {at_random} at random, and {score} at best."
                ],
            };
        };
        let gap = points(gap.estimate);
        clauses![
            "Skill is worth {gap}:",
            "the score of {who} is {at_random} at random, and {score} when coached."
        ]
    }

    /// Of the file's best style, if that does better than random choices.
    fn best_written(&self) -> Option<String> {
        let [written @ .., StyleRow { style, score, gain, .. }, _] = self.styles else {
            return None;
        };
        written.iter().find(|row| row.style == "random" && row.score.high < score.low)?;
        let score = percent(score.estimate);
        Some(match gain {
            None => format!("The coach found nothing better than the style {style}."),
            Some(gain) if gain.low > 0.0 => {
                format!("The file's best style, {style}, scores {score}.")
            }
            Some(_) => format!("The style {style} does about as well, with {score}."),
        })
    }

    pub fn notes(&self) -> Vec<String> {
        let Some(battles) = self.learned_from else { return Vec::new() };
        let names = |is_it: fn(&TacticRow) -> bool| {
            listing(self.tactics.iter().filter(|row| is_it(row)).map(|row| &row.power), 2 * NAMED)
        };
        let priced = self.tactics.iter().filter_map(|row| Some((row, row.worth?)));
        let mut dearest = Vec::from_iter(
            priced.filter(|(row, worth)| row.clear == Some(true) && worth.estimate > 0.0),
        );
        dearest.sort_falling(|it| it.1.estimate);
        let dearest = dearest.iter().take(DEAREST);
        let dearest =
            dearest.map(|(row, worth)| format!("{} ({})", row.power, points(worth.estimate)));
        let lists = [
            ("Good play hardly ever uses", names(TacticRow::is_hardly_used)),
            ("Good play uses these whenever it can", names(TacticRow::is_always_used)),
            ("Hardest to do without", listing(dearest, DEAREST)),
            (
                "Good play never gets the chance to use",
                names(|row| row.chosen_rate.is_none() && row.uses == 0.0),
            ),
        ];
        let random = self.styles.iter().find(|row| row.style == "random");
        // Reasons that do no better than random choices are not worth telling.
        let has_skill = random.and_then(|row| row.gain).is_some_and(|gain| gain.low > 0.0);
        let mut notes = tactics::sentences(if has_skill { self.terms } else { &[] }, self.tactics);
        notes.extend(lists.into_iter().filter_map(|(opening, list)| listed(opening, list)));
        notes.extend(
            self.is_unfinished
                .then(|| "It was stopped before it found what each power is worth.".into()),
        );
        notes.extend(self.copy_of.filter(|_| !self.is_unfinished).map(|style| {
            format!(
                "The powers' uses and worth are left out: the coach can measure them only in a \
                 style that it learned, and it hands back {style}."
            )
        }));
        let is_one_sided =
            self.styles.last().is_some_and(|own| own.score.low > 0.9 || own.score.high < 0.1);
        notes.extend((is_one_sided && self.tactics.iter().any(|row| row.worth.is_some())).then(|| {
"The fight is so one-sided for a good player that every worth shrinks; `tune` can even it out.".into()
}));
        let battles = counted(battles, "battle");
        let source = match self.copy_of {
            Some(style) if self.styles.is_empty() => {
                format!("So far that is a copy of the style {style}.")
            }
            None if self.styles.is_empty() => {
                "It beat the file's own styles in a trial.".to_owned()
            }
            Some(style) => format!(
                "{FILE} is a copy of the style {style}, as the coach did no better in {battles}; more {} may help.",
                option("battles")
            ),
            None => format!("{FILE} holds the style, learned from {battles}."),
        };
        notes.push(match self.is_team_a {
            true => format!("{source} To play it, give that file to {}.", option("style")),
            false => {
                format!("{source} To play it, include that file and set teams.styles.b to {STYLE}.")
            }
        });
        notes
    }
}
