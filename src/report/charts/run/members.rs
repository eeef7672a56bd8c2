//! What each member does and suffers.

use crate::model::Team;
use crate::report::canvas::palette::{self, TEAMS};
use crate::report::charts::StoredStudy;
use crate::report::plot::{Axis, Chart, Mark, PlotCell, PlotColumn, PlotRow, RowPlot, TickStyle};
use crate::stats::Sorting;
use crate::table::SuperRow;
use crate::words::{amount, percent};

const MOST_A_TEAM: usize = 16;
/// The first three are what a member does.
const TITLES: [&str; 7] = [
    "Damage dealt",
    "Drain dealt",
    "Healing given",
    "Damage taken",
    "Of that, upkeep",
    "Upkeep healing",
    "Paid as costs",
];

/// In the order of [`TITLES`].
fn amounts(member: &SuperRow) -> [f64; 7] {
    let (taken, [lost, regained, paid]) = (member.mean_damage_taken, member.uncredited());
    [member.mean_damage_dealt, member.mean_drain, member.mean_healing, taken, lost, regained, paid]
}

pub fn by_member(source: &StoredStudy, members: &[SuperRow]) -> Chart {
    // All but damage get a column only if somebody has some.
    let is_shown =
        |k: &usize| [0, 3].contains(k) || members.iter().any(|member| amounts(member)[*k] != 0.0);
    let shown: Vec<_> = (0..TITLES.len()).filter(is_shown).collect();
    let scale = Axis::over("", TickStyle::Real, members.iter().flat_map(amounts).chain([0.0]));
    let axes = shown.iter().map(|&k| Axis { title: TITLES[k].into(), ..scale.clone() });
    let columns = [Axis::rate("Survival")].into_iter().chain(axes).map(PlotColumn::plain).collect();

    let mut subtitle = format!(
        "How often each member survives, and its averages for one battle, in {}.",
        source.health
    );
    let is_dungeon = source.stored.manifest().study.is_dungeon();
    let is_a_monster = |member: &SuperRow| is_dungeon && member.team == Team::B;
    if members.iter().any(|member| member.survival_rate.is_none() && !is_a_monster(member)) {
        subtitle += " A team’s summons of one hero are added together.";
    }
    let mut rows = Vec::new();
    for team in Team::BOTH {
        let mut listed: Vec<_> = members.iter().filter(|member| member.team == team).collect();
        let (name, color) = (source.team_name(team), TEAMS[team as usize]);
        if listed.len() > MOST_A_TEAM {
            subtitle += &format!(
                " {name}: the {MOST_A_TEAM} of {} who deal, drain and heal the most.",
                listed.len()
            );
            let work = |member: &SuperRow| amounts(member)[..3].iter().sum::<f64>();
            listed.sort_falling(|it| work(it));
            listed.truncate(MOST_A_TEAM);
        }
        let bar = |value, figure, color| PlotCell {
            marks: vec![Mark::Bar((0.0, value), color)],
            figure,
            ..PlotCell::default()
        };
        let [pale, pale_loss, pale_gain] =
            [color, palette::LOSS, palette::GAIN].map(|it| palette::blend(it, palette::PAPER, 0.5));
        let colors = [color, palette::LOSS, palette::GAIN, pale, pale_loss, pale_gain, pale_loss];
        for (place, member) in listed.into_iter().enumerate() {
            let summoned =
                || bar(0.0, if is_a_monster(member) { "" } else { "summoned" }.into(), color);
            let survival = member.survival_rate.map(|rate| bar(rate, percent(rate), color));
            let mut cells = vec![survival.unwrap_or_else(summoned)];
            cells.extend(
                shown
                    .iter()
                    .map(|&k| bar(amounts(member)[k], amount(amounts(member)[k]), colors[k])),
            );
            let heading = (place == 0).then(|| (name.to_owned(), color));
            rows.push(PlotRow { heading, ..PlotRow::new(&member.id, cells) });
        }
    }
    Chart::new("members", title(source, members), subtitle).with(RowPlot { columns, rows })
}

fn title(source: &StoredStudy, members: &[SuperRow]) -> String {
    let name = |member: &SuperRow| {
        let has_namesake =
            members.iter().any(|other| other.id == member.id && other.team != member.team);
        let team = has_namesake.then(|| format!(" of {}", source.team_name(member.team)));
        member.id.clone() + &team.unwrap_or_default()
    };
    // The table has no spreads, so it cannot tell a leader from a lucky member, and none is named.
    let doing = |k: usize, verb: &str| {
        let mut active = Vec::from_iter(members.iter().filter(|member| amounts(member)[k] > 0.0));
        active.sort_rising(|it| amounts(it)[k]);
        let [least, most] = [active.first()?, active.last()?].map(|it| amount(amounts(it)[k]));
        let what = if k == 0 { "damage" } else { &source.health };
        Some(match active.len() {
            1 => format!("{} {verb}s {most} {what}", name(active[0])),
            count if least == most => format!("{count} members each {verb} {most} {what}"),
            count => format!("{count} members {verb} between {least} and {most} {what}"),
        })
    };
    let by_members = match (doing(0, "deal"), doing(1, "drain")) {
        (Some(dealt), Some(drained)) => format!("{dealt} a battle, and {drained}"),
        (Some(dealt), None) => format!("{dealt} a battle"),
        (None, Some(drained)) => format!("Nobody deals damage, but {drained} a battle"),
        (None, None) => "Nobody deals any damage".into(),
    };
    match members.iter().map(|member| member.uncredited()[0]).sum() {
        0.0 => by_members,
        lost => format!("{by_members}; upkeep takes {} {} in all", amount(lost), source.health),
    }
}
