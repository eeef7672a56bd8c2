//! The finalists on fresh battles, so that the luck that picked them doesn't flatter them.

use super::heat::{Heat, Stage};
use super::line_ups::LineUp;
use super::search::{Standings, distinct, varied};
use crate::Result;
use crate::stats::{Interval, Outcomes, Sorting};

pub const FINALISTS: usize = 10;
/// Beyond all the battles of a search.
const FRESH: u64 = 1 << 60;
/// So many leaders may get this many times the battles, if they are close.
const CLOSE: (usize, u64) = (5, 8);
/// A score with a smaller margin needs no more battles.
const SHARP: f64 = 0.0035;
/// How many teams that never lost are watched for their health, and in how many battles each.
const SCREENED: (usize, u64) = (48, 40);
/// The battles in which a finalist's health is watched: if it loses some, and if not.
const WATCHED: [u64; 2] = [100, 300];

pub struct Confirmed {
    pub team: LineUp,
    pub outcomes: Outcomes,
    pub health_left: Option<Interval>,
}

fn always_wins(outcomes: Outcomes) -> bool {
    outcomes.wins == outcomes.battles()
}

fn health_left(stage: Stage, team: &LineUp, first: u64, battles: u64) -> Result<Option<Interval>> {
    if stage.field.is_some() {
        return Ok(None);
    }
    stage.simulator.health_left(
        &stage.wardrobe.battle(team)?,
        stage.wardrobe.side(),
        first..first + battles,
    )
}

/// The first three, and then the best line-up of each other set of heroes.
pub fn finalists(stage: Stage, mut standings: Standings) -> Result<Vec<LineUp>> {
    let winners = standings.iter().take(SCREENED.0).take_while(|it| always_wins(it.1.outcomes));
    let healths = winners.map(|(team, _)| health_left(stage, team, FRESH / 2, SCREENED.1));
    let healths = healths.collect::<Result<Vec<_>>>()?;
    let mut winners = Vec::from_iter(standings.drain(..healths.len()).zip(healths));
    let health = |health: Option<Interval>| health.map_or(0.0, |it| it.estimate);
    winners.sort_falling(|it| health(it.1));
    standings.splice(..0, winners.into_iter().map(|(standing, _)| standing));
    let all = || standings.iter().map(|(team, _)| team);
    Ok(distinct(all().take(3).chain(varied(&standings, 1)).chain(all()), FINALISTS))
}

/// The best first: by score, and then by health left. The search's favourite is the first of `teams`.
pub fn confirm(stage: Stage, teams: Vec<LineUp>, battles: u64) -> Result<Vec<Confirmed>> {
    let (heat, mut order) = (Heat::new(stage, &teams)?, Vec::from_iter(0..teams.len()));
    let showings = heat.play(&order, FRESH..FRESH + battles)?;
    let mut outcomes = Vec::from_iter(showings.iter().map(|it| it.outcomes));
    for _ in 0..CLOSE.0 {
        let score = |team: usize| outcomes[team].score();
        order.sort_falling(|&it| score(it).estimate);
        let is_open = |&team: &usize| {
            let is_close = score(order[0]).less(score(team)).low <= 0.0;
            outcomes[team].battles() == battles && is_close && score(team).margin() > SHARP
        };
        let Some(team) = [order[0], 0].into_iter().chain(order.iter().copied()).find(is_open)
        else {
            break;
        };
        let more = FRESH + battles..FRESH + CLOSE.1 * battles;
        stage.simulator.expect(more.end - more.start);
        outcomes[team] = outcomes[team] + heat.play(&[team], more)?[0].outcomes;
    }
    let confirmed = teams.into_iter().zip(outcomes).map(|(team, outcomes)| {
        let watched =
            if outcomes.wins > 0 { WATCHED[usize::from(always_wins(outcomes))] } else { 0 };
        Ok(Confirmed {
            health_left: health_left(stage, &team, FRESH, watched.min(battles))?,
            team,
            outcomes,
        })
    });
    let mut confirmed = confirmed.collect::<Result<Vec<_>>>()?;
    let merit = |it: &Confirmed| {
        [it.outcomes.score().estimate, it.health_left.map_or(0.0, |it| it.estimate)]
    };
    confirmed
        .sort_as(|one, other| merit(other).partial_cmp(&merit(one)).expect("both are numbers"));
    Ok(confirmed)
}
