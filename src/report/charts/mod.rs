//! The charts of each command: from tables to plots, and the sentence that each one shows.

pub mod answers;
mod counts;
pub mod replay;
pub mod run;
pub mod sweep;

use std::ops::RangeInclusive;

use super::canvas::{Color, palette};
use super::plot::{Axis, Chart, Graph, Layer, Swatch, Unit};
use super::record::each_record;
use crate::Result;
use crate::model::Team;
use crate::stats::Interval;
use crate::store::Stored;
use crate::words::{counted, grouped, printable};

const TITLE_LENGTHS: RangeInclusive<usize> = 35..=170;

type Recipe = fn(&Source) -> Result<Chart>;

/// Stored results, with the user's words in them made safe to show.
pub struct Source<'a> {
    pub stored: &'a Stored,
    pub team_names: [String; 2],
}

impl<'a> Source<'a> {
    pub fn new(stored: &'a Stored) -> Self {
        let names = &stored.manifest().findings.team_names;
        Self { stored, team_names: names.each_ref().map(|name| printable(name)) }
    }

    /// Draws each chart whose table is there.
    fn charts_of(&self, recipes: &[(&str, Recipe)]) -> Result<Vec<Chart>> {
        let possible = recipes.iter().filter(|(table, _)| self.stored.has(table));
        possible.map(|(_, recipe)| recipe(self)).collect()
    }

    fn team_name(&self, team: Team) -> &str {
        &self.team_names[team as usize]
    }

    /// The command's answer, without its last clauses if it is too long for a title.
    fn verdict(&self) -> String {
        let verdict = verdict_of(self.stored);
        let breaks = verdict.match_indices(['.', ':', ';']).take(100).map(|(at, _)| at);
        let ends = breaks.filter(|at| verdict[at + 1..].starts_with(' ')).chain([verdict.len()]);
        let end =
            ends.filter(|end| TITLE_LENGTHS.contains(&verdict[..*end].chars().count())).last();
        printable(verdict[..end.unwrap_or(verdict.len())].trim_end_matches('.'))
    }

    /// A number among the command's options.
    fn option(&self, name: &str) -> Option<f64> {
        self.stored.manifest().study.options.get(name)?.as_f64()
    }

    /// What to call each of `palette::OUTCOMES`.
    fn outcome_names(&self) -> [String; 3] {
        let [a, b] = &self.team_names;
        [format!("Won by {a}"), format!("Won by {b}"), "Drawn".to_owned()]
    }

    fn with_outcome_keys(&self, chart: Chart, swatch: Swatch) -> Chart {
        let keys = palette::OUTCOMES.into_iter().zip(self.outcome_names());
        keys.fold(chart, |chart, (color, name)| chart.key(swatch, color, name))
    }

    fn score_title(&self) -> String {
        format!("Score of {} (a draw is half a win)", self.team_names[0])
    }
}

/// The command's answer. An unfinished study has none yet.
pub fn verdict_of(stored: &Stored) -> String {
    match stored.manifest() {
        manifest if manifest.complete => manifest.findings.verdict.clone(),
        _ => "This study is unfinished: these are its results so far.".to_owned(),
    }
}

fn with_team_keys(chart: Chart, team_names: &[String; 2], swatch: Swatch) -> Chart {
    let keys = palette::TEAMS.into_iter().zip(team_names);
    keys.fold(chart, |chart, (color, name)| chart.key(swatch, color, name))
}

/// A line through estimates over the band of their intervals, dotted where the points are few.
fn banded_line(points: &[(f64, Interval)], color: Color) -> Vec<Layer> {
    let band = points.iter().map(|(x, y)| (*x, (y.low, y.high))).collect();
    let line: Vec<_> = points.iter().map(|(x, y)| (*x, y.estimate)).collect();
    let dots = if line.len() <= 45 { line.clone() } else { Vec::new() };
    vec![
        Layer::Band(band, palette::faded(color, 0.2)),
        Layer::line(line, color),
        Layer::Dots { points: dots, radius: 3.0, color },
    ]
}

/// The damage chart of battles without a hit.
fn no_hits() -> Chart {
    let axes =
        (Axis::over("Damage of one hit", Unit::Whole, [0.0, 4.0]), Axis::rate("Share of hits"));
    let note = Layer::Note { at: (2.0, 0.52), text: "No hits".into(), color: palette::MUTED };
    let subtitle = "Every to-hit roll failed, or nobody came within range of an enemy.";
    Chart::new("damage", "No attack ever hit", subtitle).with(Graph::new(
        axes.0,
        axes.1,
        160.0,
        vec![note],
    ))
}

/// How many battles and points a `run` or a `sweep` holds, and whether that is all of it.
pub fn extent(stored: &Stored, points: u64) -> Result<Vec<String>> {
    let manifest = stored.manifest();
    let mut seen = None;
    if stored.has("summary") {
        each_record(stored, "summary", ("battles", &[]), |record| {
            let battles = record.count("battles")?;
            let (fewest, most) = seen.get_or_insert((battles, battles));
            (*fewest, *most) = (battles.min(*fewest), battles.max(*most));
            Ok(())
        })?;
    }
    let battles = match seen {
        Some((fewest, most)) if fewest < most => {
            format!("{} to {}", grouped(fewest), counted(most, "battle"))
        }
        Some((_, battles)) => counted(battles, "battle"),
        None if manifest.study.options["precision"].is_number() => {
            format!("up to {}", counted(manifest.findings.battles, "battle"))
        }
        None => counted(manifest.findings.battles, "battle"),
    };
    let mut parts = vec![if points > 1 {
        format!("{} of {battles}", counted(points, "point"))
    } else {
        battles
    }];
    let shard = &manifest.study.options["shard"];
    let share = shard["index"].as_u64().zip(shard["count"].as_u64());
    parts.extend(share.map(|(index, count)| format!("shard {index} of {count}")));
    parts.extend((!manifest.complete).then(|| "unfinished".to_owned()));
    Ok(parts)
}
