//! The charts of each command: from tables to plots, and the sentence that each one shows.

mod balance;
mod best;
mod coach;
mod compare;
mod differences;
mod hero_weights;
mod histogram;
mod replay;
mod robustness;
mod run;
mod stored_study;
mod sweep;
mod tournament;
mod tune;
mod verify;
mod weights;

use self::stored_study::StoredStudy;
use super::canvas::{Color, palette};
use super::plot::{Axis, Chart, Graph, Layer, Swatch, TickStyle};
use crate::Result;
use crate::stats::Interval;
use crate::store::{Manifest, Stored};
use crate::table::{Command, FightRow, StatusRow, SummonRow, WeightsOptions};
use crate::words::{counted, printable};

/// Every chart that a command might have.
pub fn names(command: &Command) -> Vec<&'static str> {
    let usual: &[_] = match command {
        Command::Run(_) => &["win_rate", "damage", "rounds", "members", "story", "health", "roles"],
        Command::Sweep(_) => {
            &["win_rate", "damage", "rounds", "members", "pairs", "story", "health", "roles"]
        }
        Command::Balance(_) => &["goals"],
        Command::Coach(_) => &["styles", "tactics"],
        Command::Compare(_) => &["differences"],
        Command::Tune(_) => &["tune"],
        Command::Verify(_) => &["checks"],
        Command::Best(_) => &["best", "needed"],
        Command::Weights(WeightsOptions { size: Some(_), .. }) => &["items", "attributes"],
        Command::Weights(_) => &["weights", "kit"],
        Command::Robustness(_) => &["readings"],
        Command::Tournament(options) if options.by.is_some() => {
            &["by", "heroes", "pairs", "matchups", "ratings"]
        }
        Command::Tournament(_) => &["heroes", "pairs", "matchups", "ratings"],
        Command::Replay(_) => &["endurance", "health", "moves"],
    };
    // These have the names of their tables, which only some games have.
    let mut names = command.table_names();
    let charted = [StatusRow::TABLE, SummonRow::TABLE, FightRow::TABLE];
    names.retain(|name| charted.iter().any(|table| table.name == *name));
    [usual, &names].concat()
}

/// Each chart whose table is stored, and the line under each that says which battles it shows.
pub fn of(stored: &Stored) -> Result<(Vec<Chart>, String)> {
    let (source, Manifest { study, findings, .. }) = (&StoredStudy::new(stored), stored.manifest());
    let mut parts = vec![printable(&findings.title)];
    let has_teams = match &study.command {
        Command::Tournament(options) => !options.is_round_robin(),
        Command::Weights(options) => options.size.is_none(),
        _ => !source.team_names[0].is_empty(),
    };
    if has_teams {
        parts.push(source.team_names.join(" against "));
    }
    let each = |what: &str| format!("{} a {what}", counted(findings.battles, "battle"));
    let (charts, extent) = match &study.command {
        Command::Run(options) | Command::Sweep(options) => sweep::charts(source, options)?,
        Command::Balance(_) => (balance::charts(source)?, counted(findings.battles, "battle")),
        Command::Coach(_) => (coach::charts(source)?, each("style")),
        Command::Compare(options) => (
            compare::charts(source, options)?,
            each(options.size.map_or("comparison", |_| "matchup")),
        ),
        Command::Tune(options) => {
            let confirming = tune::confirming(source, options)?;
            (tune::charts(source, options)?, format!("up to {}{confirming}", each("value")))
        }
        Command::Weights(WeightsOptions { size: Some(size), .. }) => {
            (hero_weights::charts(source)?, format!("squads of {size} · {}", each("comparison")))
        }
        Command::Verify(_) => {
            (verify::charts(source)?, counted(findings.battles, "battle") + " in all")
        }
        Command::Best(_) => (
            best::charts(source)?,
            format!("{} or more each", counted(findings.battles, "fresh battle")),
        ),
        Command::Weights(_) => (weights::charts(source)?, each("comparison")),
        Command::Robustness(options) => (robustness::charts(source, options)?, each("comparison")),
        Command::Tournament(options) => {
            (tournament::charts(source, options)?, tournament::extent(source, options))
        }
        Command::Replay(options) => (replay::charts(source)?, format!("battle {}", options.battle)),
    };
    parts.extend([extent, format!("seed {}", study.seed)]);
    Ok((charts, parts.join(" · ")))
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
    let axes = (
        Axis::over("Damage of one hit", TickStyle::Whole, [0.0, 4.0]),
        Axis::rate("Share of hits"),
    );
    let note = Layer::Note { at: (2.0, 0.52), text: "No hits".into(), color: palette::MUTED };
    let subtitle = "Every attack missed, or nobody came within range of an enemy.";
    Chart::new("damage", "No attack ever hit", subtitle).with(Graph::new(
        axes.0,
        axes.1,
        160.0,
        vec![note],
    ))
}
