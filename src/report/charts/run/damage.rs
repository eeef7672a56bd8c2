//! The damage of a hit: a histogram for each member and power.

use crate::model::Team;
use crate::report::canvas::palette::TEAMS;
use crate::report::charts::histogram::{Bins, Counts};
use crate::report::charts::{StoredStudy, no_hits, with_team_keys};
use crate::report::plot::{Axis, Block, Chart, Graph, Layer, Panel, Panels, Swatch, TickStyle};
use crate::stats::{Confidence, Interval, Sorting, leaders};
use crate::table::{DamageRow, SuperRow};
use crate::words::{amount, grouped, listing, percent};

const MOST_PANELS: usize = 20;
const MOST_BARS: u64 = 40;
const LARGEST_EXACT: u64 = 1024;

struct Attack {
    team: Team,
    /// `None` for all of the team's members together.
    member: Option<String>,
    power: String,
    hits: Counts,
}

pub fn by_power(source: &StoredStudy, rows: &[DamageRow], members: &[SuperRow]) -> Chart {
    let mut attacks = attacks(rows);
    let mut subtitle = "Damage of one hit, by member and power.".to_owned();
    if attacks.len() > MOST_PANELS {
        attacks = pooled_by_power(attacks);
        subtitle = "Damage of one hit, by power, with each team’s members together.".into();
    }
    let dealt = Team::BOTH.map(|team| {
        attacks
            .iter()
            .filter(|attack| attack.team == team)
            .map(|attack| attack.hits.sum())
            .sum::<f64>()
    });
    if attacks.len() > MOST_PANELS {
        subtitle +=
            &format!(" These {MOST_PANELS} of {} dealt the most.", grouped(attacks.len() as u64));
        attacks.sort_falling(|it| it.hits.sum());
        attacks.truncate(MOST_PANELS);
        attacks.sort_on(|attack| attack.team);
    }
    if members.iter().any(|member| member.mean_drain > 0.0) {
        subtitle += &format!(" {} that an effect drains is not damage.", source.health_title());
    }
    let by_upkeep: f64 = members.iter().map(|member| member.uncredited()[0]).sum();
    if by_upkeep > 0.0 {
        let share = by_upkeep / members.iter().map(|member| member.mean_damage_taken).sum::<f64>();
        subtitle += &format!(" Upkeep is no hit, and does {} of all damage.", percent(share));
    }

    let mean = |attack: &Attack| attack.hits.mean().unwrap_or(0.0);
    if attacks.is_empty() {
        return no_hits();
    }
    let owner = |attack: &Attack| {
        attack.member.clone().unwrap_or_else(|| source.team_name(attack.team).into())
    };
    let confidence = Confidence::among(attacks.len());
    // One hit shows no spread, and would tie with everything.
    let hardest = leaders(&attacks, |attack| match attack.hits.total() {
        1.0 => Interval::around(mean(attack), 0.0),
        _ => confidence.of_mean(attack.hits.mean_interval(), attack.hits.total() as u64),
    });
    let name = |attack: &&Attack| {
        let is_twin = |other: &&Attack| other.team != attack.team && other.member == attack.member;
        let has_twin = attack.member.is_some() && hardest.iter().any(is_twin);
        let team = has_twin.then(|| format!(" ({})", source.team_name(attack.team)));
        format!("{}’s {}{}", owner(attack), attack.power, team.unwrap_or_default())
    };
    let are_all = hardest.len() > 1 && hardest.len() == attacks.len();
    let names = if are_all { "All attacks".into() } else { listing(hardest.iter().map(name), 3) };
    let title = match (mean(hardest[0]), hardest.len()) {
        (0.0, _) => "Attacks hit, but none deals any damage".to_owned(),
        (most, 1) => format!("{names} hits hardest, for {} damage on average", amount(most)),
        (most, _) => {
            let how = if are_all { "about equally hard" } else { "hardest" };
            format!("{names} hit {how}, for up to {} damage on average", amount(most))
        }
    };

    let ranges: Vec<_> = attacks.iter().map(|attack| attack.hits.percentiles([0, 100])).collect();
    let shared =
        ranges.iter().fold([u64::MAX, 0], |all, one| [all[0].min(one[0]), all[1].max(one[1])]);
    let height = if attacks.len() <= 4 { 120.0 } else { 76.0 };
    let bins_for = |own: &[u64; 2]| {
        // One scale makes panels comparable, unless it would squeeze this one into a sliver.
        let [least, greatest] =
            if own[1] < shared[1] / 10 && shared[1] >= MOST_BARS { *own } else { shared };
        // The table keeps only three digits of a large value, so finer bars would mislead.
        let finest = if greatest > LARGEST_EXACT { 10_u64.pow(greatest.ilog10() - 2) } else { 1 };
        Bins::over(least, greatest, MOST_BARS, finest)
    };
    let bins: Vec<_> = ranges.iter().map(bins_for).collect();
    let tallest = attacks
        .iter()
        .zip(&bins)
        .flat_map(|(attack, bins)| bars(attack, bins))
        .map(|bar| bar.y.1)
        .fold(0.0, f64::max);
    let top = [0.1, 0.2, 0.5].into_iter().find(|top| tallest <= *top).unwrap_or(1.0);
    let y = Axis::over("Share of hits", TickStyle::Percent, [0.0, top]);
    let panel = |(attack, bins): (&Attack, &Bins)| {
        let (mut detail, of_team) =
            (format!("mean {}", amount(mean(attack))), dealt[attack.team as usize]);
        if of_team > 0.0 {
            detail += &format!(" · {} of the team’s damage", percent(attack.hits.sum() / of_team));
        }
        let layers = vec![Layer::Bars(bars(attack, bins))];
        Panel {
            heading: format!("{} · {}", owner(attack), attack.power),
            color: TEAMS[attack.team as usize],
            detail,
            plot: Box::new(Graph::new(bins.axis("Damage"), y.clone(), height, layers)),
        }
    };
    let panels = attacks.iter().zip(&bins).map(panel).collect();
    let chart =
        with_team_keys(Chart::new("damage", title, subtitle), &source.team_names, Swatch::Fill);
    chart.with(Panels { panels, least_width: if attacks.len() > 12 { 160.0 } else { 220.0 } })
}

fn attacks(rows: &[DamageRow]) -> Vec<Attack> {
    let runs = rows.chunk_by(|one, next| {
        (one.team, &one.id, &one.power) == (next.team, &next.id, &next.power)
    });
    let attacks = runs.map(|rows| {
        let (DamageRow { team, id, power, .. }, mut hits) = (rows[0].clone(), Counts::default());
        rows.iter().for_each(|row| hits.add(row.damage, row.hits));
        Attack { team, member: Some(id), power, hits }
    });
    attacks.filter(|attack| attack.hits.mean().is_some()).collect()
}

fn pooled_by_power(attacks: Vec<Attack>) -> Vec<Attack> {
    let mut pooled: Vec<Attack> = Vec::new();
    for attack in attacks {
        match pooled
            .iter_mut()
            .find(|pool| (pool.team, &pool.power) == (attack.team, &attack.power))
        {
            Some(pool) => pool.hits.absorb(&attack.hits),
            None => pooled.push(Attack { member: None, ..attack }),
        }
    }
    pooled
}

fn bars(attack: &Attack, bins: &Bins) -> Vec<Block> {
    let (color, hits) = (TEAMS[attack.team as usize], attack.hits.total());
    let bar = |(values, x)| Block {
        x,
        y: (0.0, attack.hits.within(values) / hits),
        color,
        text: String::new(),
    };
    bins.each().map(bar).filter(|bar| bar.y.1 > 0.0).collect()
}
