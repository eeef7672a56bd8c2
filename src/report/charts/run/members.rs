//! What each member does and suffers.

use crate::Result;
use crate::model::Team;
use crate::report::canvas::palette::{self, TEAMS};
use crate::report::charts::Source;
use crate::report::plot::{Axis, Cell, Chart, Column, Mark, Row, Rows, Unit};
use crate::report::record::all_records;
use crate::words::{amount, percent};

const MOST_A_TEAM: usize = 16;
/// Each amount's column in the table and its title.  The first three are what a member does.
const AMOUNTS: [(&str, &str); 4] = [
    ("mean_damage_dealt", "Damage dealt"),
    ("mean_drain", "Drain dealt"),
    ("mean_healing", "Healing given"),
    ("mean_damage_taken", "Damage taken"),
];

struct Member {
    team: Team,
    id: String,
    survival: f64,
    amounts: Vec<f64>,
}

pub fn by_member(source: &Source) -> Result<Chart> {
    let columns = format!("team id survival_rate {}", AMOUNTS.map(|(column, _)| column).join(" "));
    let members = all_records(source.stored, "supers", &columns, |record| {
        let amounts =
            AMOUNTS.iter().map(|(column, _)| record.number(column)).collect::<Result<_>>()?;
        Ok(Member {
            team: record.team()?,
            id: record.name("id"),
            survival: record.rate("survival_rate")?,
            amounts,
        })
    })?;

    // Drain and healing get a column only if somebody has some.
    let is_shown =
        |k: &usize| [0, 3].contains(k) || members.iter().any(|member| member.amounts[*k] != 0.0);
    let shown: Vec<_> = (0..AMOUNTS.len()).filter(is_shown).collect();
    let amounts = members.iter().flat_map(|member| member.amounts.iter().copied());
    let scale = Axis::over("", Unit::Real, amounts.chain([0.0]));
    let axes = shown.iter().map(|&k| Axis { title: AMOUNTS[k].1.into(), ..scale.clone() });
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
            let work = |member: &Member| member.amounts[..3].iter().sum::<f64>();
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
            let mut cells = vec![bar(member.survival, percent(member.survival), color)];
            cells.extend(
                shown.iter().map(|&k| bar(member.amounts[k], amount(member.amounts[k]), colors[k])),
            );
            let heading = (place == 0).then(|| (name.to_owned(), color));
            rows.push(Row { heading, ..Row::new(&member.id, cells) });
        }
    }
    Ok(Chart::new("members", title(source, &members), subtitle).with(Rows { columns, rows }))
}

fn title(source: &Source, members: &[Member]) -> String {
    let leader = |k: usize| {
        let best =
            members.iter().rev().max_by(|one, other| one.amounts[k].total_cmp(&other.amounts[k]));
        let best = best.filter(|member| member.amounts[k] > 0.0)?;
        let has_namesake =
            members.iter().any(|other| other.id == best.id && other.team != best.team);
        let team = if has_namesake {
            format!(" of {}", source.team_name(best.team))
        } else {
            String::new()
        };
        Some((format!("{}{team}", best.id), amount(best.amounts[k])))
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
