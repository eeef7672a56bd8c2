//! `compare`: what an edit changed.

use super::{
    Findings, NAMED, Verdict, clauses, is_stalemate, listed, more_battles, score_with_draws,
};
use crate::error::option;
use crate::stats::{Interval, Judgement, Outcomes, Sorting};
use crate::table::{DifferenceRow, Metric, SettingRow};
use crate::words::{counted, grouped, listing, percent, points};

/// What an edit does to one battle.
pub struct BattleEdit<'a> {
    /// The name of team a.
    pub team: &'a str,
    /// Its results before and after.
    pub outcomes: [Outcomes; 2],
    /// In its score. `None` if both versions are the same battle.
    pub change: Option<Interval>,
    pub tolerance: f64,
    pub metrics: &'a [DifferenceRow],
    /// How many battles the story's metrics are of, and their tolerance.
    pub story: (usize, f64),
    /// The changes to heroes who are in neither team, and to what only they have.
    pub unplayed: &'a [SettingRow],
    /// That of the file's `[squads]`.
    pub squad_size: Option<usize>,
}

impl BattleEdit<'_> {
    pub fn verdict(&self) -> Verdict {
        let (team, [old, new]) = (self.team, self.outcomes.map(score_with_draws));
        let Some(change) = self.change else {
            return clauses![
                "Nothing changes:",
                "both versions play the same battle, and the score of {team} is {old}."
            ];
        };
        let (size, tolerance) = (points(change.estimate.abs()), points(self.tolerance));
        match Judgement::of(change, self.tolerance) {
            Judgement::Higher => {
                clauses!["The edit raises the score of {team} by {size}, from {old} to {new}."]
            }
            Judgement::Lower => {
                clauses!["The edit lowers the score of {team} by {size}, from {old} to {new}."]
            }
            Judgement::Same => clauses![
                "The edit leaves the score of {team} within {tolerance} of what it was:",
                "{old} before and {new} after."
            ],
            Judgement::Unsure => clauses![
                "The edit takes the score of {team} from {old} to {new}.",
                "More battles are needed to tell whether it changes by more than {tolerance}."
            ],
        }
    }

    pub fn tell(&self, settings: &[SettingRow], findings: &mut Findings) {
        findings.notes = vec![settings_note(settings, self.unplayed)];
        findings.story_battles = Some(self.story.0 as u64);
        findings.next = self.change.map(|change| match Judgement::of(change, self.tolerance) {
            Judgement::Unsure => more_battles(),
            _ => "`fairfight sweep` tries a whole range of values at once.".into(),
        });
        if let Some(size) = self.squad_size.or((!self.unplayed.is_empty()).then_some(1)) {
            let how =
                if size == 1 { "one against one".into() } else { format!("in squads of {size}") };
            let roster = format!(
                "give {} {size} to compare every hero of the roster, {how}.",
                option("size")
            );
            let is_unsure = |change| Judgement::of(change, self.tolerance) == Judgement::Unsure;
            findings.next = Some(match self.change.is_some_and(is_unsure) {
                true => format!("{} Or {roster}", more_battles()),
                false => roster,
            });
        }
        // The win rates say little that the score and the draw rate don't.
        let others = self
            .metrics
            .iter()
            .filter(|row| !matches!(row.metric, Metric::Score | Metric::WinRate(_)));
        for (judgement, opening) in [
            (Some(Judgement::Higher), "Clearly higher"),
            (Some(Judgement::Lower), "Clearly lower"),
            (Some(Judgement::Unsure), "More battles are needed for"),
            (None, "In one version only"),
        ] {
            let named = others.clone().filter(|row| row.judgement == judgement);
            let named = named.map(|row| label(&row.metric, &findings.team_names));
            let note = listed(opening, listing(named, NAMED));
            findings.add_background(note);
        }
        let new = self.outcomes[1];
        findings.notes.extend(is_stalemate(new).then(|| {
            format!(
                "The new version is a stalemate, whatever its score: {} draws.",
                percent(new.draw_rate())
            )
        }));
        let (first, tolerance) = (counted(self.story.0, "battle"), points(self.story.1));
        findings.add_background([match self.metrics.iter().any(|row| matches!(row.metric, Metric::Story(_))) {
            true => format!("The kinds of win are from the first {first}, and a change of under {tolerance} counts as the same."),
            false => format!("The kinds of win are not compared: in one version, the first {first} had no win to measure."),
        }]);
    }
}

/// What an edit does to a roster.
pub struct RosterEdit<'a> {
    /// Those of both versions. Each judgement holds together with all the others.
    pub heroes: Vec<(&'a String, Judgement, DifferenceRow)>,
    /// How many more are in one version only.
    pub unmatched: usize,
    pub tolerance: f64,
    pub metrics: &'a [DifferenceRow],
    /// Whose battles are mostly draws in the new version.
    pub drawn: Vec<&'a String>,
}

impl RosterEdit<'_> {
    pub fn verdict(&self) -> Verdict {
        let size = |row: &DifferenceRow| row.difference.map_or(0.0, |change| change.estimate.abs());
        let mut heroes = Vec::from_iter(&self.heroes);
        heroes.sort_falling(|it| size(&it.2));
        let judged =
            |wanted| heroes.iter().copied().filter(move |(_, judgement, _)| *judgement == wanted);
        let told = |(name, _, row): &(&String, Judgement, DifferenceRow)| {
            let [old, new] = [row.old, row.new].map(|score| percent(score.unwrap_or_default()));
            format!("{name} ({old} to {new})")
        };
        let moves = [(Judgement::Higher, "raises"), (Judgement::Lower, "lowers")].into_iter();
        let moves =
            moves.map(|(wanted, verb)| (verb, listing(judged(wanted).map(told), NAMED / 2)));
        let moves = moves.filter(|(_, heroes)| !heroes.is_empty());
        let moves =
            Vec::from_iter(moves.map(|(verb, heroes)| format!("{verb} {heroes}"))).join(", and ");
        let (tolerance, scores) = (points(self.tolerance), counted(heroes.len(), "score"));
        let edit = match heroes.len() {
            _ if self.unmatched == 0 => "The edit".into(),
            1 => "For the one hero in both versions, the edit".into(),
            both => format!("For the {} heroes in both versions, the edit", grouped(both as u64)),
        };
        let verdict = match judged(Judgement::Unsure).count() {
            _ if heroes.is_empty() => return clauses!["The two rosters have no hero in common."],
            _ if !moves.is_empty() => clauses!["{edit} {moves}."],
            0 if self.unmatched > 0 => clauses!["{edit} moves no score by more than {tolerance}."],
            0 => clauses!["{edit} leaves every hero's score within {tolerance} of what it was."],
            unsure => clauses![
                "{edit} makes no clear change of more than {tolerance} to any hero's score.",
                "More battles are needed to be sure for {unsure} of {scores}."
            ],
        };
        verdict.then(match self.unmatched {
            0 => String::new(),
            1 => "1 more is in one version only, and is not compared.".into(),
            more => format!(
                "{} more are in one version only, and are not compared.",
                grouped(more as u64)
            ),
        })
    }

    pub fn notes(&self, settings: &[SettingRow]) -> Vec<String> {
        let mut notes = vec![settings_note(settings, &[])];
        let alone = self.metrics.iter().filter(|row| row.difference.is_none());
        notes.extend(listed(
            "In one version only",
            listing(alone.map(|row| row.metric.name()), NAMED),
        ));
        let drawn = listing(self.drawn.iter().copied(), NAMED);
        notes.extend((!drawn.is_empty()).then(|| {
            format!("In the new version most battles are draws, whatever the score, for {drawn}.")
        }));
        notes
    }
}

/// A metric in words, for tables, notes and charts.
pub fn label(metric: &Metric, teams: &[String; 2]) -> String {
    match metric {
        Metric::Score => format!("Score of {}", teams[0]),
        Metric::WinRate(team) => format!("Won by {}", teams[*team as usize]),
        Metric::DrawRate => "Drawn".into(),
        Metric::Rounds => "Rounds".into(),
        Metric::Story(figure) => figure.label().into(),
        Metric::HeroScore(hero) => hero.clone(),
        Metric::Survival(team, id) => format!("Survival of {id} ({})", teams[*team as usize]),
    }
}

fn settings_note(settings: &[SettingRow], unplayed: &[SettingRow]) -> String {
    let paths = |settings: &[SettingRow]| listing(settings.iter().map(|it| &it.path), NAMED / 2);
    let all = counted(settings.len() + unplayed.len(), "setting");
    match settings {
        [] if !unplayed.is_empty() => {
            format!("The edit touches {all}, outside this battle: {}.", paths(unplayed))
        }
        _ if !unplayed.is_empty() => format!(
            "The edit touches {all}. In this battle: {}. Outside it, and so not measured: {}.",
            paths(settings),
            paths(unplayed)
        ),
        [] => "No setting differs.".into(),
        [SettingRow { path, old: Some(old), new: Some(new) }] => {
            format!("One setting differs: {path}, from {old} to {new}.")
        }
        _ => format!("The edit touches {all}: {}.", paths(settings)),
    }
}
