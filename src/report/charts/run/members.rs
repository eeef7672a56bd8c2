//! What each member does and suffers.

use crate::model::Team;
use crate::report::canvas::palette::{self, TEAMS};
use crate::report::charts::Source;
use crate::report::plot::{Axis, Cell, Chart, Column, Mark, Row, Rows, Unit};
use crate::table::SuperRow;
use crate::words::{amount, percent};

const MOST_A_TEAM: usize = 16;
/// The first three are what a member does.
const TITLES: [&str; 4] = ["Damage dealt", "Drain dealt", "Healing given", "Damage taken"];

/// In the order of [`TITLES`].
fn amounts(member: &SuperRow) -> [f64; 4] {
    [member.mean_damage_dealt, member.mean_drain, member.mean_healing, member.mean_damage_taken]
}

pub fn by_member(source: &Source, members: &[SuperRow]) -> Chart {
    // Drain and healing get a column only if somebody has some.
    let is_shown =
        |k: &usize| [0, 3].contains(k) || members.iter().any(|member| amounts(member)[*k] != 0.0);
    let shown: Vec<_> = (0..TITLES.len()).filter(is_shown).collect();
    let scale = Axis::over("", Unit::Real, members.iter().flat_map(amounts).chain([0.0]));
    let axes = shown.iter().map(|&k| Axis { title: TITLES[k].into(), ..scale.clone() });
    let columns = [Axis::rate("Survival")].into_iter().chain(axes).map(Column::plain).collect();

    let mut subtitle =
        "How often each member survives, and its means for a battle in points of endurance."
            .to_owned();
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
            listed.sort_by(|one, other| work(other).total_cmp(&work(one)));
            listed.truncate(MOST_A_TEAM);
        }
        let bar = |value, figure, color| Cell {
            marks: vec![Mark::Bar((0.0, value), color)],
            figure,
            ..Cell::default()
        };
        let colors =
            [color, palette::LOSS, palette::GAIN, palette::blend(color, palette::PAPER, 0.5)];
        for (place, member) in listed.into_iter().enumerate() {
            let mut cells = vec![bar(member.survival_rate, percent(member.survival_rate), color)];
            cells.extend(
                shown
                    .iter()
                    .map(|&k| bar(amounts(member)[k], amount(amounts(member)[k]), colors[k])),
            );
            let heading = (place == 0).then(|| (name.to_owned(), color));
            rows.push(Row { heading, ..Row::new(&member.id, cells) });
        }
    }
    Chart::new("members", title(source, members), subtitle).with(Rows { columns, rows })
}

fn title(source: &Source, members: &[SuperRow]) -> String {
    let leader = |k: usize| {
        let best =
            members.iter().rev().max_by(|one, other| amounts(one)[k].total_cmp(&amounts(other)[k]));
        let best = best.filter(|member| amounts(member)[k] > 0.0)?;
        let has_namesake =
            members.iter().any(|other| other.id == best.id && other.team != best.team);
        let team = if has_namesake {
            format!(" of {}", source.team_name(best.team))
        } else {
            String::new()
        };
        Some((format!("{}{team}", best.id), amount(amounts(best)[k])))
    };
    match (leader(0), leader(1)) {
        (Some((dealer, dealt)), Some((drainer, drained))) => format!(
            "{dealer} deals the most damage, {dealt} a battle, and {drainer} drains the \
             most endurance, {drained}"
        ),
        (Some((dealer, dealt)), None) => {
            format!("{dealer} deals the most damage, {dealt} a battle")
        }
        (None, Some((drainer, drained))) => {
            format!("Nobody deals damage, but {drainer} drains {drained} endurance a battle")
        }
        (None, None) => "Nobody deals any damage".into(),
    }
}
