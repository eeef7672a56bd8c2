//! How the fights go: the kinds of win, health over the rounds, and each member's part.

use crate::engine::tally::Figure;
use crate::model::Team;
use crate::report::canvas::palette::{self, NEUTRAL, TEAMS};
use crate::report::charts::StoredStudy;
use crate::report::plot::{
    Axis, Chart, Graph, Layer, Mark, Panel, Panels, PlotCell, PlotColumn, PlotRow, RowPlot,
    TickStyle,
};
use crate::stats::{Interval, Sorting, leaders};
use crate::table::{HealthRow, RoleRow, StoryRow};
use crate::words::{amount, counted, fixed, percent, percent_figure};

const MOST_A_TEAM: usize = 16;
/// The health chart ends once no more than this share of the battles goes on.
const STRAGGLERS: f64 = 0.02;

/// In whole percent, unless that would hide how near it is to never or always.
fn rough_percent(rate: f64) -> String {
    let is_extreme = rate != 0.0 && rate != 1.0 && !(0.01..=0.99).contains(&rate);
    percent_figure(rate, is_extreme.into()) + "%"
}

/// `first` names the battles that were watched.
pub fn wins(source: &StoredStudy, rows: &[StoryRow], first: &str) -> Chart {
    let value = |figure| rows.iter().find(|row| row.metric == figure).and_then(|row| row.value);
    let (Some(comebacks), Some(close)) = (value(Figure::Comeback), value(Figure::Close)) else {
        let (title, who) = match source.is_dungeon() {
            true => (format!("No party got through in {first}"), "the party"),
            false => (format!("Nobody won in {first}"), "someone"),
        };
        return Chart::new(
            "story",
            title,
            format!("This chart is about the battles that {who} won."),
        );
    };
    // Where the winner is always alone and whole, as in a duel, these say nothing.
    let is_certain = |figure| value(figure).is_some_and(|value: Interval| value.estimate == 1.0);
    let is_duel =
        [Figure::FirstKnockout, Figure::Flawless, Figure::MembersLeft].into_iter().all(is_certain);
    let is_telling = |figure| match figure {
        Figure::FirstKnockout | Figure::Flawless => !is_duel,
        _ => figure != Figure::MembersLeft,
    };
    let bars = Figure::ALL.into_iter().filter(|&figure| is_telling(figure));
    let bars = bars.filter_map(|figure| {
        Some(PlotRow::new(figure.label(), vec![PlotCell::rate(value(figure)?, NEUTRAL)]))
    });
    let title = format!(
        "{} of {}wins are comebacks, and {} are close finishes",
        rough_percent(comebacks.estimate),
        if source.is_dungeon() { "the party’s " } else { "" },
        rough_percent(close.estimate)
    );
    let members = value(Figure::MembersLeft).filter(|_| !is_duel);
    let members = members
        .map(|left| format!(" The winner keeps {} members on average.", fixed(left.estimate, 1)));
    let subtitle = format!(
        "Over the {} in {first}, with 95% intervals. In a comeback the winner was once a quarter of full health behind. In a close finish it ends with 20% of its health or less.{}",
        counted(rows[0].battles, "win"),
        members.unwrap_or_default()
    );
    let columns = vec![PlotColumn::plain(Axis::rate("Share of wins, or of health"))];
    Chart::new("story", title, subtitle).with(RowPlot { columns, rows: bars.collect() })
}

pub fn health(source: &StoredStudy, rows: &[HealthRow], first: &str) -> Chart {
    let last =
        rows.iter().find(|row| row.undecided_rate <= STRAGGLERS).map_or(u64::MAX, |row| row.round);
    let shown = |team| rows.iter().filter(move |row| row.team == team && row.round <= last);
    let panel = |team: Team| {
        let color = TEAMS[team as usize];
        let band = |ends: fn(&HealthRow) -> (f64, f64)| {
            Layer::Band(
                shown(team).map(|row| (row.round as f64, ends(row))).collect(),
                palette::faded(color, 0.18),
            )
        };
        let median =
            Layer::line(shown(team).map(|row| (row.round as f64, row.health_p50)).collect(), color);
        let layers = vec![
            band(|row| (row.health_p10, row.health_p90)),
            band(|row| (row.health_p25, row.health_p75)),
            median,
        ];
        let x = Axis::over("Round", TickStyle::Whole, shown(team).map(|row| row.round as f64));
        let plot = Box::new(Graph::new(x, Axis::rate("Share of starting health"), 200.0, layers));
        Panel { heading: source.team_name(team).to_owned(), color, detail: String::new(), plot }
    };
    let [a, b] = &source.team_names;
    let title = match Team::BOTH
        .map(|team| shown(team).find(|row| row.health_p50 <= 0.5).map(|row| row.round))
    {
        [Some(one), Some(other)] if one == other => {
            format!("Both teams are typically down to half their health in round {one}")
        }
        [Some(one), Some(other)] => format!(
            "Half of the health is typically gone by round {one} for {a}, and by round {other} for {b}"
        ),
        [Some(round), None] => format!(
            "Half of the health is typically gone by round {round} for {a}, but not at all for {b}"
        ),
        [None, Some(round)] => format!(
            "Half of the health is typically gone by round {round} for {b}, but not at all for {a}"
        ),
        [None, None] => "Typically neither team loses half of its health".to_owned(),
    };
    let subtitle = format!(
        "Each team’s health over {first}: the median, the middle half, and the \
                    middle 80%. Finished battles keep their final health."
    );
    Chart::new("health", title, subtitle)
        .with(Panels { panels: Team::BOTH.map(panel).into(), least_width: 300.0 })
}

pub fn roles(source: &StoredStudy, members: &[RoleRow]) -> Chart {
    type Mean = (&'static str, fn(&RoleRow) -> Interval);
    let means: [Mean; 3] = [
        ("Damage without overkill", |member| member.mean_damage_without_overkill),
        ("Turns walking", |member| member.mean_turns_walking),
        ("Turns idle", |member| member.mean_turns_idle),
    ];
    let means: Vec<_> =
        means.iter().filter(|(_, of)| members.iter().any(|one| of(one).estimate > 0.0)).collect();
    let axis = |(title, of): &&Mean| {
        Axis::over(title, TickStyle::Real, members.iter().map(|one| of(one).estimate).chain([0.0]))
    };
    let columns = [Axis::rate("Falls first")]
        .into_iter()
        .chain(means.iter().map(axis))
        .map(PlotColumn::plain)
        .collect();

    let battles = counted(members.first().map_or(0, |member| member.battles), "battle");
    let mut subtitle = format!(
        "How often each member is the first to fall, and its averages for one battle, over the first {battles}."
    );
    if source.is_dungeon() {
        subtitle += " Only the party’s falls count.";
    }
    let mut rows = Vec::new();
    for (team, color) in Team::BOTH.into_iter().zip(TEAMS) {
        let (mut listed, name) = (
            Vec::from_iter(members.iter().filter(|member| member.team == team)),
            source.team_name(team),
        );
        let is_uncounted = source.is_dungeon() && team == Team::B;
        if listed.len() > MOST_A_TEAM && is_uncounted {
            subtitle += &format!(" {name}: the first {MOST_A_TEAM} of {}.", listed.len());
            listed.truncate(MOST_A_TEAM);
        } else if listed.len() > MOST_A_TEAM {
            subtitle += &format!(
                " {name}: the {MOST_A_TEAM} of {} who fall first most often.",
                listed.len()
            );
            listed.sort_falling(|it| it.falls_first_rate.estimate);
            listed.truncate(MOST_A_TEAM);
        }
        for (place, member) in listed.into_iter().enumerate() {
            let bar = |(_, of): &&Mean| {
                let mean = of(member).estimate;
                PlotCell {
                    marks: vec![Mark::Bar((0.0, mean), color)],
                    figure: amount(mean),
                    ..PlotCell::default()
                }
            };
            let falls = match is_uncounted {
                true => PlotCell { figure: "–".into(), ..PlotCell::default() },
                false => PlotCell {
                    detail: String::new(),
                    ..PlotCell::rate(member.falls_first_rate, color)
                },
            };
            let cells = [falls].into_iter().chain(means.iter().map(bar)).collect();
            rows.push(PlotRow {
                heading: (place == 0).then(|| (name.to_owned(), color)),
                ..PlotRow::new(&member.id, cells)
            });
        }
    }
    let title = match leaders(members, |member| member.falls_first_rate)[..] {
        [first] => format!(
            "{} of {} is most often the first to fall, in {} of battles",
            first.id,
            source.team_name(first.team),
            percent(first.falls_first_rate.estimate)
        ),
        _ => "No one member stands out as the first to fall".to_owned(),
    };
    Chart::new("roles", title, subtitle).with(RowPlot { columns, rows })
}

#[cfg(test)]
mod tests {
    use super::rough_percent;

    #[test]
    fn a_title_says_0_or_100_percent_only_of_never_or_always() {
        let shown = [0.0, 0.0002, 0.005, 0.123, 0.996, 0.9999, 1.0].map(rough_percent);
        assert_eq!(shown, ["0%", "<0.1%", "0.5%", "12%", "99.6%", ">99.9%", "100%"]);
    }
}
