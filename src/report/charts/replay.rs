//! One battle: everyone's health over the rounds, and a map of the moves.

use std::collections::HashMap;

use super::{StoredStudy, with_team_keys};
use crate::model::{Attribute, Team};
use crate::report::canvas::palette::{self, MUTED, TEAMS};
use crate::report::canvas::{Color, Point};
use crate::report::plot::{Axis, Chart, Graph, Layer, Panel, Panels, Swatch, TickStyle};
use crate::stats::{Interval, Sorting, leaders};
use crate::table::{Tables, TrackRow};
use crate::words::{amount, listing};
use crate::{Design, Result};

/// With more members than this, their lines are thin and have no names.
const MOST_NAMED: usize = 16;
const COORDINATES: [&str; 3] = ["x", "y", "z"];

struct Track {
    team: Team,
    id: String,
    /// By round.
    health: Vec<Point>,
    /// Never empty.
    places: Vec<[f64; 3]>,
}

impl Track {
    fn color(&self) -> Color {
        TEAMS[self.team as usize]
    }

    fn last(&self) -> Point {
        self.health[self.health.len() - 1]
    }

    /// The round in which it arrived, if it is a summon.
    fn arrival(&self) -> Option<f64> {
        Some(self.health[0].0).filter(|&round| round > 0.0)
    }

    /// What became of it.
    fn fate(&self) -> String {
        let earlier = &self.health[..self.health.len() - 1];
        let opening = match self.arrival() {
            Some(round) => format!("came in round {round}, "),
            None if earlier.iter().any(|point| point.1 == 0.0) => "revived, ".into(),
            None => String::new(),
        };
        match self.last() {
            (round, 0.0) if self.arrival() == Some(round) => {
                format!("came and fell in round {round}")
            }
            (round, 0.0) if self.arrival().is_some() => format!("{opening}down in {round}"),
            (round, 0.0) => format!("{opening}down in round {round}"),
            (_, left) if self.arrival().is_some() => format!("{opening}has {left}"),
            (_, left) => format!("{opening}stands with {left}"),
        }
    }

    /// Its health. A summon's starts with a dot, which may be all that there is of it.
    fn layers(&self, is_in_crowd: bool) -> impl Iterator<Item = Layer> {
        let (points, color) = (vec![self.health[0]], self.color());
        let dot = self.arrival().map(|_| Layer::Dots { points, radius: 2.5, color });
        [self.line(self.health.clone(), is_in_crowd)].into_iter().chain(dot)
    }

    fn health_in(&self, round: f64) -> f64 {
        let known = self.health.partition_point(|point| point.0 <= round);
        self.health[known.saturating_sub(1)].1
    }

    fn line(&self, points: Vec<Point>, is_in_crowd: bool) -> Layer {
        let (width, paleness) = if is_in_crowd { (1.0, 0.6) } else { (2.0, 0.0) };
        Layer::Line { points, width, color: palette::blend(self.color(), palette::PAPER, paleness) }
    }

    fn distance_moved(&self) -> f64 {
        let step = |ends: &[[f64; 3]]| {
            (0..3).map(|k| (ends[1][k] - ends[0][k]).powi(2)).sum::<f64>().sqrt()
        };
        self.places.windows(2).map(step).sum()
    }
}

pub fn charts(source: &StoredStudy) -> Result<Vec<Chart>> {
    let (mut tracks, mut known) = (Vec::new(), HashMap::new());
    let column = TrackRow::health_column(source.stored.manifest().study.health());
    source.stored.each_record(TrackRow::TABLE.name, &[], |record| {
        let (team, id) = (record.get(TrackRow::team)?, record.get(TrackRow::id)?);
        let member = *known.entry((team, id.clone())).or_insert(tracks.len());
        if member == tracks.len() {
            tracks.push(Track { team, id, health: Vec::new(), places: Vec::new() });
        }
        let track = &mut tracks[member];
        let left = record.cell(column).number().ok_or_else(|| record.not("a number", column))?;
        let point = (record.get(TrackRow::round)? as f64, left);
        // The middle of three level points adds nothing, and stalemates have thousands.
        let last_two = track.health.last_chunk::<2>();
        if last_two.is_some_and(|last| last.iter().all(|earlier| earlier.1 == point.1)) {
            track.health.pop();
        }
        track.health.push(point);
        let place = [record.get(TrackRow::x)?, record.get(TrackRow::y)?, record.get(TrackRow::z)?];
        track.places.extend((track.places.last() != Some(&place)).then_some(place));
        Ok(())
    })?;
    if tracks.is_empty() {
        return Ok(Vec::new());
    }
    tracks.sort_on(|track| track.team);
    let scenario = Design::parse(&source.stored.manifest().scenario_toml)?.scenario()?;
    let map = scenario.rules().own.has_space().then(|| moves(source, &tracks));
    Ok([health(source, &tracks)].into_iter().chain(map).collect())
}

fn health(source: &StoredStudy, tracks: &[Track]) -> Chart {
    let points = || tracks.iter().flat_map(|track| &track.health);
    let x = Axis::over("Round", TickStyle::Whole, points().map(|point| point.0));
    let y = Axis::from_zero(source.health_title(), TickStyle::Whole, points().map(|point| point.1));
    let graph = |layers, height| Graph::new(x.clone(), y.clone(), height, layers);
    let subtitle = format!(
        "Each member’s current {} at the start, and at the close of each round.",
        source.health
    );
    let name = if source.health == Attribute::Endurance.name() { "endurance" } else { "health" };
    let chart = with_team_keys(
        Chart::new(name, source.headline(), subtitle),
        &source.team_names,
        Swatch::Line,
    );

    if tracks.len() <= 2 {
        let lines = tracks.iter().map(|track| track.line(track.health.clone(), false));
        let names = tracks.iter().map(|track| Layer::Note {
            at: track.health[track.health.len() / 3],
            text: track.id.clone(),
            color: track.color(),
        });
        return chart.with(graph(lines.chain(names).collect(), 280.0));
    }
    let crowd = |team: Team, members: &[&Track]| {
        let standing = members.iter().filter(|track| track.last().1 > 0.0).count();
        let layers = Vec::from_iter(members.iter().flat_map(|track| track.layers(true)));
        (TEAMS[team as usize], format!("{standing} of {} stand at the end", members.len()), layers)
    };
    let listed = || tracks.iter().filter(|track| track.arrival().is_none());
    if listed().count() > MOST_NAMED {
        let panel = |team: Team| {
            let members = Vec::from_iter(tracks.iter().filter(|track| track.team == team));
            let (color, standing, mut layers) = crowd(team, &members);
            let listed = Vec::from_iter(listed().filter(|track| track.team == team));
            let mean = |round| {
                listed.iter().map(|track| track.health_in(round)).sum::<f64>() / listed.len() as f64
            };
            let rounds = (0..=200).map(|step| (x.high * f64::from(step) / 200.0).round());
            layers.push(Layer::line(rounds.map(|round| (round, mean(round))).collect(), color));
            let without = if listed.len() < members.len() { ", without summons" } else { "" };
            Panel {
                heading: source.team_name(team).into(),
                color,
                detail: format!("{standing}. The bold line is the mean{without}."),
                plot: Box::new(graph(layers, 240.0)),
            }
        };
        return chart.with(Panels { panels: Team::BOTH.map(panel).into(), least_width: 300.0 });
    }
    let panel = |track: &Track| {
        let area = track.health.iter().map(|(round, left)| (*round, (0.0, *left))).collect();
        let band = Layer::Band(area, palette::faded(track.color(), 0.15));
        Panel {
            heading: track.id.clone(),
            color: track.color(),
            detail: track.fate(),
            plot: Box::new(graph([band].into_iter().chain(track.layers(false)).collect(), 80.0)),
        }
    };
    let mut panels = Vec::new();
    for team in Team::BOTH {
        let are_monsters = team == Team::B && source.stored.manifest().study.is_dungeon();
        let (pooled, named): (Vec<_>, Vec<_>) = (tracks.iter().filter(|track| track.team == team))
            .partition(|track| {
                (are_monsters || track.arrival().is_some()) && tracks.len() > MOST_NAMED
            });
        panels.extend(named.into_iter().map(panel));
        if !pooled.is_empty() {
            let (color, detail, layers) = crowd(team, &pooled);
            let plot = Box::new(graph(layers, 80.0));
            let heading = if are_monsters { source.team_name(team) } else { "summons" };
            panels.push(Panel { heading: heading.into(), color, detail, plot });
        }
    }
    chart.with(Panels { panels, least_width: 160.0 })
}

fn moves(source: &StoredStudy, tracks: &[Track]) -> Chart {
    let along = |k: usize| tracks.iter().flat_map(|track| &track.places).map(move |place| place[k]);
    let extent = |k| along(k).fold(f64::MIN, f64::max) - along(k).fold(f64::MAX, f64::min);
    // The map leaves out the direction in which least happens.
    let unseen = [2, 1, 0]
        .into_iter()
        .min_by(|one, other| extent(*one).total_cmp(&extent(*other)))
        .unwrap_or(2);
    let [across, upward] = [[1, 2], [0, 2], [0, 1]][unseen];
    let is_crowd = tracks.len() > MOST_NAMED;

    let (mut layers, mut marks) = (Vec::new(), Vec::new());
    for track in tracks {
        let path: Vec<_> =
            track.places.iter().map(|place| (place[across], place[upward])).collect();
        let (start, end, color) = (path[0], path[path.len() - 1], track.color());
        layers.push(track.line(path.clone(), is_crowd));
        if !is_crowd {
            layers.push(Layer::Dots { points: path, radius: 2.25, color });
            layers.extend([
                Layer::Ring(start, color),
                Layer::Note { at: start, text: track.id.clone(), color },
            ]);
        }
        marks.push(Layer::Dots {
            points: vec![end],
            radius: if is_crowd { 2.5 } else { 4.5 },
            color,
        });
    }
    layers.extend(marks);

    // Equal paths differ by the rounding of their places.
    let furthest = leaders(tracks, |track| Interval::around(track.distance_moved(), 0.005));
    let names =
        furthest.iter().map(|track| format!("{} of {}", track.id, source.team_name(track.team)));
    let (names, distance) = (listing(names, 2), furthest[0].distance_moved());
    let title = match furthest.len() {
        _ if distance == 0.0 => "Nobody moves".to_owned(),
        1 => format!("{names} moves furthest: {} units", amount(distance)),
        _ => format!("{names} move equally far: {} units", amount(distance)),
    };
    // To scale, two long ranks would be a sliver.
    let is_to_scale = extent(upward) <= 2.0 * extent(across).max(1.0);
    let scale = if is_to_scale { "to scale" } else { "stretched sideways" };
    let subtitle = format!("Each member’s path, seen along {} and {scale}.", COORDINATES[unseen]);
    let [x, y] = [across, upward].map(|k| {
        Axis::over(&format!("{}, in units of range", COORDINATES[k]), TickStyle::Real, along(k))
            .padded(0.1)
    });
    let height = (690.0 * (y.high - y.low) / (x.high - x.low)).clamp(160.0, 460.0);
    with_team_keys(Chart::new("moves", title, subtitle), &source.team_names, Swatch::Line)
        .key_if(!is_crowd, Swatch::Ring, MUTED, "Start")
        .key(Swatch::Dot, MUTED, "End")
        .with(Graph { is_to_scale, ..Graph::new(x, y, height, layers) })
}
